#include "tests/math/support/functions.h"

#include <math.h>
#include <stdlib.h>

#include "ir_tools/ptxsim/ptxsim.h"
#include "tests/math/support/references.h"

bool approximations_stray(void) {
    return getenv(SIM_APPROX_VARIABLE) != NULL;
}

static Bound ulps(double limit) {
    return (Bound){BOUND_ULPS, isfinite(limit) ? limit : 0};
}

static Bound absolute(double limit) {
    return (Bound){BOUND_ABSOLUTE, limit};
}

static Bound undefined(void) {
    return (Bound){BOUND_UNDEFINED, 0};
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define FUNCTION(name, arguments, call, reference, float_bound, double_bound, low, high)           \
    static void exact_##name(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c,              \
                             mpfr_srcptr d, bool is_float) {                                       \
        reference;                                                                                 \
    }                                                                                              \
    static Bound bound_##name(double a, double b, bool is_float) {                                 \
        const Bound bounds[] = {double_bound, float_bound};                                        \
        return bounds[is_float];                                                                   \
    }
#define FAST(name, arguments, call, reference, bound, low, high)                                   \
    FUNCTION(name, arguments, call, reference, bound, undefined(), low, high)
#include "tests/math/Inputs/functions.def"

const Function functions[] = {
#define FUNCTION(name, arguments, call, reference, float_bound, double_bound, low, high)           \
    {#name, arguments, false, exact_##name, bound_##name, low, high},
#define FAST(name, arguments, call, reference, bound, low, high)                                   \
    {#name, arguments, true, exact_##name, bound_##name, low, high},
#include "tests/math/Inputs/functions.def" // NOLINT(readability-duplicate-include)
};

const size_t function_count = sizeof functions / sizeof *functions;

void evaluate_exactly(mpfr_ptr exact, const Function *function, Arguments arguments,
                      bool is_float) {
    NUMBER(a);
    NUMBER(b);
    NUMBER(c);
    NUMBER(d);
    mpfr_ptr operands[] = {a, b, c, d};
    for (int index = 0; index < MAX_ARGUMENTS; index++)
        mpfr_set_d(operands[index], arguments.values[index], MPFR_RNDN);
    function->reference(exact, a, b, c, d, is_float);
}
