// What a check finds without ending the launch. Each finding is printed once for its place.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

// The first three are warnings: the manual forbids them, but a GPU runs them. The rest are errors.
typedef enum {
    FINDING_BARRIER,
    FINDING_LOCAL_ATOMIC,
    FINDING_ASYNC, // An asynchronous operation lacks a fence or a wait.
    FINDING_RACE,
    FINDING_UNINITIALIZED,
    FINDING_COUNT,
} Finding;

// The thread's instruction breaks a rule, together with that at `other` unless that is null. In a
// strict run, this is a fault.
void report_finding(Thread thread, Finding finding, const Place *other, const char *format, ...)
    PRINTF_LIKE(4);
