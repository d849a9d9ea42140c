// CUDA lets a compiler treat any asm that is not volatile as a pure function, and one with no
// memory clobber as leaving memory alone. Real code breaks both rules, so only text that is plain
// arithmetic is taken at its word.

#include "be/wopt/asm_effects.h"

#include "targ_info/intrinsics.h"

#include <string.h>

static bool mentions(const char *text, const char *const *words) {
    for (; *words; words++)
        if (strstr(text, *words))
            return true;
    return false;
}

static bool takes_address(const Node *statement) {
    FOR_EACH(part, statement->kids)
        if (strcmp((*part)->text, "a") == 0)
            return true;
    return strchr(statement->text, '[') != NULL;
}

unsigned asm_effects(const Node *statement) {
    static const char *const writing[] = {"st.", "atom.", "red.",  "sust",
                                          "cp.", "bar",   "fence", NULL};
    static const char *const warp_wide[] = {"sync", "vote", "shfl", "activemask", "match", NULL};
    static const char *const stateful[] = {".cc",   "addc", "subc", "madc",   "clock",
                                           "timer", "%pm",  "smid", "warpid", "call",
                                           "trap",  "exit", NULL};
    // Outside braces, these concern other statements too.
    static const char *const naming[] = {".reg", "bra", NULL};
    const char *text = statement->text;
    if (statement->flags & (NODE_ASM_VOLATILE | NODE_ASM_CLOBBERS_MEMORY) ||
        mentions(text, writing))
        return EFFECTS_BARRIER;
    bool has_state = mentions(text, stateful) || (mentions(text, naming) && !strchr(text, '{'));
    return (mentions(text, warp_wide) ? EFFECT_CONVERGENT : 0) |
           (takes_address(statement) ? EFFECT_READS : 0) | (has_state ? EFFECT_VOLATILE : 0);
}

bool asm_may_synchronize(const Node *statement) {
    static const char *const waiting[] = {"griddepcontrol", "fence",   "membar", "acquire",
                                          "acq_rel",        "cluster", NULL};
    return mentions(statement->text, waiting);
}

bool asm_may_make_pointer(const Node *statement) {
    static const char *const making[] = {"cvta.shared", "cvta.local", "cvta.const", "cvta.param",
                                         "mapa",        "call",       NULL};
    return mentions(statement->text, making);
}
