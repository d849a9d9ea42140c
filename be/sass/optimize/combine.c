// Peephole combining: an instruction takes in the one that made its source, where the machine does
// both at once.
//
//     t = SHF.L.U32 i, 2, RZ
//     p = IADD3 t, base, RZ        =>      p = LEA i, base, _, 2
//
// If the first has other uses it stays, so most patterns ask that it has none. Each is only
// proposed here: the table of forms says whether it exists.
#include "be/sass/optimize/combine.h"

bool is_near(const Instruction *producer, const Instruction *user) {
    return producer->block->loop == user->block->loop;
}

static bool is_float_operation(const Instruction *instruction) {
    switch (opcode_of(instruction)) {
    case SASS_FADD:
    case SASS_FMUL:
    case SASS_FFMA:
    case SASS_FMNMX:
    case SASS_FSETP:
    case SASS_DADD:
    case SASS_DMUL:
    case SASS_DFMA: return true;
    // Its choice must be of the very operands that a SEL then takes.
    case SASS_DSETP: return !strstr(instruction->operation->name, ".M");
    case SASS_MUFU:
    case SASS_F2F:
    case SASS_F2I:
    case SASS_FRND:
        return !strstr(instruction->operation->name, "16") &&
               !strstr(instruction->operation->name, "64H");
    default: return false;
    }
}

// x + -0 is how selection writes -x and |x|.
static bool take_sign(MachineFunction *function, Instruction *instruction, unsigned source) {
    const Operand *operand = &instruction->sources[source];
    const Instruction *sum =
        made_by(function, operand, operand->count == 2 ? OPERATION("DADD") : OPERATION("FADD"));
    if (!sum || !is_zero(&sum->sources[1]) || sum->sources[1].flags != SASS_NEGATED ||
        !sum->sources[0].count)
        return false;
    Instruction changed = *instruction;
    Operand *inner = &changed.sources[source];
    *inner = sum->sources[0];
    inner->flags = operand->flags & SASS_ABSOLUTE ? operand->flags : inner->flags ^ operand->flags;
    return try_rewrite(function, instruction, &changed, "taking in a sign");
}

// Any instruction can negate a predicate that it reads.
static bool take_negation(MachineFunction *function, Instruction *instruction, Operand *operand) {
    const Instruction *logic = made_by(function, operand, OPERATION("PLOP3.LUT"));
    if (!logic || !logic->sources[0].count || operand == &instruction->kept ||
        opcode_of(instruction) >= PSEUDO_PHI)
        return false;
    uint32_t table = logic->sources[TABLE_SOURCE].value;
    if ((table != TABLE_A && table != (~TABLE_A & 0xff)) ||
        !transformation_allowed("taking in a negation"))
        return false;
    unsigned flags =
        operand->flags ^ logic->sources[0].flags ^ (table == TABLE_A ? 0 : SASS_NEGATED);
    if (--info_of(function, operand->values[0])->use_count)
        info_of(function, logic->sources[0].values[0])->use_count++;
    *operand = logic->sources[0];
    operand->flags = (uint8_t)flags;
    return true;
}

static bool fuse_product(MachineFunction *function, Instruction *sum, unsigned source) {
    const Operand *operand = &sum->sources[source];
    const Instruction *product = producer_of(function, operand);
    const char *letter = opcode_of(sum) == SASS_FADD   ? "F"
                         : opcode_of(sum) == SASS_DADD ? "D"
                                                       : "H";
    if (!product || !(product->flags & MAY_FUSE) || operand->flags & ~SASS_NEGATED ||
        !has_one_use(function, operand) || !is_near(product, sum) ||
        *product->operation->name != *letter ||
        with_modifier(product->operation, "MUL", "ADD") != sum->operation ||
        strstr(sum->operation->name, "SAT") || product->operation == sum->operation)
        return false;
    Instruction changed = *sum;
    changed.operation = with_modifier(sum->operation, "ADD", "FMA");
    changed.sources[2] = sum->sources[!source];
    changed.sources[0] = product->sources[0];
    changed.sources[1] = product->sources[1];
    changed.sources[0].flags ^= operand->flags;
    return changed.operation && try_rewrite(function, sum, &changed, "fusing a product and a sum");
}

// A half that was only moved down is read where it is.
static bool take_half(MachineFunction *function, Instruction *instruction, unsigned source) {
    const Operand *operand = &instruction->sources[source];
    const Instruction *move = producer_of(function, operand);
    uint32_t digits;
    if (!(operand->flags & SASS_LOW_HALVES) || !is_permutation(function, move, &digits) ||
        ((digits & 0xff) != 0x32 && (digits & 0xff) != 0x10))
        return false;
    Instruction changed = *instruction;
    changed.sources[source] = move->sources[0];
    changed.sources[source].flags =
        digits & 2 ? operand->flags ^ SASS_LOW_HALVES ^ SASS_HIGH_HALVES : operand->flags;
    return try_rewrite(function, instruction, &changed, "reading a half in place");
}

static bool combine_once(MachineFunction *function, Instruction *instruction) {
    unsigned opcode = opcode_of(instruction);
    bool is_float = is_float_operation(instruction);
    for (Operand *operand = instruction->sources; operand < &instruction->kept; operand++) {
        unsigned source = (unsigned)(operand - instruction->sources);
        if (!operand->count)
            continue;
        if (operand->kind == SASS_PREDICATE ? take_negation(function, instruction, operand)
            : is_float                      ? take_sign(function, instruction, source)
                                            : take_half(function, instruction, source))
            return true;
    }
    if (instruction->operation->traits & (SASS_LOADS | SASS_STORES) || opcode == SASS_LDC)
        return combine_address(function, instruction);
    switch (opcode) {
    case SASS_FADD:
    case SASS_DADD:
    case SASS_HADD2:
        return instruction->flags & MAY_FUSE && options.fuse_multiply_add &&
               (fuse_product(function, instruction, 0) || fuse_product(function, instruction, 1));
    case SASS_IADD3: return combine_sum(function, instruction);
    case PSEUDO_ADD64: return combine_long_sum(function, instruction);
    case PSEUDO_SHL64: return combine_long_shift(function, instruction);
    case SASS_LOP3:
    case SASS_PLOP3: return combine_logic(function, instruction);
    case SASS_ISETP: return combine_test(function, instruction);
    case SASS_PRMT: return combine_permutations(function, instruction);
    default: return false;
    }
}

bool combine_instructions(Compilation *compilation) {
    enum { STEP_LIMIT = 8 }; // For one instruction.
    MachineFunction *function = compilation->machine;
    order_blocks(function, &compilation->scratch);
    index_values(function);
    bool changed = false;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            for (unsigned step = 0; step < STEP_LIMIT && combine_once(function, instruction);
                 step++)
                changed = true;
    return changed;
}
