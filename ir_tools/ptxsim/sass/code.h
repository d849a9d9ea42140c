// Machine code, decoded from nvdisasm's listing.
#pragma once

#include "common/support/names.h"
#include "ir_tools/ptxsim/device/device.h"

typedef struct SassForm SassForm;
typedef struct SassProgram SassProgram;

// All of a warp's registers, in one numbering. The last of each file is its constant.
enum {
    SASS_R0 = 0,
    SASS_RZ = 255,
    SASS_UR0 = 256,
    SASS_URZ = SASS_UR0 + 63,
    SASS_B0 = SASS_URZ + 1, // The convergence barriers.
    SASS_P0 = SASS_B0 + 16,
    SASS_PT = SASS_P0 + 7,
    SASS_UP0 = SASS_PT + 1,
    SASS_UPT = SASS_UP0 + 7,
    SASS_REGISTER_COUNT,
};

typedef enum {
    SASS_ABSENT,    // An optional operand that was left out.
    SASS_REGISTER,  // Of any file but the predicates'.
    SASS_PREDICATE, //
    SASS_IMMEDIATE, // Also a special register's or a scoreboard's number, and a label's address.
    SASS_CONSTANT,  // c[bank][number + value]
    SASS_ADDRESS,   // [number * scale + uniform + value]
} SassOperandKind;

typedef struct {
    uint8_t kind;
    uint8_t width; // How many registers, from `number` on.
    bool is_result : 1, is_reused : 1;
    bool is_negated : 1, is_inverted : 1, is_absolute : 1; // -x; ~x or !x; |x|
    uint8_t part;                                          // A SassPart, such as .H0_H0.
    uint16_t number;                                       // SASS_RZ if it has no register.
    uint16_t uniform, descriptor;                          // Of an address, or else SASS_URZ.
    uint8_t bank, scale;
    uint32_t value; // Of a double, the upper half.
} SassOperand;

enum { SASS_SCOREBOARDS = 6, SASS_NO_SCOREBOARD = 7 };

// What the assembler tells the scheduler, in bits 105 to 121.
typedef struct {
    uint8_t stall; // Cycles until the warp's next instruction may issue.
    bool yields;   // Bit 109 is clear.
    uint8_t write_scoreboard, read_scoreboard;
    uint8_t wait_mask; // The scoreboards that must be zero before it issues.
} SassControl;

// Where an instruction runs. From SASS_FIRST_VARIABLE_UNIT on, only a scoreboard tells when it
// ends.
typedef enum {
    SASS_UNIT_ALU,
    SASS_UNIT_FMA,
    SASS_UNIT_WIDE, // IMAD.WIDE and IMAD.HI, on the FMA pipe.
    SASS_UNIT_HALF,
    SASS_UNIT_DOUBLE,
    SASS_UNIT_TENSOR,
    SASS_UNIT_UNIFORM,
    SASS_UNIT_CONTROL,
    SASS_UNIT_TRANSCENDENTAL, // MUFU, most conversions, and counts of bits.
    SASS_UNIT_SPECIAL,        // S2R and the like.
    SASS_UNIT_CONSTANT,       // LDC.
    SASS_UNIT_SHARED,         // Shared memory and shuffles.
    SASS_UNIT_MEMORY,         // Global, local and generic accesses.
    SASS_UNIT_COUNT,
    SASS_FIRST_VARIABLE_UNIT = SASS_UNIT_TRANSCENDENTAL,
} SassUnit;

// One register that an instruction reads or writes.
typedef struct {
    uint16_t number;
    uint8_t role; // The hazard check's.
} SassUse;

enum { SASS_INSTRUCTION_BYTES = 16, SASS_MAX_OPERANDS = 9 };

typedef struct {
    const SassForm *form; // Null if it cannot run, and then `refusal` says why.
    SassOperand *operands;
    uint8_t operand_count;
    uint8_t unit;
    SassControl control;
    uint16_t guard; // SASS_PT if there is none.
    bool guard_is_inverted;

    // Wide operands count register by register, the guard counts, and constants such as RZ do not.
    uint8_t read_count, write_count;
    const SassUse *reads, *writes;

    uint32_t index;  // Dense among the instructions that its kernel can reach.
    uint32_t offset; // In its section, as the listing shows it.
    Place place;     // Its mnemonic has every modifier: "LDG.E.128.CONSTANT".
    const char *text, *refusal;
    uint64_t *tally;    // Null without --stats.
    Region *regions[2]; // The last that it accessed. The second is for shared addresses.
} SassInstruction;

enum { SASS_BANK_COUNT = 18 };

typedef struct {
    const uint8_t *bytes;
    uint32_t size;
} SassBank;

typedef struct {
    SimKernel base; // Its `info.shared_bytes` is the cubin's, without the system's 1 KiB.
    SassProgram *program;
    uint32_t architecture; // 80 or 90.
    uint32_t registers;    // For each thread.
    uint32_t stack_bytes;  // Apart from recursion.

    // Set by `prepare`. The kernel's section comes first, then those that it can call.
    SassInstruction *instructions;
    uint32_t instruction_count, own_count;
    uint32_t uniform_registers; // How many of them it uses.

    uint32_t parameter_offset; // In bank 0.
    SassBank banks[SASS_BANK_COUNT];
} SassKernel;

extern const Engine sass_engine;

// Null for another engine's kernel.
static inline SassKernel *sass_kernel(SimKernel *kernel) {
    return kernel->engine == &sass_engine ? (SassKernel *)kernel : NULL;
}
