// libFuzzer's entry: looks for PTX and a cubin in the input as in a fatbin, and reads what it
// finds.

#include "ir_tools/ptxsim/runtime/cubin.h"
#include "ir_tools/ptxsim/runtime/fatbin.h"

#include <stdlib.h>

enum { ARCHITECTURE = 90 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    for (FatbinKind kind = FATBIN_PTX; kind <= FATBIN_CUBIN; kind++) {
        FatbinPart part = fatbin_extract(&arena, data, size, kind, ARCHITECTURE);
        if (part.bytes && part.damage)
            abort();
        arena_copy(&arena, part.bytes, part.size);
        if (part.bytes && kind == FATBIN_CUBIN)
            cubin_read(&(Cubin){0}, &arena, part.bytes, part.size, part.architecture);
    }
    arena_release(&arena);
    return 0;
}
