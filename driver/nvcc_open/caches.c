#include "driver/nvcc_open/caches.h"

#include "common/support/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t hash_text(const char *text) {
    uint64_t hash = 0;
    for (; *text; text++)
        hash = hash_mix(hash, (unsigned char)*text);
    return hash;
}

static bool steers_compiler(const char *setting) {
    static const char *const prefixes[] = {"OPENCC_", "OPEN64_", "NVOPENCC_", "NVCC_"};
    for (size_t index = 0; index < COUNT_OF(prefixes); index++)
        if (strncmp(setting, prefixes[index], strlen(prefixes[index])) == 0)
            return true;
    return false;
}

// A sum, since the order of the environment means nothing.
static uint64_t fingerprint(void) {
    uint64_t sum = hash_text(build_id);
    for (char **setting = environ; *setting; setting++)
        if (steers_compiler(*setting))
            sum += hash_text(*setting);
    return sum;
}

Words fingerprint_options(Arena *arena) {
    Words options = {0};
    const char *digits = arena_format(arena, "%016" PRIx64, fingerprint());
    PUSH(arena, options, option_for_stand_in(arena, FINGERPRINT_FLAG, digits));
    // ccache sets this for the compiler that it runs. Other builds need not depend on the header.
    if (getenv("CCACHE_DISABLE")) {
        const char *header = path_beside_program(arena, "../lib/nvopencc/stand-in/fingerprint.h");
        PUSH(arena, options, arena_format(arena, "--pre-include=\"%s\"", header));
        PUSH(arena, options, arena_format(arena, "-D__NVOPENCC_FINGERPRINT__=nvopencc_%s", digits));
    }
    return options;
}
