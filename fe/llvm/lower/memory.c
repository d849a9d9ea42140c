// Values to and from memory. A scalar or a vector goes part by part. An aggregate that is loaded is
// copied whole into a temporary, since most are only stored again or returned.
#include "fe/llvm/lower/lower.h"

enum { WIDEST_ACCESS = 16 };

// Code that reads an array as wider vectors takes it to be that well aligned. Make it so.
static void raise_alignment(SymbolRef root, uint64_t alignment) {
    Symbol *symbol = symbol_of(lowering.module, lowering.function, root);
    bool is_ours = symbol->storage != STORAGE_FORMAL && symbol->storage != STORAGE_EXTERN;
    if (symbol->class == CLASS_VARIABLE && is_ours)
        symbol->type.log_alignment =
            MAX(symbol->type.log_alignment, trailing_zeros(MIN(alignment, WIDEST_ACCESS)));
}

Location locate(Value pointer, uint64_t alignment, uint32_t flags) {
    require(pointer.type->kind == IR_POINTER, pointer.type);
    Location location = {only_part(pointer), 0, aligned_access(alignment)};
    location.access.flags = flags & IS_VOLATILE ? ACCESS_VOLATILE : 0;
    if (location.address->opr == OPR_ADD) {
        location.offset = kid(location.address, 1)->value;
        location.address = kid(location.address, 0);
    }
    if (pointer.root.index)
        raise_alignment(pointer.root, alignment);
    return location;
}

Location locate_temporary(Value pointer) {
    return locate(pointer, 1, 0); // Its variable has the alignment.
}

Location moved(Location location, uint64_t distance) {
    location.offset = (int64_t)(location.offset + distance);
    location.access = access_at(location.access, (int64_t)distance);
    return location;
}

// Whether the access lies within a variable that it can name, and at what offset.
static bool is_direct(Location location, TypeRef type, int64_t *offset) {
    const Module *module = lowering.module;
    if (location.address->opr != OPR_LDA)
        return false;
    const Symbol *symbol = symbol_of(module, lowering.function, location.address->symbol);
    uint64_t room = type_of(module, symbol->type)->size, size = type_of(module, type)->size;
    *offset = (int64_t)((uint64_t)location.address->value + location.offset);
    return symbol->class == CLASS_VARIABLE && size <= room && (uint64_t)*offset <= room - size;
}

static TypeRef qualified(TypeRef type, Location location) {
    type.qualifiers = location.access.flags & ACCESS_VOLATILE ? QUALIFIER_VOLATILE : 0;
    return type;
}

static Access base_access(Location location) {
    return access_at(location.access, (int64_t) - (uint64_t)location.offset);
}

Node *load_whole(Location location, TypeRef type) {
    int64_t offset;
    type = qualified(type, location);
    if (is_direct(location, type, &offset))
        return node_load(lowering.module, lowering.function, location.address->symbol, offset,
                         type);
    return node_load_indirect(lowering.module, lowering.function, location.address,
                              base_access(location), location.offset, type);
}

void store_whole(Location location, TypeRef type, Node *tree) {
    int64_t offset;
    type = qualified(type, location);
    if (is_direct(location, type, &offset))
        emit(node_store(lowering.module, lowering.function, location.address->symbol, offset, type,
                        tree));
    else
        emit(node_store_indirect(lowering.module, lowering.function, location.address,
                                 base_access(location), location.offset, type, tree));
}

// An i24 has three bytes, and no access may touch the fourth. So a part goes in pieces.
static unsigned piece_size(unsigned bytes_left) {
    return 1u << (bit_length(bytes_left) - 1);
}

static Node *load_part(Location location, MachineType type, unsigned bits) {
    if (bits == 8 * mtype_size(type))
        return load_whole(location, scalar_type(type));
    Node *part = NULL;
    for (unsigned done = 0, bytes = (bits + 7) / 8, size; done < bytes; done += size) {
        size = piece_size(bytes - done);
        Node *piece = load_whole(moved(location, done), scalar_type(mtype_integer(size, false)));
        piece = convert(OPR_CVT, type, piece->result, piece);
        part = done ? binary(OPR_BIOR, type, part,
                             binary(OPR_SHL, type, piece, number(MTYPE_U4, 8 * done)))
                    : piece;
    }
    return bits % 8 ? low_bits(part, bits, false) : part;
}

static void store_part(Location location, Node *part, MachineType type, unsigned bits) {
    if (bits == 8 * mtype_size(type)) {
        store_whole(location, scalar_type(type), part);
        return;
    }
    for (unsigned done = 0, bytes = (bits + 7) / 8, size; done < bytes; done += size) {
        size = piece_size(bytes - done);
        MachineType stored = mtype_integer(size, false);
        Node *piece = done ? binary(OPR_LSHR, type, part, number(MTYPE_U4, 8 * done)) : part;
        store_whole(moved(location, done), scalar_type(stored),
                    convert(OPR_CVT, mtype_promoted(stored), type, piece));
    }
}

static unsigned bits_of_part(const IrType *type, uint64_t index) {
    unsigned full = 8 * mtype_size(part_type(type));
    return MIN(full, type->bits - index * full);
}

Value load(Location location, IrType *type) {
    if (is_aggregate(type)) {
        Value copy = new_temporary(type);
        store_whole(locate_temporary(copy), memory_type(type),
                    load_whole(location, memory_type(type)));
        return value_in(copy.root, 0, type);
    }
    if (is_window(type->space))
        return integer_to_pointer(load(location, integer_type(type->bits)), type);
    Value value = new_value(type);
    MachineType part = part_type(type);
    for (uint64_t index = 0; index < type->part_count; index++)
        set_part(
            value, index,
            load_part(moved(location, index * mtype_size(part)), part, bits_of_part(type, index)));
    return value;
}

static Location locate_in(SymbolRef variable, int64_t offset) {
    return moved(locate_temporary(address_of(variable, NULL)), offset);
}

void store(Location location, Value value) {
    IrType *type = value.type;
    if (!value.parts) {
        store_whole(location, memory_type(type),
                    load_whole(locate_in(value.variable, value.offset), memory_type(type)));
    } else if (is_aggregate(type)) {
        for (uint64_t index = 0; type->part_count && index < type->count; index++)
            store(moved(location, member_offset(type, index)), member_of(value, index));
    } else if (is_window(type->space)) {
        store(location, pointer_to_integer(value, integer_type(type->bits)));
    } else {
        MachineType part = part_type(type);
        for (uint64_t index = 0; index < type->part_count; index++)
            store_part(moved(location, index * mtype_size(part)), value.parts[index], part,
                       bits_of_part(type, index));
    }
}

Value value_in(SymbolRef variable, int64_t offset, IrType *type) {
    if (is_aggregate(type))
        return (Value){.type = type, .variable = variable, .offset = offset};
    return load(locate_in(variable, offset), type);
}

Value spill(Value value) {
    Value copy = new_temporary(value.type);
    store(locate_temporary(copy), value);
    return copy;
}
