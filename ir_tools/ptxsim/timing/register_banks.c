// Register bank conflicts. Even registers are in one bank and odd ones in the other, and a bank
// reads one a cycle. An instruction has three cycles for its reads, so one conflict is hidden, but
// a run of them is not:
//
//     FFMA R1, R2, R4, R6             three cycles each, in a run: all are even
//     FFMA R1, R2, R5, R6             two
//     FFMA R1, R2.reuse, R5, R6       one, if the instruction before also had R2.reuse there
//
// `.reuse` keeps an operand for the next instruction that reads the same bank in the same position.
// Huerta, section 5.3.

#include "ir_tools/ptxsim/timing/register_banks.h"

static bool repeats_earlier_slot(const Source *sources, unsigned slot) {
    for (unsigned earlier = 0; earlier < slot; earlier++)
        if (sources[earlier].width && sources[earlier].number == sources[slot].number)
            return true;
    return false;
}

unsigned read_sources(RegisterBanks *banks, Cycle now, const void *warp, const Source *sources) {
    Cycle deadline = now + OPERAND_READ_CYCLES, last = deadline;
    for (unsigned slot = 0; slot < SOURCE_SLOTS; slot++) {
        Source source = sources[slot];
        for (unsigned number = source.number; number < source.number + source.width; number++) {
            unsigned bank = number % REGISTER_BANKS;
            __auto_type entry = &banks->reusable[bank][slot];
            bool is_kept = entry->warp == warp && entry->number == number;
            entry->warp = source.is_reused ? warp : NULL;
            entry->number = (uint8_t)number;
            if (is_kept || repeats_earlier_slot(sources, slot))
                continue;
            banks->free_at[bank] = MAX(banks->free_at[bank], now) + 1;
            last = MAX(last, banks->free_at[bank]);
        }
    }
    return (unsigned)(last - deadline);
}
