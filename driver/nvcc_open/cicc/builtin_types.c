// The front end does not write the definition of a type that is marked device_builtin. gfec's
// prelude has the vector types, but the runtime's (cudaDeviceProp, cudaError and a hundred more)
// change from one toolkit to the next. Without the mark, they come from the toolkit's own headers.

#include "driver/nvcc_open/cicc/losses.h"

// Matches `struct __attribute__((device_builtin)) cudaName`.
void expose_builtin_types(Source *cpp) {
    for (uint32_t token = 4; token < source_end(cpp); token++) {
        if (!token_is(cpp, token, "device_builtin") ||
            !token_is_one_of(cpp, token - 4, "struct union enum"))
            continue;
        uint32_t name = token + 3;
        while (token_is(cpp, name, "__attribute__"))
            name = step_over(cpp, name + 1);
        if (token_starts_with(cpp, name, "cuda") || token_starts_with(cpp, name, "CU"))
            replace_token(cpp, token, "");
    }
}
