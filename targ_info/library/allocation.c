// C++'s new and delete under their mangled names, and its ABI's helpers for arrays of objects.
// Device code has no exceptions, so new returns null when the heap is full.

void *calloc(size_t count, size_t size) {
    void *memory = size && count > ~(size_t)0 / size ? 0 : malloc(count * size);
    return memory ? memset(memory, 0, count * size) : 0;
}

void *__nv_aligned_device_malloc_impl(size_t size, size_t alignment) {
    return __cuda_syscall_aligned_malloc(size, alignment);
}

#define NEW(name, call, ...)                                                                       \
    void *_Znwm##name(size_t size, ##__VA_ARGS__) {                                                \
        return call;                                                                               \
    }                                                                                              \
    void *_Znam##name(size_t size, ##__VA_ARGS__) {                                                \
        return call;                                                                               \
    }
#define DELETE(name, ...)                                                                          \
    void _ZdlPv##name(void *memory, ##__VA_ARGS__) {                                               \
        free(memory);                                                                              \
    }                                                                                              \
    void _ZdaPv##name(void *memory, ##__VA_ARGS__) {                                               \
        free(memory);                                                                              \
    }
NEW(, malloc(size))
NEW(RKSt9nothrow_t, malloc(size), const void *nothrow)
NEW(St11align_val_t, __cuda_syscall_aligned_malloc(size, alignment), size_t alignment)
DELETE()
DELETE(m, size_t size)
DELETE(RKSt9nothrow_t, const void *nothrow)
DELETE(St11align_val_t, size_t alignment)
DELETE(mSt11align_val_t, size_t size, size_t alignment)

void __cxa_vec_ctor(void *array, size_t count, size_t size, void (*construct)(void *),
                    void (*destroy)(void *)) {
    for (size_t index = 0; construct && index < count; index++)
        construct((char *)array + index * size);
}

void __cxa_vec_cctor(void *array, void *source, size_t count, size_t size,
                     void (*copy)(void *, void *), void (*destroy)(void *)) {
    for (size_t index = 0; copy && index < count; index++)
        copy((char *)array + index * size, (char *)source + index * size);
}

void __cxa_vec_dtor(void *array, size_t count, size_t size, void (*destroy)(void *)) {
    for (size_t left = count; destroy && left > 0; left--)
        destroy((char *)array + (left - 1) * size);
}

// The padding in front of an array, if there is any, ends with the number of elements.
void *__cxa_vec_new2(size_t count, size_t size, size_t padding, void (*construct)(void *),
                     void (*destroy)(void *), void *(*allocate)(size_t), void (*release)(void *)) {
    char *block = size && count > ~padding / size ? 0 : allocate(count * size + padding);
    if (!block)
        return 0;
    if (padding)
        ((size_t *)(block + padding))[-1] = count;
    __cxa_vec_ctor(block + padding, count, size, construct, destroy);
    return block + padding;
}

void *__cxa_vec_new3(size_t count, size_t size, size_t padding, void (*construct)(void *),
                     void (*destroy)(void *), void *(*allocate)(size_t),
                     void (*release)(void *, size_t)) {
    return __cxa_vec_new2(count, size, padding, construct, destroy, allocate, 0);
}

void *__cxa_vec_new(size_t count, size_t size, size_t padding, void (*construct)(void *),
                    void (*destroy)(void *)) {
    return __cxa_vec_new2(count, size, padding, construct, destroy, _Znam, 0);
}

// Returns the size of the whole block.
static size_t destroy_array(void *array, size_t size, size_t padding, void (*destroy)(void *)) {
    size_t count = padding ? ((size_t *)array)[-1] : 0;
    __cxa_vec_dtor(array, count, size, destroy);
    return count * size + padding;
}

void __cxa_vec_delete2(void *array, size_t size, size_t padding, void (*destroy)(void *),
                       void (*release)(void *)) {
    if (!array)
        return;
    destroy_array(array, size, padding, destroy);
    release((char *)array - padding);
}

void __cxa_vec_delete3(void *array, size_t size, size_t padding, void (*destroy)(void *),
                       void (*release)(void *, size_t)) {
    if (array)
        release((char *)array - padding, destroy_array(array, size, padding, destroy));
}

void __cxa_vec_delete(void *array, size_t size, size_t padding, void (*destroy)(void *)) {
    __cxa_vec_delete2(array, size, padding, destroy, _ZdaPv);
}

void __cxa_pure_virtual(void) {
    __trap();
}

void __cxa_deleted_virtual(void) {
    __trap();
}

void __cxa_throw_bad_array_new_length(void) {
    __trap();
}
