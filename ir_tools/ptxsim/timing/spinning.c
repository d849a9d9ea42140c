// A launch is stuck if nothing is stored and every warp that is not at a barrier returns to a state
// that it has been in. Hashing a warp is slow, so warps are watched only for a short while, each
// time that the wait for a store has doubled.

#include "ir_tools/ptxsim/timing/spinning.h"

enum { FIRST_WATCH_CYCLE = 1 << 20, WATCHED_SHARE = 64 };

void watch_warp(TimedWarp *warp) {
    if (warp->has_repeated)
        return;
    uint64_t state = sass_engine.hash_warp(0, warp->state) | 1;
    warp->has_repeated = state == warp->watched_state;
    if (!warp->watched_state)
        warp->watched_state = state;
}

// Starts or ends a watch. Returns whether all warps repeated themselves in the last one.
static bool set_watched(Multiprocessor *sms, uint32_t sm_count, bool is_watched) {
    bool all_repeated = true;
    for (Multiprocessor *sm = sms; sm < sms + sm_count; sm++) {
        sm->is_watched = is_watched;
        for (WarpScheduler *each = sm->schedulers; each < sm->schedulers + SCHEDULERS; each++)
            for (uint32_t index = 0; index < each->warp_count; index++) {
                TimedWarp *warp = each->warps[index];
                bool only_waited = !warp->next && !warp->watched_state;
                all_repeated &= warp->has_repeated || only_waited;
                warp->has_repeated = false;
                warp->watched_state = 0;
            }
    }
    return all_repeated;
}

bool spins_for_ever(SpinWatch *watch, Launch *launch, Multiprocessor *sms, uint32_t sm_count,
                    Cycle now) {
    if (launch->has_stored) {
        if (watch->watch_ends_at)
            set_watched(sms, sm_count, false);
        *watch = (SpinWatch){.stored_at = now};
        launch->has_stored = false;
    }
    Cycle patience = (Cycle)FIRST_WATCH_CYCLE << watch->failed_watches;
    if (!watch->watch_ends_at && now - watch->stored_at >= patience) {
        set_watched(sms, sm_count, true);
        watch->watch_ends_at = now + patience / WATCHED_SHARE;
    }
    if (!watch->watch_ends_at || now < watch->watch_ends_at)
        return false;
    watch->watch_ends_at = 0;
    watch->failed_watches++;
    return set_watched(sms, sm_count, false);
}
