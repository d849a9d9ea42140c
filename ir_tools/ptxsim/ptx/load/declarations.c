// Declarations of registers, parameters and variables.

#include "ir_tools/ptxsim/ptx/load/constants.h"
#include "ir_tools/ptxsim/ptx/load/program.h"

enum { MAX_ALIGNMENT = 1 << 23, MAX_DIMENSIONS = 32 };
static const uint64_t MAX_VARIABLE_SIZE = (uint64_t)1 << 32;

static uint32_t parse_alignment(Lexer *lexer) {
    uint64_t alignment = expect_integer(lexer);
    if (!is_power_of_two(alignment) || alignment > MAX_ALIGNMENT)
        syntax_error(lexer, "an alignment is a power of two, up to %d", MAX_ALIGNMENT);
    return (uint32_t)alignment;
}

static void parse_attributes(Lexer *lexer, Declaration *declaration) {
    expect(lexer, "(");
    declaration->is_managed = consume(lexer, ".managed");
    expect(lexer, ")");
}

// What a kernel's pointer parameter points to says nothing about the parameter itself.
static void skip_pointee(Lexer *lexer) {
    if (lexer->kind == TOKEN_DIRECTIVE && find_space(lexer->text))
        advance(lexer);
    if (consume(lexer, ".align"))
        parse_alignment(lexer);
}

static void parse_specifier(Lexer *lexer, Declaration *declaration) {
    if (consume(lexer, ".align")) {
        declaration->alignment = parse_alignment(lexer);
    } else if (consume(lexer, ".attribute")) {
        parse_attributes(lexer, declaration);
    } else if (consume(lexer, ".ptr")) {
        skip_pointee(lexer);
    } else if (consume(lexer, ".v2")) {
        declaration->vector_size = 2;
    } else if (consume(lexer, ".v4")) {
        declaration->vector_size = 4;
    } else if (find_type(lexer->text) && !declaration->type) {
        declaration->type = find_type(lexer->text);
        advance(lexer);
    } else {
        syntax_error(lexer, "ptxsim knows no '.%s' in a declaration", lexer->text);
    }
}

Declaration parse_specifiers(Lexer *lexer) {
    Declaration declaration = {.space = find_space(lexer->text), .vector_size = 1};
    if (lexer->kind != TOKEN_DIRECTIVE || !declaration.space)
        syntax_error(lexer, "expected a declaration before '%s%s'",
                     lexer->kind == TOKEN_DIRECTIVE ? "." : "", lexer->text);
    advance(lexer);
    while (lexer->kind == TOKEN_DIRECTIVE)
        parse_specifier(lexer, &declaration);
    if (!declaration.type)
        syntax_error(lexer, "a declaration has no type");
    declaration.size = (declaration.type->bits + 7u) / 8 * declaration.vector_size;
    if (!declaration.alignment)
        declaration.alignment = (uint32_t)declaration.size;
    return declaration;
}

Declaration parse_declarator(Lexer *lexer, const Declaration *specifiers) {
    Declaration declaration = *specifiers;
    declaration.name = expect_word(lexer);
    if (consume(lexer, "<")) {
        declaration.range = (uint32_t)expect_integer(lexer);
        expect(lexer, ">");
    }
    while (consume(lexer, "[")) {
        if (declaration.strides.count == MAX_DIMENSIONS)
            syntax_error(lexer, "an array has more than %d dimensions", MAX_DIMENSIONS);
        PUSH(&sim_arena, declaration.strides,
             looking_at(lexer, "]") ? 0 : parse_constant(lexer).bits);
        expect(lexer, "]");
    }
    FOR_EACH_BACKWARD(stride, declaration.strides) {
        uint64_t bound = *stride;
        *stride = declaration.size;
        if (__builtin_mul_overflow(bound, *stride, &declaration.size) ||
            declaration.size > MAX_VARIABLE_SIZE)
            syntax_error(lexer, "'%s' is larger than 4 GiB", declaration.name);
    }
    return declaration;
}

Symbol *parse_variable(Lexer *lexer, Module *module, const Declaration *specifiers) {
    Symbol *symbol = NEW(&sim_arena, Symbol);
    symbol->variable = parse_declarator(lexer, specifiers);
    symbol->name = symbol->variable.name;
    symbol->module = module;
    symbol->linkage = LINK_INTERNAL;
    symbol->is_defined = true;
    symbol->has_initializer = consume(lexer, "=");
    symbol->definition = *lexer;
    if (!symbol->has_initializer)
        return symbol;
    if (specifiers->space != SPACE_GLOBAL && specifiers->space != SPACE_CONST)
        syntax_error(lexer, "a .%s variable takes no initializer", space_name(specifiers->space));
    uint64_t size = measure_initializer(lexer, &symbol->variable);
    if (!symbol->variable.size)
        symbol->variable.size = size;
    if (size > symbol->variable.size || size > MAX_VARIABLE_SIZE)
        syntax_error(lexer, "'%s' has too many initializers", symbol->name);
    return symbol;
}
