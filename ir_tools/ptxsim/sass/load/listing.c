// The lines of a listing that matter:
//
//     .section .text.scale,"ax",@progbits
//     .L_x_0:
//     //## File "scale.cu", line 3 inlined at "scale.cu", line 12
//     //## File "scale.cu", line 12
//     /*0040*/  @P0 FADD R1, R2, -R3 ;  /* 0x8000000302010221 */
//                                       /* 0x000fca0000000000 */

#include "ir_tools/ptxsim/sass/load/listing.h"

#include "ir_tools/ptxsim/sass/code.h"

#include <stdlib.h>

typedef struct {
    Listing *listing;
    uint32_t line;
    ListedSection *section;
    Name function;
    SourceLine *source;
    SourceLine *outermost; // Null unless the line before was a source line too.
} Reader;

static _Noreturn void refuse_line(const Reader *reader) {
    sim_refuse("%s:%u: cannot read this line of nvdisasm's listing", reader->listing->path,
               reader->line);
}

static bool skip(char **text, const char *prefix) {
    size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0)
        return false;
    *text += length + strspn(*text + length, " \t");
    return true;
}

static void begin_section(Reader *reader, const char *text) {
    ListedSection *section = reader->section = NEW(&sim_arena, ListedSection);
    reader->function = section->name = intern_bytes(text, strcspn(text, ","));
    reader->source = NULL;
    map_at(&sim_arena, &reader->listing->sections, name_id(section->name))->pointer = section;
}

static void add_label(Reader *reader, Name name) {
    ListedLabel *label = NEW(&sim_arena, ListedLabel);
    *label = (ListedLabel){reader->section,
                           reader->section->instructions.count * SASS_INSTRUCTION_BYTES};
    map_at(&sim_arena, &reader->listing->labels, name_id(name))->pointer = label;
    // A kernel's own copy of a function is called $KERNEL$FUNCTION.
    if (*name != '.')
        reader->function = *name == '$' ? intern(strrchr(name, '$') + 1) : name;
}

static void add_source_line(Reader *reader, const char *text) {
    const char *end = strstr(text, "\", line ");
    if (!end)
        refuse_line(reader);
    SourceLine *source = NEW(&sim_arena, SourceLine);
    source->file = intern_bytes(text, (size_t)(end - text));
    source->line = (uint32_t)strtoul(end + strlen("\", line "), NULL, 10);
    if (reader->outermost)
        reader->outermost->inlined_at = source;
    else
        reader->source = source;
    reader->outermost = strstr(end, " inlined at ") ? source : NULL;
}

static void add_instruction(Reader *reader, char *text) {
    uint64_t offset = strtoull(text, &text, 16);
    char *end = strrchr(text, ';'), *word = end ? strstr(end, "/* 0x") : NULL;
    if (!word || !skip(&text, "*/") ||
        offset != (uint64_t)reader->section->instructions.count * SASS_INSTRUCTION_BYTES)
        refuse_line(reader);
    // A note such as (*"BRANCH_TARGETS ..."*) may follow the operands.
    char *note = strstr(text, "(*");
    for (end = note && note < end ? note : end; end > text && end[-1] == ' ';)
        end--;
    ListedInstruction instruction = {text,
                                     {strtoull(word + strlen("/*"), NULL, 16)},
                                     reader->line,
                                     reader->function,
                                     reader->source};
    *end = 0;
    reader->outermost = NULL;
    PUSH(&sim_arena, reader->section->instructions, instruction);
}

static void read_line(Reader *reader, char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    if (!strncmp(text, ".section", strlen(".section")) && strchr(" \t", text[strlen(".section")])) {
        skip(&text, ".section");
        begin_section(reader, text);
    } else if (!reader->section) {
        return;
    } else if (skip(&text, "//## File \"")) {
        add_source_line(reader, text);
    } else if (skip(&text, "/* 0x")) {
        if (!reader->section->instructions.count)
            refuse_line(reader);
        LAST(reader->section->instructions).words[1] = strtoull(text, NULL, 16);
    } else if (skip(&text, "/*")) {
        add_instruction(reader, text);
    } else if (length && text[length - 1] == ':') {
        add_label(reader, intern_bytes(text, length - 1));
    }
}

Listing *parse_listing(const char *path, char *text) {
    Reader reader = {.listing = NEW(&sim_arena, Listing)};
    reader.listing->path = path;
    for (char *line; (line = strsep(&text, "\n"));) {
        reader.line++;
        read_line(&reader, line);
    }
    return reader.listing;
}
