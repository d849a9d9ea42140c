struct Pair { char tag; double value; unsigned low : 3, high : 9; };
union Either { int whole; float real; };
__constant__ const char *names[] = {"one", "t\"wo\n"};
__attribute__((weak)) __device__ int spare = 3;
__device__ int *pointer = &spare;
__managed__ float managed;
extern __shared__ float dynamic[];

static __noinline__ struct Pair swap(struct Pair pair, short größe) {
    pair.low = pair.high + größe;
    return pair;
}

static float twice(float value) {
    return value * __builtin_huge_valf() + __builtin_nanf("") + 0.1;
}

__global__ void __launch_bounds__(128, 2) kernel(struct Pair *__restrict__ pairs, volatile int *flag, int n) {
    __shared__ union Either cells[32];
    float (*chosen)(float) = n ? twice : 0;
    int i = 0, bits;
    switch (n) {
    case -1: i = 4;
    case 7: break;
    default: goto out;
    }
#pragma unroll 2
    while (i < n && *flag)
        pairs[i++] = swap(pairs[0], n);
    do
        cells[threadIdx.x].real = chosen(dynamic[i]) + managed;
    while (--i > 0 || !*pointer);
    __syncthreads();
    asm volatile("{ mov.b32 %0, %1; // \"quoted\"\n\t}" : "=r"(bits) : "f"(cells[1].real) : "memory");
    *flag = atomicAdd(&cells[2].whole, bits) + names[n & 1][0];
out:
    printf("%d\n", i);
}
