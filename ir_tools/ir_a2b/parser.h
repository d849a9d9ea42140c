// Reads what `ir_b2a -st` prints. A fault is a fatal error at its place in the text.
#pragma once

#include "common/whirl/text_format.h"

// Returns a verified module.
Module *parse_module(const char *path);

// A line that says something: blank lines, bars, `//` comments and LOC lines are not among them.
typedef struct {
    const char *text; // After the indentation.
    uint32_t indentation, number;
    Position position; // From the LOC line before it.
} Line;

typedef struct {
    const char *path;
    Arena arena;
    VECTOR(Line) lines; // The last is empty, and stands for the end of the file.
    VECTOR(Name) files;
    const Line *line;
    const char *next; // In that line.
    Module *module;
    Function *function;
    uint32_t nesting; // Of the tree being read.
} Parser;

// scan.c. Each function passes over blanks first.
void split_lines(Parser *parser);
void go_to_line(Parser *parser, const Line *line);
_Noreturn void syntax_error(const Parser *parser, const char *format, ...) PRINTF_LIKE(2);
bool starts_with(const char *text, const char *prefix);
bool at_end_of_line(Parser *parser);
void end_line(Parser *parser); // Goes on to the next.
bool take(Parser *parser, const char *text);
void expect(Parser *parser, const char *text);
const Word *take_word(Parser *parser, const Word *words); // Null if none is next.
unsigned expect_word(Parser *parser, const Word *words, const char *what);
int64_t scan_integer(Parser *parser); // Decimal or 0x; either sign's range.
uint64_t scan_number(Parser *parser, uint64_t largest);
Name scan_name(Parser *parser);
Name scan_quoted(Parser *parser);
MachineType take_mtype(Parser *parser); // 0 if none is next.
MachineType scan_mtype(Parser *parser);
unsigned scan_log_alignment(Parser *parser);
TypeRef scan_type_reference(Parser *parser);
SymbolRef scan_symbol_reference(Parser *parser);

// tables.c. Each starts at the table's first line, and stops after its last.
void parse_global_table(Parser *parser);
void parse_local_table(Parser *parser);

// trees.c
Node *parse_tree(Parser *parser, uint32_t depth, uint32_t place);
