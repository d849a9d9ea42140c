// The functions under test, as the host sees the rows of Inputs/functions.def.
#pragma once

#include <mpfr.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_ARGUMENTS = 4 };

typedef struct {
    double values[MAX_ARGUMENTS]; // Those that the function does not take are zero.
} Arguments;

typedef struct {
    enum { BOUND_ULPS, BOUND_ABSOLUTE, BOUND_UNDEFINED } kind;
    double limit;
} Bound;

typedef struct {
    const char *name, *arguments;
    bool is_fast_form;
    void (*reference)(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, mpfr_srcptr d,
                      bool is_float);
    Bound (*bound)(double a, double b, bool is_float);
    double low, high;
} Function;

extern const Function functions[];
extern const size_t function_count;

// Whether the simulator gives .approx instructions all the error that the PTX manual allows.
bool approximations_stray(void);

// Sets `exact` to the function's true value.
void evaluate_exactly(mpfr_ptr exact, const Function *function, Arguments arguments, bool is_float);
