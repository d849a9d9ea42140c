// A tree is printed before the tables that it refers to, so those are read first.
#include "ir_tools/ir_a2b/parser.h"

#include "common/whirl/verify.h"

// The first line from here on that starts so, or else the end of the file.
static const Line *find_line(const Line *line, const char *start) {
    while (*line->text && !starts_with(line->text, start))
        line++;
    return line;
}

static void parse_function(Parser *parser) {
    Module *module = parser->module;
    const Line *entry = parser->line, *table = find_line(entry, "SYMTAB for");
    expect(parser, "FUNC_ENTRY");
    SymbolRef symbol = scan_symbol_reference(parser);
    if (symbol.level != LEVEL_GLOBAL || symbol.index >= module->symbols.count ||
        symbol_of(module, NULL, symbol)->class != CLASS_FUNCTION ||
        symbol_of(module, NULL, symbol)->storage == STORAGE_EXTERN ||
        symbol_of(module, NULL, symbol)->function)
        syntax_error(parser, "the global table has no such function that still lacks a body");
    parser->function = function_new(module, symbol);
    go_to_line(parser, table);
    parse_local_table(parser);
    const Line *after = parser->line;
    go_to_line(parser, entry);
    parser->function->entry = parse_tree(parser, 0, 0);
    if (parser->line != table)
        syntax_error(parser, "expected the function's SYMTAB");
    const char *fault = verify_function(module, parser->function);
    if (fault)
        fatal_at((Place){.file = parser->path, .line = entry->number, .column = 1}, "%s", fault);
    go_to_line(parser, after);
}

// NUMBER KIND at POSITION
static void parse_scope(Parser *parser) {
    if (scan_number(parser, UINT32_MAX) != parser->module->scopes.count)
        syntax_error(parser, "scopes are numbered in order, from 1");
    SourceScope scope = scan_scope_kind(parser);
    expect(parser, "at");
    scope.position = scan_whirl_position(parser);
    add_scanned_scope(parser, parser->module, scope);
}

// Returns the position that a LOC line sets. A scope holds until the next is named.
static Position read_location(Parser *parser, uint32_t scope) {
    Position position = {.file = scan_number(parser, UINT16_MAX), .scope = scope};
    position.line = scan_number(parser, UINT32_MAX);
    if (!position.file && take(parser, "source files:")) {
        uint64_t number = scan_number(parser, UINT16_MAX);
        if (number != parser->module->files.count)
            syntax_error(parser, "source files are numbered in order, from 1");
        if (module_file(parser->module, scan_quoted(parser)) != number)
            syntax_error(parser, "a source file is listed twice");
    } else if (!position.file && take(parser, "scopes:")) {
        parse_scope(parser);
    } else if (!position.file && take(parser, "scope:")) {
        position.scope = scan_number(parser, parser->module->scopes.count - 1);
    }
    return position;
}

// Takes the LOC lines out, and gives the others their positions.
static void read_locations(Parser *parser) {
    Position position = {0};
    uint32_t kept = 0;
    FOR_EACH(line, parser->lines) {
        go_to_line(parser, line);
        line->position = position;
        if (take(parser, "LOC "))
            position = read_location(parser, position.scope);
        else
            parser->lines.items[kept++] = *line;
    }
    parser->lines.count = kept;
}

Module *parse_module(const char *path) {
    Parser parser = {.path = path, .module = module_new(MTYPE_U8)};
    read_lines(&parser);
    read_locations(&parser);
    const Line *table = find_line(parser.lines.items, "GLOBAL SYMTAB:");
    if (!*table->text)
        fatal_at((Place){.file = path},
                 "there is no GLOBAL SYMTAB; print the WHIRL with ir_b2a -st");
    go_to_line(&parser, table);
    parse_global_table(&parser);
    const char *fault = verify_tables(parser.module);
    if (fault)
        fatal_at((Place){.file = path, .line = table->number, .column = 1}, "%s", fault);
    for (go_to_line(&parser, parser.lines.items); parser.line < table;)
        parse_function(&parser);
    arena_release(&parser.arena);
    return parser.module;
}
