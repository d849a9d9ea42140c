// Prints CG's form: `[line] results :- mnemonic operands {attributes} ;` for each OP.
#include "be/cg/dump/parts.h"

#include "be/cg/analysis/pressure.h"
#include "be/cg/op_types.h"
#include "common/support/trace.h"

#include <inttypes.h>

// In SSA form, only a register's definition gives its class.
static void write_operand(DumpWriter *writer, const TN *tn, RegisterClass usual) {
    bool is_ssa = !writer->compilation || !writer->compilation->cg->has_left_ssa;
    write_tn(writer, tn, is_register(tn) && is_ssa ? tn->class : usual);
}

static void write_operands(DumpWriter *writer, const OP *op) {
    for (uint32_t index = 0; index < op->operand_count; index++) {
        fputc(' ', writer->stream);
        write_operand(writer, op->operands[index], usual_operand_class(op, index));
        if (op->offset && (int)index == MAX(address_operand(op), 0))
            fprintf(writer->stream, "%+" PRId64, op->offset);
    }
    if (op_has(op, OPCODE_ENDS_BB))
        for (uint32_t index = 0; index < op->bb->successor_count; index++)
            fprintf(writer->stream, " BB%u", op->bb->successors[index]->id);
}

static void write_op_attributes(DumpWriter *writer, const OP *op) {
    Attributes list = {.stream = writer->stream};
    if (address_operand(op) != NO_ADDRESS)
        write_access(&list, op->access, usual_alignment(op));
    if (op->flags & OP_UNIFORM)
        write_attribute(&list, "uniform");
    if (is_part_of_call(op) && writer->compilation) {
        write_attribute(&list, "type ");
        write_signature(writer, op->called);
    }
    end_attributes(&list);
}

static void write_op(DumpWriter *writer, const OP *op) {
    FILE *stream = writer->stream;
    fprintf(stream, "[%4u]", op->position.line);
    for (uint32_t index = 0; index < op->result_count; index++) {
        fputc(' ', stream);
        write_tn(writer, op->results[index], usual_result_class(op));
    }
    fputs(" :- ", stream);
    if (op->guard) {
        fputs(op->flags & OP_GUARD_NEGATED ? "@!" : "@", stream);
        write_operand(writer, op->guard, REGISTER_PREDICATE);
        fputc(' ', stream);
    }
    write_mnemonic(stream, op);
    if (op->opcode == TOP_INTRINSIC) {
        fputc(' ', stream);
        write_word(stream, op->intrinsic->name);
    }
    write_operands(writer, op);
    write_op_attributes(writer, op);
    fputs(" ;", stream);
    if (tracing.pressure && op->pressure)
        fprintf(stream, " # live %d", op->pressure);
    fputc('\n', stream);
}

// Each OP gives its own line, so a LOC is needed only when the rest of the position changes.
static void write_bb(DumpWriter *writer, const BB *bb) {
    fprintf(writer->stream, "BB%u:", bb->id);
    if (bb->predecessors.count)
        fputs(" from", writer->stream);
    FOR_EACH(predecessor, bb->predecessors)
        fprintf(writer->stream, " BB%u", (*predecessor)->id);
    fputs(bb->never_unroll ? " {nounroll}\n" : "\n", writer->stream);
    FOR_EACH_OP(op, bb) {
        writer->position.line = op->position.line;
        if (writer->compilation)
            write_location(writer, op->position);
        write_op(writer, op);
    }
}

void print_ops(DumpWriter *writer) {
    CgFunction *cg = writer->compilation->cg;
    if (tracing.pressure && !cg->has_left_ssa)
        measure_pressure(cg, &writer->arena);
    fprintf(writer->stream, "next TN%u BB%u\n", cg->tns.count, cg->bb_count);
    if (cg->has_left_ssa)
        fputs("out_of_ssa\n", writer->stream);
    write_symbol_tns(writer, cg);
    FOR_EACH_BB(bb, cg)
        write_bb(writer, bb);
}

void print_registers(FILE *stream, const Compilation *compilation) {
    FOR_EACH(item, compilation->cg->tns) {
        const TN *tn = *item;
        if (!is_register(tn) || !tn->use_count)
            continue;
        write_tn(&(DumpWriter){.stream = stream}, tn, tn->class);
        fprintf(stream, ": %s, %u uses\n", ptx_types[tn_type(tn)].suffix, tn->use_count);
    }
}

void dump_tn(const TN *tn) {
    write_tn(&(DumpWriter){.stream = stdout}, tn, REGISTER_B32);
    putchar('\n');
    fflush(stdout);
}

void dump_op(const OP *op) {
    write_op(&(DumpWriter){.stream = stdout}, op);
    fflush(stdout);
}

void dump_bb(const BB *bb) {
    write_bb(&(DumpWriter){.stream = stdout}, bb);
    fflush(stdout);
}
