// An SM's instruction caches.
#pragma once

#include "ir_tools/ptxsim/timing/cache.h"

typedef struct {
    Cache l0[SCHEDULERS], l1;
    Port port; // L1's.
} CodeCaches;

CodeCaches make_code_caches(Arena *arena);
void reset_code_caches(CodeCaches *caches);

// A warp goes on to another line of code, by a jump or in sequence. Returns when it has the line.
Cycle fetch_code(CodeCaches *caches, unsigned scheduler, Cycle now, uint64_t line, bool is_jump);
