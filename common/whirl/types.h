// Machine types, and the entries of a module's type table.
// Every enumerator in common/whirl is stored in files: append, never renumber.
#pragma once

#include "common/support/basics.h"
#include "common/support/names.h"
#include "common/support/vector.h"

// Values are I4, U4, I8, U8, F4, F8, M (a whole aggregate) or, in low WHIRL, B (a predicate).
// The narrower types describe memory: a load extends them, and a store truncates to them.
// Signedness belongs to operators, not values: an I4 and a U4 operand are interchangeable.
//  name, number, bytes
#define MACHINE_TYPES(X)                                                                           \
    X(B, 1, 0)                                                                                     \
    X(I1, 2, 1)                                                                                    \
    X(I2, 3, 2)                                                                                    \
    X(I4, 4, 4)                                                                                    \
    X(I8, 5, 8)                                                                                    \
    X(U1, 6, 1)                                                                                    \
    X(U2, 7, 2)                                                                                    \
    X(U4, 8, 4)                                                                                    \
    X(U8, 9, 8)                                                                                    \
    X(F4, 10, 4)                                                                                   \
    X(F8, 11, 8)                                                                                   \
    X(M, 16, 0)                                                                                    \
    X(V, 20, 0)

typedef enum __attribute__((packed)) {
#define X(name, number, bytes) MTYPE_##name = number,
    MACHINE_TYPES(X)
#undef X
} MachineType;

const char *mtype_name(MachineType type); // Null for a number that is no machine type.

static inline unsigned mtype_size(MachineType type) {
    static const uint8_t sizes[] = {
#define X(name, number, bytes) [number] = bytes,
        MACHINE_TYPES(X)
#undef X
    };
    return type < sizeof sizes ? sizes[type] : 0;
}

static inline bool mtype_is_integer(MachineType type) {
    return type >= MTYPE_I1 && type <= MTYPE_U8;
}

static inline bool mtype_is_signed(MachineType type) {
    return type >= MTYPE_I1 && type <= MTYPE_I8;
}

static inline bool mtype_is_float(MachineType type) {
    return type == MTYPE_F4 || type == MTYPE_F8;
}

static inline MachineType mtype_integer(unsigned size, bool is_signed) {
    return (is_signed ? MTYPE_I1 : MTYPE_U1) + trailing_zeros(size);
}

// The type of the value that loading a `type` gives.
static inline MachineType mtype_promoted(MachineType type) {
    return mtype_is_integer(type) && mtype_size(type) < 4 ? mtype_integer(4, mtype_is_signed(type))
                                                          : type;
}

// Whether values of the two types are interchangeable: they differ at most in sign.
static inline bool mtypes_agree(MachineType a, MachineType b) {
    return a == b || (mtype_is_integer(a) && mtype_is_integer(b) && mtype_size(a) == mtype_size(b));
}

enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4 };

// One use of a type, printed T<index,name,alignment[,R][,V][,C]>. Index 0 is no type; the scalars
// and void are predefined, each at its machine type's number.
typedef struct {
    uint32_t index : 24, log_alignment : 5, qualifiers : 3;
} TypeRef;

enum { FIRST_USER_TYPE = 32, TYPE_COUNT_LIMIT = 1 << 24 };

// Equal for equal references.
static inline uint32_t type_key(TypeRef type) {
    return (uint32_t)type.index << 8 | type.log_alignment << 3 | type.qualifiers;
}

typedef enum __attribute__((packed)) {
    KIND_UNUSED,
    KIND_SCALAR,
    KIND_ARRAY,
    KIND_STRUCT,
    KIND_POINTER,
    KIND_FUNCTION,
    KIND_VOID,
} TypeKind;

enum { TYPE_IS_UNION = 1, TYPE_IS_INCOMPLETE = 2, TYPE_IS_VARIADIC = 4 };

// A struct's member or a function's parameter. A bit-field is listed with the type and offset of
// bytes that cover it, so members may overlap in structs too.
typedef struct {
    Name name; // May be null.
    TypeRef type;
    uint64_t offset;
} Field;

// A variadic function's type lists one last parameter, the pointer to its packed arguments;
// or, where the back end has made it follow PTX's ABI, an aggregate that holds them.
// Aggregates never contain themselves, and nest at most TYPE_DEPTH_LIMIT deep.
enum { TYPE_DEPTH_LIMIT = 1000 };
#define OBJECT_SIZE_LIMIT ((uint64_t)INT64_MAX)
typedef struct {
    TypeKind kind;
    MachineType mtype; // M for an array or struct, U4 or U8 for a pointer.
    uint16_t flags;
    Name name;       // May be null.
    uint64_t size;   // An empty struct has size 0, but one byte as a variable or parameter.
    TypeRef element; // An array's element, a pointer's target, a function's result.
    VECTOR(Field) fields;
} Type;

static inline uint64_t type_alignment(TypeRef type) {
    return (uint64_t)1 << type.log_alignment;
}

static inline TypeRef scalar_type(MachineType type) {
    return (TypeRef){.index = type, .log_alignment = trailing_zeros(MAX(mtype_size(type), 1))};
}
