// Address spaces, and accesses with a cache hint.

size_t __nv_cvta_generic_to_global_impl(const void *p) {
    return (size_t)p;
}

void *__nv_cvta_global_to_generic_impl(size_t address) {
    return (void *)address;
}

#define WINDOW(space)                                                                              \
    size_t __nv_cvta_generic_to_##space##_impl(const void *p) {                                    \
        return __ptx_generic_to_##space((void *)p);                                                \
    }                                                                                              \
    void *__nv_cvta_##space##_to_generic_impl(size_t address) {                                    \
        return __ptx_##space##_to_generic(address);                                                \
    }
WINDOW(shared)
WINDOW(constant)
WINDOW(local)

// An access property is a hint, and we do not pass it on.
void *__nv_associate_access_property_impl(const void *p, unsigned long long property) {
    return (void *)p;
}

#define ASYNCHRONOUS_COPY(size)                                                                    \
    void __nv_memcpy_async_shared_global_##size##_impl(void *to, const void *from,                 \
                                                       unsigned bytes_to_read) {                   \
        asm volatile("cp.async.ca.shared.global [%0], [%1], " #size                                \
                     ", %2;" ::"r"(__ptx_generic_to_shared(to)),                                   \
                     "l"((unsigned long long)(size_t)from), "r"(bytes_to_read)                     \
                     : "memory");                                                                  \
    }
ASYNCHRONOUS_COPY(4)
ASYNCHRONOUS_COPY(8)
ASYNCHRONOUS_COPY(16)

// What __ldg reads never changes, so its loads need keep no place among the other accesses.
#define UNORDERED(...) asm(__VA_ARGS__)
#define ORDERED(...) asm volatile(__VA_ARGS__ : "memory")
#define WORDS(kind) kind(words[0]), kind(words[1]), kind(words[2]), kind(words[3])

#define LOAD(name, instruction, ASM)                                                               \
    void name##_bytes(void *to, const void *from, int size) {                                      \
        unsigned *words = to, narrow;                                                              \
        if (size == 1) {                                                                           \
            ASM(instruction ".u8 %0, %1;" : "=r"(narrow) : "a"(from));                             \
            *(unsigned char *)to = narrow;                                                         \
        } else if (size == 2) {                                                                    \
            ASM(instruction ".u16 %0, %1;" : "=r"(narrow) : "a"(from));                            \
            *(unsigned short *)to = narrow;                                                        \
        } else if (size == 4) {                                                                    \
            ASM(instruction ".u32 %0, %1;" : "=r"(*words) : "a"(from));                            \
        } else if (size == 8) {                                                                    \
            ASM(instruction ".u64 %0, %1;" : "=l"(*(unsigned long long *)to) : "a"(from));         \
        } else {                                                                                   \
            ASM(instruction ".v4.u32 {%0, %1, %2, %3}, %4;" : WORDS("=r") : "a"(from));            \
        }                                                                                          \
    }
LOAD(__ldg, "ld.global.nc", UNORDERED)
LOAD(__ldca, "ld%s.ca", ORDERED)
LOAD(__ldcg, "ld%s.cg", ORDERED)
LOAD(__ldcs, "ld%s.cs", ORDERED)
LOAD(__ldlu, "ld%s.lu", ORDERED)
LOAD(__ldcv, "ld%s.cv", ORDERED)

#define STORE(name, instruction)                                                                   \
    void name##_bytes(void *to, const void *from, int size) {                                      \
        const unsigned *words = from;                                                              \
        if (size == 1)                                                                             \
            ORDERED(instruction ".u8 %0, %1;" ::"a"(to), "r"(+*(unsigned char *)from));            \
        else if (size == 2)                                                                        \
            ORDERED(instruction ".u16 %0, %1;" ::"a"(to), "r"(+*(unsigned short *)from));          \
        else if (size == 4)                                                                        \
            ORDERED(instruction ".u32 %0, %1;" ::"a"(to), "r"(*words));                            \
        else if (size == 8)                                                                        \
            ORDERED(instruction ".u64 %0, %1;" ::"a"(to), "l"(*(unsigned long long *)from));       \
        else                                                                                       \
            ORDERED(instruction ".v4.u32 %0, {%1, %2, %3, %4};" ::"a"(to), WORDS("r"));            \
    }
STORE(__stwb, "st%s.wb")
STORE(__stcg, "st%s.cg")
STORE(__stcs, "st%s.cs")
STORE(__stwt, "st%s.wt")
