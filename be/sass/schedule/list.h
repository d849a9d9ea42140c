// List scheduling of one block.
#pragma once

#include "be/sass/schedule/dependences.h"

typedef struct {
    uint32_t *order;   // Of the nodes.
    uint32_t cycles;   // For a warp that has its scheduler to itself.
    int registers;     // The most that are live at once.
    bool is_held_back; // A load would have gone earlier with more registers.
} Schedule;

// The most registers that are live at once in the order that the block has.
int pressure_in_order(const DependenceGraph *graph, Arena *scratch);

// The cycles for which the block keeps its busiest pipe, or the scheduler, busy.
uint32_t busy_cycles(const DependenceGraph *graph);

// It needs no more registers than those, or than the block's own order.
Schedule schedule_block(const DependenceGraph *graph, int registers, Arena *arena);
