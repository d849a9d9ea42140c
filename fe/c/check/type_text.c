// Types as C spells them, for messages.
#include "fe/c/check/types.h"

#include <inttypes.h>

#define FORMAT(...) arena_format(&front.arena, __VA_ARGS__)

static const char *qualifier_text(const CType *type) {
    return FORMAT("%s%s", type->qualifiers & QUALIFIER_CONST ? "const " : "",
                  type->qualifiers & QUALIFIER_VOLATILE ? "volatile " : "");
}

static const char *specifier_text(const CType *type) {
    if (is_complex(type))
        return FORMAT("_Complex %s", specifier_text(type->target));
    if (is_vector(type))
        return FORMAT("vector of %" PRId64 " %s", type->count, specifier_text(type->target));
    if (type->name)
        return type->name;
    return FORMAT("%s %s", token_spelling(type->record->keyword),
                  type->record->tag ? type->record->tag->name : "<anonymous>");
}

const char *type_text(const CType *type) {
    const char *declarator = "";
    for (;; type = type->target) {
        if (is_pointer(type)) {
            bool binds_tighter = is_array(type->target) || is_function(type->target);
            declarator = FORMAT(binds_tighter ? "(*%s)" : "*%s", declarator);
        } else if (is_array(type) && type->count >= 0) {
            declarator = FORMAT("%s[%" PRId64 "]", declarator, type->count);
        } else if (is_array(type)) {
            declarator = FORMAT("%s[]", declarator);
        } else if (is_function(type)) {
            declarator = FORMAT("%s(%s)", declarator, type->parameters.count ? "..." : "");
        } else {
            return FORMAT("%s%s%s%s", qualifier_text(type), specifier_text(type),
                          *declarator ? " " : "", declarator);
        }
    }
}
