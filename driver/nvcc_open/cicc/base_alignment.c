// Lowered C has no inheritance, and a class can lose the alignment that it has from a base:
//
// - An empty base, or an empty [[no_unique_address]] member, leaves no trace but its own struct. If
//   the lowered C has an aligned one, the front end runs again, with an attribute on each class
//   that it works out from the class's bases and such members.
// - A base whose tail padding is used again is flattened into members named __b_BASE_member. The
//   base's own struct still has the alignment, and we copy it from there.

#include "driver/nvcc_open/cicc/losses.h"

#include <stdlib.h>

static const char helpers[] =
    "template <class... Bases> struct __nvopencc_empty_bases {\n"
    "    static constexpr int alignment = 1; };\n"
    "template <class Base, class... Rest> struct __nvopencc_empty_bases<Base, Rest...> {\n"
    "    static constexpr int rest = __nvopencc_empty_bases<Rest...>::alignment;\n"
    "    static constexpr int alignment =\n"
    "        __is_empty(Base) && alignof(Base) > rest ? alignof(Base) : rest; };";

typedef struct {
    Range bases;
    uint32_t name, body; // Each is 0 if there is none.
} Class;

static uint32_t skip_attributes(const Source *source, uint32_t token) {
    for (;;) {
        if (token_is_one_of(source, token, "__attribute__ __attribute alignas"))
            token = step_over(source, token + 1);
        else if (token_is(source, token, "[") && token_is(source, token + 1, "["))
            token = step_over(source, token);
        else
            return token;
    }
}

// Steps over what stands in angle brackets too.
static uint32_t step_over_arguments(const Source *cpp, uint32_t token) {
    int depth = 0;
    do {
        depth += token_is(cpp, token, "<") - token_is(cpp, token, ">");
        token = step_over(cpp, token);
    } while (depth > 0 && token < source_end(cpp) && !token_is(cpp, token, ";"));
    return token;
}

static Class class_at(const Source *cpp, uint32_t keyword) {
    Class class = {0};
    if (!token_is_one_of(cpp, keyword, "struct class") || token_is(cpp, keyword - 1, "enum"))
        return class;
    uint32_t token = skip_attributes(cpp, keyword + 1);
    while (token_is_one_of(cpp, token, ":: < final") ||
           (token_is_word(cpp, token) && (!class.name || token_is(cpp, token - 1, "::")))) {
        if (token_is_word(cpp, token) && !token_is(cpp, token, "final"))
            class.name = token;
        token = step_over_arguments(cpp, token);
    }
    if (token_is(cpp, token, ":")) {
        class.bases.first = ++token;
        while (token < source_end(cpp) && !token_is_one_of(cpp, token, "{ ;"))
            token = step_over_arguments(cpp, token);
        class.bases.end = token;
    }
    class.body = token_is(cpp, token, "{") ? token : 0;
    return class;
}

// The base clause as a list of types.
static const char *base_types(const Source *cpp, Range bases) {
    const char *types = "";
    for (uint32_t token = bases.first; token < bases.end; token++) {
        while (token_is_one_of(cpp, token, "public protected private virtual"))
            token++;
        Range base = {token, token};
        bool is_qualified = false;
        for (; token < bases.end && !token_is(cpp, token, ",");
             token = step_over_arguments(cpp, token))
            is_qualified |= token_is(cpp, token, "::");
        base.end = token;
        types = arena_format(cpp->arena, "%s%s%s%s", types, *types ? ", " : "",
                             is_qualified ? "typename " : "", range_text(cpp, base));
    }
    return types;
}

// Adds the types of the [[no_unique_address]] members to a list.
static const char *overlapping_types(const Source *cpp, uint32_t body, const char *types) {
    for (uint32_t token = body + 1; token < partner(cpp, body); token = step_over(cpp, token)) {
        if (!token_is(cpp, token, "[") ||
            !token_is_one_of(cpp, token + 2, "no_unique_address __no_unique_address__"))
            continue;
        Range type = {skip_attributes(cpp, token), skip_attributes(cpp, token)};
        type.first += token_is(cpp, type.first, "mutable");
        while (type.end < partner(cpp, body) && !token_is_one_of(cpp, type.end + 1, "; = {"))
            type.end = step_over(cpp, type.end);
        types =
            arena_format(cpp->arena, "%s%s%s", types, *types ? ", " : "", range_text(cpp, type));
    }
    return types;
}

// After the body, where the bases can name the class. A template may have only one list there.
static void add_alignment(Source *cpp, Class class) {
    const char *types = overlapping_types(cpp, class.body, base_types(cpp, class.bases));
    if (!*types)
        return;
    const char *attribute =
        arena_format(cpp->arena, "aligned(::__nvopencc_empty_bases<%s>::alignment)", types);
    uint32_t last = partner(cpp, class.body);
    if (token_is(cpp, last + 1, "__attribute__"))
        insert_after(cpp, last + 3, arena_format(cpp->arena, "%s, ", attribute));
    else
        insert_after(cpp, last, arena_format(cpp->arena, " __attribute__((%s))", attribute));
}

// The opening brace, if this declaration of lowered C defines a struct; else 0.
static uint32_t struct_body(const Source *lowered, Range item) {
    bool defines =
        token_is(lowered, item.first, "struct") && token_is(lowered, item.first + 2, "{");
    return defines ? item.first + 2 : 0;
}

static bool has_aligned_empty_struct(const Source *lowered) {
    for (Range item = {.end = 1}; item.end < source_end(lowered);) {
        uint32_t body = struct_body(lowered, item = declaration_at(lowered, item.end));
        if (body && token_starts_with(lowered, body + 2, "__nv_no_debug_dummy_end_padding") &&
            find_attribute(lowered, item, "aligned"))
            return true;
    }
    return false;
}

// The tag itself, and whatever in it could be a length and a name of that length.
static void add_names_in_tag(Arena *arena, Map *names, Name tag) {
    map_at(arena, names, name_id(tag))->number = true;
    for (const char *digits = tag; (digits = strpbrk(digits, "123456789")); digits++) {
        char *name;
        size_t length = strtoul(digits, &name, 10);
        if (length <= (size_t)(tag + name_length(tag) - name))
            map_at(arena, names, name_id(intern_bytes(name, length)))->number = true;
    }
}

// Only classes that may be among the lowered C's structs are touched, which spares the many traits.
void keep_alignment_of_empty_bases(Source *cpp, const Source *lowered) {
    if (!has_aligned_empty_struct(lowered))
        return;
    Map names = {0};
    for (Range item = {.end = 1}; item.end < source_end(lowered);) {
        uint32_t body = struct_body(lowered, item = declaration_at(lowered, item.end));
        if (body && !token_is(lowered, body + 1, "}"))
            add_names_in_tag(cpp->arena, &names, token_name(lowered, body - 1));
    }
    prepend_header(cpp, "base alignment", helpers);
    for (uint32_t token = 1; token < source_end(cpp); token++) {
        Class class = class_at(cpp, token);
        if (class.body &&
            (!class.name || map_get(&names, name_id(token_name(cpp, class.name))).number))
            add_alignment(cpp, class);
    }
}

// How a struct's tag is spelt in the name of a member that comes from it.
static Name name_as_base(const Source *lowered, uint32_t tag) {
    Name name = token_name(lowered, tag);
    return intern(strncmp(name, "_Z", 2) == 0
                      ? name + 2
                      : arena_format(lowered->arena, "%u%s", name_length(name), name));
}

// Base names may hold underscores, so each one is tried as the end of the base's name.
static uint64_t alignment_from_base(const Map *alignments, Name member) {
    uint64_t alignment = 0;
    const char *base = member + strlen("__b_");
    for (const char *end = base; *end;) {
        end = strchrnul(end + 1, '_');
        alignment =
            MAX(alignment, map_get(alignments, name_id(intern_bytes(base, end - base))).number);
    }
    return alignment;
}

// The N of a `#pragma pack(N)` that stands just before the token.
static uint64_t packing_before(const Source *lowered, uint32_t token) {
    const char *gap = token_start(lowered, token - 1), *directive = "#pragma pack(";
    uint64_t packing = 0;
    while ((gap = memmem(gap, token_start(lowered, token) - gap, directive, strlen(directive))))
        packing = strtoul(gap += strlen(directive), NULL, 10);
    return packing ? packing : UINT64_MAX;
}

void restore_alignment_of_flattened_bases(Source *lowered) {
    Map alignments = {0};
    for (Range item = {.end = 1}; item.end < source_end(lowered);) {
        uint32_t body = struct_body(lowered, item = declaration_at(lowered, item.end));
        uint32_t tag = item.first + 1;
        if (!body || token_starts_with(lowered, tag, "__SO__"))
            continue;
        uint32_t attribute = find_attribute(lowered, item, "aligned");
        uint64_t own = attribute ? strtoul(token_start(lowered, attribute + 2), NULL, 10) : 0;
        uint64_t inherited = 0;
        for (uint32_t token = body; token < partner(lowered, body); token++)
            if (token_starts_with(lowered, token, "__b_") ||
                token_starts_with(lowered, token, "__v_"))
                inherited =
                    MAX(inherited, alignment_from_base(&alignments, token_name(lowered, token)));
        inherited = MIN(inherited, packing_before(lowered, item.first));
        if (inherited > own)
            insert_before(lowered, item.end - 1,
                          arena_format(lowered->arena, " __attribute__((__aligned__(%u)))",
                                       (unsigned)inherited));
        if (own || inherited)
            map_at(lowered->arena, &alignments, name_id(name_as_base(lowered, tag)))->number =
                MAX(own, inherited);
    }
}
