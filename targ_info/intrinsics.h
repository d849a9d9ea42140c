// Operations that are one table row: gfec takes the prototype from it, WOPT the effects, and CG
// the instruction. Anything larger is C in the device library.
#pragma once

#include "common/whirl/module.h"

// An intrinsic with no effects is an INTRINSIC_OP, any other an INTRINSIC_CALL.
enum {
    EFFECT_READS = 1 << 0,  // The memory at its address operand.
    EFFECT_WRITES = 1 << 1, // Likewise.
    // No shared or global access moves across it, but for one through a restrict parameter.
    EFFECT_ORDERS_MEMORY = 1 << 2,
    EFFECT_CONVERGENT = 1 << 3, // It matters which threads run it together.
    EFFECT_VOLATILE = 1 << 4,   // Never removed, merged, or reordered with its like.
    EFFECT_NO_RETURN = 1 << 5,
    EFFECT_ORDERS_RESTRICT = 1 << 6, // Beside ORDERS_MEMORY: restrict makes no exception.
    EFFECT_ACQUIRES = 1 << 7,        // It may wait for what other blocks or grids write.
    EFFECT_READS_CLOCK = 1 << 8,     // No work moves across it.

    // The usual combinations. PTX promises no order of memory at a pause or a warp-wide operation,
    // but nvcc keeps it, and programs poll flags and pass data across them.
    EFFECTS_PAUSE = EFFECT_ORDERS_MEMORY | EFFECT_VOLATILE,
    EFFECTS_WARP_WIDE = EFFECTS_PAUSE | EFFECT_CONVERGENT,
    EFFECTS_CLOCK = EFFECTS_PAUSE | EFFECT_ORDERS_RESTRICT | EFFECT_READS_CLOCK,
    EFFECTS_FENCE = EFFECTS_PAUSE | EFFECT_ORDERS_RESTRICT | EFFECT_ACQUIRES,
    EFFECTS_BARRIER = EFFECTS_WARP_WIDE | EFFECT_ORDERS_RESTRICT,
    EFFECTS_ATOMIC = EFFECT_READS | EFFECT_WRITES | EFFECT_VOLATILE,
};

typedef enum {
#define INTRINSIC(name, ...) INTRINSIC_##name,
#define OPERATOR_BUILTIN(...)
#include "targ_info/intrinsics.def"
#undef INTRINSIC
#undef OPERATOR_BUILTIN
    INTRINSIC_COUNT
} IntrinsicId;

// A signature is the result's letter, a colon, and a letter for each operand:
//   v void      i int      u unsigned      l long long      m unsigned long long
//   f float     d double   h unsigned short, in a 16-bit register
//   b an int that is a predicate in PTX    n an int that must be a constant
//   p a generic pointer
//   a an address in the call's access.space; only the first operand can be one
// In WHIRL, h is a U4, and b an I4 or, in low WHIRL, a B.
//
// In the PTX template, which has no last semicolon, %0 is the result and %1 the first operand;
// %s is the address's space (".shared", or nothing), %z ".ftz" if that is on, and %% a percent
// sign. An address is printed with its brackets.
typedef struct {
    const char *name, *c_name, *signature;
    unsigned effects;
    int architecture; // The first that has it.
    int cost;         // Roughly, in machine instructions.
    const char *ptx;  // Null if VHO or WOPT takes it away.
} Intrinsic;

// A builtin that is simply a WHIRL operator: its result type and descriptor are those of the
// signature's result and first operand.
typedef struct {
    const char *c_name, *signature;
    Operator opr;
    Space space; // For TO_GENERIC and FROM_GENERIC.
} OperatorBuiltin;

extern const Intrinsic intrinsics[INTRINSIC_COUNT];

// Each returns null if there is no such row.
const Intrinsic *intrinsic_named(Name row_name);
const Intrinsic *intrinsic_for_call(Name c_name);
const OperatorBuiltin *operator_builtin_for_call(Name c_name);

// The row of an INTRINSIC_OP's or INTRINSIC_CALL's symbol. An unknown one is a fatal error.
const Intrinsic *intrinsic_of(const Module *module, SymbolRef symbol);

static inline IntrinsicId intrinsic_id(const Intrinsic *intrinsic) {
    return (IntrinsicId)(intrinsic - intrinsics);
}

MachineType signature_type(char letter, MachineType pointer_type);

// Whether the CUDA driver defines this function when it loads a module, with no linking.
bool driver_provides(const char *function_name);
