// In-order issue from many warps, which is how a GPU hides latency.
//
// Each cycle, a scheduler issues one instruction from one of its warps. No warp ever runs ahead of
// an instruction that must wait, so the wait is hidden only if another warp is ready. With a chain
// of FFMAs, whose stall count is 4:
//
//     cycle         0 1 2 3 4 5 6 7
//     one warp      A . . . A . . .     bound by latency
//     four warps    D C B A D C B A     bound by the pipe
//
// A warp is ready when the stall count of its last instruction has run out, the scoreboards that
// its next one names are zero, that instruction is fetched, and its pipe is free. The scheduler
// stays with one warp while it can, and then takes the youngest. Huerta, sections 4 and 5.1.
//
// The engine runs an instruction when it issues, so diverged lanes cost what they do on a GPU: each
// path issues separately, and takes the whole pipe.

#include "ir_tools/ptxsim/timing/multiprocessor.h"

#include "ir_tools/ptxsim/timing/spinning.h"

enum { LINE_INSTRUCTIONS = LINE_BYTES / SASS_INSTRUCTION_BYTES };

static InstructionProfile *profile_of_next(const Multiprocessor *sm, const TimedWarp *warp) {
    return &sm->profile->instructions[warp->next->index];
}

// The warp cannot issue before that cycle. What this adds to its wait is put down to the cause.
static void hold(const Multiprocessor *sm, TimedWarp *warp, Cycle until, Stall cause) {
    if (until <= warp->counted_to)
        return;
    profile_of_next(sm, warp)->warp_cycles[cause] += until - warp->counted_to;
    warp->counted_to = until;
}

static void hold_for_scoreboards(const Multiprocessor *sm, TimedWarp *warp, unsigned mask) {
    FOR_EACH_LANE(number, mask)
        hold(sm, warp, warp->scoreboards[number].zero_at, warp->scoreboards[number].cause);
}

// DEPBAR.LE SB0, 2, {3,4} waits for SB0 to fall to 2, and SB3 and SB4 to zero.
static void hold_for_count(const Multiprocessor *sm, TimedWarp *warp) {
    const SassOperand *operands = warp->next->operands;
    if (warp->next->operand_count == 1) {
        hold_for_scoreboards(sm, warp, operands[0].value);
        return;
    }
    const Scoreboard *scoreboard = &warp->scoreboards[operands[0].value];
    hold(sm, warp, scoreboard_falls_to(scoreboard, operands[1].value), scoreboard->cause);
    if (operands[2].kind != SASS_ABSENT)
        hold_for_scoreboards(sm, warp, operands[2].value);
}

// Adds the waits that the next instruction itself asks for.
static void make_ready(const Multiprocessor *sm, TimedWarp *warp) {
    const Operation *operation = &profile_of_next(sm, warp)->operation;
    hold_for_scoreboards(sm, warp, warp->next->control.wait_mask);
    if (operation->action == ACTION_COUNTED_WAIT && warp->next->form)
        hold_for_count(sm, warp);
    warp->pipe = operation->pipe;
    warp->ready_at = warp->counted_to;
    warp->scheduler->wakes_at = MIN(warp->scheduler->wakes_at, warp->ready_at);
}

void reset_multiprocessor(Multiprocessor *sm, KernelProfile *profile, uint32_t warp_slots,
                          uint32_t shared_bytes) {
    for (uint32_t number = 0; number < SCHEDULERS; number++)
        sm->schedulers[number] = (WarpScheduler){.number = number};
    reset_memory_unit(&sm->memory, warp_slots, shared_bytes);
    reset_code_caches(&sm->code);
    memset(sm->blocks, 0, sizeof sm->blocks);
    sm->profile = profile;
    sm->block_count = 0;
    sm->has_ended_block = sm->is_watched = false;
}

static WarpScheduler *emptiest_scheduler(Multiprocessor *sm) {
    WarpScheduler *best = sm->schedulers;
    for (WarpScheduler *each = sm->schedulers; each < sm->schedulers + SCHEDULERS; each++)
        if (each->warp_count < best->warp_count)
            best = each;
    return best;
}

void start_timed_block(Multiprocessor *sm, Block *block, Cycle start, const Cycle *clock) {
    uint32_t place = 0, warp_count = block->launch->warp_count;
    while (sm->blocks[place].block)
        place++;
    TimedBlock *timed = &sm->blocks[place];
    *timed = (TimedBlock){block, &sm->warps[(size_t)place * warp_count]};
    sm->block_count++;
    for (uint32_t index = 0; index < warp_count; index++) {
        WarpScheduler *scheduler = emptiest_scheduler(sm);
        TimedWarp *warp = scheduler->warps[scheduler->warp_count++] = &timed->warps[index];
        *warp = (TimedWarp){.next = sass_next(block->warps[index]),
                            .counted_to = start,
                            .state = block->warps[index],
                            .block = timed,
                            .scheduler = scheduler};
        sass_set_clock(warp->state, clock);
        make_ready(sm, warp);
    }
}

static void remove_warp(Multiprocessor *sm, TimedWarp *warp) {
    WarpScheduler *scheduler = warp->scheduler;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < scheduler->warp_count; index++)
        if (scheduler->warps[index] != warp)
            scheduler->warps[kept++] = scheduler->warps[index];
    scheduler->warp_count = kept;
    scheduler->latest = NULL;
    sm->has_ended_block |= !warp->block->block->live_warps;
}

// The warp has exited, or waits at a barrier.
static void set_aside(Multiprocessor *sm, TimedWarp *warp) {
    uint32_t bit = lane_bit((unsigned)(warp - warp->block->warps));
    warp->ready_at = NEVER;
    if (warp->block->block->live_warps & bit)
        warp->block->waiting_warps |= bit;
    else
        remove_warp(sm, warp);
}

static void release_warps(const Multiprocessor *sm, TimedBlock *block, Cycle now) {
    FOR_EACH_LANE(index, block->waiting_warps) {
        TimedWarp *warp = &block->warps[index];
        warp->next = sass_next(warp->state);
        if (!warp->next)
            continue;
        block->waiting_warps &= ~lane_bit(index);
        hold(sm, warp, now + BARRIER_LATENCY, STALL_BARRIER);
        make_ready(sm, warp);
    }
}

// When an instruction has read its sources, and has written its result.
typedef struct {
    Cycle read_at, done_at;
    Stall cause;
} Outcome;

// Arithmetic holds its pipe for the interval, and the scheduler for any bank conflict.
static Outcome compute(TimedWarp *warp, const Operation *operation, Cycle now) {
    WarpScheduler *scheduler = warp->scheduler;
    unsigned conflict = read_sources(&scheduler->registers, now, warp, operation->sources);
    reserve_cycles(&scheduler->issue, now, 1 + conflict);
    reserve_cycles(&scheduler->pipes[operation->pipe], now, operation->interval);
    scheduler->accepts_at[operation->pipe] = now + operation->interval;
    Cycle read_latency = MIN(operation->latency, SOURCE_READ_LATENCY);
    return (Outcome){now + read_latency, now + operation->latency, STALL_DEPENDENCY};
}

static uint32_t registers_moved(const SassInstruction *instruction, const Operation *operation,
                                const SassStep *step) {
    if (operation->action == ACTION_LOAD)
        return instruction->write_count;
    return operation->action == ACTION_STORE ? step->bytes / WORD_BYTES : 1;
}

// An access waits in its scheduler's queue, and holds up issue only when that is full.
static Outcome send_to_memory(Multiprocessor *sm, TimedWarp *warp, const Operation *operation,
                              const SassStep *step, Cycle now) {
    WarpScheduler *scheduler = warp->scheduler;
    reserve_cycles(&scheduler->issue, now, 1);
    uint32_t move_cycles = registers_moved(warp->next, operation, step) * REGISTER_MOVE_CYCLES;
    Cycle arrival =
        reserve_cycles(&scheduler->pipes[PIPE_MEMORY], now, MAX(operation->interval, move_cycles));
    uint32_t slot = (uint32_t)(warp - sm->warps);
    AccessTimes times = access_memory(&sm->memory, now, arrival, slot, operation, step);
    scheduler->queue[scheduler->queue_position] = times.accepted_at + MEMORY_INTERVAL;
    scheduler->queue_position = (scheduler->queue_position + 1) % MEMORY_QUEUE_LENGTH;
    scheduler->accepts_at[PIPE_MEMORY] = scheduler->queue[scheduler->queue_position];

    Outcome outcome = {times.accepted_at + SOURCE_READ_LATENCY, times.done_at,
                       step->global | step->local ? STALL_MEMORY : STALL_SHARED};
    switch (operation->action) {
    case ACTION_STORE:
    case ACTION_ATOMIC:
        warp->stores_done_at = MAX(warp->stores_done_at, times.done_at);
        sm->stores_done_at = MAX(sm->stores_done_at, times.done_at);
        break;
    case ACTION_COPY: warp->copies_done_at = MAX(warp->copies_done_at, times.done_at); break;
    case ACTION_COMMIT_COPIES:
        outcome.done_at = MAX(outcome.done_at, warp->copies_done_at);
        outcome.cause = STALL_MEMORY;
        break;
    default: break;
    }
    return outcome;
}

static Cycle sleep_cycles(const SassInstruction *instruction) {
    for (unsigned index = 0; index < instruction->operand_count; index++)
        if (instruction->operands[index].kind == SASS_IMMEDIATE)
            return (Cycle)instruction->operands[index].value * CLOCK_MHZ / 1000;
    return 0; // The time is in a register, and the manual allows none.
}

// Adds the waits that follow from the instruction that has just issued.
static void hold_after(Multiprocessor *sm, TimedWarp *warp, const SassInstruction *issued,
                       const SassStep *step, Outcome outcome, Cycle now) {
    const Operation *operation = &sm->profile->instructions[issued->index].operation;
    bool is_jump = warp->next->index != issued->index + 1;
    hold(sm, warp, now + operation->stall, is_jump ? STALL_BRANCH : STALL_DEPENDENCY);
    if (is_jump)
        hold(sm, warp, now + TAKEN_BRANCH_LATENCY, STALL_BRANCH);
    if (is_jump || warp->next->index % LINE_INSTRUCTIONS == 0) {
        uint64_t line = warp->next->index / LINE_INSTRUCTIONS;
        Cycle fetched = fetch_code(&sm->code, warp->scheduler->number, now, line, is_jump);
        hold(sm, warp, fetched, STALL_FETCH);
    }
    if (is_jump && sm->is_watched)
        watch_warp(warp);
    if (!step->lanes)
        return;
    if (operation->action == ACTION_FENCE)
        hold(sm, warp, MAX(outcome.done_at, warp->stores_done_at), STALL_MEMORY);
    else if (operation->action == ACTION_BARRIER)
        hold(sm, warp, outcome.done_at, STALL_BARRIER);
    else if (operation->action == ACTION_SLEEP)
        hold(sm, warp, now + sleep_cycles(issued), STALL_SLEEP);
}

// It has been ready since `ready_at`. A pipe that takes an instruction every cycle is never at
// fault.
static void count_issue(const Multiprocessor *sm, TimedWarp *warp, Cycle now) {
    if (profile_of_next(sm, warp)->operation.interval > 1)
        hold(sm, warp, warp->scheduler->accepts_at[warp->pipe], STALL_PIPE);
    hold(sm, warp, now, STALL_NOT_SELECTED);
    hold(sm, warp, now + 1, STALL_NONE);
}

static void issue(Multiprocessor *sm, TimedWarp *warp, Cycle now) {
    const SassInstruction *instruction = warp->next;
    const Operation *operation = &profile_of_next(sm, warp)->operation;
    count_issue(sm, warp, now);
    warp->scheduler->latest = warp;

    SassStep step;
    sass_step(warp->state, &step);
    Outcome outcome = operation->pipe == PIPE_MEMORY
                          ? send_to_memory(sm, warp, operation, &step, now)
                          : compute(warp, operation, now);
    SassControl control = instruction->control;
    if (control.read_scoreboard != SASS_NO_SCOREBOARD)
        set_scoreboard(&warp->scoreboards[control.read_scoreboard], outcome.read_at, outcome.cause);
    if (control.write_scoreboard != SASS_NO_SCOREBOARD)
        set_scoreboard(&warp->scoreboards[control.write_scoreboard], outcome.done_at,
                       outcome.cause);

    warp->next = sass_next(warp->state);
    if (warp->next) {
        hold_after(sm, warp, instruction, &step, outcome, now);
        make_ready(sm, warp);
    } else {
        set_aside(sm, warp);
    }
    if (!warp->next || operation->action == ACTION_BARRIER || operation->action == ACTION_EXIT)
        release_warps(sm, warp->block, now);
}

static Cycle earliest_issue(const TimedWarp *warp) {
    return MAX(warp->ready_at, warp->scheduler->accepts_at[warp->pipe]);
}

// Greedy, then youngest. If no warp is ready, notes when one will be.
static TimedWarp *choose_warp(WarpScheduler *scheduler, Cycle now) {
    if (scheduler->latest && earliest_issue(scheduler->latest) <= now)
        return scheduler->latest;
    scheduler->wakes_at = NEVER;
    for (uint32_t index = scheduler->warp_count; index--;) {
        Cycle earliest = earliest_issue(scheduler->warps[index]);
        if (earliest <= now)
            return scheduler->warps[index];
        scheduler->wakes_at = MIN(scheduler->wakes_at, earliest);
    }
    return NULL;
}

Cycle run_cycle(Multiprocessor *sm, Cycle now) {
    for (WarpScheduler *each = sm->schedulers; each < sm->schedulers + SCHEDULERS; each++) {
        TimedWarp *warp = each->wakes_at <= now ? choose_warp(each, now) : NULL;
        if (warp) {
            issue(sm, warp, now);
            each->wakes_at = free_cycle(&each->issue);
        }
    }
    Cycle next = NEVER;
    for (WarpScheduler *each = sm->schedulers; each < sm->schedulers + SCHEDULERS; each++)
        next = MIN(next, each->wakes_at);
    return next;
}
