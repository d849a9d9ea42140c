// OPs as text: PTX, and the dumps that traces and debuggers show.
#pragma once

#include "be/cg/ir.h"

// An OP's mnemonic with all its suffixes.
void print_mnemonic(FILE *stream, const OP *op);
void print_operand(FILE *stream, const TN *tn);

// The PTX of an OP that is neither part of a call nor the end of a BB, without its guard.
void print_instruction(FILE *stream, const OP *op);

void print_ops(FILE *stream, const Compilation *compilation);
void print_registers(FILE *stream, const Compilation *compilation);

// For calling from a debugger.
void dump_tn(const TN *tn);
void dump_op(const OP *op);
void dump_bb(const BB *bb);
