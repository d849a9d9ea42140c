// The driver API's types as programs pass them, where they are not the runtime's. A CUdeviceptr is
// declared as a pointer. tests/runtime/driver_layouts.cu compares them with the toolkit's header.
#pragma once

#include "ir_tools/ptxsim/runtime/abi.h"

typedef struct {
    const void *affinities;
    int affinity_count;
    const void *graphics;
} ContextParameters;

typedef enum { IN_HOST = 1, IN_DEVICE, IN_ARRAY, IN_UNIFIED } Residence;

typedef struct {
    size_t x, y;
    Residence residence;
    void *host, *device;
    const Array *array;
    size_t pitch;
} PlaneEnd;

typedef struct {
    PlaneEnd source, destination;
    size_t width, height;
} PlaneCopy;

typedef struct {
    Position position;
    size_t level;
    Residence residence;
    void *host, *device;
    const Array *array;
    const Context *context; // Only in a copy between peers.
    size_t pitch, height;
} BoxEnd;

typedef struct {
    BoxEnd source, destination;
    Extent extent;
} BoxCopy;

typedef struct {
    Dim3 grid, block;
    uint32_t shared_bytes;
    Stream *stream;
    const LaunchAttribute *attributes;
    uint32_t attribute_count;
} DriverLaunch;

typedef struct {
    KernelParameters common;
    const Kernel *kernel; // Used if `common` has no function.
    const Context *context;
} KernelNode;

typedef enum {
    U8_FORMAT = 1,
    U16_FORMAT,
    U32_FORMAT,
    S8_FORMAT = 8,
    S16_FORMAT,
    S32_FORMAT,
    F16_FORMAT = 0x10,
    F32_FORMAT = 0x20,
} ArrayFormat;

typedef struct {
    ArrayFormat format;
    unsigned channels;
} TexelFormat;

typedef struct {
    size_t width, height;
    TexelFormat texel;
} PlaneDescriptor;

typedef struct {
    Extent extent;
    TexelFormat texel;
    unsigned flags;
} BoxDescriptor;

// Reserved space follows these.
typedef struct {
    ResourceType type;
    const void *object; // The array, the mipmap or the memory.
    TexelFormat texel;
    size_t width, height, pitch;
} DriverResource;

enum {
    READS_INTEGERS = 1,
    HAS_NORMALIZED_COORDINATES = 2,
    IS_SRGB = 0x10,
    DISABLES_TRILINEAR_OPTIMIZATION = 0x20,
    IS_SEAMLESS_CUBEMAP = 0x40,
};

typedef struct {
    int address_modes[3];
    int filters_linearly;
    uint32_t flags, max_anisotropy;
    int filters_levels_linearly;
    float level_bias, min_level, max_level;
    float border_color[4];
    int reserved[12];
} DriverSampling;

typedef enum {
    POINTER_CONTEXT = 1,
    POINTER_RESIDENCE,
    POINTER_ON_DEVICE,
    POINTER_ON_HOST,
    POINTER_SYNCHRONIZES = 6,
    POINTER_BUFFER_ID,
    POINTER_IS_MANAGED,
    POINTER_DEVICE,
    POINTER_IS_SHAREABLE,
    POINTER_RANGE_START,
    POINTER_RANGE_SIZE,
    POINTER_IS_MAPPED,
    POINTER_HANDLE_TYPES,
    POINTER_HAS_RDMA,
    POINTER_PROTECTION,
    POINTER_POOL,
    POINTER_MAPPING_SIZE,
    POINTER_MAPPING_START,
    POINTER_BLOCK_ID,
    POINTER_DECOMPRESSES,
} PointerAttribute;

typedef enum {
    WALL_TIME_OPTION = 2,
    INFO_LOG_OPTION,
    INFO_LOG_SIZE_OPTION,
    ERROR_LOG_OPTION,
    ERROR_LOG_SIZE_OPTION,
} JitOption;

typedef enum { CUBIN_INPUT, PTX_INPUT, FATBIN_INPUT } LinkerInput;

typedef enum { WAIT_AT_LEAST, WAIT_EQUAL, WAIT_AND, WAIT_NOR } WaitCondition;

typedef enum { SYMBOL_FOUND, SYMBOL_UNKNOWN, SYMBOL_TOO_NEW } LookupOutcome;
