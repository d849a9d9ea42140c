// Scopes: which block a position is in, and through which calls it was inlined.
//
//     1  int square(int x) {        scope 1: function square, at line 1
//     2      { int y = x * x;       scope 2: inlined scope 1, at line 5 in scope 0
//     3        return y; } }        scope 3: block, at line 2 in scope 2
//     4  void kernel(int *p) {
//     5      *p = square(*p); }     the multiplication: line 2 in scope 3; the store: line 5 in 0
//
// A scope names only its parent, so inlining a call adds one entry and one for each block copied,
// however deep the call is. The three kinds are DWARF's abstract subprogram, inlined subroutine and
// lexical block. Scope 0 is the outermost scope of whichever function holds the position.
#pragma once

#include "common/whirl/module.h"

// The parent and the function must be in the table already. Returns the new entry's number.
uint32_t module_add_scope(Module *module, SourceScope scope);

static inline const SourceScope *source_scope(const Module *module, uint32_t number) {
    return &module->scopes.items[number];
}

// The innermost inlined call that holds the position, or 0 for a function's own code.
static inline uint32_t instance_of(const Module *module, Position position) {
    return source_scope(module, position.scope)->instance;
}

// One call being inlined. The caller fills in the first two fields.
typedef struct {
    const Function *callee;
    Position call;
    uint32_t instance;             // Made for the first position that needs it.
    uint32_t last_scope, its_copy; // Statements come in runs of one scope.
} Inlining;

// Makes a scope of the callee the last one, and copies it if this call has not yet.
void enter_inlined_scope(Module *module, Inlining *inlining, uint32_t scope, Arena *arena,
                         Map *copies);

// What a position in the callee becomes in the caller. Code with none, such as the library's,
// counts as part of the call. `copies` is zeroed at first, and may serve many calls.
static inline Position inlined_position(Module *module, Inlining *inlining, Position position,
                                        Arena *arena, Map *copies) {
    if (!position.line)
        return inlining->call;
    if (!inlining->instance || position.scope != inlining->last_scope)
        enter_inlined_scope(module, inlining, position.scope, arena, copies);
    position.scope = inlining->its_copy;
    return position;
}

// The scopes that a file or a dump needs, numbered from 1 in an order in which they can be read.
typedef struct {
    VECTOR(uint32_t) listed, waiting;
    VECTOR(uint32_t) numbers; // By number in the module; 0 if not listed.
} ScopeList;

// Returns the scope's number in the list. If it is new, it joins after those that it refers to.
uint32_t list_scope(const Module *module, Arena *arena, ScopeList *list, uint32_t scope);

// Returns null, or what is wrong with an entry that is to be added next.
const char *scope_fault(const Module *module, SourceScope scope);

static inline bool position_is_valid(const Module *module, Position position) {
    return position.file < module->files.count && position.scope < module->scopes.count &&
           source_scope(module, position.scope)->kind != SCOPE_FUNCTION;
}
