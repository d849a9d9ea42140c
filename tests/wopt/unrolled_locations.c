// A location that only unrolling makes invariant stays in a register too.
// RUN: nvopencc -arch=sm_90 %s -o %t.ptx --remarks=keep_in_register 2>&1 | grep 'store moved out'
// RUN: ptxsim --kernel alternate %t.ptx 's32[2]' 11 | grep ': 30 25$'
__global__ void alternate(int *sums, int n) {
    for (int i = 0; i < n; i++)
        sums[i & 1] += i;
}
