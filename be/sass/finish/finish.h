// The passes over a function's finished code, which give it its control bits.
#pragma once

#include "be/sass/cubin/module.h"
#include "be/sass/finish/accesses.h"

// Gives them their flags and trace names. To be called before the options are read.
void declare_finishing_passes(void);

// As -SASS:overlap=off.
void ask_for_serial_code(void);

void finish_function(CubinModule *module, CubinFunction *function);

// cp.async counts its groups on this scoreboard.
enum { COPY_SCOREBOARD = 1 << 0 };

void balance_pipes(SassCode code);
void assign_scoreboards(IndexedCode code, Arena *scratch);
void place_waits(IndexedCode code, Arena *scratch);
// A count may come out above SASS_STALL_LIMIT.
void count_stalls(IndexedCode code);
void mark_reuse(IndexedCode code);
