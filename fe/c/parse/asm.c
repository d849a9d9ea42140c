// The syntax of asm statements. lower/asm.c gives the constraints their meaning.
#include "fe/c/lex/literals.h"
#include "fe/c/parse/parse.h"

#include <string.h>

// [[ [NAME] ] CONSTRAINT ( EXPRESSION ), ...]
static void parse_operands(Asm *assembly, bool are_outputs) {
    if (!looking_at(TOKEN_STRING) && !looking_at(TOKEN_LEFT_BRACKET))
        return;
    do {
        AsmOperand operand = {0};
        if (accept(TOKEN_LEFT_BRACKET)) {
            operand.name = expect_identifier()->name;
            expect(TOKEN_RIGHT_BRACKET);
        }
        Position position = here();
        operand.constraint = read_narrow_string();
        if (are_outputs != (strpbrk(operand.constraint, "=+") != NULL))
            fail(position, "an output's constraint has '=' or '+', and an input's has neither");
        expect(TOKEN_LEFT_PARENTHESIS);
        operand.value = parse_expression();
        expect(TOKEN_RIGHT_PARENTHESIS);
        if (!are_outputs)
            operand.value = value_of(operand.value);
        else if (!strchr(operand.constraint, 'm'))
            require_modifiable(operand.value, position);
        APPEND(assembly->operands, operand);
    } while (accept(TOKEN_COMMA));
}

// asm QUALIFIERS ( TEMPLATE [: OUTPUTS [: INPUTS [: CLOBBERS]]] ) ;
Asm *parse_asm(void) {
    Asm *assembly = ALLOCATE(Asm);
    advance();
    while (looking_at(TOKEN_VOLATILE) || looking_at(TOKEN_INLINE)) {
        assembly->is_volatile |= looking_at(TOKEN_VOLATILE);
        advance();
    }
    if (looking_at(TOKEN_GOTO))
        fail(here(), "'asm goto' is not supported");
    expect(TOKEN_LEFT_PARENTHESIS);
    assembly->text = read_narrow_string();
    if (accept(TOKEN_COLON))
        parse_operands(assembly, true);
    assembly->output_count = assembly->operands.count;
    assembly->is_volatile |= !assembly->output_count;
    if (accept(TOKEN_COLON))
        parse_operands(assembly, false);
    if (accept(TOKEN_COLON) && looking_at(TOKEN_STRING)) {
        do
            assembly->clobbers_memory |= strcmp(read_narrow_string(), "memory") == 0;
        while (accept(TOKEN_COMMA));
    }
    expect(TOKEN_RIGHT_PARENTHESIS);
    expect(TOKEN_SEMICOLON);
    return assembly;
}
