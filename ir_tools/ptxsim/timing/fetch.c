// Instruction fetch, which is what unrolling costs. A loop that fits its scheduler's L0 cache costs
// nothing. A longer one streams from the SM's L1 cache on every trip, and the four schedulers share
// that one's bandwidth. A prefetcher hides most of the latency of straight code, but none of a
// jump's. Huerta, section 5.2.

#include "ir_tools/ptxsim/timing/fetch.h"

CodeCaches make_code_caches(Arena *arena) {
    CodeCaches caches = {
        .l1 = make_cache(arena, (uint64_t)L1_CODE_KIB * 1024, SMALL_CACHE_WAYS, false)};
    for (unsigned scheduler = 0; scheduler < SCHEDULERS; scheduler++)
        caches.l0[scheduler] =
            make_cache(arena, (uint64_t)L0_CODE_KIB * 1024, SMALL_CACHE_WAYS, false);
    return caches;
}

void reset_code_caches(CodeCaches *caches) {
    for (unsigned scheduler = 0; scheduler < SCHEDULERS; scheduler++)
        empty_cache(&caches->l0[scheduler]);
    empty_cache(&caches->l1);
    caches->port = (Port){0};
}

Cycle fetch_code(CodeCaches *caches, unsigned scheduler, Cycle now, uint64_t line, bool is_jump) {
    if (touch_warm_line(&caches->l0[scheduler], line))
        return now;
    Cycle start = reserve_cycles(&caches->port, now, L1_CODE_LINE_CYCLES);
    if (touch_warm_line(&caches->l1, line))
        return is_jump ? start + L1_CODE_LATENCY : start;
    return start + (is_jump ? L2_LATENCY : L2_LATENCY / PREFETCHED_LINES);
}
