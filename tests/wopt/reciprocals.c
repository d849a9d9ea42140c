// Which divisions share a reciprocal. quotients.test checks the arithmetic.
// RUN: nvopencc %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxsim %t.ptx
// RUN: nvopencc -WOPT:reciprocals=off %s -o - | not grep rcp.approx
// RUN: nvopencc -CG:prec_div=0 %s -o - | not grep rcp.approx.ftz.f32

#define APART __attribute__((noinline))

// Past the prototypes.
// CHECK-LABEL: chained(

// CHECK-LABEL: .func normalize(
// CHECK: rcp.approx.ftz.f32
// CHECK: nounroll
// CHECK: div.rn.f32
// CHECK-NOT: {{div|rcp}}
// CHECK: ret;
APART void normalize(float *restrict out, const float *restrict in, float length) {
    out[0] = in[0] / length;
    out[1] = (in[1] + 1) / length;
    out[2] = __fdiv_rn(in[2], length);
}

// No load may pass the store before it, so each division has its own test.
// CHECK-LABEL: .func overlapping(
// CHECK: rcp.approx.ftz.f64
// CHECK-NOT: rcp
// CHECK-COUNT-3: div.rn.f64
// CHECK: ret;
APART void overlapping(double *out, const double *in, double divisor) {
    for (int i = 0; i < 3; i++)
        out[i] = in[i] / divisor;
}

APART double chained(double x, double divisor) {
    return (x / divisor + 1) / divisor / divisor;
}

// CHECK-LABEL: too_few(
// CHECK-NOT: fma
// CHECK: ret;
APART float too_few(float x, float y, float divisor) {
    return x / divisor * (y / divisor);
}

// CHECK-LABEL: .func divisor_changes(
// CHECK-NOT: fma
// CHECK: ret;
APART void divisor_changes(float *x, int count) {
    for (int i = 1; i < count; i++)
        x[i] /= x[0] + i;
}

// CHECK-LABEL: .func between_lanes(
// CHECK-NOT: fma
// CHECK: st.v2.f64
APART void between_lanes(double2 *out, double x) {
    out->x = x;
    out->y = x / 3;
}

int main(void) {
    float in[3] = {3, 5, -9}, out[3];
    normalize(out, in, 3);
    double row[4] = {54};
    overlapping(row + 1, row, 3);
    return !(out[0] == 1 && out[1] == 2 && out[2] == -3 && row[3] == 2 && chained(24, 3) == 1);
}
