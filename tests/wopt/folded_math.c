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

#define CHECK_ONE(x) wrong += (log(x) != log_of(x)) + (powf(x, y) != power_of(x, y));
#define CHECK_FOUR(x) CHECK_ONE(x) CHECK_ONE(x * 1.1) CHECK_ONE(x * 1.37) CHECK_ONE(x * 1.73)

int main(void) {
    volatile float y = 3.7f;
    int wrong = 0;
    CHECK_FOUR(2.0)
    CHECK_FOUR(10.0)
    CHECK_FOUR(0.003)
    CHECK_FOUR(10000.0) CHECK_FOUR(0.999) CHECK_FOUR(1e-9) CHECK_FOUR(77.0) CHECK_FOUR(1.4142)
        CHECK_FOUR(5e8) CHECK_FOUR(0.7071) return wrong;
}
