// The parts of an OP's line. Each file that prints one also parses it.
#pragma once

#include "be/cg/dump/dump.h"
#include "be/cg/symbols.h"
#include "be/dump/dump.h"

// Side tables are as long as the highest number, so a slip of the finger must not set their size.
enum { TN_ID_LIMIT = 1 << 22, BB_ID_LIMIT = 1 << 20 };

typedef struct {
    DumpReader *reader;
    Parser *parser;
    CgFunction *cg; // Until the end, `tns` lists TNs as they are met, whatever their ids.
    Arena *scratch;
    Map tns;     // By id.
    Map classed; // By id: whether a register's class is known yet.
    Map symbols; // Their TNs.
    uint32_t tn_count;
} OpReader;

// A TN as the line has it, before the OP tells what the line leaves out.
typedef struct {
    TN *tn;
    bool has_class;
    RegisterClass class;
    int64_t offset;
} TnText;

// tns.c
void write_tn(DumpWriter *writer, const TN *tn, RegisterClass implied);
void write_symbol_tns(DumpWriter *writer, CgFunction *cg);
bool take_tn(OpReader *reader, TnText *text);
// Settles its class, which for a register the line may leave to another line.
TN *complete_tn(OpReader *reader, TnText text, RegisterClass usual, bool implies_class);
bool take_symbol_tn_line(OpReader *reader);
void number_tns(OpReader *reader); // Puts `tns` in order of id.

// mnemonics.c. Scanning sets the opcode and its suffixes, and returns the lanes that those state.
void write_mnemonic(FILE *stream, const OP *op);
uint32_t scan_mnemonic(Parser *parser, OP *op);

// What a line need not say of an OP that has an address.
static inline unsigned usual_alignment(const OP *op) {
    return op->opcode == TOP_INTRINSIC ? 1 : access_size(op);
}

static inline bool is_part_of_call(const OP *op) {
    return op->opcode == TOP_BEGIN_CALL || op->opcode == TOP_CALL || op->opcode == TOP_END_CALL;
}
