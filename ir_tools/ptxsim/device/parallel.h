// Runs a grid on all cores, with exactly the outcome that it has on one.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

SimFault run_grid(Launch *launch);
