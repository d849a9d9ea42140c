// What the self-checking programs share. With no argument a program is small enough for ptxsim.
// With `full` it fills a large GPU, times each kernel, and checks a sample of each result.
// With `timed` it times the small size, which rehearses that under ptxsim. With `model` it fills
// two SMs several times over, for the cycle model.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CUDA_CHECK(call) harness::check_status(call, #call, __FILE__, __LINE__)

// nvcc gives the host these too, and clang does not.
#ifndef __NVCC__
template <typename T> T min(T a, T b) {
    return b < a ? b : a;
}

template <typename T> T max(T a, T b) {
    return a < b ? b : a;
}
#endif

namespace harness {

const size_t FULL_SIZE_SAMPLES = 2000;

static bool is_full_size, is_model_size, is_timed;
static int checks, failures;

inline void check_status(cudaError_t status, const char *what, const char *file, int line) {
    if (status == cudaSuccess)
        return;
    printf("%s:%d: %s: %s\n", file, line, what, cudaGetErrorName(status));
    exit(1);
}

inline void start(int argc, char **argv) {
    is_full_size = argc == 2 && !strcmp(argv[1], "full");
    is_timed = is_full_size || (argc == 2 && !strcmp(argv[1], "timed"));
    is_model_size = argc == 2 && !strcmp(argv[1], "model");
    if (argc > 1 && !is_timed && !is_model_size) {
        fprintf(stderr, "usage: %s [full | timed | model]\n", argv[0]);
        exit(2);
    }
    setvbuf(stdout, nullptr, _IOLBF, 0); // A run that hangs or crashes shows how far it came.
}

inline int finish() {
    printf("%d checks, %d failed\n", checks, failures);
    return failures || !checks;
}

inline int sized(int small, int full) {
    return is_full_size ? full : small;
}

inline int sized(int small, int model, int full) {
    return is_model_size ? model : sized(small, full);
}

inline int blocks_for(long long count, int per_block) {
    return (int)((count + per_block - 1) / per_block);
}

inline uint32_t random_bits() {
    static uint64_t state = 1;
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return (uint32_t)(state >> 32);
}

inline int random_below(int limit) {
    return (int)(random_bits() % limit);
}

inline float random_float(float low = -1, float high = 1) {
    return low + (high - low) * (float)(random_bits() >> 8) / (1 << 24);
}

// Live buffers form a stack, so that every timed run can start from the same contents.
struct DeviceMemory {
    static inline DeviceMemory *newest;
    DeviceMemory *older = newest;
    void *address = nullptr, *saved = nullptr;
    size_t bytes;

    explicit DeviceMemory(size_t size) : bytes(size) {
        CUDA_CHECK(cudaMalloc(&address, bytes));
        newest = this;
    }
    DeviceMemory(const DeviceMemory &) = delete;
    ~DeviceMemory() {
        newest = older;
        CUDA_CHECK(cudaFree(address));
        CUDA_CHECK(cudaFree(saved));
    }
    void save() {
        if (!saved)
            CUDA_CHECK(cudaMalloc(&saved, bytes));
        CUDA_CHECK(cudaMemcpy(saved, address, bytes, cudaMemcpyDeviceToDevice));
    }
    void restore() {
        CUDA_CHECK(cudaMemcpyAsync(address, saved, bytes, cudaMemcpyDeviceToDevice));
    }
};

// An array on the host alone, zeroed.
template <typename T> struct HostArray {
    size_t count;
    T *host;

    explicit HostArray(size_t size) : count(size), host((T *)calloc(size, sizeof(T))) {
    }
    HostArray(const HostArray &) = delete;
    ~HostArray() {
        free(host);
    }
    T &operator[](size_t index) const {
        return host[index];
    }
};

// An array on the device with a copy on the host. Indexing reads the host's copy, which changes
// only on download(): so a check can name a kernel's inputs even if the kernel overwrote them.
template <typename T> struct Buffer : HostArray<T> {
    DeviceMemory memory;
    T *device;

    explicit Buffer(size_t size)
        : HostArray<T>(size), memory(size * sizeof(T)), device((T *)memory.address) {
    }
    template <typename Generator> Buffer(size_t size, Generator element) : Buffer(size) {
        for (size_t index = 0; index < size; index++)
            this->host[index] = element(index);
        upload();
    }
    void upload() {
        CUDA_CHECK(cudaMemcpy(device, this->host, memory.bytes, cudaMemcpyHostToDevice));
    }
    void copy_to(T *destination) const {
        CUDA_CHECK(cudaMemcpy(destination, device, memory.bytes, cudaMemcpyDeviceToHost));
    }
    void download() {
        copy_to(this->host);
    }
};

// Generators for a Buffer.
inline auto uniform(float low = -1, float high = 1) {
    return [=](size_t) { return random_float(low, high); };
}

inline auto below(int limit) {
    return [=](size_t) { return random_below(limit); };
}

template <typename T> auto filled_with(T value) {
    return [=](size_t) { return value; };
}

// Overwrites the L2 cache, so that no run finds its input there. It also keeps the GPU busy while
// the host queues the launch, whose latency thus stays out of the time.
inline void flush_l2() {
    static void *filler;
    static size_t bytes;
    if (!filler) {
        int l2_bytes;
        CUDA_CHECK(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0));
        bytes = 4 * (size_t)l2_bytes;
        CUDA_CHECK(cudaMalloc(&filler, bytes));
    }
    CUDA_CHECK(cudaMemsetAsync(filler, 0, bytes));
}

// Prints `time`, the name, and each run's milliseconds, with tabs between.
template <typename Launch> void print_times(const char *name, Launch launch) {
    const int warm_ups = sized(0, 3), timed_runs = sized(2, 15);
    HostArray<float> times(warm_ups + timed_runs);
    cudaEvent_t before, after;
    CUDA_CHECK(cudaEventCreate(&before));
    CUDA_CHECK(cudaEventCreate(&after));
    for (DeviceMemory *memory = DeviceMemory::newest; memory; memory = memory->older)
        memory->save();
    for (size_t index = 0; index < times.count; index++) {
        for (DeviceMemory *memory = DeviceMemory::newest; memory; memory = memory->older)
            memory->restore();
        flush_l2();
        CUDA_CHECK(cudaEventRecord(before));
        launch();
        check_status(cudaGetLastError(), name, __FILE__, __LINE__);
        CUDA_CHECK(cudaEventRecord(after));
        check_status(cudaEventSynchronize(after), name, __FILE__, __LINE__);
        CUDA_CHECK(cudaEventElapsedTime(&times[index], before, after));
    }
    CUDA_CHECK(cudaEventDestroy(before));
    CUDA_CHECK(cudaEventDestroy(after));
    printf("time\t%s", name);
    for (size_t index = warm_ups; index < times.count; index++)
        printf("\t%.6f", times[index]);
    printf("\n");
}

// Leaves every buffer as one call of `launch` would.
template <typename Launch> void run(const char *name, Launch launch) {
    if (is_model_size)
        flush_l2();
    if (is_timed)
        print_times(name, launch);
    else
        launch();
    check_status(cudaGetLastError(), name, __FILE__, __LINE__);
    check_status(cudaDeviceSynchronize(), name, __FILE__, __LINE__);
}

inline void expect(const char *name, bool holds) {
    checks++;
    failures += !holds;
    if (!holds)
        printf("FAILED %s\n", name);
}

// `is_right(index, value)` judges each element of the device's copy, and says what it wanted.
template <typename T, typename Judge>
void expect_each(const char *name, const Buffer<T> &buffer, Judge is_right) {
    HostArray<T> result(buffer.count);
    buffer.copy_to(result.host);
    size_t step = is_full_size ? buffer.count / FULL_SIZE_SAMPLES | 1 : 1, index = 0;
    while (index < buffer.count && is_right(index, result[index]))
        index += step;
    expect(name, index >= buffer.count);
}

template <typename T, typename Reference>
void expect_equal(const char *name, const Buffer<T> &buffer, Reference reference) {
    expect_each(name, buffer, [&](size_t index, T got) {
        T wanted = (T)reference(index);
        if (got != wanted)
            printf("%s[%zu] is %.20Lg, not %.20Lg\n", name, index, (long double)got,
                   (long double)wanted);
        return got == wanted;
    });
}

// The tolerance is relative, and absolute for values under 1.
inline bool is_near(const char *name, size_t index, double got, double wanted, double tolerance) {
    bool near = fabs(got - wanted) <= tolerance * fmax(1, fabs(wanted));
    if (!near)
        printf("%s[%zu] is %.17g, not %.17g\n", name, index, got, wanted);
    return near;
}

template <typename T, typename Reference>
void expect_near(const char *name, const Buffer<T> &buffer, double tolerance, Reference reference) {
    expect_each(name, buffer, [&](size_t index, T got) {
        return is_near(name, index, (double)got, reference(index), tolerance);
    });
}

// The sum of term(0) to term(count - 1), in double.
template <typename Term> double sum_over(long long count, Term term) {
    double sum = 0;
    for (long long index = 0; index < count; index++)
        sum += term(index);
    return sum;
}

} // namespace harness

using namespace harness;
