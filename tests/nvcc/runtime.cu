// REQUIRES: nvcc
// RUN: nvcc-open -cudart shared %s -o %t && ptxsim %t
// RUN: nvcc-open -G -cudart shared %s -o %t && ptxsim %t
// new and delete, arrays of objects, the ordered atomics, and the runtime's own types.

#include "Inputs/check.cuh"

#include <new>

__device__ int next_number, history;

struct Counted {
    int number;
    __device__ Counted() : number(++next_number) {
    }
    __device__ Counted(const Counted &other) : number(other.number + 2) {
    }
    __device__ virtual ~Counted() {
        history = history * 10 + number;
    }
};

struct Pair {
    Counted both[2];
};

struct alignas(256) Page {
    char first = 1;
};

__global__ void objects(int count) {
    delete[] new Counted[count];
    assert(history == 321);
    history = next_number = 0;
    { Pair original, copy(original); }
    assert(history == 4321);

    Page *page = new Page, *pages = new Page[count];
    assert((size_t)page % 256 == 0 && (size_t)pages % 256 == 0 && pages[2].first == 1);
    delete page;
    delete[] pages;
}

#define BLOCK __NV_THREAD_SCOPE_BLOCK
#define DEVICE __NV_THREAD_SCOPE_DEVICE

template <class T> __device__ void check_atomics(T *p) {
    __nv_atomic_store_n(p, 6, __NV_ATOMIC_RELEASE, BLOCK);
    assert(__nv_atomic_fetch_add(p, 3, __NV_ATOMIC_RELAXED, DEVICE) == 6);
    assert(__nv_atomic_fetch_sub(p, 10, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM) == 9);
    assert(__nv_atomic_fetch_max(p, 4, __NV_ATOMIC_ACQ_REL, BLOCK) == T(-1));
    assert(__nv_atomic_exchange_n(p, 12, __NV_ATOMIC_ACQUIRE, DEVICE) == (T(-1) < 0 ? 4 : T(-1)));
    __nv_atomic_xor(p, 5, __NV_ATOMIC_RELEASE, DEVICE);
    T expected = 1, wanted = 2;
    assert(!__nv_atomic_compare_exchange_n(p, &expected, 2, false, __NV_ATOMIC_RELEASE,
                                           __NV_ATOMIC_ACQUIRE, DEVICE));
    assert(expected == 9 &&
           __nv_atomic_compare_exchange(p, &expected, &wanted, true, __NV_ATOMIC_RELAXED,
                                        __NV_ATOMIC_RELAXED, BLOCK));
    __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, DEVICE);
    assert(__nv_atomic_load_n(p, __NV_ATOMIC_ACQUIRE, DEVICE) == 2);
}

__global__ void atomics(long long *global) {
    __shared__ unsigned shared;
    check_atomics(&shared);
    check_atomics((int *)global);
    check_atomics((unsigned long long *)global);
}

__global__ void runtime_types(const cudaDeviceProp *properties, cudaPitchedPtr plane) {
    assert(properties->multiProcessorCount == 77 && plane.ysize == 5);
}

int main() {
    objects<<<1, 1>>>(3);
    atomics<<<1, 1>>>(managed<long long>());
    cudaDeviceProp *properties = managed<cudaDeviceProp>();
    properties->multiProcessorCount = 77;
    runtime_types<<<1, 1>>>(properties, {nullptr, 0, 0, 5});
    wait_for_device();
}
