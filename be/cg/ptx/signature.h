// The layout of parameters and results. It equals nvcc's, so the host can launch our kernels and
// nvlink can link both compilers' functions.
#pragma once

#include "be/cg/ptx/output.h"

// The names under which a call's parameters and result, and a function's own result, are declared.
#define ARGUMENT_FORMAT "$argument%u"
#define RETURNED_NAME "$returned"
#define RESULT_NAME "$result"

// The bytes of a device function's parameter or result: a narrow integer takes a word.
uint64_t passed_size(const Module *module, TypeRef type);

// What is known of the address of a parameter or result.
Access passed_access(const Module *module, TypeRef type, bool is_kernel);

static inline bool has_result(const Module *module, TypeRef function_type) {
    return type_of(module, type_of(module, function_type)->element)->kind != KIND_VOID;
}

// `.param`, the type, the name and any size.
void print_parameter(FILE *stream, const Module *module, TypeRef type, const char *name,
                     bool is_kernel);

// What comes before a function's body. `names` is null for a declaration.
void print_function_heading(FILE *stream, CgModule *output, uint32_t index, const char **names);

// The operands of `.callprototype`.
void print_prototype(FILE *stream, const Module *module, TypeRef function_type);

// Whether its last parameter is the array that holds a variadic function's extra arguments.
bool has_unsized_parameter(const Module *module, TypeRef function_type);

// More than a launch can pass is a fatal error.
void check_kernel_parameters(const Module *module, const Symbol *kernel);
