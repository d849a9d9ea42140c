// How instructions are described, and what a mnemonic is found to mean.
#pragma once

#include "ir_tools/ptxsim/ptx/decode/forms.h"
#include "ir_tools/ptxsim/sass/code.h"

typedef struct SassWarp SassWarp;

// Runs an instruction on those lanes, of which there is at least one.
typedef void SassHandler(SassWarp *warp, const SassInstruction *instruction, Lanes lanes);

// `pattern` is the opcode, then a slot for each modifier. A slot lists its choices as `A|B|C`, and
// so may the opcode. After it, `?` makes it optional. Before it, `=` records which choice was made,
// from 0, in the form's next variant, and `#` makes the choice the form's next type. A type that is
// left out is the slot's first.
//
// `operands` has one word for each operand. A value is a register, an immediate or a constant.
//     R   a value            N   one that may have - or ~       P    a predicate
//     F   a float            D   a double                       H    two halves
//     T U a value of the form's first or second type            PR   all the predicates
//     @   an address         C   a constant with an index       S    a special register
//     L   a label            M   a matrix's fragment, whose length the shape gives
//     G   a register's sign, as a predicate
// Before it, `=` makes it a result. After it, a digit gives its width in registers, and `?` makes
// it optional.
typedef struct {
    const char *pattern, *operands;
    SassHandler *run;
    SassUnit unit; // An opcode that starts with U is on the uniform unit instead.
} SassSyntax;

// A table ends with an empty row. The first row that fits an instruction is taken.
// clang-format off
#define SASS_TABLES(X) \
    X(integer) X(bit) X(floating) X(half) X(conversion) X(move) X(load_store) X(atomic) \
    X(async_copy) X(mbarrier) X(control) X(convergence) X(collective) X(matrix)

// The modifiers that handlers ask about, besides those that PTX has too.
#define SASS_MODIFIERS(M) \
    M(X) M(HI) M(EX) M(W) M(SX32) M(STRONG) M(CONSTANT) M(BF) M(NTZ) M(SH) M(CLEAR) M(ZFILL) \
    M(COLLECTIVE) M(EXCLUSIVE) M(MMA) M(PAND) M(ACC)
// clang-format on
#define DECLARE_SASS_TABLE(name) extern const SassSyntax sass_##name##_syntax[];
SASS_TABLES(DECLARE_SASS_TABLE)

#define ENUMERATE_SASS_MODIFIER(name) SASS_MODIFIER_##name,
enum { SASS_MODIFIERS(ENUMERATE_SASS_MODIFIER) };

// How long after an instruction the next may issue, or the next access to memory.
typedef struct {
    uint8_t cycles;
    bool is_for_accesses;
    uint8_t first_architecture; // Zero if it holds for all.
} SassSpacing;

struct SassForm {
    // The types, the rounding, and .FTZ, .SAT and the like, as the arithmetic of PTX takes them.
    Form numbers;
    uint32_t modifiers;
    int variants[4];
    SassHandler *run;
    SassUnit unit;
    SassSpacing spacing;
    const char *operands;
    const SassForm *next; // Another row that fits the mnemonic, with other operands.
};

#define IS(instruction, modifier) ((instruction)->form->modifiers >> SASS_MODIFIER_##modifier & 1)

// Null for a mnemonic that no table has.
const SassForm *find_sass_form(Name mnemonic);

// What a suffix selects of a register.
typedef enum {
    PART_WHOLE,
    PART_H0_H0,
    PART_H1_H1,
    PART_H0_NH1,
    PART_F32, // A float, as both halves.
    PART_H1,
    PART_B1,
    PART_B2,
    PART_B3,
    PART_SIGN,
    PART_U32, // Of an address: its register is narrower than it.
} SassPart;

// Slots that several patterns share.
#define SASS_ROUNDING " RN|RZ|RM|RP? "
#define SASS_COMBINATION " =AND|OR|XOR "
#define FLOAT_COMPARISON " =F|LT|EQ|LE|GT|NE|GE|NUM|NAN|LTU|EQU|LEU|GTU|NEU|GEU|T "
#define SASS_ORDER " STRONG? CTA|SM|GPU|SYS? PRIVATE? "
#define SASS_EVICTION " EF|EL|LU|EU|NA? "
#define SASS_PREFETCH " LTC64B|LTC128B|LTC256B? "

// A comparison's variant has a bit for each outcome that makes it true.
enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 };

// matrix.c: how many registers the operand at that position has. Zero for a bad shape.
unsigned fragment_width(const SassForm *form, unsigned position);

// move.c: -1 for none.
int special_register_named(const char *name);
