// The passes of ptxas-open, in the order of be/sass/phase.c.
#pragma once

#include "be/sass/ir.h"

bool select_instructions(Compilation *compilation);
bool enter_ssa(Compilation *compilation);
bool simplify_flow(Compilation *compilation);
bool simplify_values(Compilation *compilation);
bool remove_dead_code(Compilation *compilation);
bool combine_instructions(Compilation *compilation);
bool lower_pairs(Compilation *compilation);
bool convert_ifs(Compilation *compilation);
bool fold_operands(Compilation *compilation);
bool use_uniform_registers(Compilation *compilation);
bool place_constants(Compilation *compilation);
bool reconverge(Compilation *compilation);
bool schedule_blocks(Compilation *compilation);
bool leave_machine_ssa(Compilation *compilation);
bool allocate_registers(Compilation *compilation);
bool guard_edge_copies(Compilation *compilation);
bool emit_code(Compilation *compilation);

void declare_scheduling_options(void);

// What is wrong with the function, or null.
const char *find_fault(MachineFunction *function, Arena *scratch);

extern const Phase machine_phase;
