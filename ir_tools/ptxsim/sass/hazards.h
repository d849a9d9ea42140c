// The check for hazards: a register used before a stall count or a scoreboard allows it.
#pragma once

#include "ir_tools/ptxsim/sass/forms.h"

enum { SASS_QUEUE_COUNT = SASS_UNIT_COUNT - SASS_FIRST_VARIABLE_UNIT, SASS_SCOREBOARD_DEPTH = 64 };

// An instruction's use of a register, which may not be over. Its time is the warp's clock at issue,
// which is also its ticket.
typedef struct {
    const SassInstruction *by; // Null once it is known to be over.
    uint64_t time;
    Lanes lanes;
    uint8_t role;
} PendingUse;

// Times up to which each queue's instructions have read their sources, and written their results.
typedef struct {
    uint64_t read[SASS_QUEUE_COUNT], written[SASS_QUEUE_COUNT];
} Progress;

typedef struct {
    Progress promised; // What it tells when it is zero.
    uint64_t passed;   // The instructions that it counted up to this time are over.
    uint32_t count;    // Since it was last zero.
    struct {
        const SassInstruction *by;
        uint64_t time;
    } latest[SASS_SCOREBOARD_DEPTH]; // A ring.
} Scoreboard;

typedef struct {
    uint64_t clock; // The fewest cycles that can have passed: the sum of the stall counts.
    uint64_t issued_at;
    const SassInstruction *uncounted; // Its scoreboards do not show it yet.
    PendingUse slow; // The last instruction that those after it must keep a distance from.
    Progress progress;
    Scoreboard scoreboards[SASS_SCOREBOARDS];
    PendingUse writes[SASS_REGISTER_COUNT];
    uint8_t reading_queues[SASS_REGISTER_COUNT]; // A bit for each of `reads` that is in use.
    PendingUse reads[SASS_REGISTER_COUNT][SASS_QUEUE_COUNT];
} Hazards;

// Takes all that the warp has issued as over.
void forget_hazards(Hazards *hazards);

// Issues the instruction, whose guard holds in those lanes, or faults.
void check_hazards(SassWarp *warp, const SassInstruction *instruction, Lanes lanes);

// Waits until the scoreboard counts no more than the latest so many instructions.
void await_scoreboard(SassWarp *warp, unsigned number, unsigned remaining);

// A warp takes longer to change paths than any fixed latency.
void note_change_of_path(Hazards *hazards);
