// The warp matrix builtins: each is one wmma instruction, which constant arguments choose.

#define CONSTRAINT_int "r"
#define CONSTRAINT_float "f"
#define CONSTRAINT_double "d"

#define REGISTERS_1(v) "%[" #v "0]"
#define REGISTERS_2(v) REGISTERS_1(v) ", %[" #v "1]"
#define REGISTERS_4(v) REGISTERS_2(v) ", %[" #v "2], %[" #v "3]"
#define REGISTERS_8(v) REGISTERS_4(v) ", %[" #v "4], %[" #v "5], %[" #v "6], %[" #v "7]"
#define REGISTERS(v, count) "{" REGISTERS_##count(v) "}"

#define ELEMENT(kind, v, index) [v##index] kind(v[index])
#define ELEMENTS_1(kind, v) ELEMENT(kind, v, 0)
#define ELEMENTS_2(kind, v) ELEMENTS_1(kind, v), ELEMENT(kind, v, 1)
#define ELEMENTS_4(kind, v) ELEMENTS_2(kind, v), ELEMENT(kind, v, 2), ELEMENT(kind, v, 3)
#define ELEMENTS_8(kind, v)                                                                        \
    ELEMENTS_4(kind, v), ELEMENT(kind, v, 4), ELEMENT(kind, v, 5), ELEMENT(kind, v, 6),            \
        ELEMENT(kind, v, 7)
#define INPUTS(v, T, count) ELEMENTS_##count(CONSTRAINT_##T, v)
#define OUTPUTS(v, T, count) ELEMENTS_##count("=" CONSTRAINT_##T, v)

#define BY_ROWS(ACCESS, ...) ACCESS(".row", __VA_ARGS__)
#define BY_COLUMNS(ACCESS, ...) ACCESS(".col", __VA_ARGS__)
#define ANY_LAYOUT(...)                                                                            \
    if (by_columns)                                                                                \
        BY_COLUMNS(__VA_ARGS__);                                                                   \
    else                                                                                           \
        BY_ROWS(__VA_ARGS__)

// clang-format off
#define LOAD_IN(layout, T, count, matrix, shape, element)                                          \
    asm volatile("wmma.load." #matrix ".sync.aligned" layout "." #shape "%s." #element " "         \
                 REGISTERS(fragment, count) ", %[address], %[stride];"                             \
                 : OUTPUTS(fragment, T, count)                                                     \
                 : [address] "a"(address), [stride] "r"(stride) : "memory")
#define STORE_IN(layout, T, count, shape, element)                                                 \
    asm volatile("wmma.store.d.sync.aligned" layout "." #shape "%s." #element " %[address], "      \
                 REGISTERS(fragment, count) ", %[stride];"                                         \
                 :: [address] "a"(address), [stride] "r"(stride), INPUTS(fragment, T, count)       \
                 : "memory")
#define PRODUCT(layouts, last, D, d_count, AB, a_count, b_count, C, c_count, operation, shape,     \
                types)                                                                             \
    asm volatile("wmma.mma" operation ".sync.aligned" layouts "." #shape types last " "            \
                 REGISTERS(d, d_count) ", " REGISTERS(a, a_count) ", " REGISTERS(b, b_count) ", "  \
                 REGISTERS(c, c_count) ";"                                                         \
                 : OUTPUTS(d, D, d_count)                                                          \
                 : INPUTS(a, AB, a_count), INPUTS(b, AB, b_count), INPUTS(c, C, c_count))
// clang-format on

#define LOAD(name, T, count, matrix, shape, element, LAYOUTS)                                      \
    void name(T *fragment, const void *address, unsigned stride, int by_columns) {                 \
        LAYOUTS(LOAD_IN, T, count, matrix, shape, element);                                        \
    }
#define STORE(name, T, count, shape, element)                                                      \
    void name(void *address, const T *fragment, unsigned stride, int by_columns) {                 \
        ANY_LAYOUT(STORE_IN, T, count, shape, element);                                            \
    }

// Bit 1 of `layouts` says that A is by columns, and bit 0 that B is.
#define FOUR_LAYOUTS(...)                                                                          \
    do {                                                                                           \
        if (layouts == 0)                                                                          \
            PRODUCT(".row.row", __VA_ARGS__);                                                      \
        else if (layouts == 1)                                                                     \
            PRODUCT(".row.col", __VA_ARGS__);                                                      \
        else if (layouts == 2)                                                                     \
            PRODUCT(".col.row", __VA_ARGS__);                                                      \
        else                                                                                       \
            PRODUCT(".col.col", __VA_ARGS__);                                                      \
    } while (0)
#define ONE_LAYOUT(...) PRODUCT(".row.col", __VA_ARGS__)
#define MAY_SATURATE(LAYOUTS, ...)                                                                 \
    if (saturates)                                                                                 \
        LAYOUTS(".satfinite", __VA_ARGS__);                                                        \
    else                                                                                           \
        LAYOUTS("", __VA_ARGS__)

#define PLAIN(...) FOUR_LAYOUTS("", __VA_ARGS__)
#define SATURATING(...) MAY_SATURATE(FOUR_LAYOUTS, __VA_ARGS__)
#define NIBBLES(...) MAY_SATURATE(ONE_LAYOUT, __VA_ARGS__)
#define BITS(...) ONE_LAYOUT("", __VA_ARGS__)
#define PLAIN_LAST_PARAMETER , int saturates
#define SATURATING_LAST_PARAMETER , int saturates
#define NIBBLES_LAST_PARAMETER , int saturates
#define BITS_LAST_PARAMETER

#define MULTIPLY(name, D, d_count, AB, a_count, b_count, C, c_count, operation, shape, types,      \
                 KIND)                                                                             \
    void name(D *d, const AB *a, const AB *b, const C *c, int layouts KIND##_LAST_PARAMETER) {     \
        KIND(D, d_count, AB, a_count, b_count, C, c_count, operation, shape, types);               \
    }

#include "targ_info/include/matrices.def"
