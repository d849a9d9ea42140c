// The values of number, character and string tokens.
#pragma once

#include "fe/c/check/tree.h"

// Each reads the current token, and for a string those that continue it.
Expression *read_number(void);
Expression *read_character(void);
Expression *read_string(void);
Name read_narrow_string(void);

// The bytes that the inside of a string literal stands for.
Name unescape(const char *start, const char *end, Position position);
