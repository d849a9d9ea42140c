// Constant folding and identities of the machine's integer instructions.
#pragma once

#include "be/sass/optimize/lookups.h"

// The instruction is pure and has no guard. If its result is always some earlier operand, `same`
// gets that. Otherwise it may be rewritten in place. Returns whether either happened.
bool fold_instruction(MachineFunction *function, Instruction *instruction, Operand *same);

// PRMT's selector, and the two words from which it takes bytes. False if it is no plain PRMT.
bool is_permutation(const MachineFunction *function, const Instruction *instruction,
                    uint32_t *digits);
