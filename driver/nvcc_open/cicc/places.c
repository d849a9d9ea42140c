// Where in the user's source a token comes from, by the `# line "file"` markers.

#include "driver/nvcc_open/cicc/source.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static Name read_file_name(Arena *arena, const char *quote) {
    char *text = arena_allocate(arena, strchrnul(quote, '\n') - quote), *end = text;
    for (const char *next = quote + 1; *next && *next != '"' && *next != '\n'; next++)
        *end++ = *next == '\\' && next[1] ? *++next : *next;
    return intern(text);
}

static void find_lines(const Source *source) {
    Place place = {.file = intern("<input>"), .line = 1};
    for (const char *line = source->text; *line;) {
        if (line[0] == '#' && line[1] == ' ' && isdigit((unsigned char)line[2])) {
            char *rest;
            place.line = strtoul(line + 2, &rest, 10);
            if (rest[0] == ' ' && rest[1] == '"') // Lowered C may leave the file out.
                place.file = read_file_name(source->arena, rest + 1);
        } else {
            PUSH(source->arena, *source->lines, (Line){line - source->text, place});
            place.line++;
        }
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
}

Place token_place(const Source *source, uint32_t token) {
    if (!source->lines->count)
        find_lines(source);
    const Line *lines = source->lines->items;
    uint32_t offset = source->tokens.items[token].offset;
    uint32_t low = 0, high = source->lines->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (lines[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return lines[low].place;
}

// The marker before it has the flag 3.
bool is_in_system_header(const Source *source, uint32_t token) {
    const char *line = token_start(source, token);
    while ((line = memrchr(source->text, '\n', line - source->text)))
        if (line[1] == '#' && line[2] == ' ') {
            const char *end = strchrnul(line + 1, '\n'), *quote = memrchr(line, '"', end - line);
            return quote && memchr(quote, '3', end - quote);
        }
    return false;
}

uint32_t line_id(Place place) {
    uint32_t numbers[] = {name_id(place.file), place.line};
    return name_id(intern_bytes((const char *)numbers, sizeof numbers));
}
