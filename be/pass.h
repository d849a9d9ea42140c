// The pass table. Each phase lists its stretch of it, and one runner owns order, flags, traces,
// timing, verification and bisection.
#pragma once

#include "common/whirl/module.h"

#include <stdio.h>

// One function on its way through the passes.
typedef struct {
    Module *module;
    Function *function;
    struct SsaFunction *ssa;         // WOPT's form, from its first pass to its last; else null.
    struct CgFunction *cg;           // CG's form, from its first pass on; else null.
    struct CallSummaries *summaries; // What WOPT keeps from one function to the next.
    struct CgModule *output;         // What CG keeps from one function to the next.
    Arena arena;                     // Released after the function.
    Arena instructions;              // Likewise. WOPT replaces it when it packs them.
    Arena scratch;                   // Released after each pass.
} Compilation;

enum {
    // It has no flag. The others are skipped at -O0, under -GROUP:name=off, and when nothing has
    // changed since they last ran.
    PASS_REQUIRED = 1 << 0,
    // Neighbouring rows with this flag run again and again, until none changes anything or for
    // REPEAT_LIMIT rounds.
    PASS_REPEATS = 1 << 1,
    PASS_OFF_BY_DEFAULT = 1 << 2,
};

enum { REPEAT_LIMIT = 16 };

typedef struct {
    const char *name; // For -GROUP:name, -tr<name> and -tt<name>. A pass may have several rows.
    bool (*run)(Compilation *compilation); // Returns whether it changed anything.
    const char *trace_phase;               // The original's three letters: "vho", "opt", "ebo".
    unsigned flags;
    const char *summary; // For --help. Only a pass's first row needs one.
} Pass;

typedef struct {
    const char *group; // "VHO", "WOPT" or "CG".
    const Pass *passes;
    size_t pass_count;
    // For the phase's own form, while it exists. The runner handles WHIRL itself. The phase viewer
    // takes a printed line's position from the last ` LOC file line`, or from a leading `[line]`.
    void (*print)(FILE *stream, const Compilation *compilation);
    void (*verify)(Compilation *compilation);
    // Before the first function and after the last. Either may be null.
    void (*begin_module)(Compilation *compilation);
    void (*end_module)(Compilation *compilation, FILE *ptx);
    void (*print_registers)(FILE *stream, const Compilation *compilation); // For -tn, or null.
} Phase;

// Each phase goes through all the functions before the next begins. WOPT takes callers before
// their callees, and -O0 and -O1 skip it whole.
extern const Phase vho_phase, wopt_phase, cg_phase;
