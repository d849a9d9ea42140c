// CUDA lets a compiler treat any asm that is not volatile as a pure function, and one with no
// memory clobber as leaving memory alone. Real code breaks both rules, so only text that is plain
// arithmetic is taken at its word.

#include "targ_info/asm_effects.h"

#include "targ_info/intrinsics.h"

#include <ctype.h>
#include <string.h>

enum { FAMILY_LIMIT = 24 };

// Each family lists how the words of its instructions and registers begin.
static const struct {
    unsigned effects;
    const char *words[FAMILY_LIMIT];
} families[] = {
    // These wait for what other blocks or grids write.
    {EFFECTS_BARRIER | EFFECT_ACQUIRES,
     {"fence", "membar", "acquire", "acq_rel", "griddepcontrol", "cluster"}},
    // These write memory, wait for other threads, or go on somewhere else.
    {EFFECTS_BARRIER,
     {"st.", "stmatrix", "store", "atom.", "red.", "sust", "sured", "cp.", "bar", "mbarrier",
      "wgmma", "tcgen05", "call", "trap", "exit"}},
    {EFFECTS_WARP_WIDE, {"shfl", "vote", "match", "redux", "activemask", "elect"}},
    {EFFECT_CONVERGENT, {"sync"}},
    {EFFECTS_CLOCK, {"clock", "globaltimer", "%pm"}},
    {EFFECTS_PAUSE, {"nanosleep", "pmevent"}},
    // The carry flag, and what else may differ from one reading to the next.
    {EFFECT_VOLATILE, {"cc", "addc", "subc", "madc", "smid", "warpid", "volatile", "relaxed"}},
};

// So `rcp.approx` is no `cp.`, and `ld.shared.u32` no `red.`.
static bool has_word(const char *text, const char *beginning) {
    for (const char *found = text; (found = strstr(found, beginning)); found++)
        if (found == text || !isalnum((unsigned char)found[-1]))
            return true;
    return false;
}

static bool has_any_word(const char *text, const char *const *beginnings) {
    for (; *beginnings; beginnings++)
        if (has_word(text, *beginnings))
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
    const char *text = statement->text;
    unsigned effects = takes_address(statement) ? EFFECT_READS : 0;
    for (size_t index = 0; index < COUNT_OF(families); index++)
        if (has_any_word(text, families[index].words))
            effects |= families[index].effects;
    // Outside braces, a declaration or a branch concerns other statements too.
    if (!strchr(text, '{') && has_any_word(text, (const char *[]){".reg", "bra", NULL}))
        effects |= EFFECT_VOLATILE;
    // Users count on volatile asm keeping its place among loads and stores, clobber or not.
    bool has_outputs = statement->kids.count && kid(statement, 0)->opr == OPR_ASM_OUTPUT;
    if (statement->flags & (NODE_ASM_VOLATILE | NODE_ASM_CLOBBERS_MEMORY) || !has_outputs)
        effects |= EFFECTS_BARRIER;
    return effects;
}

bool asm_may_make_pointer(const Node *statement) {
    static const char *const making[] = {"cvta.shared", "cvta.local", "cvta.const", "cvta.param",
                                         "mapa",        "call",       NULL};
    return has_any_word(statement->text, making);
}
