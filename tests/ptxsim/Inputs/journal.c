// Seeded waves of a few accesses each. The journals must find exactly the conflicts that comparing
// every pair finds, and must undo every write.
#include "ir_tools/ptxsim/device/journal.h"

#include <assert.h>
#include <string.h>

enum { WAVES = 20000, CORES = 3, ACCESSES = 4, PAGES = 2, LAUNCH = 1 };

typedef struct {
    unsigned core, page, start, end;
    Use use;
} Access;

static uint64_t state = 1;

static unsigned below(unsigned limit) {
    return (unsigned)(next_random(&state) % limit);
}

static Access random_access(void) {
    Access access = {.core = below(CORES)};
    access.page = below(PAGES);
    access.start = below(200);
    access.end = access.start + 1 + below(80);
    access.use = (Use)below(USE_READ + 1);
    return access;
}

static bool spoils(const Access *writer, const Access *user) {
    bool overlaps =
        writer->page == user->page && writer->start < user->end && user->start < writer->end;
    return writer->use == USE_WRITE && overlaps &&
           (writer->core != user->core || user->use == USE_NONCOHERENT_READ);
}

int main(void) {
    static uint8_t bytes[PAGES * PAGE_BYTES], zeros[sizeof bytes];
    Region region = {.size = sizeof bytes, .bytes = bytes, .written_in = LAUNCH};
    static Journal first, second, third;
    Journal *journals[CORES] = {&first, &second, &third};
    unsigned conflict_count = 0;
    for (unsigned wave = 0; wave < WAVES; wave++) {
        Access accesses[ACCESSES];
        bool has_conflict = false;
        for (Access *access = accesses; access < accesses + ACCESSES; access++) {
            *access = random_access();
            enter_use(journals[access->core], &region, access->page, access->use, access->start,
                      access->end);
            if (access->use == USE_WRITE)
                memset(bytes + access->page * PAGE_BYTES + access->start, 1,
                       access->end - access->start);
            for (const Access *earlier = accesses; earlier < access; earlier++)
                has_conflict |= spoils(earlier, access) || spoils(access, earlier);
        }
        assert(are_independent(journals, CORES, LAUNCH) == !has_conflict);
        conflict_count += has_conflict;
        undo_writes(journals, CORES);
        assert(!memcmp(bytes, zeros, sizeof bytes));
        for (unsigned core = 0; core < CORES; core++)
            clear_journal(journals[core]);
    }
    assert(conflict_count > WAVES / 10 && conflict_count < WAVES / 2);
    for (unsigned core = 0; core < CORES; core++)
        free_journal(journals[core]);
}
