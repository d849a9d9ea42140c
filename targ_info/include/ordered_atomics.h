// What nvcc's __nv_atomic builtins become in lowered C. A number in a name is a size in bytes.
#pragma once

#define ORDERED_UPDATE(T, name) T __nv_atomic_##name(void *address, T value, int order, int scope);
#define ORDERED_ARITHMETIC(operation)                                                              \
    ORDERED_UPDATE(int, fetch_##operation##_4_s)                                                   \
    ORDERED_UPDATE(unsigned, fetch_##operation##_4_u)                                              \
    ORDERED_UPDATE(long long, fetch_##operation##_8_s)                                             \
    ORDERED_UPDATE(unsigned long long, fetch_##operation##_8_u)
#define ORDERED_BITS(name)                                                                         \
    ORDERED_UPDATE(unsigned, name##_4) ORDERED_UPDATE(unsigned long long, name##_8)
ORDERED_ARITHMETIC(add)
ORDERED_ARITHMETIC(sub)
ORDERED_ARITHMETIC(min)
ORDERED_ARITHMETIC(max)
ORDERED_UPDATE(float, fetch_add_4_f)
ORDERED_UPDATE(float, fetch_sub_4_f)
ORDERED_UPDATE(double, fetch_add_8_f)
ORDERED_UPDATE(double, fetch_sub_8_f)
ORDERED_BITS(fetch_and)
ORDERED_BITS(fetch_or)
ORDERED_BITS(fetch_xor)
ORDERED_BITS(exchange)

#define ORDERED_ACCESS(T, size)                                                                    \
    T __nv_atomic_load_##size(const void *address, int order, int scope);                          \
    void __nv_atomic_store_##size(void *address, T value, int order, int scope);
#define ORDERED_COMPARE(T, size)                                                                   \
    char __nv_atomic_compare_exchange_##size(void *address, void *expected, T value, char weak,    \
                                             int order, int failure_order, int scope);
ORDERED_ACCESS(unsigned char, 1)
ORDERED_ACCESS(unsigned short, 2)
ORDERED_ACCESS(unsigned, 4)
ORDERED_ACCESS(unsigned long long, 8)
ORDERED_COMPARE(unsigned short, 2)
ORDERED_COMPARE(unsigned, 4)
ORDERED_COMPARE(unsigned long long, 8)

void __nv_atomic_load(size_t size, const void *address, void *result, int order, int scope);
void __nv_atomic_store(size_t size, void *address, const void *value, int order, int scope);
void __nv_atomic_exchange(size_t size, void *address, const void *value, void *result, int order,
                          int scope);
char __nv_atomic_compare_exchange(size_t size, void *address, void *expected, const void *value,
                                  char weak, int order, int failure_order, int scope);
void __nv_atomic_thread_fence(int order, int scope);
