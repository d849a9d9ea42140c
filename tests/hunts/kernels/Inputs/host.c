// Usage: ptxsim kernels_host REFERENCE.so PTX...
// Runs a generated kernel on the host, then each of its PTX builds, and compares the memory that
// they leave. The host runs the threads in two orders, which must agree: the kernel has no race.
// The status is 0 if all agree, 1 if a build does not, and 2 if the kernel itself is at fault.
#include "tests/hunts/kernels/Inputs/reference.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

int cudaLibraryLoadFromFile(void **library, const char *path, void *, void *, unsigned, void *,
                            void *, unsigned);
int cudaLibraryGetKernel(void **kernel, void *library, const char *name);
int cudaMalloc(void *pointer, size_t size);
int cudaMemcpy(void *to, const void *from, size_t size, int direction);
int cudaLaunchKernel(void *kernel, Triple grid, Triple block, void **arguments, size_t shared_bytes,
                     void *stream);
int cudaDeviceSynchronize(void);
const char *cudaGetErrorString(int status);
enum { EITHER_DIRECTION = 4 };

// program.py relies on these figures, and on the ranges in fill_inputs.
enum { BLOCKS = 2, THREADS = 64, ALL = BLOCKS * THREADS, INPUT_WORDS = 8192, ROUNDS = 2 };
enum { ROW_SPACING = 100 };
enum { STACK_SIZE = 128 << 10, BUILD_IS_WRONG = 1, KERNEL_IS_WRONG = 2 };

typedef struct {
    _Alignas(256) uint32_t out[ALL * (64 + ROW_SPACING)];
    uint32_t tally[64];
    float real_out[ALL * 8];
    // The rest is not compared.
    uint32_t in[INPUT_WORDS];
    float real_in[INPUT_WORDS];
    uint32_t scratch[ALL * 256];
} Memory;

typedef struct {
    int8_t tiny;
    uint16_t half;
    uint32_t divisor, nearly_wrapped;
    uint64_t wide;
    uint32_t words[4];
    float real;
    uint32_t spare[8], spare_scalar;
} Settings;

typedef struct {
    uint32_t *out, *alias, *in, *tally, *scratch;
    float *real_out, *real_in;
    int n;
    Settings settings;
} Arguments;

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 32;
}

static uint32_t edgy_word(uint64_t *state) {
    static const uint32_t edges[] = {0, 1, ~0u, 0x80000000, 0x7fffffff, 0x8000, 0xffff, 0x80808080};
    uint32_t choice = next_random(state) % 32, word = next_random(state);
    return choice < 8 ? edges[choice] : choice < 12 ? word % 64 : word;
}

static Arguments fill_inputs(Memory *memory, Memory *addressed, uint64_t state) {
    memset(memory, 0, sizeof *memory);
    for (int index = 0; index < INPUT_WORDS; index++) {
        memory->in[index] = edgy_word(&state);
        memory->real_in[index] = (float)((int)(next_random(&state) % 129) - 64);
    }
    for (size_t index = 0; index < sizeof memory->out / sizeof *memory->out; index++)
        memory->out[index] = edgy_word(&state);
    Arguments arguments = {addressed->out,     addressed->out + next_random(&state) % 4,
                           addressed->in,      addressed->tally,
                           addressed->scratch, addressed->real_out,
                           addressed->real_in, .n = (int)(next_random(&state) % 13)};
    Settings *settings = &arguments.settings;
    memcpy(settings, memory->in + 64, sizeof *settings);
    settings->divisor = 2 + (next_random(&state) >> (1 + next_random(&state) % 31));
    settings->divisor = settings->divisor > INT32_MAX ? 3 : settings->divisor;
    settings->nearly_wrapped = -4u;
    settings->real = memory->real_in[0];
    return arguments;
}

Triple thread_index, block_index, block_size = {THREADS, 1, 1}, grid_size = {BLOCKS, 1, 1};
_Alignas(16) uint32_t dynamic_shared[THREADS + 1];

typedef enum { RUNNING, AT_BARRIER, IN_WARP_OPERATION, FINISHED } State;

typedef struct {
    ucontext_t context;
    State state;
    unsigned mask;
    uint64_t given, received[32];
} Thread;

static Thread threads[THREADS];
static ucontext_t scheduler;
static Arguments current_arguments;
static void (*reference)(uint32_t *, uint32_t *, uint32_t *, uint32_t *, uint32_t *, float *,
                         float *, int, Settings);

static const uint64_t *wait_in(State state) {
    Thread *self = &threads[thread_index.x];
    if (self->state == state)
        swapcontext(&self->context, &scheduler);
    return self->received;
}

int meet_block(int test) {
    threads[thread_index.x].state = AT_BARRIER;
    threads[thread_index.x].given = test != 0;
    uint64_t arrived = 0, count = 0;
    for (Thread *thread = threads; thread < threads + THREADS; thread++) {
        arrived += thread->state == AT_BARRIER;
        count += thread->given;
    }
    for (Thread *thread = threads; arrived == THREADS && thread < threads + THREADS; thread++) {
        thread->state = RUNNING;
        thread->received[0] = count;
    }
    return (int)wait_in(AT_BARRIER)[0];
}

const uint64_t *meet_warp(unsigned mask, uint64_t value) {
    Thread *self = &threads[thread_index.x], *warp = &threads[thread_index.x & ~31u];
    self->state = IN_WARP_OPERATION;
    self->mask = mask;
    self->given = value;
    uint64_t values[32] = {0};
    for (unsigned lane = 0; lane < 32; lane++) {
        if (!(mask >> lane & 1))
            continue;
        if (warp[lane].state != IN_WARP_OPERATION || warp[lane].mask != mask)
            return wait_in(IN_WARP_OPERATION);
        values[lane] = warp[lane].given;
    }
    for (unsigned lane = 0; lane < 32; lane++) {
        if (mask >> lane & 1) {
            warp[lane].state = RUNNING;
            memcpy(warp[lane].received, values, sizeof values);
        }
    }
    return self->received;
}

static void run_thread(void) {
    const Arguments *given = &current_arguments;
    reference(given->out, given->alias, given->in, given->tally, given->scratch, given->real_out,
              given->real_in, given->n, given->settings);
    threads[thread_index.x].state = FINISHED;
}

static _Noreturn void fail(int status, const char *subject, const char *fault) {
    printf("%s: %s\n", subject, fault);
    exit(status);
}

static void run_block(bool backward) {
    static char stacks[THREADS][STACK_SIZE];
    for (int index = 0; index < THREADS; index++) {
        Thread *thread = &threads[index];
        thread->state = RUNNING;
        getcontext(&thread->context);
        thread->context.uc_stack = (stack_t){.ss_sp = stacks[index], .ss_size = STACK_SIZE};
        thread->context.uc_link = &scheduler;
        makecontext(&thread->context, run_thread, 0);
    }
    for (unsigned step = 0, idle = 0; idle < THREADS; step++) {
        thread_index.x = (backward ? ~step : step) % THREADS;
        idle = threads[thread_index.x].state == RUNNING ? 0 : idle + 1;
        if (!idle)
            swapcontext(&scheduler, &threads[thread_index.x].context);
    }
    for (int index = 0; index < THREADS; index++)
        if (threads[index].state != FINISHED)
            fail(KERNEL_IS_WRONG, "reference", "its threads wait for each other for ever");
}

static void run_reference(Memory *memory, uint64_t seed, bool backward) {
    current_arguments = fill_inputs(memory, memory, seed);
    for (unsigned block = 0; block < BLOCKS; block++) {
        block_index.x = backward ? BLOCKS - 1 - block : block;
        run_block(backward);
    }
}

static void check(const char *path, int status) {
    if (status)
        fail(BUILD_IS_WRONG, path, cudaGetErrorString(status));
}

static void run_build(const char *path, void *kernel, Memory *memory, uint64_t seed) {
    static Memory *device;
    if (!device)
        check(path, cudaMalloc(&device, sizeof *device));
    Arguments given = fill_inputs(memory, device, seed);
    void *parameters[] = {&given.out,     &given.alias,   &given.in,
                          &given.tally,   &given.scratch, &given.real_out,
                          &given.real_in, &given.n,       &given.settings};
    check(path, cudaMemcpy(device, memory, sizeof *memory, EITHER_DIRECTION));
    check(path,
          cudaLaunchKernel(kernel, grid_size, block_size, parameters, sizeof dynamic_shared, 0));
    check(path, cudaDeviceSynchronize());
    check(path, cudaMemcpy(memory, device, sizeof *memory, EITHER_DIRECTION));
}

// NaNs are all alike: the host's have other bits than the GPU's.
static void compare(int status, const char *subject, const Memory *expected, const Memory *actual) {
    const uint32_t *wanted = (const uint32_t *)expected, *found = (const uint32_t *)actual;
    size_t first_real = (const uint32_t *)expected->real_out - wanted;
    for (size_t word = 0; wanted + word < expected->in; word++) {
        if (wanted[word] == found[word] ||
            (word >= first_real && wanted[word] << 1 > 0xff000000 && found[word] << 1 > 0xff000000))
            continue;
        char fault[100];
        snprintf(fault, sizeof fault, "word %zu is 0x%x, not 0x%x", word, found[word],
                 wanted[word]);
        fail(status, subject, fault);
    }
}

int main(int count, char **arguments) {
    void *library = count > 2 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    if (!library)
        fail(KERNEL_IS_WRONG, "reference", count > 2 ? dlerror() : "no files given");
    reference = dlsym(library, "kernel");
    uint64_t seed = *(const uint64_t *)dlsym(library, "input_seed") * ROUNDS;
    static Memory expected[ROUNDS], actual;
    for (int round = 0; round < ROUNDS; round++)
        run_reference(&expected[round], seed + round, false);
    run_reference(&actual, seed, true);
    compare(KERNEL_IS_WRONG, "reference", &expected[0], &actual);
    for (char **path = arguments + 2; *path; path++) {
        void *kernel;
        check(*path, cudaLibraryLoadFromFile(&library, *path, 0, 0, 0, 0, 0, 0));
        check(*path, cudaLibraryGetKernel(&kernel, library, "kernel"));
        for (int round = 0; round < ROUNDS; round++) {
            run_build(*path, kernel, &actual, seed + round);
            compare(BUILD_IS_WRONG, *path, &expected[round], &actual);
        }
    }
}
