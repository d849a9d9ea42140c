// What the device says of itself: a small GPU of compute capability 9.0. One table answers
// cudaDeviceGetAttribute and, read in order, lays out cudaDeviceProp.
#include "ir_tools/ptxsim/device/settings.h"
#include "ir_tools/ptxsim/runtime/runtime.h"
#include "ir_tools/ptxsim/timing/model.h"
#include "ir_tools/ptxsim/timing/parameters.h"

#include <string.h>

typedef enum {
    INT,    // A member of cudaDeviceProp.
    SIZE,   // Likewise, a size_t.
    INT_12, // A member until CUDA 13 dropped it.
    NONE,   // Only an attribute.
} Member;

typedef struct {
    Member member;
    int attributes[3]; // For an array, each element's cudaDeviceAttr. Zero for none.
    uint64_t values[3];
} Property;

enum { NAME_BYTES = 256, NAME_AND_IDENTITY_BYTES = 284, LAST_ATTRIBUTE = 147 };

// The members after the last one here are all zero.
static const Property properties[] = {
    {SIZE, {0}, {DEVICE_MEMORY_BYTES}},
    {SIZE, {8}, {DEFAULT_BLOCK_SHARED_BYTES}},
    {INT, {12}, {MULTIPROCESSOR_REGISTERS}},
    {INT, {10}, {SIM_WARP_SIZE}},
    {SIZE, {11}, {INT32_MAX}}, // memPitch
    {INT, {1}, {SIM_MAX_BLOCK_THREADS}},
    {INT, {2, 3, 4}, {SIM_MAX_BLOCK_THREADS, SIM_MAX_BLOCK_THREADS, SIM_MAX_BLOCK_Z}},
    {INT, {5, 6, 7}, {SIM_MAX_GRID_X, SIM_MAX_GRID_YZ, SIM_MAX_GRID_YZ}},
    {INT_12, {13}, {1000000}}, // clockRate
    {SIZE, {9}, {65536}},      // totalConstMem
    {INT, {75, 76}, {DEVICE_ARCHITECTURE / 10, DEVICE_ARCHITECTURE % 10}},
    {SIZE, {14, 51}, {256, 32}}, // textureAlignment, texturePitchAlignment
    {INT_12, {15}, {1}},         // deviceOverlap
    {INT, {16}, {SIM_MULTIPROCESSORS}},
    {INT_12, {17}, {0}},                           // kernelExecTimeoutEnabled
    {INT, {18, 19}, {0, 1}},                       // integrated, canMapHostMemory
    {INT_12, {20}, {0}},                           // computeMode
    {INT, {21, 77}, {131072, 32768}},              // maxTexture1D, maxTexture1DMipmap
    {INT_12, {69}, {MAX_LINEAR_TEXELS}},           // maxTexture1DLinear
    {INT, {22, 23}, {131072, 65536}},              // maxTexture2D
    {INT, {73, 74}, {32768, 32768}},               // maxTexture2DMipmap
    {INT, {70, 71, 72}, {131072, 65000, 2097120}}, // maxTexture2DLinear
    {INT, {45, 46}, {32768, 32768}},               // maxTexture2DGather
    {INT, {24, 25, 26}, {16384, 16384, 16384}},    // maxTexture3D
    {INT, {47, 48, 49}, {8192, 8192, 32768}},      // maxTexture3DAlt
    {INT, {52}, {32768}},                          // maxTextureCubemap
    {INT, {42, 43}, {32768, 2048}},                // maxTexture1DLayered
    {INT, {27, 28, 29}, {32768, 32768, 2048}},     // maxTexture2DLayered
    {INT, {53, 54}, {32768, 2046}},                // maxTextureCubemapLayered
    {INT, {55}, {32768}},                          // maxSurface1D
    {INT, {56, 57}, {131072, 65536}},              // maxSurface2D
    {INT, {58, 59, 60}, {16384, 16384, 16384}},    // maxSurface3D
    {INT, {61, 62}, {32768, 2048}},                // maxSurface1DLayered
    {INT, {63, 64, 65}, {32768, 32768, 2048}},     // maxSurface2DLayered
    {INT, {66}, {32768}},                          // maxSurfaceCubemap
    {INT, {67, 68}, {32768, 2046}},                // maxSurfaceCubemapLayered
    {SIZE, {30}, {256}},                           // surfaceAlignment
    {INT, {31, 32}, {1, 0}},                       // concurrentKernels, ECCEnabled
    {INT, {33, 34, 50}, {0, 0, 0}},                // PCI bus, device and domain
    {INT, {35, 40, 41}, {0, 1, 1}},                // tccDriver, asyncEngineCount, unifiedAddressing
    {INT_12, {36}, {1000000}},                     // memoryClockRate
    {INT, {37, 38, 108}, {256, 1 << 20, 0}},       // memoryBusWidth, L2 size, its persisting part
    {INT, {39}, {MULTIPROCESSOR_THREADS}},
    {INT, {78, 79, 80}, {1, 1, 1}}, // stream priorities, global and local L1
    {SIZE, {81}, {MULTIPROCESSOR_SHARED_BYTES}},
    {INT, {82}, {MULTIPROCESSOR_REGISTERS}},
    {INT, {83, 84, 85}, {1, 0, 0}}, // managedMemory, isMultiGpuBoard, its group
    {INT, {86}, {0}},               // hostNativeAtomicSupported
    {INT_12, {87}, {2}},            // singleToDoublePrecisionPerfRatio
    {INT, {88, 89, 90}, {0, 1, 1}}, // pageable and concurrent access, preemption
    {INT, {91, 95}, {1, 1}},        // host pointers when registered, cooperativeLaunch
    {INT_12, {96}, {0}},            // cooperativeMultiDeviceLaunch
    {SIZE, {97}, {SIM_MAX_SHARED_BYTES}},
    {INT, {100, 101}, {0, 0}}, // host page tables, direct managed access
    {INT, {106}, {MULTIPROCESSOR_BLOCKS}},
    {INT, {109}, {0}}, // accessPolicyMaxWindowSize
    {SIZE, {111}, {RESERVED_BLOCK_SHARED_BYTES}},
    {INT, {99, 112, 113}, {1, 0, 0}},  // registering, sparse arrays, read-only registering
    {INT, {114, 115}, {0, 1}},         // timeline semaphores, memoryPoolsSupported
    {INT, {116, 117, 118}, {0, 0, 0}}, // GPUDirect RDMA
    {INT, {119, 121, 125}, {0, 0, 0}}, // shareable pools, deferred mapping, IPC events
    {INT, {120}, {1}},                 // clusterLaunch
    {NONE, {102, 127}, {1, 1}},        // virtual memory management, tensor maps
    {NONE, {122, 126}, {1, 1}},        // 64-bit stream memory operations, memory domains
    {NONE, {123}, {1}},                // waiting for a NOR
};

static size_t element_count(const Property *property) {
    return 1 + (property->attributes[1] != 0) + (property->attributes[2] != 0);
}

enum { CLOCK_RATE = 13, MULTIPROCESSOR_COUNT = 16, L2_BYTES = 38 };

// On the cycle model, the device says what is modelled.
static uint64_t value_of(const Property *property, size_t element) {
    switch (settings()->models_time ? property->attributes[element] : 0) {
    case CLOCK_RATE: return (uint64_t)CLOCK_MHZ * 1000;
    case MULTIPROCESSOR_COUNT: return settings()->multiprocessors;
    case L2_BYTES: return modelled_l2_bytes();
    default: return property->values[element];
    }
}

ENTRY(cudaDeviceGetAttribute, int *value, int attribute, int device) {
    if (device || attribute < 1 || attribute > LAST_ATTRIBUTE)
        return report(device ? INVALID_DEVICE : INVALID_VALUE);
    *value = 0;
    for (const Property *row = properties; row < properties + COUNT_OF(properties); row++)
        for (size_t element = 0; element < element_count(row); element++)
            if (row->attributes[element] == attribute)
                *value = value_of(row, element);
    return SUCCESS;
}

Status ptxsim_get_properties(char *bytes, int device, int major_version) {
    if (device || !bytes)
        return report(device ? INVALID_DEVICE : INVALID_VALUE);
    memset(bytes, 0, major_version == 12 ? DEVICE_PROPERTIES_BYTES_12 : DEVICE_PROPERTIES_BYTES);
    memcpy(bytes, DEVICE_NAME, sizeof DEVICE_NAME);
    memcpy(bytes + NAME_BYTES, DEVICE_UUID, UUID_BYTES);
    size_t offset = NAME_AND_IDENTITY_BYTES;
    for (const Property *row = properties; row < properties + COUNT_OF(properties); row++) {
        if (row->member == NONE || (row->member == INT_12 && major_version != 12))
            continue;
        size_t size = row->member == SIZE ? sizeof(size_t) : sizeof(int);
        offset = align_up(offset, size);
        for (size_t element = 0; element < element_count(row); element++, offset += size)
            memcpy(bytes + offset, &(uint64_t){value_of(row, element)}, size);
    }
    return SUCCESS;
}
