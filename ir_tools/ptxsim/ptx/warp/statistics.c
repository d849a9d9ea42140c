// How many times warps issued each instruction of each kernel.

#include "ir_tools/ptxsim/device/filters.h"
#include "ir_tools/ptxsim/device/settings.h"
#include "ir_tools/ptxsim/ptx/decode/code.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Name kernel, mnemonic;
    uint64_t count;
} Tally;

typedef VECTOR(Tally) Tallies;

static int compare_tallies(const void *left, const void *right) {
    const Tally *a = left, *b = right;
    int order = strcmp(a->kernel, b->kernel);
    return order ? order : strcmp(a->mnemonic, b->mnemonic);
}

static void count_kernel(const PtxKernel *kernel, Tallies *tallies, Map *positions) {
    Name name = kernel->function->name;
    FOR_EACH(code, kernel->codes)
        FOR_EACH(instruction, (*code)->instructions) {
            if (!instruction->mnemonic || !instruction->issued)
                continue;
            uint64_t key = pair_key(name_id(name), name_id(instruction->mnemonic));
            MapValue *position = map_at(&sim_arena, positions, key);
            if (!position->number) {
                PUSH(&sim_arena, *tallies, (Tally){name, instruction->mnemonic, 0});
                position->number = tallies->count;
            }
            tallies->items[position->number - 1].count += instruction->issued;
        }
}

static bool write_statistics(const char *path) {
    Tallies tallies = {0};
    Map positions = {0};
    FOR_EACH(kernel, all_kernels)
        count_kernel(*kernel, &tallies, &positions);
    if (tallies.count)
        qsort(tallies.items, tallies.count, sizeof(Tally), compare_tallies);
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs("kernel\tinstruction\tcount\n", file);
    FOR_EACH(tally, tallies)
        fprintf(file, "%s\t%s\t%lu\n", tally->kernel, tally->mnemonic, tally->count);
    return !(ferror(file) | fclose(file));
}

void sim_finish(void) {
    const char *path = settings()->stats_path;
    sim_flush_output();
    fflush(stdout);
    note_unused_filter();
    if (path && !write_statistics(path))
        sim_refuse("cannot write '%s': %s", path, strerror(errno));
}
