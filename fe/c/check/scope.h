// What names mean. Block scopes shadow the user's file scope, which shadows the prelude.
//
// The declarations of the prelude and of nvcc's output are deferred: only their names are known
// until a look-up asks for one, and it is then read as if at file scope.
#pragma once

#include "fe/c/check/tree.h"

typedef struct Deferred {
    Bookmark start;
    Origin origin;
    bool is_read, declares_function;
} Deferred;

typedef struct {
    unsigned depth;
    unsigned floor; // Blocks down to this depth are hidden while a deferred declaration is read.
    Origin origin;  // Of the text being read.
    Entity *function;
    uint32_t block; // The scope that positions get.
} Scopes;

extern Scopes scopes;

void enter_scope(void);
void enter_block(Position opening); // A scope that a debugger knows of.
void leave_scope(void);
void restore_scopes(Scopes saved);

static inline bool at_file_scope(void) {
    return scopes.depth == scopes.floor;
}

Entity *new_entity(EntityKind kind, Identifier *name, CType *type, Position position);

void bind_local(Namespace space, Identifier *name, void *meaning);
void *find_local(Namespace space, const Identifier *name);
void *find_in_this_block(Namespace space, const Identifier *name);

void bind_entity(Entity *entity);
Entity *find_in_this_scope(const Identifier *name);
Entity *find_global(Identifier *name, Origin origin);
Entity *find_entity(Identifier *name);
// These two read no declaration. An object is here anything but a function.
bool is_declared_by_user(const Identifier *name);
bool is_user_object(const Identifier *name);

void defer_name(Identifier *name, Deferred *declaration);
void read_tag_definition(const Record *record);

// The parser provides this.
void read_deferred(Deferred *declaration);
