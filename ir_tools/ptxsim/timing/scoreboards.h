// A warp's six scoreboards. An instruction whose latency varies adds one to the scoreboard that it
// names, and takes it off when it is done. A later one names those that must be zero:
//
//     LDG R2, [R4]      sets 0
//     LDG R3, [R6]      sets 1
//     FADD R2, R2, 1    waits for 0, while the second load is still on its way
//
// The model knows at issue when an instruction will be done, so it keeps times in place of counts.
#pragma once

#include "ir_tools/ptxsim/timing/port.h"
#include "ir_tools/ptxsim/timing/profile.h"

enum { REMEMBERED_SETTERS = 16 };

typedef struct {
    Cycle zero_at;
    Stall cause; // What a warp that waits for it is waiting for.
    uint32_t setter_count;
    Cycle earlier_zeros[REMEMBERED_SETTERS]; // `zero_at` after each of the latest, in a ring.
} Scoreboard;

static inline void set_scoreboard(Scoreboard *scoreboard, Cycle done_at, Stall cause) {
    if (done_at > scoreboard->zero_at) {
        scoreboard->zero_at = done_at;
        scoreboard->cause = cause;
    }
    scoreboard->earlier_zeros[scoreboard->setter_count++ % REMEMBERED_SETTERS] =
        scoreboard->zero_at;
}

// When all but the latest `count` setters are done.
static inline Cycle scoreboard_falls_to(const Scoreboard *scoreboard, uint32_t count) {
    if (count >= MIN(scoreboard->setter_count, REMEMBERED_SETTERS))
        return 0;
    return scoreboard->earlier_zeros[(scoreboard->setter_count - 1 - count) % REMEMBERED_SETTERS];
}
