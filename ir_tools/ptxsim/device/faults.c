// Messages about a kernel that went wrong, and about what cannot run at all.

#include "ir_tools/ptxsim/ptx/warp/warp.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The program's exit handlers would call the runtime again, in the middle of a call.
static _Noreturn void exit_unable(void) {
    fflush(NULL);
    _exit(SIM_EXIT_CANNOT_RUN);
}

static void flush_program_output(void) {
    sim_flush_output();
    fflush(stdout);
}

void sim_refuse(const char *format, ...) {
    flush_program_output();
    fputs("ptxsim: error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit_unable();
}

static void print_place(const char *relation, const Code *code, const Instruction *instruction) {
    const Symbol *function = code->function;
    fprintf(stderr, "  %s %s:%u", relation, function->definition.file, instruction->line);
    if (instruction->mnemonic)
        fprintf(stderr, ", '%s'", instruction->mnemonic);
    fprintf(stderr, " in %s", function->name);
    const char *source = map_get(&function->module->files, instruction->source_file + 1ull).pointer;
    if (source && instruction->source_line)
        fprintf(stderr, " (%s:%u)", source, instruction->source_line);
    fputc('\n', stderr);
}

static void print_call_chain(const Warp *warp) {
    enum { MAX_CALLERS_SHOWN = 8 };
    if (!warp->path)
        return;
    const Frame *frame = warp->path->frame;
    print_place("at", frame->code, warp->instruction);
    for (int shown = 0; frame->caller && shown < MAX_CALLERS_SHOWN; shown++, frame = frame->caller)
        print_place("from", frame->caller->code, frame->call);
}

void refuse_instruction(const Warp *warp, const char *format, ...) {
    flush_program_output();
    fputs("ptxsim: error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    print_call_chain(warp);
    exit_unable();
}

void run_refusal(Warp *warp, const Instruction *instruction, Lanes lanes) {
    (void)lanes;
    refuse_instruction(warp, "%s", instruction->refusal);
}

void fault(const Warp *warp, unsigned lane, SimFault kind, const char *format, ...) {
    static const char *const titles[] = {
        [SIM_ILLEGAL_ADDRESS] = "illegal address",
        [SIM_MISALIGNED_ADDRESS] = "misaligned address",
        [SIM_WRONG_SPACE] = "wrong address space",
        [SIM_STACK_OVERFLOW] = "stack overflow",
        [SIM_INVALID_PC] = "invalid call or branch",
        [SIM_ILLEGAL_INSTRUCTION] = "illegal instruction",
        [SIM_DEADLOCK] = "deadlock",
        [SIM_RACE] = "race",
        [SIM_TRAP] = "trap",
        [SIM_ASSERT] = "assertion",
    };
    flush_program_output();
    fprintf(stderr, "ptxsim: %s: ", titles[kind]);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    SimDimensions block = warp->block->index, thread = thread_index(warp, lane);
    fprintf(stderr, "\n  in kernel %s, block (%u,%u,%u), thread (%u,%u,%u)\n",
            warp->block->launch->kernel->info.name, block.x, block.y, block.z, thread.x, thread.y,
            thread.z);
    print_call_chain(warp);
    end_launch(kind);
}
