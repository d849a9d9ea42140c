// libFuzzer's entry: looks for PTX in the input as in a fatbin, and reads all that is found.

#include "ir_tools/ptxsim/runtime/fatbin.h"

#include <stdlib.h>

enum { ARCHITECTURE = 90 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    FatbinPtx ptx = fatbin_extract_ptx(&arena, data, size, ARCHITECTURE);
    if (ptx.text && ptx.damage)
        abort();
    arena_copy(&arena, ptx.text, ptx.size);
    arena_release(&arena);
    return 0;
}
