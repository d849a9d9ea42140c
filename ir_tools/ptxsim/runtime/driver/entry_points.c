// Finding the driver's functions by name and version, and refusing those that are not simulated.
// The build turns entry_points.txt into the list DRIVER_NAMES.
#include "ir_tools/ptxsim/runtime/driver/driver.h"

// Each name first gets a weak definition, which that of another file replaces.
static _Noreturn void refuse(const char *name);

#define NAME(name, version)                                                                        \
    static void refuse_##name(void) {                                                              \
        refuse(#name);                                                                             \
    }                                                                                              \
    EXPORTED __attribute__((weak, alias("refuse_" #name))) void name(void), name##_ptsz(void),     \
        name##_ptds(void);
#ifdef DRIVER_NAMES
#include DRIVER_NAMES
#endif
#undef NAME

typedef struct {
    const char *name;
    int version;
    void (*function)(void), (*refusal)(void);
} EntryPoint;

// In order of version, up to an empty row.
static const EntryPoint entry_points[] = {
#define NAME(name, version) {#name, version, name, refuse_##name},
#ifdef DRIVER_NAMES
#include DRIVER_NAMES
#endif
    {0},
};

static bool is_version_of(const char *name, const char *plain) {
    size_t length = strlen(plain);
    return !strncmp(name, plain, length) && (!name[length] || !strncmp(name + length, "_v", 2));
}

static void refuse(const char *name) {
    for (const EntryPoint *entry = entry_points; entry->name; entry++)
        if (is_version_of(entry->name, name) && entry->function != entry->refusal)
            sim_refuse("the program calls %s, an old form that is not simulated. Call %s", name,
                       entry->name);
    ptxsim_refuse_call(name, "which is not simulated. Run it on a GPU");
}

Status find_entry_point(const char *name, void **function, int version, uint64_t flags,
                        LookupOutcome *outcome) {
    enum { LAST_STREAM_FLAG = 2 };
    // A later minor release only adds functions, so a program built with one is still served.
    if (!name || !function || version / 1000 > DRIVER_VERSION / 1000 || flags > LAST_STREAM_FLAG)
        return INVALID_VALUE;
    *function = NULL;
    bool is_known = false;
    for (const EntryPoint *entry = entry_points; entry->name; entry++)
        if (is_version_of(entry->name, name)) {
            is_known = true;
            if (entry->version <= version)
                *function = (void *)entry->function;
        }
    if (outcome)
        *outcome = *function ? SYMBOL_FOUND : is_known ? SYMBOL_TOO_NEW : SYMBOL_UNKNOWN;
    return SUCCESS;
}
