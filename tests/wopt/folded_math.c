// A math function of a constant folds to the bits that it gives at run time, whatever error the
// hardware's estimates have.
// RUN: nvopencc -arch=sm_90 -CG:fmad=0 %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim %t.ptx && ptxsim --approx 1 %t.ptx && ptxsim --approx 2 %t.ptx

// CHECK-LABEL: .entry constants(
// CHECK-NOT: approx
// CHECK: ret;
__global__ void constants(double *wide, float *narrow) {
    *wide *= log(10.0) * pow(0.5, 20.0);
    *narrow = powf(10000.0f, *narrow);
}

static __attribute__((noinline)) double log_of(double x) {
    return log(x);
}

static __attribute__((noinline)) float power_of(float x, float y) {
    return powf(x, y);
}

#define WRONG(x) ((log(x) != log_of(x)) + (powf(x, y) != power_of(x, y)))
#define WRONG_NEAR(x) (WRONG(x) + WRONG(x * 1.1) + WRONG(x * 1.37) + WRONG(x * 1.73))

int main(void) {
    volatile float y = 3.7f;
    return WRONG_NEAR(2.0) + WRONG_NEAR(10.0) + WRONG_NEAR(0.003) + WRONG_NEAR(10000.0) +
           WRONG_NEAR(0.999) + WRONG_NEAR(1e-9) + WRONG_NEAR(77.0) + WRONG_NEAR(1.4142) +
           WRONG_NEAR(5e8) + WRONG_NEAR(0.7071);
}
