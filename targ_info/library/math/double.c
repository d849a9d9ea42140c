// The math library in double precision.
#define PRECISION 53
#include "targ_info/library/math/functions.h"
