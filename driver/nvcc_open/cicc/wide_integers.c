// The front end writes __int128 as long long, so it always runs with 128-bit integers forbidden in
// device code. If it complains of one, a class with the same size, alignment and operators takes
// the type's place (wide_integer.cuh). What the class cannot do is then an error in the user's
// source, never another meaning.

#include "common/support/files.h"
#include "driver/nvcc_open/cicc/losses.h"

bool complains_of_wide_integers(const char *messages) {
    return strstr(messages, "128-bit integer") != NULL;
}

// The `signed` or `unsigned` that belongs to this __int128, or 0.
static uint32_t sign_specifier(const Source *cpp, uint32_t token) {
    const char *others = "const volatile static constexpr typedef",
               *signs = "signed __signed__ unsigned";
    uint32_t before = token - 1, after = token + 1;
    while (token_is_one_of(cpp, before, others))
        before--;
    while (token_is_one_of(cpp, after, others))
        after++;
    return token_is_one_of(cpp, before, signs)  ? before
           : token_is_one_of(cpp, after, signs) ? after
                                                : 0;
}

void replace_wide_integers(Source *cpp) {
    const char *path = path_beside_program(cpp->arena, "wide_integer.ii");
    prepend_header(cpp, "128-bit integers", read_file(cpp->arena, path).bytes);
    for (uint32_t token = 1; token < source_end(cpp); token++) {
        if (!token_is_one_of(cpp, token, "__int128 __int128_t __uint128_t"))
            continue;
        uint32_t sign = sign_specifier(cpp, token);
        bool is_unsigned = token_is(cpp, token, "__uint128_t") || token_is(cpp, sign, "unsigned");
        replace_token(cpp, token, is_unsigned ? "__nvopencc_uint128" : "__nvopencc_int128");
        if (sign)
            replace_token(cpp, sign, "");
    }
}

// Where an arm of a conditional expression ends.
static uint32_t end_of_arm(const Source *cpp, uint32_t token, const char *stops) {
    for (int depth = 0; token < source_end(cpp); token = step_over(cpp, token)) {
        if (token_is_one_of(cpp, token, stops) || (token_is(cpp, token, ":") && depth-- == 0))
            break;
        depth += token_is(cpp, token, "?");
    }
    return token;
}

static bool is_reported_ambiguous(const Source *cpp, Range expression, const char *messages) {
    Place first = token_place(cpp, expression.first), last = token_place(cpp, expression.end);
    for (uint32_t line = first.line; first.file && line <= last.line && line < first.line + 20;
         line++)
        if (strstr(messages,
                   arena_format(cpp->arena, "%s(%u): error: ambiguous \"?\"", first.file, line)))
            return true;
    return false;
}

// In `test ? wide : 0` each arm converts to the other's type, which C++ calls ambiguous. Where the
// front end says so, both arms pass through a function after which only the narrow one converts.
bool settle_conditionals(Source *cpp, const char *messages) {
    uint32_t edit_count = cpp->edits.count;
    for (uint32_t token = 1; token < source_end(cpp); token++) {
        if (!token_is(cpp, token, "?"))
            continue;
        uint32_t colon = end_of_arm(cpp, token + 1, "; ) ] }");
        uint32_t end = end_of_arm(cpp, colon + 1, "; ) ] } ,");
        if (!is_reported_ambiguous(cpp, (Range){token, end}, messages))
            continue;
        replace_token(cpp, token, "? ::__nvopencc::arm((");
        replace_token(cpp, colon, ")) : ::__nvopencc::arm((");
        insert_before(cpp, end, "))");
    }
    return cpp->edits.count > edit_count;
}
