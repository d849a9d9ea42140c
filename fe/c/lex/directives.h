// The `#` lines that remain in preprocessed text.
#pragma once

#include "fe/c/lex/lexer.h"

uint16_t file_number(Name path);

// Obeys the directive whose text follows the `#`, and returns the end of its line.
const char *read_directive(const char *text, const char **unroll);

// A line marker leaves its file name unread, since most are skipped. This catches up.
void settle_file(void);

// The rest of a pragma's line, with its object-like macros replaced.
const char *expand_macros(const char *text);
