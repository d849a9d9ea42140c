// atom and red. The lanes of a warp take effect one after another, lowest first.

#include "ir_tools/ptxsim/device/distributed.h"
#include "ir_tools/ptxsim/ptx/instructions/formats.h"
#include "ir_tools/ptxsim/ptx/instructions/reduction.h"
#include "ir_tools/ptxsim/ptx/warp/access.h"

typedef enum {
    ADD,
    MINIMUM,
    MAXIMUM,
    AND,
    OR,
    XOR,
    INCREMENT,
    DECREMENT,
    EXCHANGE,
    SWAP
} Operation;

typedef unsigned __int128 Value;

static uint64_t update_floats(const Type *type, Operation operation, uint64_t old, uint64_t operand,
                              bool flushes) {
    uint64_t packed = 0;
    for (unsigned element = 0; element < type->count; element++) {
        uint64_t first = element_of(type, old, element),
                 second = element_of(type, operand, element);
        double a = decode_float(type, flushes ? flush_subnormal(type, first) : first);
        double b = decode_float(type, flushes ? flush_subnormal(type, second) : second);
        double value = (double[]){a + b, float_minimum(a, b), float_maximum(a, b)}[operation];
        uint64_t bits = encode_float(type, value, ROUND_NEAREST, false);
        packed |= (flushes ? flush_subnormal(type, bits) : bits) << element * element_bits(type);
    }
    return packed;
}

static uint64_t update_integer(const Type *type, Operation operation, uint64_t old,
                               uint64_t operand) {
    switch (operation) {
    case ADD: return old + operand;
    case MINIMUM: return order_key(type, old) < order_key(type, operand) ? old : operand;
    case MAXIMUM: return order_key(type, old) > order_key(type, operand) ? old : operand;
    case AND: return old & operand;
    case OR: return old | operand;
    case XOR: return old ^ operand;
    case INCREMENT: return old >= operand ? 0 : old + 1;
    default: return !old || old > operand ? operand : old - 1;
    }
}

static void reduce_array(const Reduction *reduction, uint8_t *bytes, const uint8_t *operands,
                         unsigned size) {
    const Type *type = reduction->type;
    for (unsigned at = 0, step = type->bits / 8u; at < size; at += step) {
        uint64_t old = 0, operand = 0;
        memcpy(&old, bytes + at, step);
        memcpy(&operand, operands + at, step);
        uint64_t value = type->kind == KIND_FLOAT
                             ? update_floats(type, reduction->operation, old, operand,
                                             reduction->flushes_subnormals)
                             : update_integer(type, reduction->operation, old, operand);
        memcpy(bytes + at, &value, step);
    }
}

bool can_reduce(const Type *type, int operation) {
    if (type->kind == KIND_FLOAT)
        return operation == ADD || (operation <= MAXIMUM && type->bits == 16);
    if (operation == INCREMENT || operation == DECREMENT)
        return type->kind == KIND_UNSIGNED && type->bits == 32;
    return type->bits >= 32;
}

Reduction make_reduction(const Type *type, int operation, bool flushes_singles) {
    return (Reduction){reduce_array, type, operation, flushes_singles && type->fraction_bits == 23};
}

// The operands' values count from 0, and each takes two rows if it has 128 bits.
static Value read_value(const Warp *warp, const Instruction *instruction, unsigned index,
                        unsigned lane) {
    const Type *type = instruction->form->types;
    if (type->bits <= 64)
        return row(warp, instruction, index)[lane] & low_mask(type->bits);
    return (Value)row(warp, instruction, 2 * index + 1)[lane] << 64 |
           row(warp, instruction, 2 * index)[lane];
}

static void write_value(const Warp *warp, const Instruction *instruction, unsigned index,
                        unsigned lane, Value value) {
    row(warp, instruction, index)[lane] = (uint64_t)value;
    if (instruction->form->types->bits > 64)
        row(warp, instruction, index + 1)[lane] = (uint64_t)(value >> 64);
}

static Value updated(const Warp *warp, const Instruction *instruction, Operation operation,
                     unsigned index, unsigned lane, Value old, const uint8_t *bytes) {
    const Type *type = instruction->form->types;
    Value operand = read_value(warp, instruction, index, lane);
    if (operation == EXCHANGE)
        return operand;
    if (operation == SWAP)
        return old == operand ? read_value(warp, instruction, index + 1, lane) : old;
    if (type->kind != KIND_FLOAT)
        return update_integer(type, operation, (uint64_t)old, (uint64_t)operand);

    return update_floats(type, operation, (uint64_t)old, (uint64_t)operand,
                         type->fraction_bits == 23 && !owner_of(warp->block, bytes));
}

static void run_update(Warp *warp, const Instruction *instruction, Lanes lanes, Operation operation,
                       bool has_result) {
    const Form *form = instruction->form;
    unsigned size = form->types->bits / 8u, count = form->vector_size;
    uint8_t *bytes[SIM_WARP_SIZE];
    AccessRequest request = {size * count, size * count, ACCESS_ATOMIC,
                             .uses_old_value = operation != EXCHANGE};
    locate_lanes(warp, instruction->addresses, lanes, request, bytes);
    if (HAS(form, RELEASE) || HAS(form, ACQ_REL))
        note_release(warp);
    if (has_result)
        note_acquire(warp);
    bool has_changed = false;
    FOR_EACH_LANE(lane, lanes) {
        Value olds[8] = {0};
        for (unsigned element = 0; element < count; element++) {
            uint8_t *place = bytes[lane] + element * size;
            memcpy(&olds[element], place, size);
            Value value = updated(warp, instruction, operation, has_result * count + element, lane,
                                  olds[element], place);
            has_changed |= memcmp(place, &value, size) != 0;
            memcpy(place, &value, size);
        }
        for (unsigned element = 0; has_result && element < count; element++)
            write_value(warp, instruction, element, lane, olds[element]);
    }
    warp->block->launch->has_stored |= has_changed;
    if (has_result && !has_changed)
        note_poll(warp, operation >= EXCHANGE);
}

static void run_atomic(Warp *warp, const Instruction *instruction, Lanes lanes) {
    run_update(warp, instruction, lanes, instruction->form->variants[0], true);
}

static void run_exchange(Warp *warp, const Instruction *instruction, Lanes lanes) {
    run_update(warp, instruction, lanes, EXCHANGE + instruction->form->variants[0], true);
}

static void run_reduction(Warp *warp, const Instruction *instruction, Lanes lanes) {
    run_update(warp, instruction, lanes, instruction->form->variants[0], false);
}

#define QUALIFIERS                                                                                 \
    " relaxed|acquire|release|acq_rel? " SCOPES "? global|" SHARED_SPACES "? L2::cache_hint? "
#define INTEGERS " b32|b64|u32|u64|s32|s64"
#define FLOATS " noftz? v2|v4|v8? f32|f64|" HALF_TYPES

const Syntax atomic_syntax[] = {
    {"atom" QUALIFIERS REDUCTIONS INTEGERS, "=T @ T b64?", run_atomic},
    {"atom" QUALIFIERS FLOAT_OPERATIONS FLOATS, "={T} @ {T} b64?", run_atomic},
    {"atom" QUALIFIERS "=exch b32|b64|b128", "=T @ T b64?", run_exchange},
    {"atom" QUALIFIERS "=exch|cas b16|b32|b64|b128", "=T @ T T", run_exchange},
    {"red" QUALIFIERS REDUCTIONS INTEGERS, "@ T b64?", run_reduction},
    {"red" QUALIFIERS FLOAT_OPERATIONS FLOATS, "@ {T} b64?", run_reduction},
    {0},
};
