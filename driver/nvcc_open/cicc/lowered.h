// The shape of nvcc's lowered C: a row of declarations and function definitions.
#pragma once

#include "driver/nvcc_open/cicc/source.h"

// The top-level declaration or definition that starts at this token; that holds this token.
Range declaration_at(const Source *lowered, uint32_t first);
Range declaration_around(const Source *lowered, uint32_t token);

#define FOR_EACH_DECLARATION(item, lowered)                                                        \
    for (Range item = declaration_at(lowered, 1); item.first < source_end(lowered);                \
         item = declaration_at(lowered, item.end))

static inline bool is_function_definition(const Source *lowered, Range item) {
    return token_is(lowered, item.end - 1, "}");
}

// The name of the function, variable, typedef or tag that it declares.
Name declared_name(const Source *lowered, Range item);
