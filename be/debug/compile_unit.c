// One DWARF 2 compilation unit, which points at the line table that ptxas builds from `.loc`.
// `ptxas -g` warns if there is none. Not done: entries for functions, variables and types.
#include "be/debug/compile_unit.h"

#include "common/support/options.h"
#include "targ_info/architectures.h"

enum { DWARF_VERSION = 2, UNIT_ABBREVIATION = 1 };

// From section 7.5 of the DWARF standard.
enum {
    DW_TAG_compile_unit = 0x11,
    DW_CHILDREN_no = 0,
    DW_AT_stmt_list = 0x10,
    DW_AT_producer = 0x25,
    DW_FORM_data4 = 0x06,
    DW_FORM_string = 0x08,
};

static const char producer[] = "nvopencc " NVOPENCC_VERSION;

static void print_abbreviations(FILE *ptx) {
    fputs(".section .debug_abbrev\n{\n", ptx);
    fprintf(ptx, "\t.b8 %d, %d, %d\n", UNIT_ABBREVIATION, DW_TAG_compile_unit, DW_CHILDREN_no);
    fprintf(ptx, "\t.b8 %d, %d\n", DW_AT_stmt_list, DW_FORM_data4);
    fprintf(ptx, "\t.b8 %d, %d\n", DW_AT_producer, DW_FORM_string);
    fputs("\t.b8 0, 0, 0\n}\n", ptx); // The end of the attributes, and of the table.
}

static void print_unit(const Module *module, FILE *ptx) {
    size_t header_size = 2 + 4 + 1, entry_size = 1 + 4 + sizeof producer;
    fputs(".section .debug_info\n{\n", ptx);
    fprintf(ptx, "\t.b32 %zu\n", header_size + entry_size);
    fprintf(ptx, "\t.b8 %d, 0\n\t.b32 .debug_abbrev\n", DWARF_VERSION);
    fprintf(ptx, "\t.b8 %u\n", mtype_size(module->pointer_type));
    fprintf(ptx, "\t.b8 %d\n\t.b32 .debug_line\n\t.b8 ", UNIT_ABBREVIATION);
    for (const char *letter = producer; *letter; letter++)
        fprintf(ptx, "%d, ", *letter);
    fputs("0\n}\n", ptx);
}

void print_compile_unit(const Module *module, FILE *ptx) {
    // The targets that have calls need a PTX version that has sections.
    if (!options.debug || !target_has(HAS_CALLS))
        return;
    print_abbreviations(ptx);
    print_unit(module, ptx);
}
