// The CUDA runtime's types as programs pass them, from its API reference, so that the stand-in
// builds with no toolkit. tests/runtime/layouts.cu compares them with the toolkit's headers.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The statuses that the stand-in returns: ours, CUDA's name, the number, the description.
#define STATUSES(X)                                                                                \
    X(SUCCESS, cudaSuccess, 0, "no error")                                                         \
    X(INVALID_VALUE, cudaErrorInvalidValue, 1, "invalid argument")                                 \
    X(OUT_OF_MEMORY, cudaErrorMemoryAllocation, 2, "out of memory")                                \
    X(NOT_INITIALIZED, cudaErrorInitializationError, 3, "the driver is not initialized")           \
    X(INVALID_CONFIGURATION, cudaErrorInvalidConfiguration, 9, "invalid launch configuration")     \
    X(INVALID_PITCH, cudaErrorInvalidPitchValue, 12, "invalid pitch")                              \
    X(INVALID_SYMBOL, cudaErrorInvalidSymbol, 13, "invalid device symbol")                         \
    X(INVALID_CHANNELS, cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")       \
    X(INVALID_DIRECTION, cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction")            \
    X(INVALID_FILTER, cudaErrorInvalidFilterSetting, 26, "only floats can be filtered linearly")   \
    X(INVALID_NORMALIZATION, cudaErrorInvalidNormSetting, 27, "that type cannot be normalized")    \
    X(MISSING_CONFIGURATION, cudaErrorMissingConfiguration, 52, "no launch was configured")        \
    X(INVALID_FUNCTION, cudaErrorInvalidDeviceFunction, 98, "invalid device function")             \
    X(INVALID_DEVICE, cudaErrorInvalidDevice, 101, "invalid device ordinal")                       \
    X(INVALID_CONTEXT, cudaErrorDeviceUninitialized, 201, "no valid context")                      \
    X(UNSUPPORTED_LIMIT, cudaErrorUnsupportedLimit, 215, "no such limit")                          \
    X(FILE_NOT_FOUND, cudaErrorFileNotFound, 301, "file not found")                                \
    X(INVALID_HANDLE, cudaErrorInvalidResourceHandle, 400, "invalid resource handle")              \
    X(ILLEGAL_STATE, cudaErrorIllegalState, 401, "not possible in the present state")              \
    X(SYMBOL_NOT_FOUND, cudaErrorSymbolNotFound, 500, "named symbol not found")                    \
    X(NOT_READY, cudaErrorNotReady, 600, "the work has not finished")                              \
    X(ILLEGAL_ADDRESS, cudaErrorIllegalAddress, 700, "a kernel made an illegal memory access")     \
    X(OUT_OF_RESOURCES, cudaErrorLaunchOutOfResources, 701, "the launch needs too many resources") \
    X(LAUNCH_TIMEOUT, cudaErrorLaunchTimeout, 702, "a kernel can never finish")                    \
    X(PEER_NOT_ENABLED, cudaErrorPeerAccessNotEnabled, 705, "peer access is not enabled")          \
    X(CONTEXT_DESTROYED, cudaErrorContextIsDestroyed, 709, "the context was destroyed")            \
    X(ASSERTION_FAILED, cudaErrorAssert, 710, "an assertion failed in a kernel")                   \
    X(ALREADY_REGISTERED, cudaErrorHostMemoryAlreadyRegistered, 712, "memory already registered")  \
    X(NOT_REGISTERED, cudaErrorHostMemoryNotRegistered, 713, "memory not registered")              \
    X(STACK_ERROR, cudaErrorHardwareStackError, 714, "a kernel overflowed its stack")              \
    X(ILLEGAL_INSTRUCTION, cudaErrorIllegalInstruction, 715, "a kernel misused an instruction")    \
    X(MISALIGNED_ADDRESS, cudaErrorMisalignedAddress, 716, "misaligned address")                   \
    X(WRONG_SPACE, cudaErrorInvalidAddressSpace, 717, "an address is in the wrong space")          \
    X(INVALID_PC, cudaErrorInvalidPc, 718, "invalid program counter")                              \
    X(LAUNCH_FAILURE, cudaErrorLaunchFailure, 719, "unspecified launch failure")                   \
    X(GRID_TOO_LARGE, cudaErrorCooperativeLaunchTooLarge, 720, "too many cooperative blocks")      \
    X(NOT_PERMITTED, cudaErrorNotPermitted, 800, "operation not permitted")                        \
    X(NOT_SUPPORTED, cudaErrorNotSupported, 801, "operation not supported")                        \
    X(CAPTURE_UNSUPPORTED, cudaErrorStreamCaptureUnsupported, 900, "not allowed during capture")   \
    X(CAPTURE_UNMATCHED, cudaErrorStreamCaptureUnmatched, 903, "capture began in another stream")  \
    X(UPDATE_FAILED, cudaErrorGraphExecUpdateFailure, 910, "the graph could not be updated")       \
    X(INVALID_CLUSTER, cudaErrorInvalidClusterSize, 912, "invalid cluster size")

#define ENUMERATE_STATUS(ours, theirs, number, description) ours = (number),
typedef enum { STATUSES(ENUMERATE_STATUS) } Status;

typedef struct {
    uint32_t x, y, z;
} Dim3;

typedef struct {
    size_t width, height, depth;
} Extent;

typedef struct {
    size_t x, y, z;
} Position;

typedef struct {
    void *pointer;
    size_t pitch, width, height;
} PitchedPointer;

// Programs see these only as pointers.
typedef struct Array Array;
typedef struct Context Context;
typedef struct Event Event;
typedef struct Graph Graph;
typedef struct GraphNode GraphNode;
typedef struct Kernel Kernel;
typedef struct MipmappedArray MipmappedArray;
typedef struct Module Module;
typedef struct Pool Pool;
typedef struct Stream Stream;

typedef enum {
    HOST_TO_HOST,
    HOST_TO_DEVICE,
    DEVICE_TO_HOST,
    DEVICE_TO_DEVICE,
    INFER_DIRECTION,
} Direction;

typedef struct {
    const Array *array; // Or else `memory`.
    Position position;
    PitchedPointer memory;
} CopyEnd;

typedef struct {
    CopyEnd source, destination;
    Extent extent; // Its width counts texels if either end is an array, and otherwise bytes.
    Direction direction;
} CopyParameters;

typedef struct {
    void *destination;
    size_t pitch;
    uint32_t value, element_size;
    size_t width, height;
} FillParameters;

typedef struct {
    const void *function;
    Dim3 grid, block;
    uint32_t shared_bytes;
    void **arguments, **extra;
} KernelParameters;

typedef struct {
    void (*function)(void *);
    void *data;
} HostParameters;

typedef enum { UNREGISTERED_MEMORY, HOST_MEMORY, DEVICE_MEMORY, MANAGED_MEMORY } MemoryType;

// CUDA 13 adds reserved space after these.
typedef struct {
    MemoryType type;
    int device;
    const void *device_pointer, *host_pointer;
} PointerAttributes;

typedef struct {
    size_t shared_bytes, constant_bytes, local_bytes;
    int max_threads, registers, ptx_version, binary_version, caches_globals;
    int max_dynamic_shared_bytes, shared_carveout;
    int needs_cluster;
    Dim3 required_cluster;
    int cluster_policy, allows_large_clusters, reserved[16];
} FunctionAttributes;

typedef enum {
    MAX_THREADS_ATTRIBUTE,
    SHARED_BYTES_ATTRIBUTE,
    CONSTANT_BYTES_ATTRIBUTE,
    LOCAL_BYTES_ATTRIBUTE,
    REGISTERS_ATTRIBUTE,
    PTX_VERSION_ATTRIBUTE,
    BINARY_VERSION_ATTRIBUTE,
    CACHES_GLOBALS_ATTRIBUTE,
    MAX_DYNAMIC_SHARED_ATTRIBUTE,
    SHARED_CARVEOUT_ATTRIBUTE,
    NEEDS_CLUSTER_ATTRIBUTE,
    CLUSTER_WIDTH_ATTRIBUTE,
    CLUSTER_HEIGHT_ATTRIBUTE,
    CLUSTER_DEPTH_ATTRIBUTE,
    LARGE_CLUSTERS_ATTRIBUTE,
    CLUSTER_POLICY_ATTRIBUTE,
} FunctionAttribute;

// The keys of a launch's `extra` list.
enum { END_OF_EXTRAS, ARGUMENT_BUFFER_EXTRA, ARGUMENT_SIZE_EXTRA };

typedef enum { DEVICE_LOCATION = 1, HOST_LOCATION } LocationType;

typedef struct {
    LocationType type;
    int id;
} Location;

typedef enum { NO_ACCESS, READ_ACCESS, READ_WRITE_ACCESS = 3 } Protection;

typedef struct {
    Location location;
    Protection protection;
} AccessRight;

enum { PINNED_ALLOCATION = 1 };

// How the properties of a pool, and those of cuMemCreate's memory, begin.
typedef struct {
    int type, shareable_handles;
    Location location;
    void *windows_security;
    uint64_t limit; // A pool's size. For cuMemCreate, flags that change only speed.
} MemoryProperties;

typedef enum {
    LAST_REUSE_POLICY = 3,
    RELEASE_THRESHOLD,
    RESERVED_BYTES,
    MOST_RESERVED_BYTES,
    USED_BYTES,
    MOST_USED_BYTES,
} PoolAttribute;

enum {
    COOPERATIVE_LAUNCH_ATTRIBUTE = 2,
    CLUSTER_LAUNCH_ATTRIBUTE = 4,
    PROGRAMMATIC_EVENT_LAUNCH_ATTRIBUTE = 7,
    COMPLETION_EVENT_LAUNCH_ATTRIBUTE = 12,
};

typedef struct {
    int id;
    union {
        int is_cooperative;
        Dim3 cluster;
        Event *event;
        char padding[64];
    };
} LaunchAttribute;

typedef struct {
    Dim3 grid, block;
    size_t shared_bytes;
    Stream *stream;
    const LaunchAttribute *attributes;
    uint32_t attribute_count;
} LaunchConfiguration;

typedef struct {
    int bits[4];
    int kind;
} ChannelFormat;

enum { LAYERED_ARRAY = 1, CUBEMAP_ARRAY = 4 };

typedef enum { ARRAY_RESOURCE, MIPMAP_RESOURCE, LINEAR_RESOURCE, PITCHED_RESOURCE } ResourceType;

// CUDA 13 adds reserved space after these.
typedef struct {
    ResourceType type;
    union {
        const Array *array;
        const MipmappedArray *mipmap;
        const void *pointer;
    };
    ChannelFormat format;
    size_t width; // In bytes for a linear resource, in texels for a pitched one.
    size_t height, pitch;
} Resource;

typedef struct {
    int address_modes[3];
    int filters_linearly, reads_normalized_float, is_srgb;
    float border_color[4];
    int has_normalized_coordinates;
    uint32_t max_anisotropy;
    int filters_levels_linearly;
    float level_bias, min_level, max_level;
    int disables_trilinear_optimization, is_seamless_cubemap;
} Sampling;

typedef enum { UPDATED, TOPOLOGY_CHANGED = 2, NODE_TYPE_CHANGED } UpdateOutcome;

typedef struct {
    UpdateOutcome outcome;
    const GraphNode *node, *from_node;
} UpdateResult;

enum { DEVICE_PROPERTIES_BYTES = 1008, DEVICE_PROPERTIES_BYTES_12 = 1032 };
