// What an asm statement may do, judged from its flags and its text. WOPT and CG both ask here.
#pragma once

#include "common/whirl/node.h"

// EFFECT_ flags, as an intrinsic's.
unsigned asm_effects(const Node *statement);

// Whether it may give a generic pointer to shared, local or constant memory.
bool asm_may_make_pointer(const Node *statement);
