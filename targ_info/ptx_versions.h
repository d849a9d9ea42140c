// Which version of PTX an instruction needs. 78 stands for 7.8.
#pragma once

#include "targ_info/intrinsics.h"

// The oldest that has it, or 0 if any that names its architecture does.
int ptx_version_for_intrinsic(const Intrinsic *intrinsic);

// One that has the instructions of this architecture, since asm may hold any of them.
int ptx_version_for_asm(int architecture_number);
