// Every texture, surface and warp matrix operation, with each type and layout that it takes.

#include <mma.h>

using namespace nvcuda::wmma;

template <class T> __global__ void textures(T *out, cudaTextureObject_t t, float4 p, int n) {
    float2 d = {p.z, p.w};
    bool *resident = (bool *)out - 1;
    for (T texel : {tex1Dfetch<T>(t, n),
                    tex1D<T>(t, p.x),
                    tex2D<T>(t, p.x, p.y),
                    tex3D<T>(t, p.x, p.y, p.z),
                    tex1DLayered<T>(t, p.x, n),
                    tex2DLayered<T>(t, p.x, p.y, n),
                    texCubemap<T>(t, p.x, p.y, p.z),
                    texCubemapLayered<T>(t, p.x, p.y, p.z, n),
                    tex2Dgather<T>(t, p.x, p.y, 2),
                    tex1DLod<T>(t, p.x, p.w),
                    tex2DLod<T>(t, p.x, p.y, p.w),
                    tex3DLod<T>(t, p.x, p.y, p.z, p.w),
                    tex1DLayeredLod<T>(t, p.x, n, p.w),
                    tex2DLayeredLod<T>(t, p.x, p.y, n, p.w),
                    texCubemapLod<T>(t, p.x, p.y, p.z, p.w),
                    texCubemapLayeredLod<T>(t, p.x, p.y, p.z, n, p.w),
                    tex1DGrad<T>(t, p.x, p.y, p.z),
                    tex2DGrad<T>(t, p.x, p.y, d, d),
                    tex3DGrad<T>(t, p.x, p.y, p.z, p, p),
                    tex1DLayeredGrad<T>(t, p.x, n, p.y, p.z),
                    tex2DLayeredGrad<T>(t, p.x, p.y, n, d, d),
                    texCubemapGrad<T>(t, p.x, p.y, p.z, p, p),
                    texCubemapLayeredGrad<T>(t, p.x, p.y, p.z, n, p, p),
                    tex2D<T>(t, p.x, p.y, resident--),
                    tex3D<T>(t, p.x, p.y, p.z, resident--),
                    tex2DLayered<T>(t, p.x, p.y, n, resident--),
                    tex2Dgather<T>(t, p.x, p.y, resident--, 1),
                    tex2DLod<T>(t, p.x, p.y, p.w, resident--),
                    tex3DLod<T>(t, p.x, p.y, p.z, p.w, resident--),
                    tex2DLayeredLod<T>(t, p.x, p.y, n, p.w, resident--),
                    tex2DGrad<T>(t, p.x, p.y, d, d, resident--),
                    tex3DGrad<T>(t, p.x, p.y, p.z, p, p, resident--),
                    tex2DLayeredGrad<T>(t, p.x, p.y, n, d, d, resident--)})
        *out++ = texel;
}
template __global__ void textures(float4 *, cudaTextureObject_t, float4, int);
template __global__ void textures(char4 *, cudaTextureObject_t, float4, int);
template __global__ void textures(uint4 *, cudaTextureObject_t, float4, int);

template <class T> __global__ void surfaces(cudaSurfaceObject_t s, int x, int y, int z) {
    surf1Dwrite(surf1Dread<T>(s, x, cudaBoundaryModeClamp), s, y, cudaBoundaryModeZero);
    surf2Dwrite(surf2Dread<T>(s, x, y), s, y, x);
    surf3Dwrite(surf3Dread<T>(s, x, y, z), s, y, x, z);
    surf1DLayeredwrite(surf1DLayeredread<T>(s, x, z), s, y, z);
    surf2DLayeredwrite(surf2DLayeredread<T>(s, x, y, z), s, y, x, z);
    surfCubemapwrite(surfCubemapread<T>(s, x, y, z), s, y, x, z);
    surfCubemapLayeredwrite(surfCubemapLayeredread<T>(s, x, y, z), s, y, x, z);
}
template __global__ void surfaces<char>(cudaSurfaceObject_t, int, int, int);
template __global__ void surfaces<uchar2>(cudaSurfaceObject_t, int, int, int);
template __global__ void surfaces<float>(cudaSurfaceObject_t, int, int, int);
template __global__ void surfaces<short4>(cudaSurfaceObject_t, int, int, int);
template __global__ void surfaces<longlong2>(cudaSurfaceObject_t, int, int, int);

template <int M, int N, int K, class T, class C, class D, class A, class B, class Stored = T,
          class... Options>
__device__ void product(void *memory, Options... options) {
    fragment<matrix_a, M, N, K, T, A> a;
    fragment<matrix_b, M, N, K, T, B> b;
    fragment<accumulator, M, N, K, C> c;
    fragment<accumulator, M, N, K, D> d;
    load_matrix_sync(a, (Stored *)memory, 128);
    load_matrix_sync(b, (Stored *)memory, 128);
    load_matrix_sync(c, (C *)memory, 128, mem_col_major);
    if constexpr (K == 128)
        bmma_sync(d, a, b, c, options...);
    else
        mma_sync(d, a, b, c, options...);
    store_matrix_sync((D *)memory, d, 128, mem_row_major);
}

template <int M, int N, int K, class T, class C, class D = C, class Stored = T, class... Options>
__device__ void layouts(void *memory, Options... options) {
    product<M, N, K, T, C, D, row_major, row_major, Stored>(memory, options...);
    product<M, N, K, T, C, D, row_major, col_major, Stored>(memory, options...);
    product<M, N, K, T, C, D, col_major, row_major, Stored>(memory, options...);
    product<M, N, K, T, C, D, col_major, col_major, Stored>(memory, options...);
}

template <int M, int N> __device__ void types(void *memory) {
    layouts<M, N, 16, half, half>(memory);
    layouts<M, N, 16, half, float>(memory);
    layouts<M, N, 16, half, half, float>(memory);
    layouts<M, N, 16, half, float, half>(memory);
    layouts<M, N, 16, __nv_bfloat16, float>(memory);
    layouts<M, N, 16, signed char, int>(memory, true);
    layouts<M, N, 16, unsigned char, int>(memory, false);
}

__global__ void matrices(void *memory) {
    using namespace experimental::precision;
    types<16, 16>(memory);
    types<32, 8>(memory);
    types<8, 32>(memory);
    layouts<16, 16, 8, precision::tf32, float, float, float>(memory);
    layouts<8, 8, 4, double, double>(memory);
    product<8, 8, 32, s4, int, int, row_major, col_major, void>(memory, true);
    product<8, 8, 32, u4, int, int, row_major, col_major, void>(memory, false);
    product<8, 8, 128, b1, int, int, row_major, col_major, void>(memory);
    product<8, 8, 128, b1, int, int, row_major, col_major, void>(memory,
                                                                 experimental::bmmaBitOpAND);
}
