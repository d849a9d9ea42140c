// Runs a warp's lanes, one instruction at a time.
//
// Lanes that run together are a path, and a branch splits it. As on a GPU, paths meet again only
// where the code says so, and a path runs until it waits, exits or yields. That matters, since all
// the paths of a warp share its uniform registers.

#include "ir_tools/ptxsim/sass/warp.h"

#include "ir_tools/ptxsim/sass/load/decode.h"

SassPath *split_lanes(SassWarp *warp, Lanes lanes) {
    SassPath *path = warp->path;
    if (lanes == path->lanes)
        return path;
    SassPath *part = &warp->paths[warp->path_count++];
    *part = *path;
    part->lanes = lanes;
    path->lanes &= ~lanes;
    return part;
}

void jump_to(SassWarp *warp, Lanes lanes, uint64_t address) {
    const SassInstruction *target = instruction_at(warp->kernel, address);
    if (!target)
        report_fault(sass_thread(warp, first_lane(lanes)), SIM_INVALID_PC,
                     "there is no instruction at 0x%lx", address);
    warp->turn -= target <= warp->instruction;
    split_lanes(warp, lanes)->next = target;
}

static void drop_empty_paths(SassWarp *warp) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < warp->path_count; index++)
        if (warp->paths[index].lanes)
            warp->paths[kept++] = warp->paths[index];
    warp->path_count = kept;
}

// The one that split off last, which keeps nested regions in order.
static SassPath *last_ready_path(SassWarp *warp) {
    for (uint32_t index = warp->path_count; index--;)
        if (warp->paths[index].state == IS_READY)
            return &warp->paths[index];
    return NULL;
}

void choose_sass_path(SassWarp *warp) {
    warp->paths_changed = false;
    converge_paths(warp);
    drop_empty_paths(warp);
    if (!last_ready_path(warp))
        break_stalemate(warp);
    drop_empty_paths(warp);
    warp->path = last_ready_path(warp);
    if (warp->path && !(warp->path->lanes & warp->last_lanes))
        note_change_of_path(&warp->hazards);
}

static inline void run_instruction(SassWarp *warp) {
    SassPath *path = warp->path;
    const SassInstruction *instruction = warp->instruction = path->next++;
    warp->last_lanes = path->lanes;
    Lanes guard = warp->predicates[instruction->guard - SASS_P0];
    Lanes lanes = path->lanes & (instruction->guard_is_inverted ? ~guard : guard);
    if (lanes && !instruction->form)
        refuse_thread(sass_thread(warp, first_lane(lanes)), "cannot run '%s': %s",
                      instruction->text, instruction->refusal);
    warp->block->launch->work++;
    if (instruction->tally)
        ++*instruction->tally;
    check_hazards(warp, instruction, lanes);
    if (warp->step)
        warp->step->lanes = lanes;
    if (lanes)
        instruction->form->run(warp, instruction, lanes);
    if (warp->paths_changed)
        choose_sass_path(warp);
}

static bool may_pause_after(const SassInstruction *instruction) {
    return instruction->unit == SASS_UNIT_CONTROL || instruction->unit >= SASS_UNIT_SHARED;
}

// A GPU's other warps have long caught up when a warp's first load after a barrier returns, and
// shipped code relies on that.
static bool lets_others_catch_up(SassWarp *warp) {
    const SassInstruction *next = warp->path->next;
    if (!warp->has_left_barrier || next->unit != SASS_UNIT_MEMORY || !next->write_count)
        return false;
    warp->has_left_barrier = false;
    return true;
}

bool run_sass_warp(SassWarp *warp, Turn turn) {
    bool is_ready = warp->path;
    warp->step = NULL;
    for (warp->turn = turn.length; warp->turn > 0 && warp->path && !lets_others_catch_up(warp);) {
        run_instruction(warp);
        if (turn.pauses_anywhere)
            warp->turn -= may_pause_after(warp->instruction);
    }
    return is_ready;
}

const SassInstruction *sass_next(const void *state) {
    const SassWarp *warp = state;
    return warp->path ? warp->path->next : NULL;
}

void sass_step(void *state, SassStep *step) {
    SassWarp *warp = state;
    step->global = step->shared = step->local = step->constant = step->bytes = 0;
    warp->step = step;
    warp->turn = 0;
    run_instruction(warp);
}

void sass_set_clock(void *warp, const uint64_t *cycle) {
    ((SassWarp *)warp)->cycle = cycle;
}
