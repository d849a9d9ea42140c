// nvcc's front end writes some of its own copies and fills as calls. Unlike a user's memcpy, these
// are of whole objects, so the alignment of their types holds. They come in two forms:
//
//     __gen_nvvm_memcpy_aligned32(to, from, 40)
//     memcpy((char *)&this->array, (char *)&other->array, 24)
//
// The second differs from a user's call in its `char *`: a user's arguments are cast to `void *`.
#include "fe/c/check/build.h"
#include "targ_info/architectures.h"

#include <stdlib.h>
#include <string.h>

// Returns 0 unless the argument is `(char *)pointer`.
static uint32_t alignment_before_cast(const Expression *argument) {
    if (!is_pointer_cast(argument) || !is_integer(argument->type->target))
        return 0;
    return is_complete(argument->left->type->target) ? path_alignment(argument->left) : 1;
}

Expression *build_aligned_copy(const char *name, Expressions arguments, Position position) {
    static const char prefix[] = "__gen_nvvm_", suffix[] = "_aligned";
    if (!front.reads_lowered_code || arguments.count != 3)
        return NULL;
    bool has_prefix = strncmp(name, prefix, strlen(prefix)) == 0;
    const char *stem = name + (has_prefix ? strlen(prefix) : 0);
    bool copies = strncmp(stem, "memcpy", strlen("memcpy")) == 0;
    if (!copies && strncmp(stem, "memset", strlen("memset")) != 0)
        return NULL;

    const char *rest = stem + strlen("memcpy");
    uint64_t alignment = 0;
    if (has_prefix && strncmp(rest, suffix, strlen(suffix)) == 0)
        alignment = strtoul(rest + strlen(suffix), NULL, 10);
    else if (!has_prefix && !*rest)
        alignment = MIN(alignment_before_cast(arguments.items[0]),
                        alignment_before_cast(arguments.items[copies ? 1 : 0]));
    if (!is_power_of_two(alignment))
        return NULL;
    name = arena_format(&front.arena, "%s%s%s%u", prefix, copies ? "memcpy" : "memset", suffix,
                        (unsigned)MIN(alignment, VECTOR_BYTE_LIMIT));
    return build_library_call(name, arguments, position);
}
