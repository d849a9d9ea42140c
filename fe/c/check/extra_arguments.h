// How the extra arguments of a variadic function are laid out, for its callers and for va_arg.
#pragma once

#include "fe/c/check/types.h"

// The type as it lies among them. As with nvcc, it has the alignment of its scalars, whatever an
// attribute asks: 4 for a float4.
CType *as_extra_argument(CType *type);
