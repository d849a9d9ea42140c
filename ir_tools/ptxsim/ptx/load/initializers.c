// Initial values of variables. An initializer is read twice: to measure it while its module is
// parsed, and to store it once every name has an address.

#include "ir_tools/ptxsim/device/memory.h"
#include "ir_tools/ptxsim/ptx/load/constants.h"
#include "ir_tools/ptxsim/ptx/load/program.h"

#include <string.h>

typedef struct {
    Lexer *lexer;
    const Declaration *variable;
    const Module *module; // Null while measuring, as `bytes` is.
    uint8_t *bytes;
} Initializer;

static uint64_t address_of(const Initializer *initializer, Name name, bool is_generic) {
    if (!initializer->module)
        return 0;
    const Symbol *symbol = find_symbol(initializer->module, name);
    if (!symbol || !symbol->address)
        syntax_error(initializer->lexer, "no module defines '%s', which initializes '%s'", name,
                     initializer->variable->name);
    return symbol->address - (is_generic ? 0 : window_of(symbol->variable.space));
}

// value: (name | "generic" "(" name [offset] ")") [offset] | constant
static uint64_t parse_value(const Initializer *initializer) {
    Lexer *lexer = initializer->lexer;
    if (lexer->kind != TOKEN_WORD || looking_at(lexer, "WARP_SZ"))
        return parse_constant_as(lexer, initializer->variable->type);
    Name name = expect_word(lexer);
    uint64_t offset = 0;
    bool is_generic = !strcmp(name, "generic") && consume(lexer, "(");
    if (is_generic) {
        name = expect_word(lexer);
        offset = parse_offset(lexer);
        expect(lexer, ")");
    }
    return address_of(initializer, name, is_generic) + offset + parse_offset(lexer);
}

// scalar: value | mask "(" value ")"
static uint64_t parse_scalar(const Initializer *initializer) {
    uint64_t value = parse_value(initializer);
    if (value && consume(initializer->lexer, "(")) {
        value = (parse_value(initializer) & value) >> trailing_zeros(value);
        expect(initializer->lexer, ")");
    }
    return value;
}

// list: scalar | "{" [ list { "," list } ] "}". Returns the offset after its last item.
static uint64_t parse_list(const Initializer *initializer, uint32_t depth, uint64_t offset) {
    const Declaration *variable = initializer->variable;
    Lexer *lexer = initializer->lexer;
    size_t scalar_size = variable->type->bits / 8;
    if (!consume(lexer, "{")) {
        uint64_t value = parse_scalar(initializer);
        if (initializer->bytes)
            memcpy(initializer->bytes + offset, &value, MIN(scalar_size, sizeof value));
        return offset + scalar_size;
    }
    if (depth >= variable->strides.count + (variable->vector_size > 1))
        syntax_error(lexer, "'%s' has too many braces", variable->name);
    uint64_t stride = depth < variable->strides.count ? variable->strides.items[depth] : 0;
    while (!looking_at(lexer, "}")) {
        uint64_t least = looking_at(lexer, "{") ? offset + stride : offset;
        offset = parse_list(initializer, depth + 1, offset);
        offset = MAX(offset, least);
        if (!consume(lexer, ","))
            break;
    }
    expect(lexer, "}");
    return offset;
}

uint64_t measure_initializer(Lexer *lexer, const Declaration *variable) {
    return parse_list(&(Initializer){.lexer = lexer, .variable = variable}, 0, 0);
}

void initialize_variable(const Symbol *symbol) {
    uint8_t *bytes = region_at(symbol->address)->bytes;
    Lexer lexer = symbol->definition;

    if (symbol->has_initializer)
        parse_list(&(Initializer){&lexer, &symbol->variable, symbol->module, bytes}, 0, 0);
}
