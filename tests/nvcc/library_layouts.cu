// REQUIRES: nvcc
// Asking the host's compiler costs a second parse. A std::unique_ptr has an empty class with a
// [[no_unique_address]] member in it, which a library's class for floats cannot derive from.
// RUN: rm -rf %t && mkdir %t
// RUN: printf '#!/bin/sh\necho "$@" >> "$0.log"\nexec g++ "$@"\n' > %t/g++ && chmod +x %t/g++
// RUN: nvcc-open -ccbin %t/g++ -ptx %s -o %t.ptx
// RUN: not grep -e -fsyntax-only %t/g++.log
// RUN: nvcc-open -ccbin %t/g++ -ptx %s -o %t.ptx -DOF_USER_TYPE
// RUN: grep -e -fsyntax-only %t/g++.log
#include <cub/warp/warp_reduce.cuh>
#include <memory>

struct Pool {
    float amount;
};
struct Context {
    std::unique_ptr<Pool> pool;
};
#ifdef OF_USER_TYPE
typedef Pool Element;
#else
typedef float Element;
#endif

__global__ void first(Context *context, cub::WarpReduce<Element>::TempStorage *storage) {
    storage[0] = storage[context != nullptr];
}
