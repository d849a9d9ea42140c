#include "be/sass/optimize/folds.h"

typedef struct {
    MachineFunction *function;
    Instruction *instruction;
    Operand *sources, *same;
} Folder;

static bool known(const Folder *folder, unsigned source, uint32_t *bits) {
    uint64_t wide;
    bool is = is_known(folder->function, &folder->sources[source], &wide);
    *bits = folder->sources[source].flags & SASS_NEGATED ? -(uint32_t)wide : (uint32_t)wide;
    return is;
}

#define BECOME(folder, operation, ...)                                                             \
    become(folder, operation, (Operand[SASS_SOURCE_LIMIT]){__VA_ARGS__})

static bool become(const Folder *folder, const SassOperation *operation, const Operand *sources) {
    if (!transformation_allowed("folding an instruction"))
        return false;
    folder->instruction->operation = operation;
    memmove(folder->sources, sources, sizeof folder->instruction->sources);
    return true;
}

static bool become_constant(const Folder *folder, uint32_t value) {
    return BECOME(folder, OPERATION("MOV"), immediate(value));
}

static bool become_truth(const Folder *folder, bool holds) {
    return BECOME(folder, OPERATION("PLOP3.LUT"), ALWAYS, ALWAYS, ALWAYS,
                  immediate(holds ? 0xff : 0));
}

static bool become_source(const Folder *folder, Operand source) {
    uint64_t bits;
    if (source.flags)
        return false;
    if (!source.count)
        return folder->instruction->results[0].count == 1 && source.kind != SASS_PREDICATE &&
               is_known(folder->function, &source, &bits) &&
               become_constant(folder, (uint32_t)bits);
    if (!transformation_allowed("dropping an identity"))
        return false;
    *folder->same = source;
    return true;
}

static bool fold_sum(const Folder *folder) {
    uint32_t total = 0, bits;
    unsigned unknown_count = 0, unknown = 0;
    for (unsigned source = 0; source < 3; source++) {
        if (known(folder, source, &bits)) {
            total += bits;
        } else {
            unknown_count++;
            unknown = source;
        }
    }
    if (!unknown_count)
        return become_constant(folder, total);
    return unknown_count == 1 && !total && become_source(folder, folder->sources[unknown]);
}

// An absent addend is zero too.
static Operand addend(const Folder *folder) {
    return folder->sources[2].kind ? folder->sources[2] : ZERO;
}

static bool fold_product(const Folder *folder) {
    uint32_t a, b, c;
    bool knows_a = known(folder, 0, &a), knows_b = known(folder, 1, &b),
         knows_c = known(folder, 2, &c);
    if (knows_a && knows_b && knows_c)
        return become_constant(folder, a * b + c);
    if ((knows_a && !a) || (knows_b && !b))
        return become_source(folder, addend(folder));
    if (!(knows_a && a == 1) && !(knows_b && b == 1))
        return false;
    Operand other = folder->sources[knows_b && b == 1 ? 0 : 1];
    if (knows_c && !c)
        return become_source(folder, other);
    return other.count && addend(folder).count &&
           BECOME(folder, OPERATION("IADD3"), other, addend(folder), ZERO);
}

static bool predicate_is_known(const Folder *folder, Operand operand, bool *holds) {
    const Instruction *logic = made_by(folder->function, &operand, OPERATION("PLOP3.LUT"));
    uint32_t table = logic ? logic->sources[TABLE_SOURCE].value : operand.count ? 1 : 0xff;
    *holds = (table != 0) != (operand.flags != 0);
    return !table || table == 0xff;
}

// An input that is all zeros or all ones goes into the table.
static bool fold_logic(const Folder *folder) {
    static const uint32_t plain[] = {TABLE_A, TABLE_B, TABLE_C};
    bool is_of_predicates = opcode_of(folder->instruction) == SASS_PLOP3, knows_all = true;
    uint32_t inputs[3], bits[3], old = folder->sources[TABLE_SOURCE].value;
    for (unsigned source = 0; source < 3; source++) {
        bool holds, is = is_of_predicates
                             ? predicate_is_known(folder, folder->sources[source], &holds)
                             : known(folder, source, &bits[source]);
        bits[source] = is_of_predicates ? -(uint32_t)holds : bits[source];
        bool is_solid = is && (!bits[source] || bits[source] == UINT32_MAX);
        inputs[source] = is_solid                        ? bits[source]
                         : folder->sources[source].flags ? ~plain[source]
                                                         : plain[source];
        knows_all &= is;
    }
    uint32_t table = apply_table(old, inputs[0], inputs[1], inputs[2]) & 0xff;
    if (!table || table == 0xff)
        return is_of_predicates ? table != old && become_truth(folder, table)
                                : become_constant(folder, table ? UINT32_MAX : 0);
    if (knows_all)
        return become_constant(folder, apply_table(old, bits[0], bits[1], bits[2]));
    for (unsigned source = 0; source < 3; source++)
        if (table == plain[source])
            return become_source(folder, folder->sources[source].count
                                             ? word_of(folder->sources[source], 0)
                                             : folder->sources[source]);
    return false;
}

static bool fold_shift(const Folder *folder) {
    const SassOperation *operation = folder->instruction->operation;
    uint32_t low, count, high;
    if (!known(folder, 1, &count))
        return false;
    bool knows_low = known(folder, 0, &low), knows_high = known(folder, 2, &high);
    bool is_signed = strstr(operation->name, ".S"), is_left = sass_has_modifier(operation, "L");
    bool takes_high = sass_has_modifier(operation, "HI");
    uint32_t longest = strstr(operation->name, "64") ? 64 : 32;
    count = sass_has_modifier(operation, "W") ? count % longest : MIN(count, longest);
    if (!count || (count == 32 && is_left == takes_high))
        return become_source(folder, folder->sources[takes_high != (count != 0) ? 2 : 0]);
    // The bits that it gives start here, in high:low.
    int first = (takes_high ? 32 : 0) + (is_left ? -(int)count : (int)count);
    bool needs_low = first < 32 && first > -32, needs_high = first > 0 && (first < 64 || is_signed);
    if ((needs_low && !knows_low) || (needs_high && !knows_high))
        return false;
    __int128 whole =
        is_signed ? (__int128)(int64_t)pair_key(high, low) : (__int128)pair_key(high, low);
    return become_constant(folder, (uint32_t)(first < 0 ? (unsigned __int128)whole << -first
                                                        : (unsigned __int128)(whole >> first)));
}

bool is_permutation(const MachineFunction *function, const Instruction *instruction,
                    uint32_t *digits) {
    uint64_t bits = 0;
    bool is = instruction && instruction->operation == OPERATION("PRMT") &&
              is_known(function, &instruction->sources[1], &bits);
    *digits = bits & 0xffff;
    return is;
}

// How many of the low bytes hold the number, if those above are known to extend it. Else four.
static unsigned extended_bytes(const MachineFunction *function, const Operand *operand,
                               bool *is_signed) {
    const Instruction *load = producer_of(function, operand);
    *is_signed = false;
    if (!load || !(load->operation->traits & SASS_LOADS) || load->operation->traits & SASS_STORES)
        return 4;
    *is_signed =
        sass_has_modifier(load->operation, "S8") || sass_has_modifier(load->operation, "S16");
    if (sass_has_modifier(load->operation, *is_signed ? "S8" : "U8"))
        return 1;
    return *is_signed || sass_has_modifier(load->operation, "U16") ? 2 : 4;
}

static bool fold_permutation(const Folder *folder) {
    uint32_t digits, low, high, result = 0;
    if (!is_permutation(folder->function, folder->instruction, &digits))
        return false;
    bool knows_low = known(folder, 0, &low), knows_high = known(folder, 2, &high), is_signed;
    unsigned bytes = extended_bytes(folder->function, folder->sources, &is_signed);
    bool knows_all = true, is_identity = true;
    for (unsigned index = 0; index < 4; index++) {
        unsigned digit = digits >> 4 * index & 15, from = digit & 7;
        uint32_t byte = (uint8_t)(pair_key(high, low) >> 8 * from);
        byte = digit & 8 ? (byte & 0x80 ? 0xff : 0) : byte;
        result |= byte << 8 * index;
        bool is = from < 4 ? knows_low : knows_high;
        bool is_extension = is_signed ? digit >= 8 + bytes - 1 && digit < 12
                                      : (is && !byte) || (from >= bytes && from < 4);
        knows_all &= is;
        is_identity &= digit == index || (index >= bytes && is_extension);
    }
    return knows_all ? become_constant(folder, result)
                     : is_identity && become_source(folder, folder->sources[0]);
}

static bool fold_comparison(const Folder *folder) {
    const SassOperation *operation = folder->instruction->operation;
    uint32_t a, b;
    if (folder->sources[2].kind || !sass_has_modifier(operation, "AND") || !known(folder, 0, &a) ||
        !known(folder, 1, &b) || sass_has_modifier(operation, "EX"))
        return false;
    bool is_less = sass_has_modifier(operation, "U32") ? a < b : (int32_t)a < (int32_t)b;
    const char *test = operation->name + strlen("ISETP.");
    return become_truth(folder, strstr(a == b    ? "EQ.LE.GE."
                                       : is_less ? "NE.LT.LE."
                                                 : "NE.GT.GE.",
                                       (char[]){test[0], test[1], '\0'}));
}

static bool fold_choice(const Folder *folder) {
    bool holds;
    if (same_operand(&folder->sources[0], &folder->sources[1]))
        return become_source(folder, folder->sources[0]);
    return predicate_is_known(folder, folder->sources[2], &holds) &&
           become_source(folder, folder->sources[!holds]);
}

bool fold_instruction(MachineFunction *function, Instruction *instruction, Operand *same) {
    const Folder folder = {function, instruction, instruction->sources, same};
    const SassOperation *operation = instruction->operation;
    const Operand *sources = instruction->sources;
    if (instruction->results[1].kind || !instruction->results[0].count)
        return false;
    switch (opcode_of(instruction)) {
    case PSEUDO_COPY: return sources[0].count && become_source(&folder, sources[0]);
    case PSEUDO_ADD64:
        return is_known_as(function, &sources[1], 0)
                   ? become_source(&folder, sources[0])
                   : is_known_as(function, &sources[0], 0) && become_source(&folder, sources[1]);
    case SASS_IADD3: return operation == OPERATION("IADD3") && fold_sum(&folder);
    case SASS_IMAD:
        return (operation == OPERATION("IMAD") || operation == OPERATION("IMAD.U32")) &&
               fold_product(&folder);
    case SASS_LOP3:
    case SASS_PLOP3: return fold_logic(&folder);
    case SASS_SHF: return fold_shift(&folder);
    case SASS_PRMT: return fold_permutation(&folder);
    case SASS_ISETP: return fold_comparison(&folder);
    case SASS_SEL: return fold_choice(&folder);
    default: return false;
    }
}
