// Loads and stores of locations, bit-fields included.
#include "fe/c/check/layout.h"
#include "fe/c/lower/lower.h"

// A direct access must lie inside its variable.
static Location direct_if_inside(Location location, TypeRef type) {
    if (location.address)
        return location;
    const Module *module = lowering.module;
    const Symbol *symbol = symbol_of(module, lowering.function, location.variable);
    uint64_t room = type_of(module, symbol->type)->size, size = type_of(module, type)->size;
    if (symbol->class == CLASS_VARIABLE && size <= room && (uint64_t)location.offset <= room - size)
        return location;
    int64_t offset = location.offset;
    location.offset = 0;
    location.address = location_address(location);
    location.offset = offset;
    return location;
}

static Node *load_bytes(Location location) {
    TypeRef type = lower_type(location.type);
    location = direct_if_inside(location, type);
    if (location.address)
        return node_load_indirect(lowering.module, lowering.function, location.address,
                                  location.base, location.offset, type);
    Node *value =
        node_load(lowering.module, lowering.function, location.variable, location.offset, type);
    return location.setup
               ? node_binary(lowering.arena, OPR_COMMA, value->result, location.setup, value)
               : value;
}

static void store_bytes(Location location, Node *value) {
    TypeRef type = lower_type(location.type);
    if (value->opr == OPR_CVTL && (uint64_t)value->value >= 8 * size_of(location.type))
        value = kid(value, 0); // The store truncates.
    location = direct_if_inside(location, type);
    if (location.address) {
        emit(node_store_indirect(lowering.module, lowering.function, location.address,
                                 location.base, location.offset, type, value));
        return;
    }
    if (location.setup)
        emit(location.setup);
    emit(node_store(lowering.module, lowering.function, location.variable, location.offset, type,
                    value));
}

// The part of a bit-field that lies in one unit.
typedef struct {
    Location unit;
    unsigned shift, width;
} BitPiece;

static BitPiece bit_piece(Location stable, unsigned bits_before) {
    const Member *field = stable.bit_field;
    uint64_t bit = field->first_bit + bits_before;
    BitUnit unit = unit_holding(field, bit);
    BitPiece piece = {stable, bit - 8 * unit.offset, 0};
    piece.width = MIN(field->width - bits_before, 8 * unit.size - piece.shift);
    piece.unit.offset += (int64_t)unit.offset;
    piece.unit.bit_field = NULL;
    piece.unit.type =
        qualified(integer_of_size(unit.size, true), stable.type->qualifiers & QUALIFIER_VOLATILE);
    return piece;
}

static Node *with_bits(Node *node, unsigned shift, unsigned width) {
    node->value = shift;
    node->field = width;
    return node;
}

static CType *word_type(const CType *type, bool is_unsigned) {
    return integer_of_size(MAX(type->size, 4), is_unsigned);
}

static Node *load_bit_field(Location location) {
    Node *outer = begin_block(), *result = NULL;
    unsigned width = location.bit_field->width;
    if (bit_piece(location, 0).width < width)
        location = stabilize(location);
    CType *word = word_type(location.type, location.type->is_unsigned);
    for (unsigned done = 0; done < width;) {
        BitPiece piece = bit_piece(result ? copy_location(location) : location, done);
        // Only the highest piece holds the sign.
        CType *part = word_type(piece.unit.type, word->is_unsigned || done + piece.width < width);
        Node *bits =
            node_unary(lowering.arena, OPR_EXTRACT_BITS, value_type(part), load_bytes(piece.unit));
        bits = convert_integer(with_bits(bits, piece.shift, piece.width), part, word);
        if (result) {
            bits = node_binary(lowering.arena, OPR_SHL, bits->result, bits,
                               node_integer(lowering.arena, MTYPE_U4, done));
            bits = node_binary(lowering.arena, OPR_BIOR, bits->result, result, bits);
        }
        result = bits;
        done += piece.width;
    }
    return end_comma(outer, result);
}

static void store_bit_field(Location location, Node *value) {
    CType *word = word_type(location.type, true);
    Location held = temporary_location(word);
    store(held, value); // First, since computing it may change the field's neighbours.
    location = stabilize(location);
    for (unsigned done = 0; done < location.bit_field->width;) {
        BitPiece piece = bit_piece(copy_location(location), done);
        Node *bits = load(held);
        if (done)
            bits = node_binary(lowering.arena, OPR_LSHR, bits->result, bits,
                               node_integer(lowering.arena, MTYPE_U4, done));
        CType *part = word_type(piece.unit.type, true);
        bits = convert_integer(bits, word, part);
        if (piece.width < piece.unit.type->bits)
            bits = with_bits(node_binary(lowering.arena, OPR_COMPOSE_BITS, value_type(part),
                                         load_bytes(copy_location(piece.unit)), bits),
                             piece.shift, piece.width);
        store_bytes(piece.unit, bits);
        done += piece.width;
    }
}

static Location half_of(Location wide, unsigned index) {
    wide.offset += 8 * (int64_t)index;
    wide.type = integer_type(RANK_LONG_LONG, wide.type->is_unsigned);
    return wide;
}

// A 128-bit field is accessed as a low field of up to 64 bits, and a high one of the rest.
static Location half_of_field(Location stable, unsigned index) {
    Member *half = arena_copy(&front.arena, stable.bit_field, sizeof(Member));
    half->first_bit += 64 * (uint64_t)index;
    half->width = index ? half->width - 64 : MIN(half->width, 64);
    stable = copy_location(stable);
    stable.bit_field = half;
    stable.type = qualified(integer_type(RANK_LONG_LONG, stable.type->is_unsigned),
                            stable.type->qualifiers & QUALIFIER_VOLATILE);
    return stable;
}

// Extends the low bits of a 128-bit temporary by their sign, or by zeros.
static void extend_wide(Location wide, unsigned width) {
    Location top = half_of(wide, width > 64);
    MachineType type = value_type(top.type);
    if (width % 64)
        store(top, with_bits(node_unary(lowering.arena, OPR_EXTRACT_BITS, type, load(top)), 0,
                             width % 64));
    if (width <= 64)
        store(half_of(wide, 1), wide.type->is_unsigned
                                    ? node_integer(lowering.arena, type, 0)
                                    : node_binary(lowering.arena, OPR_ASHR, type, load(top),
                                                  node_integer(lowering.arena, MTYPE_U4, 63)));
}

Node *as_wide_field(Node *value, CType *type, unsigned width) {
    Node *outer = begin_block();
    Location wide = temporary_location(type);
    store(wide, value);
    extend_wide(wide, width);
    return end_comma(outer, load(wide));
}

static Node *load_wide_field(Location location) {
    Node *outer = begin_block();
    Location wide = temporary_location(location.type);
    location = stabilize(location);
    for (unsigned index = 0; 64 * index < location.bit_field->width; index++)
        store(half_of(wide, index), load_bit_field(half_of_field(location, index)));
    extend_wide(wide, location.bit_field->width);
    return end_comma(outer, load(wide));
}

static void store_wide_field(Location location, Node *value) {
    Location wide = temporary_location(location.type);
    store(wide, value);
    location = stabilize(location);
    for (unsigned index = 0; 64 * index < location.bit_field->width; index++)
        store_bit_field(half_of_field(location, index), load(half_of(wide, index)));
}

Node *load(Location location) {
    if (location.preg)
        return node_load_preg(lowering.arena, value_type(location.type), location.preg);
    if (location.bit_field && is_int128(location.type))
        return load_wide_field(location);
    return location.bit_field ? load_bit_field(location) : load_bytes(location);
}

void store(Location location, Node *value) {
    if (location.preg)
        emit(node_store_preg(lowering.arena, value_type(location.type), location.preg, value));
    else if (location.bit_field && is_int128(location.type))
        store_wide_field(location, value);
    else if (location.bit_field)
        store_bit_field(location, value);
    else
        store_bytes(location, value);
}

// Whether the values leave no byte of the object unwritten.
static bool covers(const InitialValues *initializer, uint64_t size) {
    uint64_t end = 0;
    FOR_EACH(value, initializer->values)
        if (value->offset == end && !value->bit_field)
            end += size_of(value->type);
    return end >= size;
}

static Node *zero_for(CType *type) {
    return is_float(type) && fits_register(type)
               ? node_float_bits(lowering.arena, value_type(type), 0)
               : node_integer(lowering.arena, fits_register(type) ? value_type(type) : MTYPE_I4, 0);
}

void initialize(Entity *variable) {
    Location whole = lower_location(make_reference(variable, variable->position));
    require_supported(variable->type, variable->position);
    if (!covers(variable->initializer, size_of(variable->type)))
        store(whole, zero_for(variable->type));
    FOR_EACH(value, variable->initializer->values) {
        Location part = whole;
        part.offset = (int64_t)value->offset;
        part.type = qualified(value->type, variable->type->qualifiers & QUALIFIER_VOLATILE);
        part.bit_field = value->bit_field;
        if (!value->value)
            store(part, zero_for(value->type));
        else if (is_array(value->type)) // A string may be longer than its array.
            store(part, lower_value(make_part(value->value, value->type, 0)));
        else
            store(part, lower_value(value->value));
    }
}
