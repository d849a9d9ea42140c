// Arithmetic on both halves of a float2 in one instruction, from compute_100 on.

#define BITS(pair) (*(unsigned long long *)&pair)

#define PAIRWISE(name, instruction, parameters, operands, ...)                                     \
    float2 name parameters {                                                                       \
        float2 result;                                                                             \
        if (__nvopencc_ftz())                                                                      \
            asm(instruction ".ftz.f32x2 %0, " operands ";" : "=l"(BITS(result)) : __VA_ARGS__);    \
        else                                                                                       \
            asm(instruction ".f32x2 %0, " operands ";" : "=l"(BITS(result)) : __VA_ARGS__);        \
        return result;                                                                             \
    }
#define BINARY(name, instruction)                                                                  \
    PAIRWISE(name, instruction, (float2 a, float2 b), "%1, %2", "l"(BITS(a)), "l"(BITS(b)))
#define ROUNDED(mode, rounding)                                                                    \
    BINARY(__fadd2_##mode##_impl, "add" rounding)                                                  \
    BINARY(__fmul2_##mode##_impl, "mul" rounding)                                                  \
    PAIRWISE(__ffma2_##mode##_impl, "fma" rounding, (float2 a, float2 b, float2 c), "%1, %2, %3",  \
             "l"(BITS(a)), "l"(BITS(b)), "l"(BITS(c)))
ROUNDED(rn, ".rn")
ROUNDED(rz, ".rz")
ROUNDED(ru, ".rp")
ROUNDED(rd, ".rm")
