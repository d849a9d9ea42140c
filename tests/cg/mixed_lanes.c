// A vector of bits holds no float register, since ptxas refuses one beside an integer constant.
// RUN: nvopencc %s -o - | FileCheck %s

// CHECK: st.global.v4.b32 [{{.*}}], {0, %r{{[0-9]+}}, %r{{[0-9]+}}, 7};
// CHECK: st.global.v2.b64 [{{.*}}], {%rd{{[0-9]+}}, 7};
__global__ void mixed(int4 *words, longlong2 *pairs, float single, double wide) {
    words->x = 0;
    *(float *)&words->y = single * 3;
    *(float *)&words->z = single * 5;
    words->w = 7;
    *(double *)&pairs->x = wide * 3;
    pairs->y = 7;
}
