// Additions to the stub, which the host's compiler reads after the user's source.
//
// nvcc's front end lays out a few classes otherwise than the host's compiler: some with virtual
// bases, with [[no_unique_address]], or with packing around other classes. Where host and device
// share such a class, a static assertion compares its size and alignment on the two sides.

#include "driver/nvcc_open/cicc/losses.h"

#include <inttypes.h>
#include <stdio.h>

#define STUB_PREFIX "__device_stub_"

static const char helpers[] =
    "template <class T> struct __nvopencc_core { typedef T type; };\n"
    "template <class T> struct __nvopencc_core<T &> : __nvopencc_core<T> {};\n"
    "template <class T> struct __nvopencc_core<T *> : __nvopencc_core<T> {};\n"
    "template <class T> struct __nvopencc_core<T *const> : __nvopencc_core<T> {};\n"
    "template <class T> struct __nvopencc_core<T *__restrict__> : __nvopencc_core<T> {};\n"
    "template <class T, unsigned long n> struct __nvopencc_core<T[n]> : __nvopencc_core<T> {};\n"
    "template <class T, unsigned long size = sizeof(T)>\n"
    "constexpr bool __nvopencc_fits(T *, unsigned long wanted, unsigned long alignment) {\n"
    "    return !__is_class(T) || (size == wanted && alignof(T) == alignment); }\n"
    "constexpr bool __nvopencc_fits(...) { return true; }";

// The stub of an extern "C" kernel has a mangled name all the same.
static bool is_stub_of(const Source *stub, uint32_t token, Name kernel) {
    if (!token_starts_with(stub, token, STUB_PREFIX) || !token_is(stub, token + 1, "(") ||
        !token_is(stub, step_over(stub, token + 1), "{"))
        return false;
    const char *name = token_name(stub, token) + strlen(STUB_PREFIX);
    const char *plain = arena_format(stub->arena, "_Z%u%s", name_length(kernel), kernel);
    return strcmp(name, kernel) == 0 || strncmp(name, plain, strlen(plain)) == 0;
}

static const char *as_string(Arena *arena, const char *text) {
    char *quoted = arena_allocate(arena, 4 * strlen(text) + 1), *end = quoted;
    for (; *text; text++)
        end += sprintf(end, "\\%03o", (unsigned char)*text);
    return quoted;
}

// The host's message names the user's line.
static const char *assertion(Arena *arena, const Finding *class, const char *object) {
    return arena_format(
        arena,
        "\n#line %u \"%s\"\nstatic_assert(__nvopencc_fits((__nvopencc_core<decltype(%s)>::type "
        "*)0, "
        "%" PRIu64 ", %u), \"nvcc's front end lays out this class otherwise than the host: avoid "
        "virtual bases, [[no_unique_address]] or packing in it\");\n",
        class->place.line, as_string(arena, class->place.file), object, class->size,
        class->alignment);
}

static void check_class(Source *stub, const Finding *class) {
    for (uint32_t token = 1; token < source_end(stub); token++) {
        if (class->group && is_stub_of(stub, token, class->name)) {
            const char *parameter = arena_format(stub->arena, "__par%u", class->group - 1);
            insert_after(stub, step_over(stub, token + 1),
                         assertion(stub->arena, class, parameter));
        } else if (!class->group && token_is(stub, token, "__shadow_var") &&
                   token_is(stub, token + 2, class->name)) {
            const char *variable = range_text(stub, (Range){token + 4, partner(stub, token + 1)});
            insert_before(stub, parent(stub, token) - 1, assertion(stub->arena, class, variable));
        }
    }
}

void complete_stub(Arena *arena, const char *path, Findings shared_classes) {
    Source *stub = source_read(arena, path);
    declare_narrow_types(stub);
    if (shared_classes.count)
        prepend_header(stub, "class layouts", helpers);
    FOR_EACH(class, shared_classes)
        check_class(stub, class);
    source_write(stub, path);
}
