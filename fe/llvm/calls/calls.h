// Calls: of the module's functions, of ours, of LLVM's intrinsics, and of inline PTX.
#pragma once

#include "fe/llvm/lower/lower.h"
#include "targ_info/intrinsics.h"

typedef struct {
    Name name;           // The callee's, if it is a global.
    Signature signature; // With a parameter for each argument, the extra ones too.
    uint32_t fixed_count;
    Values arguments;
    IrType *result;
    uint32_t flags;
} Call;

// calls.c
Value read_call(void);
Node *pass(Value value, const Parameter *parameter); // As an argument or a result.
Value receive(Node *tree, IrType *type);             // A scalar, whose unused bits may be anything.
void add_argument(Node *call, Node *tree, TypeRef type);
Value emit_call(Node *node, const Call *call, Node *target); // With a target, through a pointer.

// library.c. A name is that of a row of targ_info's tables, or of a function of the library.
Value call_library(const char *name, IrType *result, const Value *arguments, uint32_t count);
Name our_name_for(Name undefined); // Null unless it is a row's, or one of libdevice's.

// rows.c
bool is_row(Name c_name);
Value call_row_as_in_c(Name c_name, IrType *result, const Value *arguments, uint32_t count);
// Each part of the arguments is an operand, and each of the result a result.
Value call_row(const Intrinsic *row, IrType *result, const Value *arguments, uint32_t count);

// hints.c. If the function is one that only tells of the program, reads the rest of its call.
bool read_hint(Name function);

// blocks.c
typedef enum { BLOCK_COPY, BLOCK_MOVE, BLOCK_FILL } BlockOperation;
void lower_block_operation(BlockOperation operation, const Call *call, bool is_volatile);

// asm.c
Value call_asm(Name text, Name constraints, const Call *call);
Value call_ptx(const char *text, IrType *result, const Value *arguments, uint32_t count);

// intrinsics.c. An intrinsic's name is that of its row, and then perhaps those of types.
typedef struct LlvmIntrinsic LlvmIntrinsic;
struct LlvmIntrinsic {
    const char *name; // Without "llvm.". One that ends in a dot is a prefix.
    int argument_count;
    Value (*lower)(const LlvmIntrinsic *row, const Call *call);
    Operation operation;
    const char *ptx;
};

enum { ANY_COUNT = -1 };

Value call_intrinsic(const Call *call);
Value lower_for_each_element(const LlvmIntrinsic *row, const Call *call);
uint64_t constant_argument(const Call *call, uint32_t index);

// The tables, each ending in a zeroed row.
extern const LlvmIntrinsic integer_intrinsics[], float_intrinsics[], nvvm_intrinsics[];

// matrices.c
Value lower_matrix_intrinsic(const LlvmIntrinsic *row, const Call *call);
