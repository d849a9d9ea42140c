// The SSA form as text, for traces.

#include "be/dump/dump.h"
#include "be/wopt/ssa/evaluate.h"

#include <inttypes.h>

static const char *const opcode_texts[] = {
#define OPCODE(name, text, traits) text,
#include "be/wopt/ssa/opcodes.def"
#undef OPCODE
};

static const char *const type_texts[] = {"", "bool", "i32", "i64", "f32", "f64"};

static void print_operand(FILE *stream, const SsaFunction *function, const Value *value) {
    if (value->opcode == SSA_ADDRESS)
        fprintf(stream, "&%s", symbol_at(function, value)->name);
    else if (value->opcode == SSA_UNDEFINED)
        fputs("undefined", stream);
    else if (!is_constant(value))
        fprintf(stream, "v%u", value->id);
    else if (is_float(value->type))
        fprintf(stream, "%#.*g", value->type == FLOAT32 ? 9 : 17, float_value(value));
    else if (value->type == BOOL)
        fputs(value->immediate ? "true" : "false", stream);
    else
        fprintf(stream, "%" PRId64, value->immediate);
}

static void print_details(FILE *stream, const SsaFunction *function, const Value *value) {
    static const char *const relations[] = {"never", "lt", "eq", "le", "gt", "ne", "ge", "always"};
    int64_t immediate = value->immediate;
    if (value->opcode == SSA_COMPARE)
        fprintf(stream, ".%s%s%s", relations[immediate & ANY_ORDER],
                immediate & UNSIGNED ? ".u" : "", immediate & UNORDERED ? ".nan" : "");
    else if (is_access(value))
        fprintf(stream, "%s.%s.%s%+" PRId64, value->effects & EFFECT_VOLATILE ? ".volatile" : "",
                space_name(value->access.space), mtype_name(value->memory_type), immediate);
    else if (value->opcode == SSA_INTRINSIC)
        fprintf(stream, ".%s", row_of(value)->name);
    else if (value->opcode == SSA_CALL && value->symbol.index)
        fprintf(stream, ".%s", symbol_at(function, value)->name);
    else if (value->opcode == SSA_TO_GENERIC || value->opcode == SSA_FROM_GENERIC)
        fprintf(stream, ".%s", space_name(immediate));
    else if (has_trait(value, ROUNDS))
        fprintf(stream, ".%s", operator_name(immediate));
    else if (immediate)
        fprintf(stream, ".%" PRId64, immediate);
    if (value->no_signed_wrap)
        fputs(".nowrap", stream);
    if (value->no_unsigned_wrap)
        fputs(".nocarry", stream);
}

static void print_instruction(FILE *stream, const SsaFunction *function, const Value *value) {
    fputs("    ", stream);
    if (value->type != NO_VALUE || value->uses)
        fprintf(stream, "v%u%s%s = ", value->id, value->type ? ":" : "", type_texts[value->type]);
    fputs(opcode_texts[value->opcode], stream);
    print_details(stream, function, value);
    for (uint32_t index = 0; index < value->operand_count; index++) {
        fputs(index ? ", " : " ", stream);
        print_operand(stream, function, operand(value, index));
    }
    if (value == value->block->last)
        for (uint32_t index = 0; index < value->block->successor_count; index++)
            fprintf(stream, "%s b%u", index ? "," : " ->", value->block->successors[index]->id);
    fputc('\n', stream);
}

void print_ssa(DumpWriter *writer) {
    FILE *stream = writer->stream;
    const Compilation *compilation = writer->compilation;
    Position shown = {0};
    FOR_EACH_BLOCK(block, compilation->ssa->blocks) {
        if (block->is_removed)
            continue;
        fprintf(stream, "b%u:", block->id);
        for (uint32_t index = 0; index < block->predecessors.count; index++)
            fprintf(stream, "%s b%u", index ? "," : " from", block->predecessors.items[index]->id);
        if (block->unroll)
            fprintf(stream, " (unroll %d)", block->unroll);
        fputc('\n', stream);
        FOR_EACH_INSTRUCTION(value, block) {
            Position position = value->position;
            if (position.line && (position.line != shown.line || position.file != shown.file)) {
                fprintf(stream, " LOC %u %u\n", position.file, position.line);
                shown = position;
            }
            print_instruction(stream, compilation->ssa, value);
        }
    }
}
