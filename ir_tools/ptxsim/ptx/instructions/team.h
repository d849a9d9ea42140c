// The lanes that run a warp-wide instruction together. They may have come on different paths, and
// even in different calls of the function.
#pragma once

#include "ir_tools/ptxsim/ptx/warp/warp.h"

typedef struct {
    const Instruction *instruction;
    Lanes lanes;
    const Lanes *members; // For each lane, the live lanes that its mask names.
    uint64_t *registers[SIM_WARP_SIZE];
} Team;

// The running lanes wait for those in `member_masks`, or for the whole warp if that is null.
// Returns whether any lanes now have all their members. Those are the team, and they go on.
bool assemble_team(Warp *warp, Lanes lanes, const uint64_t *member_masks, Team *team);

static inline uint64_t *team_operand(const Team *team, unsigned position, unsigned lane) {
    return &row_in(team->registers[lane], team->instruction->operands[position])[lane];
}
