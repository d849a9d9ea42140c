// A case runs twice: with a kernel, then wholly on the host. Both runs must SEE the same values.
#include <cstddef>
#include <cstdio>
#include <limits>
#include <new>
#include <type_traits>
#include <unistd.h>
#define HD __host__ __device__
#define NOINLINE __attribute__((noinline))
#define SEE(...) hunt::see(__LINE__, (unsigned long long)(__VA_ARGS__))
#define SEE_BYTES(...) hunt::see_bytes(__LINE__, (__VA_ARGS__))
#define DISTANCE(from, to) hunt::distance((const void *)(from), (const void *)(to))
#define RUN(seed, ...)                                                                             \
    (hunt::on_device ? kernel_##seed<<<1, 1, 16>>>(__VA_ARGS__),                                   \
     hunt::wait()    : run_##seed(__VA_ARGS__))

#ifdef __CUDA_ARCH__
#define SHARED __shared__
#define DYNAMIC_SHARED(name) extern __shared__ unsigned name[]
#else
#define SHARED static
#define DYNAMIC_SHARED(name) unsigned *name = hunt::dynamic_shared
// nvcc declares the built-in variables for the host too, by these names, and does not define them.
asm(".pushsection .rodata; .balign 4;"
    "__device_builtin_variable_threadIdx: .long 0, 0, 0;"
    "__device_builtin_variable_blockDim: .long 1, 1, 1;"
    "__device_builtin_variable_warpSize: .long 32; .popsection");
#endif

// clang has no __managed__. An INITIALIZED variable is only read, so each side may have its own.
#ifndef __clang__
#define MANAGED __managed__
#define INITIALIZED __managed__
#elif defined __CUDA_ARCH__
#define MANAGED __device__
#define INITIALIZED __device__
#else
#define MANAGED __device__
#define INITIALIZED
#endif

namespace hunt {
const int LOG_SIZE = 4096;
struct Log {
    int count, lines[LOG_SIZE];
    unsigned long long values[LOG_SIZE];
};
__device__ Log *shared_log; // The host has the same pointer in its shadow of the variable.
bool on_device;
unsigned dynamic_shared[4];
char *memory;
const int MEMORY_SIZE = 3 << 15;

HD NOINLINE void see(int line, unsigned long long value) {
    Log &log = *shared_log;
    if (log.count < LOG_SIZE)
        log.lines[log.count] = line, log.values[log.count++] = value;
}

template <class T> HD NOINLINE void see_bytes(int line, T value) {
    unsigned long long words[2] = {0, 0};
    memcpy(words, &value, sizeof value);
    see(line, words[0]), see(line, words[1]), see(line, sizeof value);
}

HD NOINLINE long distance(const void *from, const void *to) {
    return (long)to - (long)from;
}

struct Pair {
    unsigned first, second;
};
struct Two {
    unsigned items[2];
    HD unsigned *begin() {
        return items;
    }
    HD unsigned *end() {
        return items + 2;
    }
};
struct Guard {
    unsigned id;
    HD Guard(unsigned given) : id(given) {
    }
    HD ~Guard() {
        SEE(id);
    }
    HD explicit operator bool() const {
        return id & 1;
    }
};

void check(cudaError_t status) {
    if (status)
        printf("wrong: %s\n", cudaGetErrorName(status)), exit(1);
}
void wait() {
    check(cudaGetLastError()), check(cudaDeviceSynchronize());
}

// The host's run uses the shadow that nvcc gives each device variable.
void fill(const void *symbol, const void *value, size_t size) {
    if (on_device)
        check(cudaMemcpyToSymbol(symbol, value, size));
    else
        memcpy((void *)symbol, value, size);
}
void fill(const void *symbol, unsigned value) {
    fill(symbol, &value, sizeof value);
}
void initially(const void *symbol, unsigned value) {
    if (!on_device)
        fill(symbol, value);
}
unsigned fetch(const void *symbol) {
    unsigned value;
    if (!on_device)
        return *(const unsigned *)symbol;
    check(cudaMemcpyFromSymbol(&value, symbol, sizeof value));
    return value;
}

void run(void (*body)(), bool device) {
    on_device = device, shared_log->count = 0;
    memset(memory, 0, MEMORY_SIZE);
    body();
    SEE(0); // A run that sees fewer values differs here.
}

bool agrees(void (*body)()) {
    static Log device;
    const Log &log = *shared_log;
    run(body, true);
    device = log;
    run(body, false);
    for (int i = 0; i < log.count; i++)
        if (device.lines[i] != log.lines[i] || device.values[i] != log.values[i]) {
            printf("wrong: the host sees %#llx at line %d, the device %#llx at line %d\n",
                   log.values[i], log.lines[i], device.values[i], device.lines[i]);
            return false;
        }
    return puts("right"), true;
}

// Runs the cases from the index given on the command line, and prints a line for each.
int run_all(void (*const *cases)(), int argc, char **argv) {
    bool right = true;
    setlinebuf(stdout);
    check(cudaMallocManaged(&memory, MEMORY_SIZE));
    check(cudaMallocManaged(&shared_log, sizeof(Log)));
    check(cudaMemcpyToSymbol(shared_log, &shared_log, sizeof shared_log));
    for (cases += argc > 1 ? atoi(argv[1]) : 0; *cases; cases++) {
        alarm(20); // A case that never ends is the one to blame.
        right &= agrees(*cases);
    }
    return !right;
}
} // namespace hunt
