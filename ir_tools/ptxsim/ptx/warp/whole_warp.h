// Instructions at which a whole warp waits for something outside it.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

// The running lanes wait. Once all the warp's live lanes do, `condition` is asked on each of its
// turns, with one of their paths as the running one, until it returns true.
void await_condition(Warp *warp, Lanes lanes, Condition *condition);

// For when no path is ready. Returns whether the warp can go on now.
bool resume_warp(Warp *warp);
