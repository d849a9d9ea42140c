// Each of these would need a repair if a kernel reached it, or only looks as if it did.
#include <unordered_map>
std::unordered_map<int, int> host_cache;
int lookup(int key) {
    return host_cache[key];
}

struct Wide {
    unsigned __int128 bits;
    __host__ __device__ Wide twice() const {
        return {bits + bits};
    }
};
__device__ int n;
__device__ float unreached(int n) {
    constexpr float folded = -NAN;
    return n + ::n ? folded : 0;
}

struct alignas(32) Empty {};
struct Aligned : Empty {
    int value;
};

__device__ float clamp(float x, float min, float max) {
    return ::min(::max(x, min), max);
}

__global__ void k(float *p, long long *q, const Aligned *aligned, int i) {
    for (int i = 0; i < 4; i++)
        for (int i = 0; i < 4; i++)
            p[i] = clamp(p[i], 0, aligned[1].value) + (p[0] ? NAN : 1);
    q[i] += i;
    q[1] = (__int128)q[0] * q[1] >> 64;
#ifdef REACHED
    p[9] = unreached(i);
#endif
}
