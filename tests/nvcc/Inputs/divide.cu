extern "C" __global__ void divide(float *out, const float *in) {
    out[0] = in[0] / in[1] + sqrtf(in[2]);
    out[1] = in[0] * in[1] + in[3];
}
