// PTX text as tokens, one at a time. A copy of a Lexer is a bookmark.
#pragma once

#include "common/support/basics.h"
#include "common/support/names.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,      // A name or a mnemonic, with any dots inside it: %tid.x, ld.shared::cta.u32.
    TOKEN_DIRECTIVE, // A word after a dot, which its text leaves out.
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_PUNCTUATOR,
} TokenKind;

typedef enum { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_SINGLE, NUMBER_DOUBLE } NumberKind;

typedef struct {
    NumberKind kind;
    uint64_t bits;
} Number;

typedef struct {
    const char *file, *cursor;
    uint32_t line; // The current token's.
    TokenKind kind;
    Name text; // Empty for a number.
    Number number;
} Lexer;

Lexer lexer_start(const char *file, const char *text);
void advance(Lexer *lexer);
_Noreturn void syntax_error(const Lexer *lexer, const char *format, ...) PRINTF_LIKE(2);

// The text is a punctuator, a word, or a directive with its dot.
bool looking_at(const Lexer *lexer, const char *text);
bool consume(Lexer *lexer, const char *text);
void expect(Lexer *lexer, const char *text);
Name expect_word(Lexer *lexer);
uint64_t expect_integer(Lexer *lexer);

void skip_past(Lexer *lexer, const char *text);

// From an opening brace past its partner.
void skip_braces(Lexer *lexer);
