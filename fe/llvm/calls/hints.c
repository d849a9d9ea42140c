// Calls that only tell of the program, and take operands that no other call may have. One of them
// is used: an assumed alignment. Clearing the bits that are promised to be clear is how WOPT learns
// of them, as with C's __builtin_assume_aligned:
//
//     call void @llvm.assume(i1 true) ["align"(ptr %p, i64 16)]    =>    later uses get %p & -16
//
// An assumed condition is dropped, since WHIRL has no way to state one.
#include "fe/llvm/calls/calls.h"

// ( POINTER, ALIGNMENT [, OFFSET] )
static void read_assumed_alignment(void) {
    expect_sign('(');
    IrType *type = read_type();
    Token name = reader.token;
    Value pointer = read_value(type);
    expect_sign(',');
    uint64_t alignment, offset = 0;
    bool is_known = is_constant(read_operand(), &alignment) && is_power_of_two(alignment);
    if (take_sign(','))
        is_known &= is_constant(read_operand(), &offset);
    expect_sign(')');
    // A variable's address stays as it is, or the variable could no longer live in registers.
    if (!is_known || offset || name.kind != TOKEN_LOCAL || pointer.root.index)
        return;
    Value mask = integer_value(integer_type(64), (int64_t)-alignment);
    refine_local(name, mask_pointer(pointer, mask));
}

// [ "TAG" ( OPERANDS ) {, ...} ]
static void read_assumptions(void) {
    do {
        if (spells(take(TOKEN_STRING, "an assumption"), "align"))
            read_assumed_alignment();
        else
            skip_item();
    } while (take_sign(','));
    expect_sign(']');
}

bool read_hint(Name function) {
    bool assumes = strcmp(function, "llvm.assume") == 0;
    if (!assumes && strncmp(function, "llvm.dbg.", strlen("llvm.dbg.")) != 0 &&
        strcmp(function, "llvm.experimental.noalias.scope.decl") != 0)
        return false;
    skip_item();
    read_attributes(&(Attributes){0});
    if (assumes && take_sign('['))
        read_assumptions();
    return true;
}
