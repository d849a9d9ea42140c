// WHIRL of format 1.0 calls these as functions, where later files name rows of the intrinsic table.

#define FUNCTION(Result, name, parameters, statement)                                              \
    Result name##_function parameters __asm__(#name);                                              \
    Result name##_function parameters {                                                            \
        statement;                                                                                 \
    }

FUNCTION(unsigned, __match32_all_sync, (unsigned mask, unsigned value, int *all),
         return __match32_all_sync(mask, value, all))
FUNCTION(unsigned, __match64_all_sync, (unsigned mask, unsigned long long value, int *all),
         return __match64_all_sync(mask, value, all))

#define LOAD(name, ...)                                                                            \
    FUNCTION(void, name, (void *to, void *from, unsigned stride, int layout),                      \
             name(to, from, stride, layout))
#define STORE LOAD
#define MULTIPLY(name, ...)                                                                        \
    FUNCTION(void, name, (void *d, void *a, void *b, void *c, int layouts, int saturates),         \
             name(d, a, b, c, layouts, saturates))
#define MULTIPLY_BITS(name, ...)                                                                   \
    FUNCTION(void, name, (void *d, void *a, void *b, void *c, int layouts),                        \
             name(d, a, b, c, layouts))
#include "targ_info/intrinsics/matrix_shapes.def"
