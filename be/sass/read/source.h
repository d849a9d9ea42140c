// A PTX file, read: its declarations in their scopes, and each function's statements.
#pragma once

#include "common/support/diagnostics.h"
#include "common/support/map.h"
#include "targ_info/ptx/code.h"

typedef enum {
    DECLARES_REGISTER,
    DECLARES_VARIABLE, // A parameter too.
    DECLARES_FUNCTION,
    DECLARES_LABEL,
    DECLARES_PROTOTYPE,
    DECLARES_TARGETS, // Of brx.idx, or of a call.
} DeclarationKind;

typedef struct Declaration Declaration;
typedef VECTOR(Declaration *) Declarations;

typedef struct Scope {
    struct Scope *outer;
    Map names;  // Declarations, by the id of their name.
    Map ranges; // Those like %r<9>, by the id of the prefix.
} Scope;

typedef enum {
    STATEMENT_INSTRUCTION,
    STATEMENT_LABEL,
    STATEMENT_RETURN,
    STATEMENT_CALL,   // Its operands are the results, the target, the arguments and any prototype.
    STATEMENT_SWITCH, // brx.idx
} StatementKind;

typedef struct {
    StatementKind kind;
    PtxStatement ptx;
    Name mnemonic; // With its modifiers.
    const Scope *scope;
    uint32_t declared; // How many declarations stand before it.
    Declaration *label;
    uint32_t line, source_file, source_line;
} Statement;

// A word of a variable's first value that is an address.
typedef struct {
    uint64_t offset;
    Declaration *target;
    int64_t addend;
    bool is_generic;
} InitialAddress;

struct Declaration {
    DeclarationKind kind;
    Name name;
    uint32_t id, line; // Ids are dense, in the order of the text.
    bool is_extern, is_visible, is_weak, is_managed;

    // Of registers and variables. A predicate has no bytes.
    Name type;
    Space space;
    uint32_t element_bytes, lanes, alignment, range;
    uint64_t size;
    bool is_unsized;
    struct Declaration *owner; // The function that declares it, or null.
    VECTOR(uint8_t) bytes;
    VECTOR(InitialAddress) addresses;

    // Of functions and prototypes.
    Declarations results, parameters;
    bool is_kernel, has_body;
    VECTOR(Statement) body;
    uint32_t most_threads[3], required_threads[3], least_blocks, register_limit;

    PtxOperand *targets; // A vector of names.
};

typedef struct {
    uint32_t number;
    const char *path;
} SourceFile;

typedef struct {
    Arena arena;
    const char *path;
    Scope scope;
    Declarations declarations; // All of them, by id.
    VECTOR(SourceFile) files;
} Source;

// Any fault is a fatal error, with its line.
void read_source(Source *source, const char *path);
// For PTX of our own: adds its declarations to the source, in `scope`.
void read_library(Source *source, Scope *scope, const char *text);

// Null if no scope has it. For a register of a range, `index` gets its number.
Declaration *look_up(const Scope *scope, Name name, uint32_t *index);
// Likewise, but a register or variable hides an outer one only from its declaration on.
Declaration *look_up_at(const Statement *statement, Name name, uint32_t *index);

// The value of a constant expression, as a number of that type would hold it. False if the operand
// is none.
bool evaluate_constant(const PtxOperand *operand, Name type, uint64_t *value);

// Takes `name + constant` apart. `base` is null where there is only a constant.
bool split_sum(const PtxOperand *operand, const PtxOperand **base, int64_t *offset);
