// The variant of the source in which each NaN is a finite number with the same sign and fraction.
#pragma once

#include "driver/nvcc_open/cicc/source.h"

enum { DISGUISE_EXPONENT = 97, FLOAT_FRACTION_BITS = 23, DOUBLE_FRACTION_BITS = 52 };

// For floats, each double's fraction is cut to a float's, as the conversion of a NaN would cut it.
void disguise_nans(Source *cpp, bool for_floats);

// __builtin_nan ( "PAYLOAD" ), or one of its kin.
bool is_nan_call(const Source *source, uint32_t token);
bool is_quiet(const Source *source, uint32_t call);
bool is_single(const Source *source, uint32_t call);
