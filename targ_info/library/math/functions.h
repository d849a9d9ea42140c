// Every function is written once, for the type `real` and under its double name. float.c and
// double.c each compile all of them.
#pragma once

#include "targ_info/library/math/bessel.h"
#include "targ_info/library/math/error_function.h"
#include "targ_info/library/math/exponential.h"
#include "targ_info/library/math/gamma.h"
#include "targ_info/library/math/hyperbolic.h"
#include "targ_info/library/math/inverse_trigonometric.h"
#include "targ_info/library/math/logarithm.h"
#include "targ_info/library/math/norms.h"
#include "targ_info/library/math/power.h"
#include "targ_info/library/math/remainder.h"
#include "targ_info/library/math/representation.h"
#include "targ_info/library/math/roots.h"
#include "targ_info/library/math/rounding.h"
#include "targ_info/library/math/trigonometric.h"
