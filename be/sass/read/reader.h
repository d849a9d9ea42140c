// What the parts of the PTX reader share.
#pragma once

#include "be/sass/read/source.h"

typedef struct {
    Source *source;
    Arena *arena;
    const char *at;
    const char *counted; // `line` is that of this place in the text.
    uint32_t line;
    Scope *scope;
    Declaration *function;             // The one whose heading or body is being read, or null.
    uint32_t source_file, source_line; // From .loc.
} Reader;

// words.c. Each passes over blanks and comments first.
char peek_character(Reader *reader);
uint32_t current_line(Reader *reader);
_Noreturn void reading_error(Reader *reader, const char *format, ...) PRINTF_LIKE(2);
bool accept_character(Reader *reader, char wanted);
void expect_character(Reader *reader, char wanted);
bool accept_word(Reader *reader, const char *word); // A whole one, with any leading dot.
Name read_identifier(Reader *reader);
Name read_dotted_word(Reader *reader); // Without its dot.
uint64_t read_count(Reader *reader, uint64_t largest);
const char *read_string(Reader *reader);
PtxOperand *read_operand(Reader *reader);

// variables.c
Declaration *declare_name(Reader *reader, DeclarationKind kind, Name name, uint32_t range);
bool at_variable(Reader *reader);
// Reads what follows any linkage. `model` has that. A parameter has no list and no semicolon.
void read_variables(Reader *reader, Declaration model);
Declaration *read_parameter(Reader *reader);

// functions.c
void read_function(Reader *reader, Declaration model);
void skip_pragma(Reader *reader);
