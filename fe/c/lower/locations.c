// Finds where an lvalue is, and what its path proves about the alignment there. Members and
// constant indexes add to an offset, so an access stays direct for as long as it can.
#include "fe/c/lower/lower.h"

static Location entity_location(Entity *entity) {
    if (entity->duration == DURATION_REGISTER) {
        entity->preg = entity->preg ? entity->preg : ++lowering.function->last_preg;
        return (Location){.preg = entity->preg, .type = entity->type};
    }
    SymbolRef variable = lower_symbol(entity);
    TypeRef type = symbol_of(lowering.module, lowering.function, variable)->type;
    return (Location){.variable = variable,
                      .base = aligned_access(type_alignment(type)),
                      .root = entity,
                      .type = entity->type};
}

Location temporary_location(CType *type) {
    return entity_location(make_temporary(type, lowering.entity->position)->entity);
}

static Location memory_temporary(CType *type) {
    Entity *temporary = make_temporary(type, lowering.entity->position)->entity;
    temporary->duration = DURATION_AUTOMATIC;
    return entity_location(temporary);
}

static Node *step(Node *address, Node *offset) {
    Node *sum =
        node_binary(lowering.arena, OPR_ADD, lowering.module->pointer_type, address, offset);
    sum->flags = NODE_POINTER_STEP;
    return sum;
}

// A pointer into an aligned struct keeps what its own type cannot say. Variables need no telling.
static Node *with_alignment(Node *sum, Location base, uint64_t stride) {
    if (!base.root && stride % access_alignment(base.base))
        sum->field = access_alignment(base.base);
    return sum;
}

Node *location_address(Location location) {
    MachineType pointer = lowering.module->pointer_type;
    Node *address = location.address;
    if (!address) {
        const Symbol *symbol = symbol_of(lowering.module, lowering.function, location.variable);
        bool is_inside = (uint64_t)location.offset <= type_of(lowering.module, symbol->type)->size;
        address = node_address(lowering.module, lowering.function, location.variable,
                               is_inside ? location.offset : 0);
        location.offset = is_inside ? 0 : location.offset;
        if (location.setup)
            address = node_binary(lowering.arena, OPR_COMMA, pointer, location.setup, address);
    }
    if (!location.offset)
        return address;
    if (address->opr == OPR_INTCONST)
        return node_integer(lowering.arena, pointer, (uint64_t)address->value + location.offset);
    Node *sum = step(address, node_integer(lowering.arena, pointer, location.offset));
    return with_alignment(sum, location, location.offset);
}

static Node *base_address(Location location) {
    location.offset = 0;
    return location_address(location);
}

Location stabilize(Location location) {
    if (location.address) {
        Location held = temporary_location(types.address);
        store(held, location.address);
        location.address = load(held);
    } else if (location.setup) {
        emit(location.setup);
    }
    location.setup = NULL;
    return location;
}

Location copy_location(Location stable) {
    if (stable.address)
        stable.address = node_copy(lowering.arena, stable.address);
    return stable;
}

// Makes the statements since begin_block run before the location is used.
static Location end_setup(Node *outer, Location location) {
    if (location.address) {
        location.address = end_comma(outer, location.address);
        return location;
    }
    if (location.setup)
        emit(location.setup);
    location.setup = end_block(outer);
    return location;
}

static Location materialize(Expression *value) {
    Node *outer = begin_block();
    Location location = memory_temporary(value->type);
    store(location, lower_value(value));
    return end_setup(outer, location);
}

// threadIdx and its kin are not in memory, so each use as a whole makes a copy.
static bool copy_builtin_variable(const Entity *variable, Location *copy) {
    Node *first = lower_builtin_variable(variable, 0);
    if (!first)
        return false;
    Node *outer = begin_block();
    *copy = memory_temporary(variable->type);
    for (uint64_t offset = 0; offset < size_of(variable->type); offset += 4) {
        Location part = *copy;
        part.offset = (int64_t)offset;
        part.type = types.unsigned_int;
        store(part, offset ? lower_builtin_variable(variable, offset) : first);
    }
    *copy = end_setup(outer, *copy);
    return true;
}

static Location find_location(Expression *object) {
    Location location;
    Node *outer;
    switch (object->kind) {
    case EXPRESSION_ENTITY:
        return copy_builtin_variable(object->entity, &location) ? location
                                                                : entity_location(object->entity);
    case EXPRESSION_DEREFERENCE: return lower_pointee(object->left);
    case EXPRESSION_CURRENT: return copy_location(*lowering.current);
    case EXPRESSION_PART:
        location = lower_location(object->left);
        location.offset += (int64_t)object->offset;
        location.bit_field = bit_field_of(object);
        return location;
    case EXPRESSION_INITIALIZE:
        outer = begin_block();
        initialize(object->entity);
        return end_setup(outer, entity_location(object->entity));
    case EXPRESSION_SEQUENCE:
        if (fits_register(object->type))
            return materialize(object);
        outer = begin_block();
        lower_effect(object->left);
        return end_setup(outer, lower_location(object->right));
    default: return materialize(object);
    }
}

Location lower_location(Expression *object) {
    enter_nesting(object->position);
    Location location = find_location(object);
    if (object->kind != EXPRESSION_CURRENT) // That keeps its target's volatility.
        location.type = object->type;
    leave_nesting();
    return location;
}

static Location step_location(Expression *sum) {
    Location location = lower_pointee(sum->left);
    Expression *index = sum->right;
    if (index->kind == EXPRESSION_INTEGER) {
        uint64_t offset = location.offset + (uint64_t)index->integer * sum->scale;
        location.offset = sign_extend(offset, 8 * front.pointer_size);
        return location;
    }
    Node *address = base_address(location);
    CType *wide = index->type->is_unsigned ? types.size : types.difference;
    Node *offset = convert_integer(lower_value(index), index->type, wide);
    if (sum->scale != 1)
        offset = node_binary(lowering.arena, OPR_MPY, value_type(wide), offset,
                             node_integer(lowering.arena, value_type(wide), sum->scale));
    location.address = with_alignment(step(address, offset), location, sum->scale);
    location.setup = NULL;
    location.base.alignment = 1u << trailing_zeros(location.base.alignment | (uint64_t)sum->scale);
    location.base = access_at(location.base, 0);
    return location;
}

// Code that casts an array to a wider type counts on its alignment, so we give it that.
static bool raise_alignment(Location *location, uint32_t alignment) {
    const Entity *root = location->root;
    if (!root->is_defined || root->duration == DURATION_PARAMETER)
        return root->duration != DURATION_PARAMETER;
    TypeRef *type = &symbol_of(lowering.module, lowering.function, root->symbol)->type;
    type->log_alignment = MAX(type->log_alignment, trailing_zeros(MIN(alignment, 16)));
    if (!location->address)
        location->base = aligned_access(type_alignment(*type));
    return location->address;
}

// After a cast only the new type speaks for the alignment, unless the variable is known.
static Location cast_location(Expression *cast) {
    Location location = lower_pointee(cast->left);
    uint32_t alignment = trusted_alignment(cast->type->target);
    if (location.root && access_alignment(access_at(location.base, location.offset)) >= alignment)
        return location;
    if (!location.root || raise_alignment(&location, alignment))
        location.base = access_at(aligned_access(alignment), -(uint64_t)location.offset);
    return location;
}

static Location find_pointee(Expression *pointer) {
    if (pointer->kind == EXPRESSION_ADDRESS)
        return lower_location(pointer->left);
    if (pointer->kind == EXPRESSION_STEP)
        return step_location(pointer);
    if (is_pointer_cast(pointer))
        return cast_location(pointer);
    return (Location){.address = lower_value(pointer),
                      .base = aligned_access(trusted_alignment(pointer->type->target))};
}

Location lower_pointee(Expression *pointer) {
    enter_nesting(pointer->position);
    Location location = find_pointee(pointer);
    location.type = pointer->type->target;
    leave_nesting();
    return location;
}
