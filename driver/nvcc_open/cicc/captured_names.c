// Lowered C keeps the source's names for parameters, for the variables of loop headers and
// conditions, and for the variables of the global namespace. So `n + ::n` comes out as `n + n`.
//
// If a function declares a name that a variable at file level also has, the front end runs again
// with that variable in an inline namespace, where its name is mangled. Whatever still has the
// plain name is then local and gets a new one, and the variable gets its own back. A name that
// cannot be moved (it is extern "C", or built in) is refused where `::name` meets its shadow.

#include "driver/nvcc_open/cicc/losses.h"

#define NAMESPACE "__nvopencc_moved"
#define MANGLED_PREFIX "_ZN16" NAMESPACE

static bool is_in(const Map *set, const Source *source, uint32_t token) {
    return token_is_word(source, token) && map_get(set, name_id(token_name(source, token))).number;
}

static void add_name(Arena *arena, Map *set, Name name) {
    map_at(arena, set, name_id(name))->number = true;
}

static bool is_function_definition(const Source *lowered, Range item) {
    return token_is(lowered, item.end - 1, "}");
}

// Lowered C writes `int *p` and `(*p)`, `int n` and `(a * n)`. Its tags follow their keyword.
static bool is_declared_here(const Source *lowered, uint32_t token) {
    if (token_is(lowered, token - 1, "*")) {
        const char *star = token_start(lowered, token - 1);
        bool is_in_parentheses = token_is(lowered, token - 2, "(") &&
                                 token_is_word(lowered, token - 3) && star[-2] == ' ' &&
                                 !token_is_one_of(lowered, token - 3, "return if while switch");
        return star[1] != ' ' && (star[-1] == ' ' || star[-1] == '*' || is_in_parentheses);
    }
    if (token_is(lowered, token - 2, "__val_param"))
        return true;
    return token_is_word(lowered, token - 1) &&
           !token_is_one_of(lowered, token - 1, "return else do case goto struct union enum");
}

// The variable or function that a declaration at file level declares, or 0.
static uint32_t declared_name(const Source *lowered, Range item) {
    if (token_is_one_of(lowered, item.first, "typedef struct union enum"))
        return 0;
    for (uint32_t token = item.first; token < item.end; token++) {
        if (token_starts_with(lowered, token, "___device__") ||
            token_is_one_of(lowered, token, "__attribute__ __attribute __launch_bounds__"))
            token = partner(lowered, token + 1);
        else if (token_is_word(lowered, token) &&
                 token_is_one_of(lowered, token + 1, "( ) [ = ;") &&
                 !token_is(lowered, token + 2, "*"))
            return token;
        else if (token_is_word(lowered, token) && token_is(lowered, token + 1, "__attribute__") &&
                 token_is_one_of(lowered, step_over(lowered, token + 2), "= ;"))
            return token;
    }
    return 0;
}

static Map file_level_names(const Source *lowered) {
    Map names = {0};
    const char *built_in[] = {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"};
    for (size_t index = 0; index < COUNT_OF(built_in); index++)
        add_name(lowered->arena, &names, intern(built_in[index]));
    for (Range item = {.end = 1}; item.end < source_end(lowered);) {
        item = declaration_at(lowered, item.end);
        uint32_t name = declared_name(lowered, item);
        if (name && !token_starts_with(lowered, name, "_Z"))
            add_name(lowered->arena, &names, token_name(lowered, name));
    }
    return names;
}

// The next token of the range at which one of the names is declared again, or 0.
static uint32_t next_shadow(const Source *lowered, Range range, const Map *names) {
    for (uint32_t token = range.first; token < range.end; token++)
        if (!token_starts_with(lowered, token, "_Z") && !token_starts_with(lowered, token, "__T") &&
            is_in(names, lowered, token) && is_declared_here(lowered, token))
            return token;
    return 0;
}

// A function's parameters and body.
static Range after_name(const Source *lowered, Range function) {
    return (Range){MAX(declared_name(lowered, function), function.first) + 1, function.end};
}

Map find_shadowed_names(const Source *lowered) {
    Map names = file_level_names(lowered), shadowed = {0};
    for (Range item = {.end = 1}; item.end < source_end(lowered);) {
        if (!is_function_definition(lowered, item = declaration_at(lowered, item.end)))
            continue;
        Range rest = after_name(lowered, item);
        for (uint32_t shadow; (shadow = next_shadow(lowered, rest, &names));
             rest.first = shadow + 1)
            add_name(lowered->arena, &shadowed, token_name(lowered, shadow));
    }
    return shadowed;
}

static bool declares_shadowed_variable(const Source *cpp, Range item, const Map *shadowed) {
    if (token_is(cpp, item.end - 1, "}") || token_is_one_of(cpp, item.first, "template typedef") ||
        token_starts_with(cpp, item.first + 1, "\""))
        return false;
    bool in_initializer = false;
    for (uint32_t token = item.first; token < item.end; token = step_over(cpp, token)) {
        in_initializer =
            token_is_one_of(cpp, token, "= ,") ? token_is(cpp, token, "=") : in_initializer;
        bool is_pointer_declarator = token_is(cpp, token, "(") && token_is(cpp, token + 1, "*");
        uint32_t name = is_pointer_declarator ? token + 2 : token;
        while (token_is_one_of(cpp, name, "* const volatile"))
            name++;
        if (!in_initializer && is_in(shadowed, cpp, name) && !token_is(cpp, name - 1, "::") &&
            token_is_one_of(cpp, name + 1, "; , = [ { ) __attribute__"))
            return true;
    }
    return false;
}

void move_shadowed_variables(Source *cpp, const Map *shadowed) {
    for (Range item = {.end = 1}; item.end < source_end(cpp);) {
        if (!declares_shadowed_variable(cpp, item = declaration_at(cpp, item.end), shadowed))
            continue;
        insert_before(cpp, item.first, "inline namespace " NAMESPACE " { ");
        insert_after(cpp, item.end - 1, " }");
    }
}

static void refuse_if_captured(const Source *cpp, const Source *lowered, Range function,
                               uint32_t shadow) {
    Name name = token_name(lowered, shadow);
    Place first = token_place(lowered, function.first);
    Place last = token_place(lowered, function.end - 1);
    for (uint32_t token = 2; token < source_end(cpp); token++) {
        if (!token_is(cpp, token - 1, "::") || !token_is(cpp, token, name) ||
            token_is(cpp, token + 1, "("))
            continue;
        Place use = token_place(cpp, token);
        if (use.file && first.file && strcmp(use.file, first.file) == 0 && use.line >= first.line &&
            use.line <= last.line)
            fatal_at(use, "nvopencc cannot tell '::%s' from the local '%s' here: rename the local",
                     name, name);
    }
}

// The plain name of a moved variable, whose mangled name is _ZN, the namespace, a length, the name
// and E, with an L before the length if it is static.
static const char *unmoved_name(const Source *lowered, uint32_t token) {
    const char *name = token_name(lowered, token) + strlen(MANGLED_PREFIX);
    name += *name == 'L';
    name += strspn(name, "0123456789");
    return arena_string(lowered->arena, name, strlen(name) - 1);
}

void separate_shadowing_names(const Source *cpp, Source *lowered, const Map *shadowed) {
    Map unmoved = file_level_names(lowered);
    for (Range item = {.end = 1}; item.end < source_end(lowered);) {
        item = declaration_at(lowered, item.end);
        Range rest = is_function_definition(lowered, item) ? after_name(lowered, item) : (Range){0};
        for (uint32_t token = rest.first; token < rest.end; token++) {
            if (!is_in(shadowed, lowered, token) ||
                token_is_one_of(lowered, token - 1, ". -> struct union enum"))
                continue;
            if (!is_in(&unmoved, lowered, token))
                insert_before(lowered, token, "__nvopencc_local_");
            else if (is_declared_here(lowered, token))
                refuse_if_captured(cpp, lowered, item, token);
        }
    }
    for (uint32_t token = 1; token < source_end(lowered); token++)
        if (token_starts_with(lowered, token, MANGLED_PREFIX) &&
            map_get(shadowed, name_id(intern(unmoved_name(lowered, token)))).number)
            replace_token(lowered, token, unmoved_name(lowered, token));
}
