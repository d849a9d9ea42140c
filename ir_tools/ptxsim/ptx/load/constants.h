// Constant expressions, with the operators of C.
#pragma once

#include "ir_tools/ptxsim/ptx/load/lexer.h"
#include "ir_tools/ptxsim/ptx/load/types.h"

Number parse_constant(Lexer *lexer);

// The constant as an operand or initial value of the type.
uint64_t parse_constant_as(Lexer *lexer, const Type *type);

// What follows a name in `name+4`, `name+-4` or `name-4`, or else zero.
uint64_t parse_offset(Lexer *lexer);
