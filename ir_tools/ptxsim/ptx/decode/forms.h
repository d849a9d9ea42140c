// How instructions are described, and what a mnemonic is found to mean.
#pragma once

#include "common/support/names.h"
#include "ir_tools/ptxsim/device/device.h"
#include "ir_tools/ptxsim/ptx/load/types.h"

typedef struct Warp Warp;
typedef struct Instruction Instruction;

// Runs an instruction on those lanes, of which there is at least one.
typedef void Handler(Warp *warp, const Instruction *instruction, Lanes lanes);

typedef enum {
    FLOW_ONWARD,
    FLOW_PAUSES,   // It may call, wait or split its path, and then goes on.
    FLOW_BRANCHES, // Unless it has a guard, the next instruction does not follow it.
} Flow;

// One line of the manual's syntax.
//
// `pattern` is the opcode, then one slot for each modifier, in any order but for types and spaces.
// A slot lists its choices as `a|b|c`. After it, `?` makes it optional. Before it, `=` records
// which choice was made, from 0, in the form's next variant.
//
// `operands` has one word for each operand:
//     T U V W   a source of the form's first to fourth type; also D, twice as wide as T, or a type
//     =T        a result            T+   the register may be wider     T?   it may be left out
//     =T|pred   a result, then an optional predicate result
//     {T}       a vector of the form's size, or a scalar                {T*} a list of any length
//     &{T*}     a list that is read and written     {T*}^ a list, or one 64-bit value
//     @         an address          @shared  one in that space          [ ]  brackets around
//     operands T~        may have a video selector and a minus sign                T!   or a
//     predicate label, labels, call           the operands of bra, brx.idx and call
// Handlers find the scalars in order. One that is left out reads as zero, or is written nowhere.
typedef struct {
    const char *pattern, *operands;
    Handler *run;
    Flow flow;
} Syntax;

// A table of Syntax ends with an empty row. The first row that fits a mnemonic is taken.
// clang-format off
#define SYNTAX_TABLES(X) \
    X(move) X(integer) X(bit) X(floating) X(approximate) X(comparison) X(conversion) X(video) \
    X(load_store) X(atomic) X(control) X(collective) X(barrier) X(mbarrier) X(async_copy) \
    X(matrix_product) X(matrix_move) X(texture) X(surface) X(cluster) X(bulk_copy) \
    X(tensor_copy) X(tensor_maps) X(wgmma) X(register_pool)
// clang-format on
#define DECLARE_TABLE(name) extern const Syntax name##_syntax[];
SYNTAX_TABLES(DECLARE_TABLE)

// The modifiers that handlers ask about.
// clang-format off
#define MODIFIERS(X) \
    X(FTZ, "ftz") X(SAT, "sat") X(RELU, "relu") X(SATFINITE, "satfinite") X(NAN, "NaN") \
    X(ABS, "abs") X(XORSIGN, "xorsign") X(HI, "hi") X(CC, "cc") X(CLAMP, "clamp") \
    X(SHIFTAMT, "shiftamt") X(NC, "nc") X(VOLATILE, "volatile") X(RELAXED, "relaxed") \
    X(ACQUIRE, "acquire") X(RELEASE, "release") X(ACQ_REL, "acq_rel") X(ALIGNED, "aligned") \
    X(TRANS, "trans") X(NOINC, "noinc") X(CACHE_HINT, "L2::cache_hint") X(BULK, "bulk") \
    X(REDUCE, "reduce") X(MULTICAST, "multicast::cluster") X(CLUSTER_WINDOW, "shared::cluster") \
    X(SPARSE, "sp") X(UNI, "uni")
// clang-format on
#define ENUMERATE_MODIFIER(name, text) MODIFIER_##name,
typedef enum { MODIFIERS(ENUMERATE_MODIFIER) } Modifier;

typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_DOWN, ROUND_UP, ROUND_AWAY } Rounding;

enum { NO_VARIANT = -1 };

typedef struct {
    Type types[4];
    uint32_t modifiers;
    int8_t variants[4];
    uint8_t vector_size;
    Rounding rounding;
    Space spaces[2];
    const Syntax *syntax;
    Name mnemonic;
} Form;

// Null for a mnemonic that no table has.
const Form *find_form(Name mnemonic);

#define HAS(form, modifier) ((form)->modifiers >> MODIFIER_##modifier & 1)

// Slots that many patterns share.
#define UNSIGNED_TYPES "u16|u32|u64"
#define SIGNED_TYPES "s16|s32|s64"
#define INTEGER_TYPES UNSIGNED_TYPES "|" SIGNED_TYPES
#define BIT_TYPES "b16|b32|b64"
#define HALF_TYPES "f16|f16x2|bf16|bf16x2"
#define REGISTER_TYPES BIT_TYPES "|" INTEGER_TYPES "|f32|f64"
#define ROUNDINGS "rn|rz|rm|rp"
#define SHARED_SPACES "shared|shared::cta|shared::cluster"
#define SCOPES "cta|cluster|gpu|sys"
