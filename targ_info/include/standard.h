// The part of the C and C++ runtime libraries that the device has.
#pragma once

// The CUDA driver provides these five.
void *malloc(size_t size);
void *__cuda_syscall_aligned_malloc(size_t size, size_t alignment);
void free(void *memory);
int vprintf(const char *format, void *arguments);
void __assertfail(const char *test, const char *file, unsigned line, const char *function,
                  size_t character_size);

#if defined FOR_LOWERED_CODE || defined FOR_CXX
// In C++ these are the host's.
PROCEDURE(exit, (int status), __trap())
PROCEDURE(abort, (void), __trap())
#else
// ptxsim provides these two to a module's main.
__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void abort(void);
#endif

#ifndef FOR_CXX
FORWARD(void *, alloca, (size_t size), __ptx_alloca(size))
#endif
long clock(void);
void *calloc(size_t count, size_t size);
int printf(const char *format, ...);
int puts(const char *text);
int putchar(int character);
__attribute__((noreturn)) void __assert_fail(const char *test, const char *file, unsigned line,
                                             const char *function);

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
void *memchr(const void *bytes, int byte, size_t size);
size_t strlen(const char *text);
size_t strnlen(const char *text, size_t limit);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t limit);
char *strcpy(char *to, const char *from);
char *strncpy(char *to, const char *from, size_t size);
char *strcat(char *to, const char *from);
char *strncat(char *to, const char *from, size_t limit);
char *strchr(const char *text, int character);
char *strrchr(const char *text, int character);
char *strstr(const char *text, const char *part);

// The C++ ABI's helpers for arrays of objects, which lowered C calls without declaring them.
void __cxa_vec_ctor(void *array, size_t count, size_t size, void (*construct)(void *),
                    void (*destroy)(void *));
void __cxa_vec_cctor(void *array, void *source, size_t count, size_t size,
                     void (*copy)(void *, void *), void (*destroy)(void *));
void __cxa_vec_dtor(void *array, size_t count, size_t size, void (*destroy)(void *));
void *__cxa_vec_new(size_t count, size_t size, size_t padding, void (*construct)(void *),
                    void (*destroy)(void *));
void *__cxa_vec_new2(size_t count, size_t size, size_t padding, void (*construct)(void *),
                     void (*destroy)(void *), void *(*allocate)(size_t), void (*release)(void *));
void *__cxa_vec_new3(size_t count, size_t size, size_t padding, void (*construct)(void *),
                     void (*destroy)(void *), void *(*allocate)(size_t),
                     void (*release)(void *, size_t));
void __cxa_vec_delete(void *array, size_t size, size_t padding, void (*destroy)(void *));
void __cxa_vec_delete2(void *array, size_t size, size_t padding, void (*destroy)(void *),
                       void (*release)(void *));
void __cxa_vec_delete3(void *array, size_t size, size_t padding, void (*destroy)(void *),
                       void (*release)(void *, size_t));
void __cxa_pure_virtual(void);
void __cxa_deleted_virtual(void);
void __cxa_throw_bad_array_new_length(void);
