// Messages about a kernel that went wrong, and about what cannot run at all.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

// Prints the message with the thread and its place, and ends the launch.
_Noreturn void report_fault(Thread thread, SimFault kind, const char *format, ...) PRINTF_LIKE(3);

// As sim_refuse, with the thread's place.
_Noreturn void refuse_thread(Thread thread, const char *format, ...) PRINTF_LIKE(2);
