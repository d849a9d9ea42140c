// The .target line: the settings that give a function's code its meaning. Those that only tune a
// pass are left to the command line.
#include "be/dump/frame.h"
#include "common/support/options_table.h"
#include "targ_info/architectures.h"

// A word stands in the line when its setting is not the default.
static const struct {
    const char *word;
    bool *setting;
    bool value;
} switches[] = {
    {"m32", &options.pointers_are_32_bits, true},
    {"rdc", &options.relocatable, true},
    {"wrapv", &options.signed_overflow_wraps, true},
    {"restrict", &options.restrict_parameters, true},
    {"ftz", &options.flush_to_zero, true},
    {"fast_math", &options.fast_math, true},
    {"no_prec_div", &options.precise_division, false},
    {"no_prec_sqrt", &options.precise_square_root, false},
    {"no_fmad", &options.fuse_multiply_add, false},
};

enum { LARGEST_ARCHITECTURE = 999, LARGEST_REGISTER_LIMIT = 1024 };

void write_target(FILE *stream) {
    fprintf(stream, ".target sm_%d%.1s", options.architecture, &options.architecture_variant);
    for (size_t index = 0; index < COUNT_OF(switches); index++)
        if (*switches[index].setting == switches[index].value)
            fprintf(stream, " %s", switches[index].word);
    if (options.max_registers)
        fprintf(stream, " maxreg %d", options.max_registers);
    fputc('\n', stream);
}

static void parse_architecture(Parser *parser) {
    options.architecture = (int)scan_number(parser, LARGEST_ARCHITECTURE);
    options.architecture_variant = 0;
    if (*parser->next == 'a' || *parser->next == 'f')
        options.architecture_variant = *parser->next++;
    if (!architecture_numbered(options.architecture, options.architecture_variant))
        syntax_error(parser, "unknown architecture");
}

static void parse_switch(Parser *parser) {
    for (size_t index = 0; index < COUNT_OF(switches); index++)
        if (take(parser, switches[index].word)) {
            *switches[index].setting = switches[index].value;
            return;
        }
    syntax_error(parser, "expected an architecture or a setting, such as 'sm_90' or 'ftz'");
}

// What the user asks for wins over what the dump says.
static void apply_command_line_again(void) {
    uint32_t count = accepted_options.count;
    for (uint32_t index = 0; index < count; index++) {
        const char *word = accepted_options.items[index];
        size_t length = strcspn(word + 1, ":");
        const Group *group = find_group(word + 1, length);
        if (group && word[length + 1])
            read_group(group, word + length + 2);
    }
    accepted_options.count = count;
}

void parse_target(Parser *parser) {
    while (!at_end_of_line(parser)) {
        if (take(parser, "sm_"))
            parse_architecture(parser);
        else if (take(parser, "maxreg"))
            options.max_registers = (int)scan_number(parser, LARGEST_REGISTER_LIMIT);
        else
            parse_switch(parser);
    }
    apply_command_line_again();
}
