// CG's form in traces: `[line] results :- opcode operands ;`, with a TN's register once it has one.
#include "be/cg/print.h"

#include "be/cg/pressure.h"
#include "be/dump/dump.h"
#include "common/support/trace.h"

#include <inttypes.h>

static void print_tn(FILE *stream, const TN *tn) {
    if (tn->kind == TN_UNDEFINED) {
        fputs("(undefined)", stream);
    } else if (!is_register(tn)) {
        fputc('(', stream);
        print_operand(stream, tn);
        fputc(')', stream);
    } else if (tn->number) {
        fprintf(stream, "TN%u($%s%u)", tn->id, register_classes[tn->class].prefix, tn->number);
    } else {
        fprintf(stream, "TN%u", tn->id);
    }
}

static void print_tns(FILE *stream, TN *const *tns, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        fputc(' ', stream);
        print_tn(stream, tns[index]);
    }
}

static void print_template_name(FILE *stream, const Template *template) {
    if (template->intrinsic) {
        fprintf(stream, " %s", template->intrinsic->name);
        return;
    }
    fputs(" \"", stream);
    for (const char *letter = template->text; *letter; letter++)
        fputc(*letter == '\n' ? ' ' : *letter, stream);
    fputc('"', stream);
}

static void print_op(FILE *stream, const OP *op) {
    fprintf(stream, "[%4u]", op->position.line);
    print_tns(stream, op->results, op->result_count);
    fputs(" :- ", stream);
    if (op->guard) {
        fputs(op->flags & OP_GUARD_NEGATED ? "@!" : "@", stream);
        print_tn(stream, op->guard);
        fputc(' ', stream);
    }
    print_mnemonic(stream, op);
    if (op_has(op, OPCODE_IS_TEMPLATE))
        print_template_name(stream, op->template);
    print_tns(stream, op->operands, op->operand_count);
    if (op->offset)
        fprintf(stream, " (offset %" PRId64 ")", op->offset);
    if (op_has(op, OPCODE_ENDS_BB))
        for (uint32_t index = 0; index < op->bb->successor_count; index++)
            fprintf(stream, " BB%u", op->bb->successors[index]->id);
    fputs(" ;", stream);
    if (tracing.pressure && op->pressure)
        fprintf(stream, " # live %d", op->pressure);
    fputc('\n', stream);
}

// `file` is that of the last position printed.
static void print_bb(FILE *stream, const BB *bb, uint16_t *file) {
    fprintf(stream, "BB%u:", bb->id);
    if (bb->predecessors.count)
        fputs(" from", stream);
    FOR_EACH(predecessor, bb->predecessors)
        fprintf(stream, " BB%u", (*predecessor)->id);
    fputc('\n', stream);
    FOR_EACH_OP(op, bb) {
        if (op->position.file && op->position.file != *file) {
            *file = op->position.file;
            fprintf(stream, " LOC %u %u\n", *file, op->position.line);
        }
        print_op(stream, op);
    }
}

void print_ops(DumpWriter *writer) {
    CgFunction *cg = writer->compilation->cg;
    Arena scratch = {0};
    if (tracing.pressure)
        measure_pressure(cg, &scratch);
    uint16_t file = 0;
    FOR_EACH_BB(bb, cg)
        print_bb(writer->stream, bb, &file);
    arena_release(&scratch);
}

void print_registers(FILE *stream, const Compilation *compilation) {
    FOR_EACH(item, compilation->cg->tns) {
        const TN *tn = *item;
        if (!is_register(tn) || !tn->use_count)
            continue;
        print_tn(stream, tn);
        fprintf(stream, ": %s, %u uses\n", ptx_types[tn_type(tn)].suffix, tn->use_count);
    }
}

void dump_tn(const TN *tn) {
    print_tn(stdout, tn);
    putchar('\n');
    fflush(stdout);
}

void dump_op(const OP *op) {
    print_op(stdout, op);
    fflush(stdout);
}

void dump_bb(const BB *bb) {
    print_bb(stdout, bb, &(uint16_t){0});
    fflush(stdout);
}
