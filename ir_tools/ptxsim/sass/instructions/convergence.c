// How a warp's paths meet again, and how they meet the block's other warps.
//
//         BSSY B0, join      B0 notes the lanes that are here
//     @P0 BRA other
//         ...
//         BSYNC B0           waits until all of them have come, exited or left with BREAK
//     join:
//
// Each lane has its own copy of a barrier register, so paths in different regions may use the same.

#include "ir_tools/ptxsim/device/barriers.h"
#include "ir_tools/ptxsim/sass/instructions/values.h"

// After this many yields with nothing else to run, the paths that wait for the yielder go on alone.
enum { PATIENCE = 128 };

enum { BAR_SYNC, BAR_ARRIVE, BAR_REDUCE }; // BAR's first variant.

#define FOR_EACH_PATH(path, warp)                                                                  \
    for (SassPath *path = (warp)->paths; path < (warp)->paths + (warp)->path_count; path++)

static Lanes awaited_by(const SassWarp *warp, const SassPath *path) {
    Lanes members = path->state == AT_BSYNC ? warp->rows[path->barrier][first_lane(path->lanes)]
                                            : path->members;
    return (members & warp->live) | path->lanes;
}

// Those of them that are at the same place become one path.
static void release_lanes(SassWarp *warp, Lanes lanes) {
    FOR_EACH_PATH(path, warp) {
        if (!(path->lanes & lanes))
            continue;
        path->state = IS_READY;
        for (SassPath *twin = warp->paths; twin < path; twin++)
            if (twin->lanes & lanes && twin->next == path->next) {
                path->lanes |= twin->lanes;
                twin->lanes = 0;
            }
    }
    warp->lone_yields = 0;
}

// Within WARPSYNC.COLLECTIVE, the hardware would join lanes that are at different instructions.
static void check_collective(SassWarp *warp, const SassPath *path, const SassPath *other) {
    const SassInstruction *wait = path->next - 1;
    if (path->state == AT_WARPSYNC && IS(wait, COLLECTIVE) && path->next != other->next &&
        path->next->write_count)
        refuse_thread(sass_thread(warp, first_lane(path->lanes)),
                      "cannot run '%s' together with the one on line %u", path->next->text,
                      other->next->place.line);
}

void converge_paths(SassWarp *warp) {
    FOR_EACH_PATH(path, warp) {
        if (!path->lanes || (path->state != AT_BSYNC && path->state != AT_WARPSYNC))
            continue;
        Lanes awaited = awaited_by(warp, path), arrived = 0;
        FOR_EACH_PATH(other, warp)
        if (other->lanes && other->state == path->state && other->barrier == path->barrier &&
            awaited_by(warp, other) == awaited) {
            check_collective(warp, path, other);
            arrived |= other->lanes;
        }
        if (arrived == awaited)
            release_lanes(warp, arrived);
    }
}

// The lanes leave the region of that barrier register, and are no longer waited for.
static void leave_region(SassWarp *warp, unsigned number, Lanes lanes) {
    uint32_t *members = warp->rows[number];
    FOR_EACH_LANE(lane, members[first_lane(lanes)])
        members[lane] &= ~lanes;
}

static bool abandon_regions(SassWarp *warp) {
    Lanes waiting = 0;
    FOR_EACH_PATH(path, warp)
    if (path->lanes && path->state == AT_BSYNC) {
        leave_region(warp, path->barrier, path->lanes);
        waiting |= path->lanes;
    }
    release_lanes(warp, waiting);
    return waiting;
}

void break_stalemate(SassWarp *warp) {
    if (abandon_regions(warp))
        return;
    FOR_EACH_PATH(path, warp)
    if (path->state == AT_WARPSYNC) {
        warp->instruction = path->next - 1;
        report_fault(sass_thread(warp, first_lane(path->lanes)), SIM_ILLEGAL_INSTRUCTION,
                     "it waits for lanes 0x%08x, which do not all come with the same mask",
                     awaited_by(warp, path));
    }
    // With no path ready or at either of those, all wait at the block's barrier.
    if (warp->live && !warp->has_arrived) {
        warp->has_arrived = true;
        const SassPath *first = warp->paths;
        arrive_at_barrier(warp->block, warp->index, &warp->block->barriers[first->barrier],
                          first->next[-1].form->variants[0] != BAR_ARRIVE);
    }
}

static SassPath *make_wait(SassWarp *warp, Lanes lanes, SassPathState state, unsigned barrier) {
    SassPath *path = split_lanes(warp, lanes);
    path->state = state;
    path->barrier = (uint16_t)barrier;
    warp->paths_changed = true;
    return path;
}

SASS_HANDLER(run_begin_region) {
    write_same(warp, 0, lanes, lanes);
}

SASS_HANDLER(run_end_region) {
    unsigned number = operand_at(warp, 0)->number;
    if (warp->rows[number][first_lane(lanes)] & warp->live & ~lanes)
        make_wait(warp, lanes, AT_BSYNC, number);
}

SASS_HANDLER(run_break) {
    Lanes leavers =
        operand_at(warp, 0)->kind == SASS_ABSENT ? lanes : lanes & read_predicate(warp, 0);
    if (leavers)
        leave_region(warp, operand_at(warp, 1)->number, leavers);
}

SASS_HANDLER(run_move_barrier) {
    Row values;
    memcpy(values, read_words(warp, 1), sizeof values);
    if (IS(instruction, CLEAR))
        FOR_EACH_LANE(lane, lanes)
            warp->rows[operand_at(warp, 1)->number][lane] = 0;
    write_words(warp, 0, lanes, values);
}

static bool are_all_here(const SassWarp *warp, const uint32_t *masks, Lanes lanes) {
    FOR_EACH_LANE(lane, lanes)
        if (masks[lane] & warp->live & ~lanes)
            return false;
    return true;
}

// Lanes that give different masks go on apart, if some must wait or the modifier asks for that.
SASS_HANDLER(run_warp_barrier) {
    const uint32_t *masks =
        instruction->form->variants[0] == NO_VARIANT ? read_integers(warp, 0) : NULL;
    bool parts_lanes = IS(instruction, COLLECTIVE) || IS(instruction, EXCLUSIVE);
    if (masks && !parts_lanes && are_all_here(warp, masks, lanes))
        return;
    for (Lanes rest = lanes, group; rest; rest &= ~group) {
        Lanes members = masks ? masks[first_lane(rest)] : ALL_LANES;
        group = 0;
        FOR_EACH_LANE(lane, rest)
            group |= (Lanes)(!masks || masks[lane] == members) << lane;
        if (group & ~members)
            report_fault(sass_thread(warp, first_lane(group & ~members)), SIM_ILLEGAL_INSTRUCTION,
                         "the mask 0x%08x lacks the lane itself", members);
        if (group != lanes || members & warp->live & ~group)
            make_wait(warp, group, AT_WARPSYNC, 0)->members = members;
    }
}

SASS_HANDLER(run_yield) {
    if (warp->path_count == 1)
        return;
    // The first path is the last to be chosen.
    SassPath yielder = *warp->path;
    memmove(warp->paths + 1, warp->paths, (size_t)(warp->path - warp->paths) * sizeof yielder);
    *(warp->path = warp->paths) = yielder;
    warp->paths_changed = true;
    for (uint32_t index = 1; index < warp->path_count; index++)
        if (warp->paths[index].state == IS_READY)
            return;
    if (++warp->lone_yields == PATIENCE)
        abandon_regions(warp);
}

SASS_HANDLER(run_sleep) {
    warp->turn = 0;
    run_yield(warp, instruction, lanes);
}

// The operands are the barrier's number, the count of threads and a predicate to reduce. One
// register may hold both numbers, with the count in its upper half.
SASS_HANDLER(run_block_barrier) {
    unsigned lane = first_lane(lanes);
    const SassOperand *operands = instruction->operands;
    uint32_t number = read_words(warp, 0)[lane] % BARRIER_COUNT,
             threads = read_words(warp, 1)[lane];
    if (operands[0].kind == SASS_REGISTER && operands[1].kind == SASS_REGISTER)
        threads >>= 16;
    FOR_EACH_PATH(path, warp)
    if (path->state == AT_BAR && path->barrier != number)
        report_fault(sass_thread(warp, lane), SIM_ILLEGAL_INSTRUCTION,
                     "other lanes of the warp wait at barrier %u, on line %u", path->barrier,
                     path->next[-1].place.line);
    Barrier *barrier = &warp->block->barriers[number];
    if (threads % SIM_WARP_SIZE)
        report_fault(sass_thread(warp, lane), SIM_ILLEGAL_INSTRUCTION,
                     "a barrier's thread count is a multiple of 32, not %u", threads);
    barrier->wanted_warps = threads / SIM_WARP_SIZE;
    barrier->votes += (uint32_t)__builtin_popcount(lanes & read_predicate(warp, 2));
    barrier->voters += (uint32_t)__builtin_popcount(lanes);
    make_wait(warp, lanes, AT_BAR, number);
    // Ending the turn keeps this warp from arriving again before its partners have had theirs.
    if (instruction->form->variants[0] == BAR_ARRIVE)
        warp->turn = 0;
}

void leave_sass_barrier(SassWarp *warp, const Barrier *barrier) {
    const SassForm *form = warp->paths->next[-1].form;
    if (form->variants[0] == BAR_REDUCE)
        warp->reduction = (uint32_t[]){barrier->votes == barrier->voters, barrier->votes != 0,
                                       barrier->votes}[form->variants[1]];
    warp->has_arrived = false;
    warp->has_left_barrier = true;
    release_lanes(warp, warp->live);
    warp->path = NULL;
    choose_sass_path(warp);
}

SASS_HANDLER(run_read_reduction) {
    write_same(warp, 0, lanes, warp->reduction);
    write_predicate(warp, 1, lanes, warp->reduction ? ALL_LANES : 0);
}

const SassSyntax sass_convergence_syntax[] = {
    {"BSSY", "=R L", run_begin_region, SASS_UNIT_CONTROL},
    {"BSYNC", "R", run_end_region, SASS_UNIT_CONTROL},
    {"BREAK", "P? R", run_break, SASS_UNIT_CONTROL},
    {"BMOV 32 CLEAR?", "=R R", run_move_barrier, SASS_UNIT_SPECIAL},
    {"WARPSYNC =ALL? EXCLUSIVE?", "N?", run_warp_barrier, SASS_UNIT_CONTROL},
    {"WARPSYNC =ALL COLLECTIVE", "L", run_warp_barrier, SASS_UNIT_CONTROL},
    {"WARPSYNC =ALL? COLLECTIVE", "N L", run_warp_barrier, SASS_UNIT_CONTROL},
    {"YIELD", "", run_yield, SASS_UNIT_CONTROL},
    {"NANOSLEEP", "R", run_sleep, SASS_UNIT_CONTROL},
    {"BAR =SYNC|ARV DEFER_BLOCKING?", "R R? P?", run_block_barrier, SASS_UNIT_CONTROL},
    {"BAR =SYNC|ARV|RED =AND|OR|POPC DEFER_BLOCKING?", "R R? P", run_block_barrier,
     SASS_UNIT_CONTROL},
    {"B2R RESULT", "=R =P?", run_read_reduction, SASS_UNIT_SHARED},
    {0},
};
