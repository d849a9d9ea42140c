// Launches, and the work that their kernels submit.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

// shape.c

SimFault check_shape(SimKernel *kernel, const SimLaunch *shape);

// Sets the launch's sizes from its kernel and a shape that was checked.
void measure_launch(Launch *launch);

// launch.c

// Runs a launch whose kernel and shape are set. With no `arguments`, the kernel's parameters stay
// as they are.
SimFault run_launch(Launch *launch);

// child_grids.c

typedef struct {
    SimKernel *kernel; // Null for a copy or a fill.
    SimLaunch shape;
    uint64_t buffer; // The parameters, or where the bytes go.
    uint64_t source, size;
    bool is_copy, is_tail;
} ChildWork;

void submit_child(const ChildWork *work);

// Runs the grids that the last one launched, and theirs, or drops them if `result` is a fault.
SimFault run_child_grids(SimFault result);
