// CG's form as text, which reads back. doc/dumps.md has the format.
//
//     TN0 = <out>
//     BB0:
//     [   3] TN1 :- ld.param.u64 <out> ;
//     [   3] TN2 :- add.s64 TN1 (8) ;
//     [   3] :- st.global.f32 TN2+4 (0f3F800000) {object 1} ;
//     [   4] :- ret ;
#pragma once

#include "be/cg/ir.h"

void print_ops(DumpWriter *writer);
void parse_ops(DumpReader *reader);
void print_registers(FILE *stream, const Compilation *compilation);

// For calling from a debugger.
void dump_tn(const TN *tn);
void dump_op(const OP *op);
void dump_bb(const BB *bb);
