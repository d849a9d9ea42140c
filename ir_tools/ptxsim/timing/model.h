// The cycle model of an H100, as the runtime sees it. doc/cycles.md has its
// method and limits.
//
// To read it: parameters.h has the machine; multiprocessor.c issues instructions; coalescing.c,
// memory_unit.c and l2.c follow an access outwards; grid.c hands out blocks and keeps the time.
#pragma once

#include "common/support/basics.h"

#define CYCLES_HEADER "kernel\tlaunches\tcycles\tlimit\n"
#define EMPTY_PROFILE "{\"kernels\": []}\n"

// If the settings ask for the model, all launches from now on run on it.
void start_cycle_model(void);

// Writes its reports, if it ran.
void finish_cycle_model(void);

// The time that all launches so far have taken.
uint64_t modelled_nanoseconds(void);

uint64_t modelled_l2_bytes(void);

// The host has written those bytes, so a kernel must fetch them from DRAM.
void note_host_write(uint64_t address, uint64_t size);
