// Gives each group the lowest run of registers that is free wherever the group is live. With pairs
// and quads no order of the groups is always best, so a few are tried. If none fits the limit, the
// groups go in the order of what spilling them would cost for the room that they take, and those
// left over are spilled: Chow and Hennessy, "The priority-based coloring approach", 1990.
#include "be/sass/registers/allocator.h"
#include "targ_info/architectures.h"

#include <stdlib.h>

// A row of bits for each register, with a bit for each point at which it is taken.
typedef struct {
    Arena *arena;
    VECTOR(uint64_t *) rows;
    uint32_t word_count, limit;
    uint32_t end; // Of the registers that groups have taken.
} Table;

static uint64_t *row_of(Table *table, uint32_t number) {
    while (table->rows.count <= number)
        PUSH(table->arena, table->rows, NEW_ARRAY(table->arena, uint64_t, table->word_count));
    return table->rows.items[number];
}

static uint64_t bits_in_word(Range range, uint32_t word) {
    uint32_t first = word * 64;
    return low_mask(range.end - first) & ~low_mask(range.start > first ? range.start - first : 0);
}

static void take_range(Table *table, uint32_t number, Range range) {
    uint64_t *row = row_of(table, number);
    for (uint32_t word = range.start / 64; word * 64 < range.end; word++)
        row[word] |= bits_in_word(range, word);
}

static bool is_free(Table *table, const Group *group, uint32_t number) {
    if (number + group->size > table->limit)
        return false;
    for (unsigned slot = 0; slot < group->size; slot++) {
        const uint64_t *row = row_of(table, number + slot);
        FOR_EACH(range, group->slots[slot])
            for (uint32_t word = range->start / 64; word * 64 < range->end; word++)
                if (row[word] & bits_in_word(*range, word))
                    return false;
    }
    return true;
}

static bool place_group(Table *table, Group *group, int32_t hint) {
    uint32_t number = 0;
    if (hint != NO_REGISTER && is_free(table, group, (uint32_t)hint))
        number = (uint32_t)hint;
    else
        while (number < table->limit && !is_free(table, group, number))
            number += group->size;
    if (number >= table->limit)
        return false;
    for (unsigned slot = 0; slot < group->size; slot++)
        FOR_EACH(range, group->slots[slot])
            take_range(table, number + slot, *range);
    group->number = (int32_t)number;
    table->end = MAX(table->end, number + group->size);
    return true;
}

static bool is_fixed_general(const Operand *operand) {
    return operand->kind == SASS_REGISTER && !operand->count && operand->number != SASS_RZ;
}

static bool passes_registers(const Instruction *instruction) {
    return opcode_of(instruction) == SASS_CALL || !instruction->next;
}

// An argument's register is taken from its move to the call, and a result's from the call to its.
static void reserve_fixed_registers(const Round *round, Table *table) {
    bool is_general = round->kind == SASS_REGISTER;
    if (is_general)
        take_range(table, STACK_POINTER, (Range){0, round->point_count});
    Instruction *const *row = round->row.items;
    for (uint32_t index = 0, received = 0; index < round->row.count; index++) {
        const Instruction *instruction = row[index];
        uint32_t point = index * POINTS_PER_INSTRUCTION + AT_WRITE;
        if (opcode_of(instruction) == SASS_CALL) {
            uint32_t changed =
                instruction->sources[is_general ? CALL_REGISTERS : CALL_PREDICATES].value;
            for (uint32_t number = 0; number < MIN(changed, table->limit); number++)
                take_range(table, number, (Range){point, point + 1});
            received = point;
        }
        if (is_general && is_fixed_general(instruction->sources))
            take_range(
                table, instruction->sources[0].number,
                (Range){instruction->sources[0].number == STACK_POINTER ? point : received, point});
        if (is_general && is_fixed_general(instruction->results)) {
            uint32_t last = index;
            while (!passes_registers(row[last]))
                last++;
            take_range(table, instruction->results[0].number,
                       (Range){point, last * POINTS_PER_INSTRUCTION + AT_WRITE});
        }
    }
}

static Table new_table(Round *round, uint32_t limit) {
    return (Table){&round->arena, .word_count = round->point_count / 64 + 1, .limit = limit};
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define ORDER(name, first, second)                                                                 \
    static int name(const void *left, const void *right) {                                         \
        const Group *a = *(Group *const *)left, *b = *(Group *const *)right;                       \
        int order = (first);                                                                       \
        order = order ? order : (second);                                                          \
        return order ? order : COMPARE(a->id, b->id);                                              \
    }

// What cannot be spilled comes first, the widest of it before the rest.
static float priority(const Group *group) {
    return group->can_spill ? (group->cost + 1) / (float)group->length : 1e20f * (float)group->size;
}

ORDER(longest_first, COMPARE(b->length, a->length), 0)
ORDER(widest_first, COMPARE(b->size, a->size), COMPARE(a->start, b->start))
ORDER(earliest_first, COMPARE(a->start, b->start), 0)
ORDER(widest_and_longest_first, COMPARE(b->size, a->size), COMPARE(b->length, a->length))
ORDER(neediest_first, COMPARE(b->size + b->failures, a->size + a->failures),
      COMPARE(b->length, a->length))
ORDER(dearest_first, COMPARE(priority(b), priority(a)), 0)

typedef int Order(const void *left, const void *right);

// Returns the end of the registers that it used.
static uint32_t try_order(Round *round, Order *order, Groups *left_over) {
    const MachineFunction *function = round->function;
    Table table = new_table(round, round->kind == SASS_REGISTER ? function->register_limit
                                                                : function->predicate_limit);
    reserve_fixed_registers(round, &table);
    qsort(round->groups.items, round->groups.count, sizeof(Group *), order);
    FOR_EACH(group, round->groups) {
        if (place_group(&table, *group, (*group)->hint))
            continue;
        if (!left_over)
            return UINT32_MAX;
        ASSERT((*group)->can_spill, "one instruction needs more registers than there are");
        PUSH(&round->arena, *left_over, *group);
    }
    return table.end;
}

// The most that is live at one point. No assignment can use fewer registers.
static uint32_t peak_pressure(Round *round) {
    int32_t *changes = NEW_ARRAY(&round->arena, int32_t, round->point_count + 1), live = 0,
            peak = 0;
    FOR_EACH(group, round->groups)
        for (unsigned slot = 0; slot < (*group)->size; slot++)
            FOR_EACH(range, (*group)->slots[slot]) {
                changes[range->start]++;
                changes[range->end]--;
            }
    for (uint32_t point = 0; point < round->point_count; point++) {
        live += changes[point];
        peak = MAX(peak, live);
    }
    return (uint32_t)peak;
}

// Gaps must not cost a step of occupancy, or a spill. The groups that find no room below `goal` go
// earlier in the next try: Joslin and Clements, "Squeaky wheel optimization", 1999.
static bool squeeze(Round *round, uint32_t goal) {
    enum { TRIES = 12 };
    FOR_EACH(group, round->groups)
        (*group)->failures = 0;
    for (unsigned try = 0; try < TRIES; try++) {
        Table table = new_table(round, goal);
        reserve_fixed_registers(round, &table);
        qsort(round->groups.items, round->groups.count, sizeof(Group *), neediest_first);
        bool fits = true;
        FOR_EACH(group, round->groups)
            if (!place_group(&table, *group, (*group)->hint)) {
                (*group)->failures++;
                fits = false;
            }
        if (fits)
            return true;
    }
    return false;
}

// The end of the step of occupancy that so many registers reach.
static uint32_t end_of_step(const Round *round, uint32_t registers) {
    enum { HIDDEN = 2 };
    int step = occupancy_step(target_architecture(), (int)registers + HIDDEN);
    return MIN((uint32_t)step - HIDDEN, round->function->register_limit);
}

Groups assign_registers(Round *round) {
    static Order *const orders[] = {longest_first, widest_first, earliest_first,
                                    widest_and_longest_first};
    Groups left_over = {0};
    if (!round->groups.count)
        return left_over;
    // Predicates cost nothing. The stack pointer is one more.
    uint32_t enough = round->kind == SASS_REGISTER ? peak_pressure(round) + 1 : SASS_PT;
    uint32_t best_end = UINT32_MAX;
    Order *best = dearest_first;
    for (size_t index = 0; index < COUNT_OF(orders); index++) {
        uint32_t end = try_order(round, orders[index], NULL);
        if (end <= enough)
            return left_over;
        best = end < best_end ? orders[index] : best;
        best_end = MIN(best_end, end);
    }
    uint32_t goal = round->kind == SASS_REGISTER ? end_of_step(round, enough) : 0;
    if (enough <= goal && goal < best_end && squeeze(round, goal))
        return left_over;
    try_order(round, best, &left_over);
    return left_over;
}

uint32_t assign_stack_words(Round *round, Groups groups) {
    Table table = new_table(round, INT32_MAX);
    qsort(groups.items, groups.count, sizeof(Group *), widest_first);
    FOR_EACH(group, groups)
        place_group(&table, *group, NO_REGISTER);
    return table.end;
}
