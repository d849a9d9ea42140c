// math-accuracy [OPTIONS] KERNELS.ptx [NAME...]
//
// Runs Inputs/kernels.c on the simulator and compares each result with MPFR's. Prints the largest
// errors of each function, or of those named, and fails if any is beyond its bound.
//   -n COUNT  random samples for each function
//   -s SEED
//   -z        the kernels were compiled to flush subnormal floats to zero
// With PTXSIM_APPROX set it skips the fast forms, which the guide bounds more tightly than the PTX
// manual bounds their instructions.

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/support/arena.h"
#include "common/support/files.h"
#include "ir_tools/ptxsim/ptxsim.h"
#include "tests/math/support/references.h"
#include "tests/math/support/samples.h"

enum { BLOCK_THREADS = 64, MAX_FAILURES_SHOWN = 3 };

typedef struct {
    SimProgram *program;
    size_t random_count;
    unsigned seed;
    bool flushes;
} Settings;

typedef struct {
    double distance; // In ulps from the correctly rounded value, which is how the guide counts.
    double ulps, absolute; // From the true value.
} Error;

static void store(void *array, size_t index, double value, bool is_float) {
    if (is_float)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

static void run_kernel(const Settings *settings, const Function *function, bool is_float,
                       const Arguments *samples, double *results, size_t count) {
    char name[64];
    snprintf(name, sizeof name, "%s_%s", is_float ? "float" : "double", function->name);
    uint32_t blocks = (uint32_t)(count + BLOCK_THREADS - 1) / BLOCK_THREADS;
    size_t threads = blocks * BLOCK_THREADS;
    uint64_t input = sim_allocate(SIM_MEMORY_MANAGED, threads * sizeof(Arguments));
    uint64_t output = sim_allocate(SIM_MEMORY_MANAGED, threads * sizeof(double));
    for (size_t index = 0; index < threads * MAX_ARGUMENTS; index++)
        store((void *)input, index,
              samples[index / MAX_ARGUMENTS % count].values[index % MAX_ARGUMENTS], is_float);

    SimKernel *kernel = sim_find_kernel(settings->program, name);
    SimLaunch launch = {.grid = {blocks, 1, 1},
                        .block = {BLOCK_THREADS, 1, 1},
                        .arguments = (void *[]){&input, &output}};
    if (!kernel || sim_launch(kernel, &launch) != SIM_OK)
        sim_refuse("%s did not run", name);
    for (size_t index = 0; index < count; index++)
        results[index] = is_float ? ((float *)output)[index] : ((double *)output)[index];
    sim_free(input);
    sim_free(output);
}

// The place of a magnitude among the floats or doubles.
static int64_t rank(double value, bool is_float) {
    union {
        float value;
        int32_t bits;
    } narrow = {fabsf((float)value)};
    union {
        double value;
        int64_t bits;
    } wide = {fabs(value)};
    return is_float ? narrow.bits : wide.bits;
}

static Error measure(mpfr_srcptr exact, double result, bool is_float) {
    const Error none = {0, 0, 0}, wrong = {INFINITY, INFINITY, INFINITY};
    double rounded = is_float ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
    if (isnan(rounded) || isnan(result))
        return isnan(rounded) && isnan(result) ? none : wrong;
    bool has_its_sign = !signbit(result) == !signbit(rounded);
    double distance =
        has_its_sign ? (double)llabs(rank(result, is_float) - rank(rounded, is_float)) : INFINITY;
    if (mpfr_inf_p(exact) || (mpfr_zero_p(exact) && result == 0))
        return distance == 0 ? none : wrong;
    if (isinf(rounded) || isinf(result))
        return (Error){distance, distance, distance == 0 ? 0 : INFINITY};

    NUMBER(difference);
    mpfr_sub_d(difference, exact, result, MPFR_RNDN);
    double absolute = fabs(mpfr_get_d(difference, MPFR_RNDN));
    long lowest = is_float ? FLT_MIN_EXP : DBL_MIN_EXP;
    long exponent = mpfr_zero_p(exact) ? lowest : MAX(mpfr_get_exp(exact), lowest);
    mpfr_mul_2si(difference, difference, (is_float ? FLT_MANT_DIG : DBL_MANT_DIG) - exponent,
                 MPFR_RNDN);
    return (Error){mpfr_zero_p(exact) ? INFINITY : distance,
                   fabs(mpfr_get_d(difference, MPFR_RNDN)), absolute};
}

static bool is_within(Error error, Bound bound) {
    return (bound.kind == BOUND_ULPS ? error.distance : error.absolute) <= bound.limit;
}

// With flushing, a float function may take subnormal arguments for zero and give zero for a
// subnormal result.
static bool is_flushed_result(const Function *function, Arguments arguments, double result) {
    NUMBER(exact);
    for (int attempt = 0; attempt < 2; attempt++) {
        evaluate_exactly(exact, function, arguments, true);
        Bound bound = function->bound(arguments.values[0], arguments.values[1], true);
        double rounded = mpfr_get_flt(exact, MPFR_RNDN);
        if (bound.kind == BOUND_UNDEFINED || is_within(measure(exact, result, true), bound) ||
            (fabs(result) <= FLT_MIN && fabs(rounded) <= FLT_MIN * (1 + bound.limit * FLT_EPSILON)))
            return true;
        for (int index = 0; index < MAX_ARGUMENTS; index++)
            if (fabs(arguments.values[index]) < FLT_MIN)
                arguments.values[index] *= 0;
    }
    return false;
}

static void show_failure(const Function *function, Arguments arguments, double result,
                         mpfr_srcptr exact) {
    printf("  wrong: %s of", function->name);
    for (size_t index = 0; function->arguments[index]; index++)
        printf(" %a (%g)", arguments.values[index], arguments.values[index]);
    printf(" is %a, not %a\n", result, mpfr_get_d(exact, MPFR_RNDN));
}

static bool judge(const Settings *settings, const Function *function, bool is_float,
                  const Arguments *samples, const double *results, size_t count) {
    NUMBER(exact);
    Error worst = {0, 0, 0};
    size_t failures = 0;
    for (size_t index = 0; index < count; index++) {
        Bound bound = function->bound(samples[index].values[0], samples[index].values[1], is_float);
        if (bound.kind == BOUND_UNDEFINED)
            continue;
        evaluate_exactly(exact, function, samples[index], is_float);
        Error error = measure(exact, results[index], is_float);
        if (!is_within(error, bound)) {
            if (settings->flushes && is_flushed_result(function, samples[index], results[index]))
                continue;
            if (failures++ < MAX_FAILURES_SHOWN)
                show_failure(function, samples[index], results[index], exact);
        }
        if (bound.kind == BOUND_ULPS)
            worst = (Error){fmax(worst.distance, error.distance), fmax(worst.ulps, error.ulps),
                            worst.absolute};
        else
            worst.absolute = fmax(worst.absolute, error.absolute);
    }
    printf("%-6s %-16s %8zu %8g %10.2f %9.2g %s\n", is_float ? "float" : "double", function->name,
           count, worst.distance, worst.ulps, worst.absolute, failures ? "FAILED" : "ok");
    return failures == 0;
}

static bool check(const Settings *settings, const Function *function, bool is_float) {
    size_t capacity = MAX_FIXED_SAMPLES + settings->random_count;
    Arguments *samples = calloc(capacity, sizeof *samples);
    double *results = calloc(capacity, sizeof *results);
    size_t count =
        choose_samples(samples, function, is_float, settings->random_count, settings->seed);
    run_kernel(settings, function, is_float, samples, results, count);
    bool passes = judge(settings, function, is_float, samples, results, count);
    free(samples);
    free(results);
    return passes;
}

static bool is_chosen(const Function *function, char **names) {
    for (char **name = names; *name; name++)
        if (strcmp(*name, function->name) == 0)
            return true;
    return !*names;
}

static Settings read_options(int argument_count, char **arguments) {
    Settings settings = {.random_count = 1000, .seed = 1};
    for (int option; (option = getopt(argument_count, arguments, "n:s:z")) != -1;) {
        switch (option) {
        case 'n': settings.random_count = strtoul(optarg, NULL, 10); break;
        case 's': settings.seed = (unsigned)strtoul(optarg, NULL, 10); break;
        case 'z': settings.flushes = true; break;
        default: exit(2);
        }
    }
    if (optind == argument_count)
        sim_refuse("name a PTX file");
    return settings;
}

int main(int argument_count, char **arguments) {
    Settings settings = read_options(argument_count, arguments);
    Arena arena = {0};
    FileContents ptx = read_file(&arena, arguments[optind]);
    settings.program = sim_load(&(SimSource){arguments[optind], ptx.bytes, ptx.size}, 1);
    printf("type   function          samples distance true error  absolute\n");
    bool passes = true;
    for (const Function *function = functions; function < functions + function_count; function++) {
        if (!is_chosen(function, arguments + optind + 1) ||
            (function->is_fast_form && approximations_stray()))
            continue;
        passes &= check(&settings, function, true);
        if (!function->is_fast_form && !settings.flushes)
            passes &= check(&settings, function, false);
    }
    return !passes;
}
