// Scoreboard allocation: choose which of the six counters each instruction of unknown latency
// signals.
//
//     LDG R0, [R8]     written=0       A wait is for all that a scoreboard counts. The first two
//     LDG R1, [R8+4]   written=0       loads are needed together, so they share one for nothing.
//     LDG R2, [R8+8]   written=1       The third would delay the sum, so it gets its own.
//     FADD R3, R0, R1  await=0
//
// Any choice is correct, since waits.c works from it. This is one scan in the order of the code,
// with an estimate of the time, which takes the scoreboard that delays others least.
#include "be/sass/finish/finish.h"

enum { NEVER = UINT32_MAX / 2 };

// The indexes of the first instructions that must wait for one to write, and to read.
typedef struct {
    uint32_t written, read;
    bool may_need_read; // Some instruction may have to, if only after a branch.
} Needs;

// What comes later in the code, as a backward scan finds it.
typedef struct {
    uint32_t use[REGISTER_TOTAL], write[REGISTER_TOTAL], call, branch;
    bool is_exit; // That branch.
} Future;

static Needs needs_of(IndexedCode code, const Future *next, uint32_t index) {
    const Accesses *accesses = &code.accesses[index];
    Queue queue = queue_of(&code.instructions[index]);
    Needs needs = {next->call, next->call, false};
    FOR_EACH(write, accesses->writes)
        needs.written = MIN(needs.written, next->use[write->number]);
    FOR_EACH(read, accesses->reads) {
        uint32_t writer = next->write[read->number];
        bool is_followed = writer < MIN(next->branch, next->call) && queue != NO_QUEUE &&
                           queue_of(&code.instructions[writer]) == queue &&
                           code.instructions[writer].guard.kind == SASS_ABSENT;
        if (!may_be_read_late(read) || is_followed)
            continue;
        needs.read = MIN(needs.read, writer);
        needs.may_need_read |= !next->is_exit || needs.read < next->branch;
    }
    return needs;
}

static Needs *find_needs(IndexedCode code, Arena *scratch) {
    Needs *needs = arena_take(scratch, code.count * sizeof(Needs));
    Future next = {.call = NEVER, .branch = NEVER};
    for (unsigned number = 0; number < REGISTER_TOTAL; number++)
        next.use[number] = next.write[number] = NEVER;
    for (uint32_t i = code.count; i--;) {
        const SassInstruction *instruction = &code.instructions[i];
        if (sass_reads_late(instruction->operation))
            needs[i] = needs_of(code, &next, i);
        FOR_EACH(read, code.accesses[i].reads)
            next.use[read->number] = i;
        FOR_EACH(write, code.accesses[i].writes)
            next.use[write->number] = next.write[write->number] = i;
        if (leaves_function(instruction))
            next.call = i;
        if (branch_label(instruction) >= 0 || !falls_through(instruction)) {
            next.branch = i;
            next.is_exit = machine_opcode(instruction) == SASS_EXIT;
        }
    }
    return needs;
}

// What a scoreboard counts, or what an instruction would add to it.
typedef struct {
    uint32_t needed_at; // An index. The scoreboard is free from there on.
    uint32_t ready_time;
} Pending;

typedef struct {
    Pending pending[SASS_SCOREBOARD_COUNT];
    unsigned first_usable;
    uint32_t index, time;
} Allocator;

// For how long the one that is needed first would wait in vain.
static uint32_t cost_of_sharing(const Allocator *allocator, Pending first, Pending second) {
    if (first.needed_at == second.needed_at)
        return 0;
    if (first.needed_at > second.needed_at)
        SWAP(first, second);
    uint32_t needed_time = allocator->time + (first.needed_at - allocator->index);
    uint32_t waited_until = MAX(needed_time, first.ready_time);
    return second.ready_time > waited_until ? second.ready_time - waited_until : 0;
}

// Sharing for nothing is best, then the scoreboard that has been free for longest.
static uint8_t choose_scoreboard(Allocator *allocator, Pending added) {
    unsigned best = 0;
    uint64_t least = UINT64_MAX;
    for (unsigned number = allocator->first_usable; number < SASS_SCOREBOARD_COUNT; number++) {
        Pending pending = allocator->pending[number];
        bool is_free = pending.needed_at <= allocator->index;
        uint64_t rank = is_free ? 1 + pending.needed_at
                                : (uint64_t)cost_of_sharing(allocator, pending, added) << 32;
        if (rank < least) {
            least = rank;
            best = number;
        }
    }
    Pending *pending = &allocator->pending[best];
    if (pending->needed_at > allocator->index)
        added = (Pending){MIN(pending->needed_at, added.needed_at),
                          MAX(pending->ready_time, added.ready_time)};
    *pending = added;
    return (uint8_t)(1 << best);
}

static void assign(Allocator *allocator, SassInstruction *instruction, const Accesses *accesses,
                   Needs needs) {
    bool writes = has_late_result(instruction, accesses);
    uint32_t written_time = allocator->time + sass_expected_latency(instruction->operation);
    if (writes)
        instruction->control.signals_written =
            choose_scoreboard(allocator, (Pending){needs.written, written_time});
    // Once it has written, it has read, and waits.c falls back on that.
    bool is_covered = writes && needs.written <= needs.read;
    if (needs.may_need_read && !is_covered)
        instruction->control.signals_read = choose_scoreboard(
            allocator, (Pending){needs.read, allocator->time + SASS_EXPECTED_READ_TIME});
}

void assign_scoreboards(IndexedCode code, Arena *scratch) {
    Needs *needs = find_needs(code, scratch);
    Allocator allocator = {0};
    for (uint32_t i = 0; i < code.count; i++) {
        SassOpcode opcode = machine_opcode(&code.instructions[i]);
        allocator.first_usable |= opcode == SASS_LDGDEPBAR || opcode == SASS_DEPBAR;
    }
    for (uint32_t i = 0; i < code.count; i++) {
        SassInstruction *instruction = &code.instructions[i];
        allocator.index = i;
        allocator.time++;
        for (unsigned number = 0; number < SASS_SCOREBOARD_COUNT; number++)
            if (allocator.pending[number].needed_at == i)
                allocator.time = MAX(allocator.time, allocator.pending[number].ready_time);
        if (machine_opcode(instruction) == SASS_LDGDEPBAR)
            instruction->control.signals_written = COPY_SCOREBOARD;
        else if (sass_reads_late(instruction->operation))
            assign(&allocator, instruction, &code.accesses[i], needs[i]);
    }
}
