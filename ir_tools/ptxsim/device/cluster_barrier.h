// A cluster's barrier. A warp arrives when all its live lanes have, and may work before it waits.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

void arrive_at_cluster_barrier(Thread thread, bool releases);

// Whether the phase in which the thread's warp arrived is over. If so, its wait is done.
bool pass_cluster_barrier(Thread thread);
