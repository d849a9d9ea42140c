// Integers of any width to 128 bits. LLVM's have no sign, so a part's unused bits are zero, and an
// operation that reads the sign extends it first:
//
//     ashr i5 %a, %b    =>    low 5 bits of (ASHR (a extended from 5 bits, b))
//
// Most arithmetic past 64 bits is the library's.
#include "fe/llvm/calls/calls.h"

static void require_integer(Value value) {
    require(value.type->kind == IR_INTEGER, value.type);
}

static MachineType machine_type(const IrType *type, bool is_signed) {
    return mtype_integer(mtype_size(part_type(type)), is_signed);
}

// From its halves, whose unused bits may be anything.
static Value wide_value(IrType *type, Node *low, Node *high) {
    Value value = new_value(type);
    set_part(value, 0, low);
    set_part(value, 1, low_bits(high, type->bits - 64, false));
    return value;
}

Value integer_value(IrType *type, int64_t value) {
    require(type->kind == IR_INTEGER, type);
    if (is_wide(type))
        return wide_value(type, number(MTYPE_U8, value), number(MTYPE_U8, value >> 63));
    return scalar_value(type, number(part_type(type), value & low_mask(type->bits)));
}

Value int_value(int value) {
    return integer_value(integer_type(32), value);
}

bool is_constant(Value value, uint64_t *result) {
    if (value.type->kind != IR_INTEGER || is_wide(value.type) ||
        value.parts[0]->opr != OPR_INTCONST)
        return false;
    *result = value.parts[0]->value & low_mask(value.type->bits);
    return true;
}

// Its last part, with the sign in all the unused bits.
Node *signed_part(Value value) {
    uint64_t last = value.type->part_count - 1;
    return low_bits(value.parts[last], value.type->bits - 64 * last, true);
}

static Node *last_part(Value value, bool is_signed) {
    return is_signed ? signed_part(value) : value.parts[value.type->part_count - 1];
}

Value resize(Value value, IrType *type, bool is_signed) {
    require_integer(value);
    require(type->kind == IR_INTEGER, type);
    if (value.type == type)
        return value;
    bool widens = type->bits > value.type->bits;
    is_signed &= widens;
    if (is_wide(value.type) && is_wide(type))
        return wide_value(type, value.parts[0], last_part(value, is_signed));
    Node *low = convert(OPR_CVT, machine_type(type, is_signed), machine_type(value.type, is_signed),
                        is_signed ? signed_part(value) : value.parts[0]);
    if (is_wide(type))
        return wide_value(type, low,
                          is_signed ? binary(OPR_ASHR, MTYPE_I8, low, number(MTYPE_U4, 63))
                                    : number(MTYPE_U8, 0));
    return scalar_value(type, widens && !is_signed ? low : low_bits(low, type->bits, false));
}

static bool is_bitwise(Operator opr) {
    return opr == OPR_BAND || opr == OPR_BIOR || opr == OPR_BXOR;
}

static bool is_shift(Operator opr) {
    return opr == OPR_SHL || opr == OPR_ASHR || opr == OPR_LSHR;
}

static bool reads_sign(Operator opr, bool is_signed) {
    return opr == OPR_ASHR || (is_signed && (opr == OPR_DIV || opr == OPR_REM));
}

static Value wide_operation(Operator opr, bool is_signed, Value left, Value right) {
    if (is_bitwise(opr))
        return wide_value(left.type, binary(opr, MTYPE_U8, left.parts[0], right.parts[0]),
                          binary(opr, MTYPE_U8, left.parts[1], right.parts[1]));
    is_signed = reads_sign(opr, is_signed);
    IrType *widest = integer_type(WIDEST_INTEGER);
    Value operands[] = {resize(left, widest, is_signed), resize(right, widest, is_signed)};
    const char *name = arena_format(&lowering.scratch, "__llvm_%s_%c128", operator_name(opr),
                                    is_signed ? 's' : 'u');
    return resize(call_library(name, widest, operands, 2), left.type, false);
}

Value integer_operation(Operator opr, bool is_signed, Value left, Value right) {
    IrType *type = left.type;
    require_integer(left);
    require_type(right, type);
    if (is_wide(type))
        return wide_operation(opr, is_signed, left, right);
    bool extends = reads_sign(opr, is_signed), fills_part = type->bits == 32 || type->bits == 64;
    MachineType machine = machine_type(type, extends || (is_signed && fills_part));
    // A count past the width gives poison, so its high bits do not matter.
    Node *second = is_shift(opr) ? convert(OPR_CVT, MTYPE_U4, part_type(type), right.parts[0])
                                 : last_part(right, extends);
    Node *result = binary(opr, machine, last_part(left, extends), second);
    bool stays_within = !extends && (is_bitwise(opr) || opr == OPR_LSHR);
    return scalar_value(type, stays_within ? result : low_bits(result, type->bits, false));
}

// The high halves decide, unless they are equal.
static Value compare_wide(Operator opr, bool is_signed, Value left, Value right) {
    IrType *truth = integer_type(1);
    Value tie = scalar_value(truth, compare(OPR_EQ, MTYPE_U8, left.parts[1], right.parts[1]));
    Value low = scalar_value(truth, compare(opr, MTYPE_U8, left.parts[0], right.parts[0]));
    Node *high = compare(opr, machine_type(left.type, is_signed), last_part(left, is_signed),
                         last_part(right, is_signed));
    return choose(tie, low, scalar_value(truth, high));
}

Value compare_integers(Operator opr, bool is_signed, Value left, Value right) {
    require_type(right, left.type);
    if (left.type->kind == IR_POINTER)
        return scalar_value(integer_type(1), compare(opr, is_signed ? MTYPE_I8 : MTYPE_U8,
                                                     only_part(left), only_part(right)));
    require_integer(left);
    if (is_wide(left.type))
        return compare_wide(opr, is_signed, left, right);
    return scalar_value(integer_type(1),
                        compare(opr, machine_type(left.type, is_signed), last_part(left, is_signed),
                                last_part(right, is_signed)));
}

// After a signed overflow, WOPT may give a sum one value here and another there, as LLVM's poison
// allows. A frozen value must be the same for all, so it passes through a move that hides its
// origin.
Value freeze(Value value) {
    IrType *type = value.type;
    if (is_float(type) || !type->part_count)
        return value;
    Value frozen = new_value(type);
    if (is_aggregate(type) || type->kind == IR_VECTOR) {
        Value *items = NEW_ARRAY(&lowering.scratch, Value, type->count);
        for (uint64_t index = 0; index < type->count; index++)
            items[index] =
                freeze(is_aggregate(type) ? member_of(value, index) : element_of(value, index));
        return composite_of(type, items);
    }
    for (uint64_t index = 0; index < type->part_count; index++) {
        unsigned bits = 8 * mtype_size(part_type(type));
        Value part = {.type = integer_type(bits), value.parts + index};
        if (part.parts[0]->opr != OPR_INTCONST)
            part =
                call_ptx(bits == 32 ? "mov.b32 $0, $1;" : "mov.b64 $0, $1;", part.type, &part, 1);
        unsigned used = type->kind == IR_POINTER ? bits : type->bits - 64 * index;
        set_part(frozen, index, low_bits(part.parts[0], used, false));
    }
    return frozen;
}
