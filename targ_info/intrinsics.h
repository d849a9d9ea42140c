// Operations that are one row of a table: gfec takes the prototype from it, WOPT the effects, and
// CG the instruction. Anything larger is C in the device library.
//
// intrinsics.def has the fixed rows. Others are made on demand, for inline PTX and for the members
// of a family. Such a row's name says all about it, so it travels in WHIRL like any other:
//
//     h:hh asm | mul.f16 %0, %1, %2;             u:a asm reads | ld.global.nc.u32 %0, [%1];
#pragma once

#include "common/whirl/module.h"
#include "targ_info/ptx/behaviour.h"

typedef enum {
#define INTRINSIC(name, ...) INTRINSIC_##name,
#define OPERATOR_BUILTIN(...)
#include "targ_info/intrinsics.def"
#undef INTRINSIC
#undef OPERATOR_BUILTIN
    INTRINSIC_COUNT // Rows that are made on demand have the ids from here on.
} IntrinsicId;

// A signature is the result, a colon, and the parameters. Each is a letter:
//   v void      i int      u unsigned      l long long      m unsigned long long
//   f float     d double   h unsigned short, in a 16-bit register
//   b an int that is a predicate in PTX    n a number that must be a constant
//   p a generic pointer
//   a an address in the call's access.space; only the first operand can be one
//   s the same, within shared memory from the start
// In WHIRL, h is a U4, and b an I4 or, in low WHIRL, a B.
//
// `8f` is eight values, which C passes by address. `=b` is a parameter that is a further result.
// `+f` is a result whose register starts out as an operand; those operands come last.
// A capital letter is an int that chooses modifiers (choices.def). It makes the row a family.
//
// In the PTX, which has no last semicolon, %0 is the result and %1 the first parameter. %s is the
// address's space, and %z ".ftz" if that is on. An address is printed with its brackets.
typedef struct {
    const char *name, *c_name, *signature;
    int architecture; // The first that has it.
    int cost;         // Roughly, in machine instructions.
    const char *ptx;  // Null if VHO takes it away.

    // The rest follows from those columns.
    IntrinsicId id;
    const char *results, *operands; // A letter for each value.
    uint32_t result_count, operand_count;
    VECTOR(uint32_t) tied_results; // One for each of the last operands.
    unsigned effects;              // With none, and one result, it is an INTRINSIC_OP.
    bool is_inline;                // The user wrote it, so its operands are registers.
    bool is_family;                // It has no code: VHO replaces it by a member.
    PtxCode code;
    PtxBehaviour behaviour;
} Intrinsic;

// A builtin that is simply a WHIRL operator: its result type and descriptor are those of the
// signature's result and first operand.
typedef struct {
    const char *c_name, *signature;
    Operator opr;
    Space space; // For TO_GENERIC and FROM_GENERIC.
} OperatorBuiltin;

const Intrinsic *intrinsic_at(IntrinsicId id);

// Each returns null if there is no such row.
const Intrinsic *intrinsic_named(Name row_name);
const Intrinsic *intrinsic_for_call(Name c_name);
const Intrinsic *intrinsic_for_ptx(Name ptx); // Only for rows with no parameters.
const OperatorBuiltin *operator_builtin_for_call(Name c_name);

// The row of an INTRINSIC_OP's or INTRINSIC_CALL's symbol. An unknown one is a fatal error.
const Intrinsic *intrinsic_of(const Module *module, SymbolRef symbol);

// The row with the model's signature, architecture, effects, `is_inline` and code. The signature
// has only letters and `+`.
const Intrinsic *intrinsic_like(const Intrinsic *model);

// The code's number for operand 0. Results come first, and a row with none skips %0.
static inline uint32_t first_operand_number(const Intrinsic *row) {
    return MAX(row->result_count, 1);
}

static inline bool takes_address(const Intrinsic *row) {
    return row->operands[0] == 'a' || row->operands[0] == 's';
}

// That of its address, if the code leaves no choice.
static inline Space stated_space(const Intrinsic *row) {
    bool is_ours = row->behaviour.space == SPACE_GLOBAL || row->operands[0] == 's';
    return takes_address(row) && is_ours ? row->behaviour.space : SPACE_GENERIC;
}

// Whether it is an expression in WHIRL. Any other is a statement, with its results after it.
static inline bool is_expression_row(const Intrinsic *row) {
    return !row->effects && row->result_count == 1;
}

// V unless it has exactly one.
MachineType result_type_of(const Intrinsic *row, MachineType pointer_type);

// Whether the CUDA driver defines this function when it loads a module, with no linking.
bool driver_provides(const char *function_name);
