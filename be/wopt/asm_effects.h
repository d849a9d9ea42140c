// What an asm statement may do, judged from its flags and its text.
#pragma once

#include "common/whirl/node.h"

unsigned asm_effects(const Node *statement);

// Whether it may give a generic pointer to shared, local or constant memory.
bool asm_may_make_pointer(const Node *statement);

// Whether the statement may wait for what other blocks or grids write.
bool asm_may_synchronize(const Node *statement);
