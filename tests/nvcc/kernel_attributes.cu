// REQUIRES: nvcc
// RUN: nvcc-open -arch=sm_90 -ptx %s -o %t.ptx
// RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: for kernel in CLUSTER:tiled OPEN:open_cluster BLOCK:fixed_block BOUNDS:bounded BOUNDS:declaredPi BOUNDS:_Z7in_part BOUNDS:specialIi NONE:declaredPf NONE:apart7in_part BOUNDS:standard GRID:by_address; do \
// RUN:     sed -n "/entry .*${kernel#*:}/,/^}/p" %t.ptx | FileCheck %s --check-prefix=${kernel%:*} || exit; done
// RUN: not nvcc-open -arch=sm_90 -DONLY_DECLARED -ptx %s -o %t.ptx 2>&1 | FileCheck %s
// RUN: not nvcc-open -arch=sm_90 -DSPECIALIZED -ptx %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=SPECIAL
// RUN: not nvcc-open -arch=sm_90 -DRENAMED -ptx %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=RENAMED
// What the front end drops from a kernel's head still reaches the PTX, template arguments and all.

template <int A, int B> struct Larger { static constexpr int value = A > B ? A : B; };

// CLUSTER-DAG: .explicitcluster
// CLUSTER-DAG: .reqnctapercluster 4, 2, 1
// CLUSTER-DAG: .maxnreg 64
template <int N>
__global__ void __cluster_dims__(N, Larger<1, 2>::value) __maxnreg__(N > 2 ? 64 : 32)
    tiled(int *p) {
    *p = N;
}
template __global__ void tiled<4>(int *);

// OPEN-NOT: .reqnctapercluster
// OPEN: .explicitcluster
// OPEN-NOT: .reqnctapercluster
__cluster_dims__() __global__ void open_cluster() {
}

#if __CUDACC_VER_MAJOR__ >= 13
// BLOCK-DAG: .blocksareclusters
// BLOCK-DAG: .reqntid 32, 2, 1
// BLOCK-DAG: .reqnctapercluster 2, 1, 1
__block_size__((32, 2, 1), (2, 1, 1)) __global__ void fixed_block() {
}
#endif

// BOUNDS-DAG: .maxntid 128
// BOUNDS-DAG: .minnctapersm 2
// BOUNDS-DAG: .maxclusterrank 8
extern "C" __global__ void __launch_bounds__(128, 2, 8) bounded() {
}

__global__ void __launch_bounds__(128, 2, 8) declared(int *);
__global__ void declared(int *) {
}
// NONE-NOT: .maxclusterrank
__global__ void declared(float *) {
}
__global__ void __launch_bounds__(128, 2, 8) in_part();
__global__ void __launch_bounds__(128, 2) in_part() {
}
namespace apart {
__global__ void __launch_bounds__(128) in_part() {
}
} // namespace apart
[[gnu::launch_bounds(128, 2, 8)]] __global__ void standard() {
}
template <class T> __global__ void __launch_bounds__(128, 2, Larger<8, 1>::value) special(T) {
}
template <> __global__ void special(int) {
}

#ifdef RENAMED
template <int N> __global__ void __launch_bounds__(128, 2, N) renamed();
// RENAMED: kernel_attributes.cu:[[@LINE+1]]: error: repeat __launch_bounds__ on this definition
template <int M> __global__ void renamed() {
}
#endif

struct alignas(64) Descriptor {
    char bytes[128];
};

// GRID-NOT: .local
// GRID: cvta.param
// GRID-NOT: .local
__global__ void by_address(const __grid_constant__ Descriptor descriptor, [[maybe_unused]] int n) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&descriptor) : "memory");
}

#ifdef ONLY_DECLARED
__global__ void __cluster_dims__(2) later();
// CHECK: kernel_attributes.cu:[[@LINE+1]]: error: repeat __cluster_dims__ on this definition of 'later'
__global__ void later() {
}
#endif

#ifdef SPECIALIZED
// SPECIAL: kernel_attributes.cu:[[@LINE+1]]: error: repeat __cluster_dims__ on this definition of 'tiled'
template <> __global__ void tiled<Larger<0, 1>::value>(int *) {
}
#endif
