// Two kernels for the tests of flags and traces. <b>Markup</b> here stays text: </script><!-- &amp;
static float twice(float value) {
    return value + value;
}

__global__ void scale(float *out, const float *in, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        out[index] = twice(in[index]) * in[0] + 1;
}

__global__ void pair(float4 *out, int *chosen) {
    switch (*chosen) {
    case 1: out->x = 1; break;
    case 2: out->y = 2; break;
    }
}
