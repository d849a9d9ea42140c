// nvcc's __nv_atomic builtins, whose order and scope are constants. A sequentially consistent
// operation is a fence.sc and then the acquiring form, as in PTX's mapping of the C++ model.

enum { RELAXED, CONSUME, ACQUIRE, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL };
enum { THREAD, BLOCK, CLUSTER, DEVICE, SYSTEM };

typedef unsigned long long Word;

// A statement whose instruction is `before`, the scope, then the rest.
#define AT_SCOPE(before, ...)                                                                      \
    do {                                                                                           \
        if (scope <= BLOCK)                                                                        \
            asm volatile(before ".cta" __VA_ARGS__ : "memory");                                    \
        else if (scope == CLUSTER && __nvopencc_architecture() >= 90)                              \
            asm volatile(before ".cluster" __VA_ARGS__ : "memory");                                \
        else if (scope <= DEVICE)                                                                  \
            asm volatile(before ".gpu" __VA_ARGS__ : "memory");                                    \
        else                                                                                       \
            asm volatile(before ".sys" __VA_ARGS__ : "memory");                                    \
    } while (0)

void __nv_atomic_thread_fence(int order, int scope) {
    if (order == SEQUENTIAL)
        AT_SCOPE("fence.sc", ";" ::);
    else if (order != RELAXED)
        AT_SCOPE("fence.acq_rel", ";" ::);
}

#define IN_ORDER(strong_form, instruction, ...)                                                    \
    do {                                                                                           \
        if (order == SEQUENTIAL)                                                                   \
            __nv_atomic_thread_fence(order, scope);                                                \
        if (order == RELAXED)                                                                      \
            AT_SCOPE(instruction ".relaxed", __VA_ARGS__);                                         \
        else                                                                                       \
            strong_form(instruction, __VA_ARGS__);                                                 \
    } while (0)
#define ACQUIRING(instruction, ...) AT_SCOPE(instruction ".acquire", __VA_ARGS__)
#define RELEASING(instruction, ...) AT_SCOPE(instruction ".release", __VA_ARGS__)
#define EITHER_WAY(instruction, ...)                                                               \
    if (order == RELEASE)                                                                          \
        RELEASING(instruction, __VA_ARGS__);                                                       \
    else if (order == ACQUIRE_RELEASE)                                                             \
        AT_SCOPE(instruction ".acq_rel", __VA_ARGS__);                                             \
    else                                                                                           \
        ACQUIRING(instruction, __VA_ARGS__)

#define UPDATE(T, name, operation, kind)                                                           \
    T __nv_atomic_##name(void *address, T value, int order, int scope) {                           \
        T old;                                                                                     \
        IN_ORDER(EITHER_WAY, "atom", "%s." operation " %0, %1, %2;"                                \
                 : "=" kind(old)                                                                   \
                 : "a"(address), kind(value));                                                     \
        return old;                                                                                \
    }
#define ADD_AND_SUBTRACT(T, Negatable, suffix, type, kind)                                         \
    UPDATE(T, fetch_add_##suffix, "add." type, kind)                                               \
    T __nv_atomic_fetch_sub_##suffix(void *address, T value, int order, int scope) {               \
        return __nv_atomic_fetch_add_##suffix(address, -(Negatable)value, order, scope);           \
    }
#define INTEGER(T, Unsigned, suffix, sign, width, kind)                                            \
    ADD_AND_SUBTRACT(T, Unsigned, suffix, "u" width, kind)                                         \
    UPDATE(T, fetch_min_##suffix, "min." sign width, kind)                                         \
    UPDATE(T, fetch_max_##suffix, "max." sign width, kind)
#define BITWISE(name, operation)                                                                   \
    UPDATE(unsigned, name##_4, operation ".b32", "r") UPDATE(Word, name##_8, operation ".b64", "l")

INTEGER(int, unsigned, 4_s, "s", "32", "r")
INTEGER(unsigned, unsigned, 4_u, "u", "32", "r")
INTEGER(long long, Word, 8_s, "s", "64", "l")
INTEGER(Word, Word, 8_u, "u", "64", "l")
ADD_AND_SUBTRACT(float, float, 4_f, "f32", "f")
ADD_AND_SUBTRACT(double, double, 8_f, "f64", "d")
BITWISE(fetch_and, "and")
BITWISE(fetch_or, "or")
BITWISE(fetch_xor, "xor")
BITWISE(exchange, "exch")

#define LOAD_AND_STORE(T, Register, size, type, kind)                                              \
    T __nv_atomic_load_##size(const void *address, int order, int scope) {                         \
        Register value;                                                                            \
        IN_ORDER(ACQUIRING, "ld", "%s." type " %0, %1;" : "=" kind(value) : "a"(address));         \
        return value;                                                                              \
    }                                                                                              \
    void __nv_atomic_store_##size(void *address, T value, int order, int scope) {                  \
        IN_ORDER(RELEASING, "st", "%s." type " %0, %1;" ::"a"(address), kind((Register)value));    \
    }
LOAD_AND_STORE(unsigned char, unsigned, 1, "u8", "r")
LOAD_AND_STORE(unsigned short, unsigned, 2, "u16", "r")
LOAD_AND_STORE(unsigned, unsigned, 4, "b32", "r")
LOAD_AND_STORE(Word, Word, 8, "b64", "l")

// One instruction serves both outcomes, so it needs what either asks for.
static int stronger_order(int success, int failure) {
    return failure == RELAXED || success == SEQUENTIAL ? success
           : failure == SEQUENTIAL                     ? SEQUENTIAL
           : success >= RELEASE                        ? ACQUIRE_RELEASE
                                                       : ACQUIRE;
}

#define COMPARE_AND_EXCHANGE(T, size, type, kind)                                                  \
    static T swap_##size(void *address, T expected, T value, int order, int scope) {               \
        T old;                                                                                     \
        IN_ORDER(EITHER_WAY, "atom", "%s.cas." type " %0, %1, %2, %3;"                             \
                 : "=" kind(old)                                                                   \
                 : "a"(address), kind(expected), kind(value));                                     \
        return old;                                                                                \
    }                                                                                              \
    char __nv_atomic_compare_exchange_##size(void *address, void *expected, T value, char weak,    \
                                             int order, int failure_order, int scope) {            \
        T wanted = *(T *)expected;                                                                 \
        T old = swap_##size(address, wanted, value, stronger_order(order, failure_order), scope);  \
        if (old != wanted)                                                                         \
            *(T *)expected = old;                                                                  \
        return old == wanted;                                                                      \
    }
COMPARE_AND_EXCHANGE(unsigned short, 2, "b16", "h")
COMPARE_AND_EXCHANGE(unsigned, 4, "b32", "r")
COMPARE_AND_EXCHANGE(Word, 8, "b64", "l")

// Sixteen bytes pass through a .b128 register that lives only inside the statement.
#define PAIR(kind, words) kind(words[0]), kind(words[1])

static void load_16(const void *address, Word *result, int order, int scope) {
    IN_ORDER(ACQUIRING, "{ .reg .b128 old; ld", "%s.b128 old, %2; mov.b128 {%0, %1}, old; }"
             : PAIR("=l", result)
             : "a"(address));
}

static void store_16(void *address, const Word *value, int order, int scope) {
    IN_ORDER(RELEASING, "{ .reg .b128 new; mov.b128 new, {%1, %2}; st",
             "%s.b128 %0, new; }" ::"a"(address), PAIR("l", value));
}

static void exchange_16(void *address, const Word *value, Word *result, int order, int scope) {
    IN_ORDER(EITHER_WAY, "{ .reg .b128 old, new; mov.b128 new, {%3, %4}; atom",
             "%s.exch.b128 old, %2, new; mov.b128 {%0, %1}, old; }"
             : PAIR("=l", result)
             : "a"(address), PAIR("l", value));
}

static void swap_16(void *address, const Word *expected, const Word *value, Word *result, int order,
                    int scope) {
    IN_ORDER(EITHER_WAY,
             "{ .reg .b128 old, new, test; mov.b128 test, {%3, %4}; mov.b128 new, {%5, %6}; atom",
             "%s.cas.b128 old, %2, test, new; mov.b128 {%0, %1}, old; }"
             : PAIR("=l", result)
             : "a"(address), PAIR("l", expected), PAIR("l", value));
}

// The generic forms take their values by address.
#define AS(T, pointer) (*(T *)(pointer))

void __nv_atomic_load(size_t size, const void *address, void *result, int order, int scope) {
    if (size == 1)
        AS(unsigned char, result) = __nv_atomic_load_1(address, order, scope);
    else if (size == 2)
        AS(unsigned short, result) = __nv_atomic_load_2(address, order, scope);
    else if (size == 4)
        AS(unsigned, result) = __nv_atomic_load_4(address, order, scope);
    else if (size == 8)
        AS(Word, result) = __nv_atomic_load_8(address, order, scope);
    else
        load_16(address, result, order, scope);
}

void __nv_atomic_store(size_t size, void *address, const void *value, int order, int scope) {
    if (size == 1)
        __nv_atomic_store_1(address, AS(unsigned char, value), order, scope);
    else if (size == 2)
        __nv_atomic_store_2(address, AS(unsigned short, value), order, scope);
    else if (size == 4)
        __nv_atomic_store_4(address, AS(unsigned, value), order, scope);
    else if (size == 8)
        __nv_atomic_store_8(address, AS(Word, value), order, scope);
    else
        store_16(address, value, order, scope);
}

void __nv_atomic_exchange(size_t size, void *address, const void *value, void *result, int order,
                          int scope) {
    if (size == 4)
        AS(unsigned, result) = __nv_atomic_exchange_4(address, AS(unsigned, value), order, scope);
    else if (size == 8)
        AS(Word, result) = __nv_atomic_exchange_8(address, AS(Word, value), order, scope);
    else
        exchange_16(address, value, result, order, scope);
}

static char compare_exchange_16(void *address, Word *expected, const Word *value, int order,
                                int scope) {
    Word old[2];
    swap_16(address, expected, value, old, order, scope);
    if (old[0] == expected[0] && old[1] == expected[1])
        return 1;
    expected[0] = old[0];
    expected[1] = old[1];
    return 0;
}

char __nv_atomic_compare_exchange(size_t size, void *address, void *expected, const void *value,
                                  char weak, int order, int failure_order, int scope) {
    if (size == 2)
        return __nv_atomic_compare_exchange_2(address, expected, AS(unsigned short, value), weak,
                                              order, failure_order, scope);
    if (size == 4)
        return __nv_atomic_compare_exchange_4(address, expected, AS(unsigned, value), weak, order,
                                              failure_order, scope);
    if (size == 8)
        return __nv_atomic_compare_exchange_8(address, expected, AS(Word, value), weak, order,
                                              failure_order, scope);
    return compare_exchange_16(address, expected, value, stronger_order(order, failure_order),
                               scope);
}

// What atomicExch, atomicCAS and atomicAdd become for types that fill several registers.
#define WIDE_ATOMICS(suffix, scope, ptx_scope)                                                     \
    void __u128AtomicExch##suffix(void *address, void *value, void *old) {                         \
        exchange_16(address, value, old, RELAXED, scope);                                          \
    }                                                                                              \
    void __u128AtomicCAS##suffix(void *address, void *expected, void *value, void *old) {          \
        swap_16(address, expected, value, old, RELAXED, scope);                                    \
    }                                                                                              \
    float2 __f2AtomicAdd##suffix(float2 *address, float2 value) {                                  \
        float2 old;                                                                                \
        asm volatile("atom" ptx_scope "%s.add.v2.f32 {%0, %1}, %2, {%3, %4};"                      \
                     : "=f"(old.x), "=f"(old.y)                                                    \
                     : "a"(address), "f"(value.x), "f"(value.y)                                    \
                     : "memory");                                                                  \
        return old;                                                                                \
    }                                                                                              \
    float4 __f4AtomicAdd##suffix(float4 *address, float4 value) {                                  \
        float4 old;                                                                                \
        asm volatile("atom" ptx_scope "%s.add.v4.f32 {%0, %1, %2, %3}, %4, {%5, %6, %7, %8};"      \
                     : "=f"(old.x), "=f"(old.y), "=f"(old.z), "=f"(old.w)                          \
                     : "a"(address), "f"(value.x), "f"(value.y), "f"(value.z), "f"(value.w)        \
                     : "memory");                                                                  \
        return old;                                                                                \
    }
WIDE_ATOMICS(, DEVICE, "")
WIDE_ATOMICS(_block, BLOCK, ".cta")
WIDE_ATOMICS(_system, SYSTEM, ".sys")
