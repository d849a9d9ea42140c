// Bandwidth. A port serves one request after another, so a request's wait is known as soon as it is
// made, and the model needs no queue of events.
//
//     requests of 4 cycles at 0, 1 and 20   =>   they start at 0, 4 and 20
#pragma once

#include "common/support/basics.h"

typedef uint64_t Cycle;

#define NEVER UINT64_MAX

// A share of the chip's bandwidth is no whole number of cycles, so ports count in finer ticks.
enum { TICKS_PER_CYCLE = 4096 };

typedef struct {
    uint64_t free_at, busy; // In ticks.
} Port;

// Returns the cycle in which the request's service starts.
static inline Cycle reserve_ticks(Port *port, Cycle arrival, uint64_t ticks) {
    uint64_t start = MAX(port->free_at, arrival * TICKS_PER_CYCLE);
    port->free_at = start + ticks;
    port->busy += ticks;
    return start / TICKS_PER_CYCLE;
}

static inline Cycle reserve_cycles(Port *port, Cycle arrival, uint64_t cycles) {
    return reserve_ticks(port, arrival, cycles * TICKS_PER_CYCLE);
}

static inline Cycle free_cycle(const Port *port) {
    return port->free_at / TICKS_PER_CYCLE;
}

static inline Cycle busy_cycles(const Port *port) {
    return port->busy / TICKS_PER_CYCLE;
}
