#pragma once

#include "targ_info/asm_effects.h"
