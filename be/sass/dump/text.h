// The machine IR as text. doc/ptxas-open-passes.md has the format. Selection's rules are written in
// it too.
#pragma once

#include "be/dump/dump.h"
#include "be/sass/ir.h"

void print_machine(DumpWriter *writer);
void parse_machine(DumpReader *reader);
void print_instruction(FILE *stream, const MachineFunction *function,
                       const Instruction *instruction);

bool names_known_operation(const char *line);

// Reads a value's name, which is next. `width` is how many registers the operation has there.
typedef Operand ValueScanner(Parser *parser, void *context, unsigned width);

// [@GUARD] [RESULTS =] OPERATION [SOURCES] [else KEPT] [FLAGS]. It stops before a phi's list and
// before a branch's `->`.
void scan_instruction(Parser *parser, Instruction *instruction, ValueScanner *scan_value,
                      void *context);

extern const Word instruction_flag_words[], stage_words[], value_prefixes[], fixed_prefixes[];
