// What the fast version of a stretch of straight code will do, and what its guard must test.
#pragma once

#include "be/wopt/analysis/origins.h"
#include "be/wopt/analysis/pressure.h"
#include "be/wopt/analysis/strides.h"
#include "be/wopt/analysis/uniformity.h"
#include "be/wopt/versions/guard.h"
#include "be/wopt/versions/rise.h"
#include "targ_info/architectures.h"

// A load or store of the stretch.
typedef struct {
    Value *access;
    uint32_t stream;              // The first step with the same address operand.
    int64_t offset;               // From that address.
    uint32_t rises_to;            // The store that a load will go before, or else its own index.
    uint8_t alignment, remainder; // What the guard shows, or zeros.
    bool has_followers;           // In its stream.
    bool waited;                  // A load that rises, and was the first to wait for some store.
    bool takes_part;
} Step;

// The low bits of the terms' sum must not be from `low` to `high`.
typedef struct {
    Linear terms;
    int64_t low, high;
} DistanceTest;

typedef struct {
    SsaFunction *function;
    Origins *origins;
    const Order *order;
    VECTOR(Step) steps;
    int room; // Registers that loads may take by rising.
    const Pressure *pressure;
    Uniformity **uniformity; // Found by the first plan that asks.
    Value *first, *last;     // What is copied.
    bool is_whole_loop;
    Loop *loop; // To be versioned in its place.

    VECTOR(DistanceTest) distances;
    VECTOR(Term) multiples; // Each must be a multiple of VECTOR_BYTE_LIMIT.
    unsigned waits_saved, accesses_saved;
    unsigned gain; // In instructions; 0 if it does not pay.
} StretchPlan;

typedef VECTOR(StretchPlan) StretchPlans;

// Changes nothing. Needs the loops.
StretchPlans plan_stretches(SsaFunction *function, const Order *order);
unsigned copying_cost(const StretchPlan *plan);

// The two parts of a plan, in this order (batches.c and alignment.c).
void plan_batches(StretchPlan *plan);
void plan_alignment(StretchPlan *plan);

// Whether it is less aligned than it is wide, so that CG would make several accesses of it.
static inline bool may_be_split(const Value *access) {
    return access_alignment(access->access) < access_size(access);
}

static inline bool is_load_step(const Step *step) {
    return step->access->opcode == SSA_LOAD;
}
