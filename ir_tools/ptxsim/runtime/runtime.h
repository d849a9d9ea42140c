// What the parts of the stand-in CUDA runtime share. It serves one simulated device, and runs all
// work at the moment that it is submitted: that is one of the orders that streams allow.
#pragma once

#include "common/support/arena.h"
#include "ir_tools/ptxsim/ptxsim.h"
#include "ir_tools/ptxsim/runtime/abi.h"

#define EXPORTED __attribute__((visibility("default")))

// Begins the definition of an exported function.
#define ENTRY_RETURNING(Type, name, ...)                                                           \
    EXPORTED Type name(__VA_ARGS__);                                                               \
    Type name(__VA_ARGS__)

// Likewise, with the other names that `-default-stream per-thread` may call it by.
#define ENTRY(name, ...)                                                                           \
    EXPORTED Status name##_ptsz(__VA_ARGS__) __attribute__((alias(#name)));                        \
    EXPORTED Status name##_ptds(__VA_ARGS__) __attribute__((alias(#name)));                        \
    ENTRY_RETURNING(Status, name, __VA_ARGS__)

// Another name, which CUDA 12 has for a function that is defined above it.
#define ALSO_KNOWN_AS(other, name)                                                                 \
    EXPORTED __typeof__(name) other __attribute__((alias(#name))),                                 \
        other##_ptsz __attribute__((alias(#name)))

// release.c

extern const int runtime_major_version;

// state.c

// Keeps other host threads out of the runtime until the end of the enclosing block.
#define SERIALIZE() __attribute__((cleanup(unlock_runtime), unused)) int lock = lock_runtime()
int lock_runtime(void);
void unlock_runtime(int *lock);

extern Arena runtime_arena; // Never released, so no handle is ever used for a second object.

// A kernel's fault. As on a GPU, later calls return it until the device is reset.
extern Status device_fault;

// Returns the status, having noted a failure for cudaGetLastError.
Status report(Status status);

// What a call that waits for the device returns.
Status synchronize(void);

typedef enum {
    ARRAY_HANDLE = 1,
    EVENT_HANDLE,
    EXECUTABLE_HANDLE,
    GRAPH_HANDLE,
    LIBRARY_HANDLE,
    MIPMAP_HANDLE,
    NODE_HANDLE,
    STREAM_HANDLE,
} HandleKind;

void *handle_create(HandleKind kind, size_t size);
bool handle_is(HandleKind kind, const void *handle);
Status handle_destroy(HandleKind kind, const void *handle);

// properties.c

enum {
    DEVICE_ARCHITECTURE = 90,
    DEFAULT_BLOCK_SHARED_BYTES = 48 * 1024,
    RESERVED_BLOCK_SHARED_BYTES = 1024,
    MULTIPROCESSOR_SHARED_BYTES = SIM_MAX_SHARED_BYTES + RESERVED_BLOCK_SHARED_BYTES,
    MULTIPROCESSOR_THREADS = 2048,
    MULTIPROCESSOR_BLOCKS = 32,
    MULTIPROCESSOR_REGISTERS = 65536,
    PITCH_ALIGNMENT = 512,
};
#define DEVICE_MEMORY_BYTES ((size_t)8 << 30)

// modules.c

struct Kernel {
    Module *module;
    const char *name;
    SimKernel *code;
    int max_dynamic_shared_bytes, shared_carveout;
};

// By a kernel's host stub or by its handle, loading its module if need be. Null for neither.
Kernel *find_kernel(const void *function);
bool find_registered_variable(const void *symbol, SimVariable *variable);
void reset_modules(void);

// functions.c

int resident_blocks(const Kernel *kernel, uint64_t threads, size_t dynamic_shared_bytes);

// memory.c

Status allocate(void **pointer, SimMemoryKind kind, size_t size);
Status release(const void *pointer);
void release_all_memory(void);

// arrays.c

struct Array {
    ChannelFormat format;
    Extent extent;
    unsigned flags;
    SimImage image;
};

struct MipmappedArray {
    Array *levels[SIM_MAX_LEVELS];
    unsigned level_count;
};

// Zero for a format that CUDA does not allow.
unsigned texel_bytes(const ChannelFormat *format);

// Work: what a stream runs, or a graph keeps for later.

typedef struct {
    uint64_t address;
    size_t pitch, slice_pitch;
    bool must_be_allocated; // Or else it may be any of the host's memory.
} Region;

typedef enum { NO_WORK, LAUNCH_WORK, COPY_WORK, FILL_WORK, HOST_WORK, EVENT_WORK } WorkKind;

typedef struct {
    WorkKind kind;
    union {
        struct {
            Kernel *kernel;
            SimLaunch launch;
        };
        struct {
            Region destination, source;
            Extent extent; // Its width counts bytes.
            uint32_t fill_value, fill_size;
        };
        HostParameters host;
        Event *event;
    };
} Work;

// launches.c and copies.c. Preparing checks the arguments, and reports what is wrong with them.

Status prepare_launch(Work *work, const void *function, SimLaunch launch);
Status prepare_copy(Work *work, const CopyParameters *copy);
Status prepare_fill(Work *work, const FillParameters *fill);
CopyParameters linear_copy(void *destination, const void *source, size_t size, Direction direction);
Status perform_launch(const Work *work);
Status perform_copy(const Work *work);
Status perform_fill(const Work *work);

// streams.c

// Performs the work, or adds it to the graph that the stream is capturing.
Status submit(Stream *handle, const Work *work);
Status record_event(Event *event, Stream *stream);
bool is_capturing(Stream *handle);

// graphs.c

Graph *graph_create(void);
GraphNode *graph_append(Graph *graph, const Work *work);
