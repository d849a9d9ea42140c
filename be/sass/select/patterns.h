// The rules of selection, as text. rules/README.md has their format.
#pragma once

#include "be/sass/select/selector.h"

typedef enum { IN_MACHINE_CODE, IN_PTX, AS_ROUTINE } RuleKind;

// A rule that fits a mnemonic, with the mnemonic's words put into its body.
typedef struct Rule {
    RuleKind kind;
    const char *signature;
    char *body;
    unsigned routine_registers;
    ScalarType types[2]; // The mnemonic's.
    struct Rule *next;   // Another that fits, for other operands.

    // The body, parsed when it is first used.
    bool is_parsed;
    VECTOR(Instruction) code;
    Declaration *function;
} Rule;

// Null if none fits.
Rule *rules_for(Assembly *assembly, Name mnemonic);
