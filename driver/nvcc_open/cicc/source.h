// Preprocessed C or C++ as a list of tokens, and edits to it. An edit never adds a line, so
// messages about the edited text name the right place in the user's source.
#pragma once

#include "common/support/diagnostics.h"
#include "common/support/names.h"
#include "common/support/vector.h"

#include <string.h>

// A word, number or literal, or one character of punctuation; but :: and -> are one token each.
// Directives are not tokens.
typedef struct {
    uint32_t offset, length;
    uint32_t partner; // The index of the matching bracket, or of the token itself.
} Token;

typedef struct {
    uint32_t offset, removed_length, sequence;
    const char *text;
} Edit;

// The first and last tokens are empty, so any real one has neighbours.
typedef struct {
    Arena *arena;
    const char *text;
    size_t size;
    VECTOR(Token) tokens;
    VECTOR(Edit) edits;
} Source;

// The tokens from `first` up to but not including `end`.
typedef struct {
    uint32_t first, end;
} Range;

Source *source_read(Arena *arena, const char *path);
void source_write(const Source *source, const char *path);

void insert_before(Source *source, uint32_t token, const char *text);
void insert_after(Source *source, uint32_t token, const char *text);
void replace_token(Source *source, uint32_t token, const char *text);
void remove_tokens(Source *source, Range range);

// Puts whole lines in front of the file, as a system header of this name.
void prepend_header(Source *source, const char *name, const char *text);

static inline uint32_t source_end(const Source *source) {
    return source->tokens.count - 1;
}

static inline const char *token_start(const Source *source, uint32_t token) {
    return source->text + source->tokens.items[MIN(token, source_end(source))].offset;
}

static inline bool token_is(const Source *source, uint32_t token, const char *text) {
    size_t length = strlen(text);
    return token < source->tokens.count && source->tokens.items[token].length == length &&
           memcmp(token_start(source, token), text, length) == 0;
}

static inline bool token_starts_with(const Source *source, uint32_t token, const char *prefix) {
    return strncmp(token_start(source, token), prefix, strlen(prefix)) == 0;
}

static inline uint32_t partner(const Source *source, uint32_t token) {
    return source->tokens.items[token].partner;
}

// The token after this one, or after the whole group if this one opens a group.
static inline uint32_t step_over(const Source *source, uint32_t token) {
    return MIN(MAX(token, partner(source, token)) + 1, source_end(source));
}

// What stands between an opening bracket and its partner.
static inline Range inside(const Source *source, uint32_t bracket) {
    return (Range){bracket + 1, MAX(partner(source, bracket), bracket + 1)};
}

// `choices` has a space between words.
bool token_is_one_of(const Source *source, uint32_t token, const char *choices);
bool token_is_word(const Source *source, uint32_t token);
Name token_name(const Source *source, uint32_t token);
Place token_place(const Source *source, uint32_t token);

// The tokens on one line, with a space wherever the source has a gap.
const char *range_text(const Source *source, Range range);

// The first token of the range that is `text` and in no group that opens in the range, or 0.
uint32_t find_outermost(const Source *source, Range range, const char *text);

// Where `name` or __name__ stands in one of the range's __attribute__((...)) lists, or 0.
uint32_t find_attribute(const Source *source, Range range, const char *name);

// The declaration at namespace scope that starts at `first`: up to its semicolon, or through the
// body of a function. A namespace or linkage block is not stepped into.
Range declaration_at(const Source *source, uint32_t first);
