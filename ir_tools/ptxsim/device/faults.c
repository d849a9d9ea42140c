#include "ir_tools/ptxsim/device/faults.h"

#include "ir_tools/ptxsim/device/process.h"
#include "ir_tools/ptxsim/device/refusal_log.h"
#include "ir_tools/ptxsim/device/scheduler.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The program's exit handlers would call the runtime again, in the middle of a call.
static _Noreturn void exit_unable(void) {
    fflush(NULL);
    _exit(SIM_EXIT_CANNOT_RUN);
}

// Every message begins with this.
static void flush_program_output(void) {
    require_order();
    sim_flush_output();
    fflush(stdout);
}

static void say_why(const char *format, va_list arguments) {
    flush_program_output();
    char *message;
    print_refusal(vasprintf(&message, format, arguments) < 0 ? format : message);
}

void sim_refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_why(format, arguments);
    va_end(arguments);
    exit_unable();
}

void print_place(const char *relation, const Place *place) {
    fprintf(stderr, "  %s %s:%u", relation, place->file, place->line);
    if (place->mnemonic)
        fprintf(stderr, ", '%s'", place->mnemonic);
    fprintf(stderr, " in %s", place->function);
    const SourceLine *source = place->source;
    if (source)
        fprintf(stderr, " (%s:%u)", source->file, source->line);
    fputc('\n', stderr);
    while (source && (source = source->inlined_at))
        fprintf(stderr, "    inlined at %s:%u\n", source->file, source->line);
}

static void print_call_chain(Thread thread) {
    enum { MAX_CALLERS_SHOWN = 8 };
    const void *warp = thread.block->warps[thread.warp];
    Place place;
    for (unsigned depth = 0; depth <= MAX_CALLERS_SHOWN; depth++)
        if (engine_of(thread.block)->describe_place(warp, depth, &place))
            print_place(depth ? "from" : "at", &place);
}

void refuse_thread(Thread thread, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_why(format, arguments);
    va_end(arguments);
    print_call_chain(thread);
    exit_unable();
}

void print_report(Thread thread, SimFault kind, const char *format, va_list arguments) {
    static const char *const titles[] = {
        [SIM_OK] = "warning",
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
        [SIM_UNINITIALIZED] = "uninitialized read",
        [SIM_HAZARD] = "hazard",
    };
    flush_program_output();
    fprintf(stderr, "ptxsim: %s: ", titles[kind]);
    vfprintf(stderr, format, arguments);
    SimDimensions block = thread.block->index, index = index_of_thread(thread);
    fprintf(stderr, "\n  in kernel %s, block (%u,%u,%u), thread (%u,%u,%u)\n",
            thread.block->launch->kernel->info.name, block.x, block.y, block.z, index.x, index.y,
            index.z);
    print_call_chain(thread);
    if (kind != SIM_OK)
        note_error();
}

void report_fault(Thread thread, SimFault kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_report(thread, kind, format, arguments);
    va_end(arguments);
    end_launch(kind);
}
