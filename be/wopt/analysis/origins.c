// Origins flow forwards from the addresses of variables and from pointer parameters, through
// pointer arithmetic, selects and phis. The search is optimistic, so a pointer that steps round a
// loop keeps its origin. An object escapes when a pointer into it is used in any other way than to
// reach memory, to be compared, or to make another pointer that is still known to point into it.

#include "be/wopt/analysis/origins.h"

#include "be/wopt/analysis/facts.h"
#include "be/wopt/analysis/summaries.h"
#include "common/support/options.h"

enum { TEST_SIZE_LIMIT = 32 };

static const Origin unknown = {.is_reached = true};

static MemoryObject *object_at(Origins *origins, uint64_t key, MemoryObject description) {
    MapValue *slot = map_at(origins->function->scratch, &origins->objects, key);
    if (!slot->pointer) {
        description.number = ++origins->object_count;
        slot->pointer = arena_copy(origins->function->scratch, &description, sizeof description);
    }
    return slot->pointer;
}

static Origin variable_origin(Origins *origins, const Value *address) {
    const Symbol *symbol = symbol_at(origins->function, address);
    if (symbol->class != CLASS_VARIABLE || holds_handles(symbol->space))
        return unknown;
    // All dynamic shared arrays start at the same address.
    bool is_dynamic = symbol->space == SPACE_SHARED && symbol->storage == STORAGE_EXTERN;
    uint64_t key = is_dynamic ? 0 : pair_key(address->symbol.index, address->symbol.level);
    Space space = symbol->flags & SYMBOL_GRID_CONSTANT ? SPACE_PARAMETER : symbol->space;
    return (Origin){object_at(origins, key, (MemoryObject){.variable = symbol}),
                    address->access.space ? address->access.space : space,
                    .is_within_space = address->access.space != SPACE_GENERIC, .is_reached = true};
}

// The host has no other pointers to give a kernel than global ones.
static Origin parameter_origin(Origins *origins, const Value *load) {
    SsaFunction *function = origins->function;
    Origin origin = {.space = function->is_kernel ? SPACE_GLOBAL : SPACE_GENERIC,
                     .is_reached = true};
    const Value *address = operand(load, 0);
    if (address->opcode != SSA_ADDRESS)
        return origin;
    if (!function->is_kernel)
        origin.space = space_of_argument(function, address->symbol, load->immediate);
    TypeRef type = symbol_at(function, address)->type;
    bool is_restrict = type_of(function->module, type)->kind == KIND_POINTER &&
                       (type.qualifiers & QUALIFIER_RESTRICT ||
                        (function->is_kernel && options.restrict_parameters));
    uint64_t key = pair_key(address->symbol.index, (uint32_t)load->immediate << 2 | 3);
    origin.object = object_at(origins, key, (MemoryObject){.is_restrict = is_restrict});
    return origin;
}

static Origin merge(Origin a, Origin b) {
    Origin merged = !a.is_reached ? b : a;
    if (a.is_reached && b.is_reached) {
        merged.object = a.object == b.object ? a.object : NULL;
        merged.space = a.space == b.space ? a.space : SPACE_GENERIC;
    }
    merged.may_be_null = a.may_be_null || b.may_be_null;
    merged.is_within_space = a.is_within_space || b.is_within_space;
    return merged;
}

// An integer this small cannot be a pointer, nor carry one into another space.
static bool is_small(const Value *value) {
    return is_constant(value) ? fits_signed(value, 33)
                              : value->type == INT64 && fits_signed(value, 40);
}

static bool clears_low_bits(const Value *value) {
    return has_constant(value, SSA_AND) && constant_of(value) < 0 &&
           constant_of(value) >= INT16_MIN;
}

// On its low bits, this rounds a pointer up or swizzles it.
static bool sets_bits(const Value *value) {
    return value->type == INT64 && (value->opcode == SSA_OR || value->opcode == SSA_XOR);
}

int pointer_operand(Origins *origins, const Value *value) {
    if (value->opcode == SSA_STEP || clears_low_bits(value))
        return 0;
    for (uint32_t index = 0; sets_bits(value) && index < 2; index++)
        if (fits_unsigned(operand(value, !index), 15))
            return (int)index;
    if (value->type != pointer_type(origins->function) ||
        (value->opcode != SSA_ADD && value->opcode != SSA_SUBTRACT))
        return NO_POINTER_OPERAND;
    if (is_small(operand(value, 1)))
        return 0;
    return value->opcode == SSA_ADD && value->type == INT64 && is_small(operand(value, 0))
               ? 1
               : NO_POINTER_OPERAND;
}

static Origin known_origin(Origins *origins, const Value *value) {
    bool is_listed = value->id < origins->value_count;
    if (is_listed && (value->block || origins->by_value[value->id].is_reached))
        return origins->by_value[value->id];
    if (value->opcode != SSA_ADDRESS)
        return value->opcode == SSA_UNDEFINED || is_number(value, 0)
                   ? (Origin){.may_be_null = is_constant(value)}
                   : unknown;
    Origin origin = variable_origin(origins, value);
    if (is_listed)
        origins->by_value[value->id] = origin;
    return origin;
}

// See restrict_marks.c. Its pointer is a kernel's parameter.
static Origin restricted_origin(Origins *origins, const Value *mark) {
    const Value *number = operand(mark, 1);
    if (!is_constant(number) || !number->immediate)
        return unknown;
    uint64_t key = pair_key((uint32_t)number->immediate, 0);
    return (Origin){object_at(origins, key, (MemoryObject){.is_restrict = true}), SPACE_GLOBAL,
                    .may_be_null = true, .is_reached = true};
}

static Origin derive_origin(Origins *origins, const Value *value) {
    Origin origin = {0};
    switch (value->opcode) {
    case SSA_PHI:
    case SSA_SELECT:
        for (uint32_t index = value->opcode == SSA_SELECT; index < value->operand_count; index++)
            origin = merge(origin, known_origin(origins, operand(value, index)));
        return origin;
    case SSA_TO_GENERIC:
    case SSA_FROM_GENERIC:
        origin = known_origin(origins, operand(value, 0));
        if (!origin.is_reached && !origin.may_be_null)
            return origin;
        return (Origin){origin.may_be_null ? NULL : origin.object, value->immediate,
                        .is_within_space = value->opcode == SSA_FROM_GENERIC, .is_reached = true};
    case SSA_LOAD:
        return value->access.space == SPACE_PARAMETER &&
                       value->type == pointer_type(origins->function)
                   ? parameter_origin(origins, value)
                   : unknown;
    case SSA_INTRINSIC:
        return is_intrinsic(value, INTRINSIC_RESTRICT) ? restricted_origin(origins, value)
                                                       : unknown;
    default: break;
    }
    int index = pointer_operand(origins, value);
    if (index == NO_POINTER_OPERAND)
        return unknown;
    origin = known_origin(origins, operand(value, index));
    // To a number that may be zero, the other operand may add a whole address of another object.
    if (value->opcode != SSA_STEP && origin.may_be_null)
        return unknown;
    if (sets_bits(value) || (value->opcode != SSA_STEP && !is_constant(operand(value, 1))))
        origin.object = NULL;
    return origin;
}

Origin origin_of(Origins *origins, const Value *pointer) {
    Origin origin = pointer->block && pointer->id >= origins->value_count
                        ? derive_origin(origins, pointer)
                        : known_origin(origins, pointer);
    origin = origin.is_reached ? origin : unknown;
    if (!origin.space && origins->are_strangers_global)
        origin = (Origin){NULL, SPACE_GLOBAL, .may_be_null = true, .is_reached = true};
    return origin;
}

static bool same_origin(Origin a, Origin b) {
    return a.object == b.object && a.space == b.space && a.may_be_null == b.may_be_null &&
           a.is_within_space == b.is_within_space && a.is_reached == b.is_reached;
}

// Returns whether the origin changed.
static bool widen(Origins *origins, const Value *value) {
    Origin old = origins->by_value[value->id];
    if (same_origin(old, unknown))
        return false;
    Origin origin = merge(old, derive_origin(origins, value));
    origins->by_value[value->id] = origin;
    return !same_origin(origin, old);
}

static bool keeps_origin(Origins *origins, const MemoryObject *object, const Value *user,
                         uint32_t index) {
    bool derives = user->opcode == SSA_PHI || user->opcode == SSA_SELECT ||
                   user->opcode == SSA_TO_GENERIC || user->opcode == SSA_FROM_GENERIC ||
                   pointer_operand(origins, user) == (int)index;
    return derives && origins->by_value[user->id].object == object;
}

// Whether the instruction is, or only feeds, comparisons, as in a test of alignment or overlap.
static bool is_only_tested(const Value *value, unsigned *budget) {
    if (value->opcode == SSA_COMPARE)
        return true;
    if (!has_trait(value, PURE) || !*budget)
        return false;
    --*budget;
    FOR_EACH_USE(use, value)
        if (!is_only_tested(use->user, budget))
            return false;
    return true;
}

static void note_use(Origins *origins, MemoryObject *object, const Value *user, uint32_t index) {
    if (index == 0 && has_address(user)) {
        object->is_written |= (user->effects & EFFECT_WRITES) != 0;
        object->is_read |= user->opcode != SSA_STORE;
    } else if (user->opcode != SSA_FRESH && !keeps_origin(origins, object, user, index) &&
               !is_only_tested(user, &(unsigned){TEST_SIZE_LIMIT})) {
        object->escapes = true;
        object->escape_count++;
        object->escapes_elsewhere |=
            user->opcode != SSA_STORE || known_origin(origins, operand(user, 0)).object != object;
        // An address within its space is no generic pointer until TO_GENERIC makes it one.
        bool is_generic = operand(user, index)->type == pointer_type(origins->function);
        Space space = object->variable ? object->variable->space : SPACE_GLOBAL;
        if (!is_generic || space == SPACE_GLOBAL ||
            (user->opcode == SSA_CALL && is_system_call(origins->function, user)))
            return;
        origins->are_strangers_global = false;
        origins->are_writable_strangers_global &= space == SPACE_CONSTANT;
    }
}

// Whether it could give a generic pointer into another space than the global one, unseen.
static bool may_make_pointer(const SsaFunction *function, const Value *value) {
    switch (value->opcode) {
    case SSA_TO_GENERIC: return true;
    case SSA_CALL: return !is_plain_call(function, value);
    case SSA_INTRINSIC: return row_of(value)->behaviour.traits & PTX_MAKES_POINTER;
    default: return false;
    }
}

// The only walk over the whole function. Returns the instructions that may have an origin.
static Values find_pointers(Origins *origins) {
    SsaFunction *function = origins->function;
    Values pointers = {0};
    FOR_EACH_BLOCK(block, function->blocks)
        FOR_EACH_INSTRUCTION(value, block) {
            if (origins->are_writable_strangers_global && may_make_pointer(function, value))
                origins->are_strangers_global = origins->are_writable_strangers_global = false;
            if (!is_integer(value->type))
                continue;
            origins->by_value[value->id] = derive_origin(origins, value);
            if (!same_origin(origins->by_value[value->id], unknown))
                PUSH(function->scratch, pointers, value);
        }
    return pointers;
}

// Only a phi can have been visited before one of its operands.
static void settle(Origins *origins, Values pointers) {
    for (;;) {
        bool is_stale = false;
        FOR_EACH(pointer, pointers)
            is_stale |= (*pointer)->opcode == SSA_PHI && widen(origins, *pointer);
        if (!is_stale)
            return;
        FOR_EACH(pointer, pointers)
            widen(origins, *pointer);
    }
}

static void note_uses(Origins *origins, Values pointers) {
    FOR_EACH(pointer, pointers) {
        MemoryObject *object = (*pointer)->uses ? known_origin(origins, *pointer).object : NULL;
        if (object)
            FOR_EACH_USE(use, *pointer)
                note_use(origins, object, use->user, use_index(use));
    }
}

Origins *find_origins(SsaFunction *function) {
    need_dominators(function);
    Origins *origins = NEW(function->scratch, Origins);
    *origins =
        (Origins){function, VALUE_ARRAY(function, Origin), .value_count = function->value_count};
    origins->are_strangers_global = function->is_kernel && !constant_addresses_escape(function);
    origins->are_writable_strangers_global = function->is_kernel;
    Values pointers = find_pointers(origins);
    settle(origins, pointers);
    note_uses(origins, pointers);
    note_uses(origins, function->all_addresses);
    return origins;
}

bool has_variables_in_memory(const SsaFunction *function) {
    for (uint32_t index = 1; index < function->whirl->locals.count; index++) {
        const Value *generic = existing_address(function, local_symbol(index), SPACE_GENERIC);
        const Value *local = existing_address(function, local_symbol(index), SPACE_LOCAL);
        if ((generic && generic->uses) || (local && local->uses))
            return true;
    }
    return false;
}
