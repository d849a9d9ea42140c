// Reads the -t flags. After the letter comes one of the original's phases, by its three letters or
// its number, or the name of a pass. Flags may be run together: -trvhotrlow.
#include "common/support/trace_flags.h"

#include "common/support/options_table.h"
#include "common/support/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    uint32_t number;
    const char *summary; // Null if this compiler has no such phase.
    const char *synonym; // Or null.
} TracePhase;

// clang-format off
static const TracePhase phases[] = {
    {"msc", 3, "a whole stage; -ttmsc:0x40 shows DevWarns, 0x80 the options", NULL},
    {"irb", 10, "gfec", NULL}, {"sem", 8, NULL, "irb"}, {"wgn", 9, NULL, "irb"},
    {"inl", 17, "inline", NULL},
    {"irr", 11, "be's input", NULL},
    {"vho", 36, "VHO", NULL},
    {"low", 37, "the lowering of structured control flow", NULL},
    {"opt", 25, "WOPT", NULL}, {"op2", 26, NULL, "opt"}, {"op3", 27, NULL, "opt"},
    {"ali", 24, NULL, "opt"}, {"op", 25, NULL, "opt"},
    {"exp", 41, "CG's expansion", NULL},
    {"ebo", 44, "each of CG's optimizations", NULL},
    {"lra", 54, "the numbering of registers", NULL}, {"gra", 53, NULL, "lra"}, {"glr", 43, NULL, "lra"},
    {"emt", 56, "the printing of PTX", NULL},
    {"all", UINT32_MAX, "every pass", NULL},
#define ABSENT(name, number) {name, number, NULL, NULL}
    ABSENT("pt1", 1), ABSENT("pt2", 2), ABSENT("wh2", 12), ABSENT("smp", 13), ABSENT("rgn", 14),
    ABSENT("ori", 15), ABSENT("fdb", 16), ABSENT("ipl", 18), ABSENT("ipa", 19), ABSENT("ipo", 20),
    ABSENT("ipm", 21), ABSENT("vdd", 30), ABSENT("lno", 31), ABSENT("ln2", 32), ABSENT("ln3", 33),
    ABSENT("cmc", 35), ABSENT("l90", 38), ABSENT("lay", 39), ABSENT("cgm", 40), ABSENT("loc", 42),
    ABSENT("prp", 45), ABSENT("flw", 47), ABSENT("gcm", 48), ABSENT("lop", 49), ABSENT("swp", 50),
    ABSENT("sra", 51), ABSENT("sch", 52), ABSENT("psg", 55), ABSENT("hbf", 57), ABSENT("pqs", 58),
    ABSENT("thr", 59), ABSENT("tmp", 60), ABSENT("isr", 75), ABSENT("rpo", 76),
};
// clang-format on

typedef struct {
    TraceKind kind;
    const char *name;
    uint32_t mask;
} Request;

static Arena arena;
static VECTOR(Request) requests;
static bool saw_trace_flag;

// Reads a number at the cursor, and moves past it.
static uint32_t read_number(const char **cursor, const char *flag) {
    char *end;
    unsigned long long number = strtoull(*cursor, &end, 0);
    if (!isdigit((unsigned char)**cursor) || number > UINT32_MAX)
        fatal("-t%s needs a number of up to 32 bits at '%s'", flag, *cursor);
    *cursor = end;
    return (uint32_t)number;
}

// Whether the text starts with the name, and then ends or goes on with a mask or another flag.
static bool starts_with_name(const char *text, const char *name) {
    size_t length = strlen(name);
    if (strncasecmp(text, name, length) != 0)
        return false;
    const char *rest = text + length;
    return !*rest || *rest == ':' || *rest == ',' || (*rest == 't' && rest[1]);
}

static const TracePhase *read_phase(const char **cursor, const char *flag) {
    bool is_numbered = isdigit((unsigned char)**cursor);
    uint32_t number = is_numbered ? read_number(cursor, flag) : 0;
    for (const TracePhase *phase = phases; phase < phases + COUNT_OF(phases); phase++)
        if (is_numbered ? phase->number == number : starts_with_name(*cursor, phase->name)) {
            *cursor += is_numbered ? 0 : strlen(phase->name);
            return phase;
        }
    return NULL;
}

static void warn_of_unknown_name(const char *flag, const char *name) {
    Suggestion suggestion = {.word = arena_string(&arena, name, strcspn(name, ":,"))};
    FOR_EACH(pass, pass_settings)
        suggestion_offer(&suggestion, pass->name);
    for (const TracePhase *phase = phases; phase < phases + COUNT_OF(phases); phase++)
        if (phase->summary)
            suggestion_offer(&suggestion, phase->name);
    option_warning("-t%s is ignored: no phase or pass is called '%s'%s", flag, suggestion.word,
                   suggestion_text(&suggestion, ""));
}

// Returns null if the name is unknown. Only `be` knows the passes, so only it complains.
static const char *read_name(const char **cursor, const char *flag) {
    const char *start = *cursor, *longest = NULL;
    FOR_EACH(pass, pass_settings)
        if (starts_with_name(start, pass->name) &&
            (!longest || strlen(pass->name) > strlen(longest)))
            longest = pass->name;
    if (longest) {
        *cursor += strlen(longest);
        return longest;
    }
    const TracePhase *phase = read_phase(cursor, flag);
    if (phase && !phase->summary && !phase->synonym && pass_settings.count)
        option_warning("-t%s: this compiler has no phase %s; --help=traces lists those that it has",
                       flag, phase->name);
    if (!phase && pass_settings.count)
        warn_of_unknown_name(flag, start);
    return !phase ? NULL : phase->synonym ? phase->synonym : phase->name;
}

// Reads one flag, from its letter on. Returns what follows it.
static const char *read_request(const char *cursor, const char *flag) {
    Request request = {.kind = *cursor, .name = "", .mask = UINT32_MAX};
    // The tutorial writes -texp:0x800 for -ttexp:0x800.
    if (*cursor == 'e')
        request.kind = TRACE_WITHIN;
    else if (*cursor)
        cursor++;

    switch ((int)request.kind) {
    case TRACE_FUNCTION:
        if (!*cursor)
            fatal("-tf needs a function's name or number");
        request.name = cursor;
        cursor += strlen(cursor);
        break;
    case TRACE_INFO: request.mask = *cursor ? read_number(&cursor, flag) : INFO_TIMES; break;
    case TRACE_IR:
    case TRACE_SYMBOLS:
    case TRACE_REGISTERS:
    case TRACE_WITHIN:
    case TRACE_MEMORY:
    case TRACE_STOP:
        request.name = read_name(&cursor, flag);
        if (!request.name)
            return "";
        if (request.kind == TRACE_WITHIN && (*cursor == ':' || *cursor == ',') && *++cursor)
            request.mask = read_number(&cursor, flag);
        break;
    case 'b':
    case 'c':
    case 'd':
    case 'g':
        read_number(&cursor, flag);
        if (pass_settings.count)
            option_warning("-t%c matches nothing in this compiler and is ignored", request.kind);
        return cursor;
    default: fatal("unknown trace flag -t%s: see --help=traces", flag);
    }
    PUSH(&arena, requests, request);
    return cursor;
}

void read_trace_flag(const char *text) {
    saw_trace_flag = true;
    const char *rest = read_request(text, text);
    while (*rest == 't')
        rest = read_request(rest + 1, text);
    if (*rest && strcmp(rest, ",") != 0)
        fatal("-t%s has stray text at its end: '%s'", text, rest);
}

uint32_t trace_requested(TraceKind kind, const char *name) {
    uint32_t mask = 0;
    FOR_EACH(request, requests)
        if (request->kind == kind && name && strcmp(request->name, name) == 0)
            mask |= request->mask;
    return mask;
}

bool any_trace_requested(TraceKind kind) {
    FOR_EACH(request, requests)
        if (request->kind == kind)
            return true;
    return false;
}

bool has_trace_flags(void) {
    return saw_trace_flag;
}

bool function_is_called(const char *function, const char *wanted) {
    if (strcmp(function, wanted) == 0)
        return true;
    // A mangled name holds each identifier after its length.
    char identifier[256];
    snprintf(identifier, sizeof identifier, "%zu%s", strlen(wanted), wanted);
    return strncmp(function, "_Z", 2) == 0 && strstr(function, identifier);
}

bool trace_selects(const char *function, int number) {
    FOR_EACH(request, requests)
        if (request->kind == TRACE_FUNCTION &&
            (isdigit((unsigned char)*request->name) ? strtol(request->name, NULL, 0) == number
                                                    : function_is_called(function, request->name)))
            return true;
    return !any_trace_requested(TRACE_FUNCTION);
}

void print_trace_help(FILE *stream) {
    static const char *const flags[][2] = {
        {"-trNAME", "dump the IR after NAME"},
        {"-tsNAME", "dump the symbol tables after NAME"},
        {"-tnNAME", "dump CG's registers after NAME"},
        {"-ttNAME[:MASK]", "say what NAME decides, and why"},
        {"-taNAME", "report the memory in use after NAME"},
        {"-tpNAME", "stop after NAME"},
        {"-tfFUNCTION", "trace only this function: a name, or a number from 0"},
        {"-ti[MASK]",
         "1 time per function, 2 time per pass (the default), 8 code size, 64 passes run"},
    };
    fputs("Traces go to x.t in the current folder:\n", stream);
    for (size_t index = 0; index < COUNT_OF(flags); index++)
        print_help_row(stream, flags[index][0], flags[index][1]);
    fputs("\nNAME is a pass of --help=VHO, WOPT or CG, or a phase by name or number:\n", stream);
    for (const TracePhase *phase = phases; phase < phases + COUNT_OF(phases); phase++)
        if (phase->summary)
            print_help_row(stream,
                           phase->number == UINT32_MAX
                               ? phase->name
                               : arena_format(&arena, "%s %u", phase->name, phase->number),
                           phase->summary);
}
