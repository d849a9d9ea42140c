// What a pass knows beyond the code: what other functions have told this one (summaries.h), and how
// much of their allowances earlier passes have spent.
//
//     known argument p+0 shared
//     known versioned_cost 120
#include "be/wopt/analysis/summaries.h"
#include "be/wopt/text/text.h"

static void print_arguments(DumpWriter *writer, SymbolRef formal) {
    const SsaFunction *function = writer->compilation->ssa;
    const Symbol *symbol = symbol_of(function->module, function->whirl, formal);
    uint64_t size = MIN(type_of(function->module, symbol->type)->size, LAST_SUMMARIZED_OFFSET + 1);
    for (uint32_t offset = 0; offset < size; offset++) {
        Space space = space_of_argument(function, formal, offset);
        if (space == SPACE_GENERIC)
            continue;
        fputs("known argument ", writer->stream);
        write_symbol(writer, formal);
        fprintf(writer->stream, "+%u %s\n", offset, space_name(space));
    }
}

static void parse_argument(SsaReader *reader) {
    SsaFunction *function = reader->function;
    SymbolRef formal = scan_symbol(reader->dump);
    if (symbol_of(function->module, function->whirl, formal)->storage != STORAGE_FORMAL)
        syntax_error(reader->parser, "expected a formal");
    expect(reader->parser, "+");
    uint32_t offset = scan_number(reader->parser, LAST_SUMMARIZED_OFFSET);
    assume_space_of_argument(function, formal, offset, scan_space(reader->parser));
}

void print_context(DumpWriter *writer) {
    const SsaFunction *function = writer->compilation->ssa;
    FILE *stream = writer->stream;
    if (!function->is_kernel)
        for (uint32_t index = 0; index < function_formal_count(function->whirl); index++)
            print_arguments(writer, kid(function->whirl->entry, index)->symbol);
    if (constant_addresses_escape(function))
        fputs("known constants_escape\n", stream);
    if (calls_may_read_clock(function))
        fputs("known calls_read_clock\n", stream);
    if (function->late_inlinings)
        fprintf(stream, "known late_inlinings %u\n", function->late_inlinings);
    if (function->versioned_cost)
        fprintf(stream, "known versioned_cost %u\n", function->versioned_cost);
}

bool take_context_line(SsaReader *reader) {
    Parser *parser = reader->parser;
    SsaFunction *function = reader->function;
    if (!take(parser, "known"))
        return false;
    if (take(parser, "argument"))
        parse_argument(reader);
    else if (take(parser, "constants_escape"))
        assume_constant_addresses_escape(function);
    else if (take(parser, "calls_read_clock"))
        assume_calls_read_clock(function);
    else if (take(parser, "late_inlinings"))
        function->late_inlinings = scan_number(parser, INT32_MAX);
    else if (take(parser, "versioned_cost"))
        function->versioned_cost = scan_number(parser, INT32_MAX);
    else
        syntax_error(parser, "expected something that can be known, such as 'argument'");
    return true;
}
