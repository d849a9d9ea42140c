// The patterns of `combine` for logic, comparisons and bytes.
#include "be/sass/optimize/combine.h"

static const uint32_t plain_tables[] = {TABLE_A, TABLE_B, TABLE_C};

// The distinct inputs of a tree of logic.
typedef struct {
    Operand items[3];
    unsigned count;
    bool has_too_many;
} Inputs;

static uint32_t input_table(const MachineFunction *function, Inputs *inputs, Operand operand) {
    uint32_t flip = operand.flags ? UINT32_MAX : 0;
    operand.flags = 0;
    if (operand.kind == SASS_PREDICATE && !operand.count)
        return ~flip;
    if (operand.kind != SASS_PREDICATE && is_known_as(function, &operand, 0))
        return 0;
    if (operand.kind != SASS_PREDICATE && is_known_as(function, &operand, UINT32_MAX))
        return UINT32_MAX;
    unsigned index = 0;
    while (index < inputs->count && !same_operand(&inputs->items[index], &operand))
        index++;
    inputs->has_too_many |= index == 3;
    if (index == inputs->count && index < 3)
        inputs->items[inputs->count++] = operand;
    return plain_tables[index % 3] ^ flip;
}

// Its function of the inputs, with `inner` standing for that source.
static uint32_t tree_table(const MachineFunction *function, Inputs *inputs,
                           const Instruction *logic, const Instruction *inner, unsigned place) {
    uint32_t tables[3];
    for (unsigned source = 0; source < 3; source++) {
        Operand operand = logic->sources[source];
        tables[source] = inner && source == place ? tree_table(function, inputs, inner, NULL, 0) ^
                                                        (operand.flags ? UINT32_MAX : 0)
                                                  : input_table(function, inputs, operand);
    }
    return apply_table(logic->sources[TABLE_SOURCE].value, tables[0], tables[1], tables[2]) & 0xff;
}

static unsigned count_constants(const MachineFunction *function, const Inputs *inputs) {
    unsigned count = 0;
    uint64_t bits;
    for (unsigned index = 0; index < inputs->count; index++)
        count += inputs->items[index].kind != SASS_PREDICATE &&
                 is_known(function, &inputs->items[index], &bits);
    return count;
}

static bool merge_logic(MachineFunction *function, Instruction *logic, unsigned source) {
    const Instruction *inner = made_by(function, &logic->sources[source], logic->operation);
    Inputs inputs = {0}, own = {0};
    if (!inner)
        return false;
    tree_table(function, &own, inner, NULL, 0);
    if (own.count > 1 && !(has_one_use(function, &logic->sources[source]) && is_near(inner, logic)))
        return false;
    uint32_t table = tree_table(function, &inputs, logic, inner, source);
    // Only one constant can be an operand, so a second would cost what this saves.
    if (inputs.has_too_many || count_constants(function, &inputs) > 1)
        return false;
    Instruction changed = *logic;
    for (unsigned index = 0; index < 3; index++)
        changed.sources[index] = index < inputs.count            ? inputs.items[index]
                                 : opcode_of(logic) == SASS_LOP3 ? ZERO
                                                                 : ALWAYS;
    changed.sources[TABLE_SOURCE] = immediate(table);
    for (unsigned index = 0; index < 3; index += 2)
        if (changed.sources[index].kind == SASS_IMMEDIATE)
            exchange_sources(&changed, index, 1);
    return try_rewrite(function, logic, &changed, "merging logic");
}

// The comparison that holds where this one does not. For floats, that changes what a NaN gives.
static const SassOperation *opposite(const SassOperation *comparison) {
    static const char *const tests[][3] = {{".LT.", ".GE.", ".GEU."}, {".GE.", ".LT.", ".LTU."},
                                           {".GT.", ".LE.", ".LEU."}, {".LE.", ".GT.", ".GTU."},
                                           {".EQ.", ".NE.", ".NEU."}, {".NE.", ".EQ.", ".EQU."}};
    for (size_t index = 0; index < COUNT_OF(tests); index++) {
        const char *const *row = tests[index];
        if (strstr(comparison->name, row[0]))
            return with_modifier(comparison, row[0], row[comparison->opcode == SASS_ISETP ? 1 : 2]);
        if (strstr(comparison->name, row[2]))
            return with_modifier(comparison, row[2], row[0]);
    }
    return NULL;
}

// A comparison can combine its outcome with one other predicate.
static bool merge_comparison(MachineFunction *function, Instruction *logic, unsigned source) {
    static const struct {
        const char *name;
        uint32_t table;
    } ways[] = {
        {".AND", TABLE_A & TABLE_B}, {".OR", TABLE_A | TABLE_B}, {".XOR", TABLE_A ^ TABLE_B}};
    const Instruction *test = producer_of(function, &logic->sources[source]);
    unsigned opcode = test ? opcode_of(test) : SASS_NOP;
    if ((opcode != SASS_ISETP && opcode != SASS_FSETP && opcode != SASS_DSETP) ||
        test->results[1].kind || test->sources[2].count || test->sources[2].flags ||
        !sass_has_modifier(test->operation, "AND") || !has_one_use(function, test->results) ||
        test->block != logic->block)
        return false;
    Inputs inputs = {{test->results[0]}, .count = 1};
    uint32_t table = tree_table(function, &inputs, logic, NULL, 0);
    for (unsigned choice = 0; inputs.count == 2 && choice < 4 * COUNT_OF(ways); choice++) {
        bool flips_other = choice & 1, flips_test = choice & 2 && !test->sources[3].kind;
        uint32_t wanted = apply_table(ways[choice / 4].table, flips_test ? ~TABLE_A : TABLE_A,
                                      flips_other ? ~TABLE_B : TABLE_B, 0);
        const SassOperation *operation = (wanted & 0xff) != table ? NULL
                                         : flips_test             ? opposite(test->operation)
                                                                  : test->operation;
        if (!operation)
            continue;
        Instruction changed = *logic;
        memcpy(changed.sources, test->sources, sizeof changed.sources);
        changed.operation = with_modifier(operation, ".AND", ways[choice / 4].name);
        changed.sources[2] = flips_other ? negated(inputs.items[1]) : inputs.items[1];
        return try_rewrite(function, logic, &changed, "combining in a comparison");
    }
    return false;
}

bool combine_logic(MachineFunction *function, Instruction *logic) {
    if (logic->results[1].kind)
        return false;
    for (unsigned source = 3; source--;)
        if (opcode_of(logic) == SASS_PLOP3 && merge_comparison(function, logic, source))
            return true;
    for (unsigned source = 0; source < 3; source++)
        if (merge_logic(function, logic, source))
            return true;
    return false;
}

// x != 0, where x is logic or a choice between constants.
bool combine_test(MachineFunction *function, Instruction *test) {
    const SassOperation *operation = test->operation;
    bool is_unequal =
        operation == OPERATION("ISETP.NE.AND") || operation == OPERATION("ISETP.NE.U32.AND");
    bool is_equal =
        operation == OPERATION("ISETP.EQ.AND") || operation == OPERATION("ISETP.EQ.U32.AND");
    const Instruction *inner = producer_of(function, test->sources);
    uint64_t bits, first, second;
    if ((!is_equal && !is_unequal) || !inner || test->results[1].kind || test->sources[2].kind ||
        test->guard.kind || !is_known(function, &test->sources[1], &bits) ||
        inner->block != test->block || inner->results[1].kind)
        return false;
    Instruction changed = {.results = {test->results[0]}};
    if (opcode_of(inner) == SASS_SEL && is_known(function, &inner->sources[0], &first) &&
        is_known(function, &inner->sources[1], &second)) {
        uint32_t table = (first == bits ? TABLE_A : 0) | (second == bits ? ~TABLE_A & 0xff : 0);
        changed = (Instruction){OPERATION("PLOP3.LUT"), .results = {test->results[0]},
                                .sources = {inner->sources[2], ALWAYS, ALWAYS,
                                            immediate(is_equal ? table : ~table & 0xff)}};
        return try_rewrite(function, test, &changed, "testing a predicate itself");
    }
    if (opcode_of(inner) != SASS_LOP3 || bits || !has_one_use(function, test->sources))
        return false;
    // LOP3 says whether its result has any bit set. The negation goes into the uses.
    Operand any = new_operand(function, SASS_PREDICATE, 1);
    changed = (Instruction){
        OPERATION("PLOP3.LUT"), .results = {test->results[0]},
        .sources = {any, ALWAYS, ALWAYS, immediate(is_equal ? ~TABLE_A & 0xff : TABLE_A)}};
    Instruction *logic = info_of(function, any.values[0])->definition =
        producer_of(function, test->sources);
    logic->results[1] = any;
    return try_rewrite(function, test, &changed, "testing in logic");
}

// Follows each byte through the PRMTs that made the sources. Two words may remain.
bool combine_permutations(MachineFunction *function, Instruction *outer) {
    uint32_t digits, inner_digits, merged = 0;
    if (!is_permutation(function, outer, &digits))
        return false;
    for (unsigned place = 0; place <= 2; place += 2) {
        const Instruction *inner = producer_of(function, &outer->sources[place]);
        if (!is_permutation(function, inner, &inner_digits) || !is_near(inner, outer))
            continue;
        Inputs words = {0};
        for (unsigned index = merged = 0; index < 4; index++) {
            unsigned digit = digits >> 4 * index & 15, word = 0;
            Operand from = outer->sources[digit & 4 ? 2 : 0];
            if ((digit & 4) == 2 * place) {
                digit = (digit & 8) | (inner_digits >> 4 * (digit & 3) & 15);
                from = inner->sources[digit & 4 ? 2 : 0];
            }
            while (word < words.count && !same_operand(&words.items[word], &from))
                word++;
            words.items[MIN(word, 2)] = from;
            words.count = MIN(MAX(words.count, word + 1), 3);
            merged |= ((digit & 11) | (word & 1) << 2) << 4 * index;
        }
        Instruction changed = *outer;
        changed.sources[0] = words.items[0];
        changed.sources[1] = immediate(merged);
        changed.sources[2] = words.count > 1 ? words.items[1] : ZERO;
        if (words.count <= 2 && try_rewrite(function, outer, &changed, "merging permutations"))
            return true;
    }
    return false;
}
