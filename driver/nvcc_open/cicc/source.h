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
    uint32_t parent;  // The bracket that opens the group around it, or 0.
} Token;

// A line of the text, and its place in the user's source.
typedef struct {
    uint32_t offset;
    Place place;
} Line;

typedef VECTOR(Line) Lines;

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
    Lines *lines; // Filled when a place is first asked for.
} Source;

// The tokens from `first` up to but not including `end`.
typedef struct {
    uint32_t first, end;
} Range;

Source *source_read(Arena *arena, const char *path);
void source_write(const Source *source, const char *path);
// The same text with the edits so far, to take further ones that the original does not get.
Source *source_branch(const Source *source);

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
    const char *start = token_start(source, token);
    return *start == *prefix && strncmp(start, prefix, strlen(prefix)) == 0;
}

static inline bool is_within(Range range, uint32_t token) {
    return token >= range.first && token < range.end;
}

static inline uint32_t partner(const Source *source, uint32_t token) {
    return source->tokens.items[token].partner;
}

static inline uint32_t parent(const Source *source, uint32_t token) {
    return source->tokens.items[token].parent;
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
uint32_t token_at_offset(const Source *source, uint32_t offset);

// Its file is a Name, so places compare by pointer (places.c).
Place token_place(const Source *source, uint32_t token);
bool is_in_system_header(const Source *source, uint32_t token);
// A number that only this file and line have.
uint32_t line_id(Place place);

// The tokens on one line, with a space wherever the source has a gap.
const char *range_text(const Source *source, Range range);

// The first token of the range that is `text` and in no group that opens in the range, or 0.
uint32_t find_outermost(const Source *source, Range range, const char *text);

// Where `name` or __name__ stands in one of the range's attribute lists, or 0.
uint32_t find_attribute(const Source *source, Range range, const char *name);

// The first token from this one on that is no part of an attribute.
uint32_t skip_attributes(const Source *source, uint32_t token);

// The tokens of the statement or member declaration that holds this token, up to it.
Range tokens_before_in_statement(const Source *source, uint32_t token);
