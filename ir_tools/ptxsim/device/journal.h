// What one core does to global memory during a wave: enough to tell whether the order of the cores
// could have mattered, and to undo it all if so.
#pragma once

#include "common/support/map.h"
#include "common/support/vector.h"
#include "ir_tools/ptxsim/device/marks.h"

typedef struct JournalPage JournalPage;

// Zeroed, it is empty.
typedef struct Journal {
    Arena arena; // Pages and copies, which later waves use again.
    VECTOR(JournalPage *) pages;
    VECTOR(uint8_t *) copies;
    uint32_t page_count, copy_count;

    Arena wave_arena;
    Map page_at; // By the host's address.
} Journal;

// Bytes of the page with that number. A write is entered before it is made.
void enter_use(Journal *journal, Region *region, uint64_t number, Use use, unsigned start,
               unsigned end);

// Whether no core wrote a byte that another used, and the launch still reads no byte with
// ld.global.nc that it writes.
bool are_independent(Journal *const *journals, uint32_t count, uint64_t launch);

// Makes the uses part of the launch's marks.
void keep_marks(const Journal *journal, uint64_t launch);

// Gives every written byte the value that it had before the wave.
void undo_writes(Journal *const *journals, uint32_t count);

void clear_journal(Journal *journal);
void free_journal(Journal *journal);
