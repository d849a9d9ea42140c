// The math library in single precision.
#define PRECISION 24
#include "targ_info/library/math/functions.h"
