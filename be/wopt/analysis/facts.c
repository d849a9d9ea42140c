#include "be/wopt/analysis/facts.h"

#include "be/wopt/analysis/conditions.h"
#include "be/wopt/ssa/evaluate.h"
#include "targ_info/architectures.h"

// Wide enough for any sum or product of two ranges.
typedef struct {
    __int128 low, high;
} WideRange;

// Lets the bits narrow the range, and the range give bits.
static Facts combine(Facts facts, ValueType type) {
    unsigned bits = type_bits(type);
    uint64_t mask = low_mask(bits), sign = (uint64_t)1 << (bits - 1);
    facts.zeros &= mask;
    facts.ones &= mask;
    uint64_t open_sign = sign & ~(facts.zeros | facts.ones);
    facts.low = MAX(facts.low, sign_extend(facts.ones | open_sign, bits));
    facts.high = MIN(facts.high, sign_extend(~facts.zeros & ~open_sign, bits));
    uint64_t shared = ~low_mask(bit_length(facts.low ^ facts.high)) & mask;
    facts.zeros |= ~facts.low & shared;
    facts.ones |= facts.low & shared;
    // Only code that never runs has facts that contradict each other.
    return facts.low > facts.high || (facts.zeros & facts.ones) ? no_facts(type) : facts;
}

static Facts range_facts(int64_t low, int64_t high) {
    return (Facts){.low = low, .high = high};
}

static Facts bit_facts(uint64_t zeros, uint64_t ones) {
    return (Facts){zeros, ones, INT64_MIN, INT64_MAX};
}

static Facts either(Facts a, Facts b) {
    return (Facts){a.zeros & b.zeros, a.ones & b.ones, MIN(a.low, b.low), MAX(a.high, b.high)};
}

static unsigned known_low_bits(Facts facts) {
    return trailing_zeros(~(facts.zeros | facts.ones));
}

UnsignedRange unsigned_range(const Value *value) {
    Facts facts = value->facts;
    uint64_t mask = low_mask(type_bits(value->type));
    if (facts.low >= 0 || facts.high < 0)
        return (UnsignedRange){facts.low & mask, facts.high & mask};
    return (UnsignedRange){facts.ones, ~facts.zeros & mask};
}

static WideRange product_range(WideRange a, WideRange b) {
    __int128 corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    return (WideRange){MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                       MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]))};
}

// The range of the mathematical result, if the operation is one that can wrap.
static bool exact_range(const Value *value, WideRange a, WideRange b, WideRange *range) {
    switch (value->opcode) {
    case SSA_ADD:
    case SSA_STEP: *range = (WideRange){a.low + b.low, a.high + b.high}; return true;
    case SSA_SUBTRACT: *range = (WideRange){a.low - b.high, a.high - b.low}; return true;
    case SSA_SHIFT_LEFT:
        if (b.low < 0 || b.high >= type_bits(value->type) - 1)
            return false;
        b = (WideRange){(int64_t)1 << b.low, (int64_t)1 << b.high};
        // fall through
    case SSA_MULTIPLY:
        if (a.high > INT64_MAX && b.high > INT64_MAX / 2)
            return false;
        if (b.high > INT64_MAX && a.high > INT64_MAX / 2)
            return false;
        *range = product_range(a, b);
        return true;
    default: return false;
    }
}

static bool signed_exact_range(const Value *value, WideRange *range) {
    Facts a = operand(value, 0)->facts, b = operand(value, 1)->facts;
    return exact_range(value, (WideRange){a.low, a.high}, (WideRange){b.low, b.high}, range);
}

bool never_wraps_signed(const Value *value) {
    WideRange range;
    Facts all = no_facts(value->type);
    return value->no_signed_wrap ||
           (signed_exact_range(value, &range) && range.low >= all.low && range.high <= all.high);
}

bool never_wraps_unsigned(const Value *value) {
    if (value->no_unsigned_wrap)
        return true;
    UnsignedRange a = unsigned_range(operand(value, 0)), b = unsigned_range(operand(value, 1));
    WideRange range;
    return exact_range(value, (WideRange){a.low, a.high}, (WideRange){b.low, b.high}, &range) &&
           range.low >= 0 && range.high <= low_mask(type_bits(value->type));
}

Relation possible_outcomes(const Value *left, const Value *right, bool is_unsigned) {
    Facts x = left->facts, y = right->facts;
    WideRange a = {x.low, x.high}, b = {y.low, y.high};
    if (is_unsigned) {
        UnsignedRange first = unsigned_range(left), second = unsigned_range(right);
        a = (WideRange){first.low, first.high};
        b = (WideRange){second.low, second.high};
    }
    bool may_be_equal =
        a.low <= b.high && b.low <= a.high && !((x.zeros & y.ones) | (x.ones & y.zeros));
    return (a.low < b.high ? LESS : 0) | (may_be_equal ? EQUAL : 0) |
           (a.high > b.low ? GREATER : 0);
}

// A bit of a sum is known where both addends' are, and the smallest and largest sums agree on the
// carry into it.
static Facts sum_bits(Facts a, Facts b, bool carry) {
    uint64_t smallest = a.ones + b.ones + carry, largest = ~a.zeros + ~b.zeros + carry;
    uint64_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & ~(smallest ^ largest);
    return bit_facts(~smallest & known, smallest & known);
}

static Facts product_bits(Facts a, Facts b) {
    unsigned a_zeros = trailing_zeros(~a.zeros), b_zeros = trailing_zeros(~b.zeros);
    uint64_t known = low_mask(MIN(known_low_bits(a) + b_zeros, known_low_bits(b) + a_zeros));
    uint64_t product = a.ones * b.ones;
    return bit_facts(~product & known, product & known);
}

static Facts left_shift_bits(Facts a, Facts count) {
    if (count.low == count.high && count.low >= 0 && count.low < 64)
        return bit_facts(a.zeros << count.low | low_mask(count.low), a.ones << count.low);
    return bit_facts(low_mask(trailing_zeros(~a.zeros) + MAX(count.low, 0)), 0);
}

static Facts arithmetic_facts(const Value *value, Facts a, Facts b) {
    Facts facts = value->opcode == SSA_SUBTRACT     ? sum_bits(a, bit_facts(b.ones, b.zeros), true)
                  : value->opcode == SSA_MULTIPLY   ? product_bits(a, b)
                  : value->opcode == SSA_SHIFT_LEFT ? left_shift_bits(a, b)
                                                    : sum_bits(a, b, false);
    WideRange range;
    Facts all = no_facts(value->type);
    if (signed_exact_range(value, &range) && range.low <= all.high && range.high >= all.low &&
        (value->no_signed_wrap || (range.low >= all.low && range.high <= all.high))) {
        facts.low = (int64_t)MAX(range.low, all.low);
        facts.high = (int64_t)MIN(range.high, all.high);
    }
    return facts;
}

static Facts right_shift_facts(const Value *value, Facts a, Facts count) {
    unsigned bits = type_bits(value->type);
    bool is_signed = value->opcode == SSA_SIGNED_SHIFT_RIGHT;
    unsigned least = MIN(MAX(count.low, 0), bits - 1);
    Facts facts = no_facts(value->type);
    if (is_signed || a.low >= 0)
        facts = range_facts(MIN(a.low >> least, 0), MAX(a.high >> least, 0));
    else if (least)
        facts = range_facts(0, (int64_t)(low_mask(bits) >> least));
    if (count.low != count.high || count.low != least)
        return facts;
    facts.zeros = is_signed ? (uint64_t)(sign_extend(a.zeros, bits) >> least) : a.zeros >> least;
    facts.ones = is_signed ? (uint64_t)(sign_extend(a.ones, bits) >> least) : a.ones >> least;
    if (a.low >= 0)
        facts.low = a.low >> least;
    return facts;
}

// A divisor of zero is the program's fault, so any facts will do for it.
static Facts division_facts(const Value *value, Facts a, Facts b) {
    SsaOpcode opcode = value->opcode;
    bool is_signed = opcode == SSA_SIGNED_DIVIDE || opcode == SSA_SIGNED_REMAINDER;
    if (opcode == SSA_SIGNED_DIVIDE || opcode == SSA_UNSIGNED_DIVIDE) {
        int64_t least = MAX(b.low, 1);
        if ((is_signed && b.low >= 0) || (!is_signed && a.low >= 0))
            return range_facts(MIN(a.low / least, 0), MAX(a.high / least, 0));
        if (!is_signed && least > 1)
            return range_facts(0, (int64_t)(low_mask(type_bits(value->type)) / least));
        return no_facts(value->type);
    }
    int64_t limit = b.low >= 0 && b.high > 0 ? b.high - 1 : INT64_MAX;
    if (a.low >= 0)
        return range_facts(0, MIN(a.high, limit));
    if (is_signed)
        return range_facts(MAX(a.low, -limit - (b.low < 0)), MIN(MAX(a.high, 0), limit));
    return b.low >= 0 ? range_facts(0, limit) : no_facts(value->type);
}

static Facts extreme_facts(SsaOpcode opcode, Facts a, Facts b) {
    Facts facts = either(a, b);
    bool both_nonnegative = facts.low >= 0;
    if (opcode == SSA_SIGNED_MINIMUM || (opcode == SSA_UNSIGNED_MINIMUM && both_nonnegative))
        facts.high = MIN(a.high, b.high);
    else if (opcode == SSA_SIGNED_MAXIMUM || (opcode == SSA_UNSIGNED_MAXIMUM && both_nonnegative))
        facts.low = MAX(a.low, b.low);
    else if (opcode == SSA_UNSIGNED_MINIMUM && MAX(a.low, b.low) >= 0)
        facts = range_facts(0, a.low >= 0 ? a.high : b.high);
    return facts;
}

static Facts and_facts(Facts a, Facts b) {
    Facts facts = bit_facts(a.zeros | b.zeros, a.ones & b.ones);
    facts.high = MIN(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX);
    return facts;
}

static Facts low_bits_extended(const Value *input, unsigned bits) {
    Facts facts = input->facts;
    if (!fits_signed(input, bits))
        facts = range_facts(~(int64_t)low_mask(bits - 1), (int64_t)low_mask(bits - 1));
    facts.zeros = sign_extend(input->facts.zeros, bits);
    facts.ones = sign_extend(input->facts.ones, bits);
    return facts;
}

static Facts memory_type_facts(MachineType type) {
    unsigned bits = mtype_size(type) * 8;
    if (bits == 0 || bits >= 32)
        return bit_facts(0, 0);
    return mtype_is_signed(type) ? range_facts(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
                                 : range_facts(0, (1 << bits) - 1);
}

static Facts intrinsic_facts(const SsaFunction *function, const Value *value) {
    const LaunchAttributes *launch =
        symbol_of(function->module, NULL, function->whirl->symbol)->launch;
    int64_t threads = launch && launch->max_threads
                          ? MIN(launch->max_threads, THREADS_PER_BLOCK_LIMIT)
                          : THREADS_PER_BLOCK_LIMIT;
    switch (value->immediate) {
    case INTRINSIC_TID_X:
    case INTRINSIC_TID_Y: return range_facts(0, threads - 1);
    case INTRINSIC_TID_Z: return range_facts(0, BLOCK_DEPTH_LIMIT - 1);
    case INTRINSIC_NTID_X:
    case INTRINSIC_NTID_Y: return range_facts(1, threads);
    case INTRINSIC_NTID_Z: return range_facts(1, BLOCK_DEPTH_LIMIT);
    case INTRINSIC_CTAID_X: return range_facts(0, INT32_MAX - 1);
    case INTRINSIC_CTAID_Y:
    case INTRINSIC_CTAID_Z: return range_facts(0, GRID_HEIGHT_LIMIT - 1);
    case INTRINSIC_NCTAID_X: return range_facts(1, INT32_MAX);
    case INTRINSIC_NCTAID_Y:
    case INTRINSIC_NCTAID_Z: return range_facts(1, GRID_HEIGHT_LIMIT);
    case INTRINSIC_RESTRICT: return operand(value, 0)->facts;
    case INTRINSIC_LANE_ID: return range_facts(0, WARP_SIZE - 1);
    case INTRINSIC_POPULATION_COUNT_32:
    case INTRINSIC_LEADING_ZEROS_32: return range_facts(0, 32);
    case INTRINSIC_POPULATION_COUNT_64:
    case INTRINSIC_LEADING_ZEROS_64: return range_facts(0, 64);
    default: break;
    }
    return memory_type_facts(row_of(value)->results[0] == 'h' ? MTYPE_U2 : MTYPE_V);
}

Value *phi_increment(const Value *phi, uint32_t index) {
    Value *sum = operand(phi, index);
    bool adds_to_phi =
        (sum->opcode == SSA_ADD || sum->opcode == SSA_STEP) &&
        (operand(sum, 0) == phi || (sum->opcode == SSA_ADD && operand(sum, 1) == phi));
    return adds_to_phi ? sum : NULL;
}

static Facts input_facts(const Value *phi, uint32_t index, Facts facts) {
    return facts_on_edge(facts, operand(phi, index), phi->block->predecessors.items[index],
                         phi->block);
}

// A counter keeps its low bits, and moves one way if it cannot wrap. The loop's test bounds it.
static Facts counter_facts(const Value *phi, uint32_t index, Facts start) {
    const Value *next = operand(phi, index);
    Facts all = no_facts(phi->type), step = increment_step(next, phi)->facts;
    Facts facts = either(start, input_facts(phi, index, all));
    uint64_t kept = low_mask(trailing_zeros(~step.zeros));
    facts.zeros = start.zeros & kept;
    facts.ones = start.ones & kept;
    if (step.low >= 0 && (next->no_signed_wrap || facts.high <= all.high - step.high))
        facts.low = start.low;
    if (step.high <= 0 && (next->no_signed_wrap || facts.low >= all.low - step.low))
        facts.high = start.high;
    return facts;
}

// What stays true however often its input from a latch is applied to a phi that starts with
// `facts`.
static bool iterate_facts(const Value *phi, uint32_t index, Facts *facts) {
    const Value *next = operand(phi, index);
    if (phi_increment(phi, index)) {
        *facts = counter_facts(phi, index, *facts);
        return true;
    }
    bool shrinks = next->opcode == SSA_SIGNED_SHIFT_RIGHT ||
                   next->opcode == SSA_UNSIGNED_SHIFT_RIGHT ||
                   next->opcode == SSA_UNSIGNED_DIVIDE ||
                   (next->opcode == SSA_SIGNED_DIVIDE && is_nonnegative(operand(next, 1)));
    bool grows = next->opcode == SSA_SHIFT_LEFT && next->no_signed_wrap;
    if (!(shrinks || grows) || operand(next, 0) != phi || facts->low < 0)
        return false;
    Facts later =
        range_facts(shrinks ? 0 : facts->low, shrinks ? facts->high : no_facts(phi->type).high);
    *facts = either(*facts, input_facts(phi, index, later));
    return true;
}

// An undefined input has no facts: the phi might be folded to any of its other inputs, or not.
static Facts phi_facts(const Value *phi) {
    Facts facts = no_facts(phi->type);
    for (uint32_t index = 0; index < 2 && phi->operand_count == 2; index++) {
        const Block *latch = phi->block->predecessors.items[index];
        if (!is_back_edge(latch, phi->block))
            continue;
        facts = facts_in(phi->block->predecessors.items[!index], operand(phi, !index));
        if (iterate_facts(phi, index, &facts))
            return facts;
    }
    for (uint32_t index = 0; index < phi->operand_count; index++) {
        Facts input = input_facts(phi, index, operand(phi, index)->facts);
        facts = index ? either(facts, input) : input;
    }
    return facts;
}

static Facts comparison_facts(const Value *compare) {
    const Value *left = operand(compare, 0), *right = operand(compare, 1);
    if (is_float(left->type))
        return no_facts(BOOL);
    Relation possible = possible_outcomes(left, right, compare->immediate & UNSIGNED);
    if (!(possible & compare->immediate))
        return constant_facts(BOOL, 0);
    return possible & ~compare->immediate ? no_facts(BOOL) : constant_facts(BOOL, -1);
}

static Facts unary_facts(const Value *value, const Value *input) {
    Facts a = input->facts;
    switch (value->opcode) {
    case SSA_EXTEND_LOW_BITS: return low_bits_extended(input, value->immediate);
    case SSA_SIGN_EXTEND:
    case SSA_TRUNCATE: return low_bits_extended(input, 32);
    case SSA_ZERO_EXTEND: {
        UnsignedRange range = unsigned_range(input);
        return (Facts){a.zeros, a.ones, (int64_t)range.low, (int64_t)range.high};
    }
    case SSA_ABSOLUTE:
        return a.low > no_facts(value->type).low ? range_facts(0, MAX(-a.low, a.high))
                                                 : no_facts(value->type);
    case SSA_TO_GENERIC:
    case SSA_FROM_GENERIC: // Every space's window is aligned at least this well.
        return bit_facts(a.zeros & (LARGEST_KNOWN_ALIGNMENT - 1),
                         a.ones & (LARGEST_KNOWN_ALIGNMENT - 1));
    default: return no_facts(value->type);
    }
}

static Facts binary_facts(const Value *value, Facts a, Facts b) {
    switch (value->opcode) {
    case SSA_ADD:
    case SSA_STEP:
    case SSA_SUBTRACT:
    case SSA_MULTIPLY:
    case SSA_SHIFT_LEFT: return arithmetic_facts(value, a, b);
    case SSA_SIGNED_SHIFT_RIGHT:
    case SSA_UNSIGNED_SHIFT_RIGHT: return right_shift_facts(value, a, b);
    case SSA_SIGNED_DIVIDE:
    case SSA_UNSIGNED_DIVIDE:
    case SSA_SIGNED_REMAINDER:
    case SSA_UNSIGNED_REMAINDER: return division_facts(value, a, b);
    case SSA_SIGNED_MINIMUM:
    case SSA_UNSIGNED_MINIMUM:
    case SSA_SIGNED_MAXIMUM:
    case SSA_UNSIGNED_MAXIMUM: return extreme_facts(value->opcode, a, b);
    case SSA_AND: return and_facts(a, b);
    case SSA_OR: return bit_facts(a.zeros & b.zeros, a.ones | b.ones);
    case SSA_XOR:
        return bit_facts((a.zeros & b.zeros) | (a.ones & b.ones),
                         (a.zeros & b.ones) | (a.ones & b.zeros));
    case SSA_COMPARE: return comparison_facts(value);
    default: return no_facts(value->type);
    }
}

static Facts raw_facts(const SsaFunction *function, const Value *value) {
    switch (value->opcode) {
    case SSA_ADDRESS: {
        const Symbol *symbol = symbol_at(function, value);
        return bit_facts(symbol->class == CLASS_VARIABLE ? type_alignment(symbol->type) - 1 : 0, 0);
    }
    case SSA_PHI: return phi_facts(value);
    case SSA_SELECT: return either(operand(value, 1)->facts, operand(value, 2)->facts);
    case SSA_LOAD:
    case SSA_RESULT: return memory_type_facts(value->memory_type);
    case SSA_INTRINSIC: return intrinsic_facts(function, value);
    default: break;
    }
    if (!has_trait(value, PURE))
        return no_facts(value->type);
    return value->operand_count == 1
               ? unary_facts(value, operand(value, 0))
               : binary_facts(value, operand(value, 0)->facts, operand(value, 1)->facts);
}

static bool derive_exactly(const Value *value, int64_t *result) {
    int64_t operands[3];
    if (!is_pure(value) || value->operand_count - 1 >= COUNT_OF(operands) ||
        value->opcode == SSA_SELECT || is_inline_ptx(value) || has_address(value))
        return false;
    for (uint32_t index = 0; index < value->operand_count; index++) {
        Facts facts = operand(value, index)->facts;
        if (facts.low != facts.high)
            return false;
        operands[index] = facts.low;
    }
    return evaluate(value, operands, result);
}

Facts derive_facts(const SsaFunction *function, const Value *value) {
    int64_t exact;
    if (value->type != NO_VALUE && derive_exactly(value, &exact))
        return constant_facts(value->type, exact);
    if (value->type == NO_VALUE || is_float(value->type))
        return no_facts(value->type);
    return combine(raw_facts(function, value), value->type);
}
