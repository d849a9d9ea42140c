// The runtime's functions that are called from other files than their own.
#pragma once

#include "ir_tools/ptxsim/runtime/abi.h"

#pragma GCC visibility push(default)

// arrays.c
Status cudaMalloc3DArray(Array **array, const ChannelFormat *format, Extent extent, unsigned flags);
Status cudaFreeArray(Array *array);
Status cudaFreeMipmappedArray(MipmappedArray *mipmap);
Status cudaMallocMipmappedArray(MipmappedArray **result, const ChannelFormat *format, Extent extent,
                                unsigned levels, unsigned flags);
Status cudaGetMipmappedArrayLevel(Array **array, const MipmappedArray *mipmap, unsigned level);

// copies.c
Status cudaMemcpyAsync(void *to, const void *from, size_t size, Direction direction,
                       Stream *stream);

// device.c
Status cudaDeviceGetPCIBusId(char *text, int size, int device);
Status cudaDeviceGetByPCIBusId(int *device, const char *text);
Status cudaDeviceGetTexture1DLinearMaxWidth(size_t *texels, const ChannelFormat *format,
                                            int device);
Status cudaDeviceReset(void);
Status cudaDeviceSetLimit(unsigned limit, size_t value);
Status cudaDeviceGetLimit(size_t *value, unsigned limit);
Status cudaDeviceSetCacheConfig(int preference);
Status cudaDeviceGetCacheConfig(int *preference);
Status cudaDeviceGetSharedMemConfig(int *bank_size);

// functions.c
Status cudaGetKernel(Kernel **handle, const void *function);
Status cudaFuncGetAttributes(FunctionAttributes *attributes, const void *function);
Status cudaFuncSetAttribute(const void *function, FunctionAttribute attribute, int value);
Status cudaFuncGetName(const char **name, const void *function);
Status cudaFuncGetParamInfo(const void *function, size_t index, size_t *offset, size_t *size);

// graphs.c
Status cudaGraphDestroy(Graph *graph);
Status cudaGraphGetNodes(const Graph *graph, GraphNode **nodes, size_t *count);
Status cudaGraphAddKernelNode(GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
                              const KernelParameters *kernel);
Status cudaGraphAddMemsetNode(GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
                              const FillParameters *fill);
Status cudaGraphAddHostNode(GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
                            const HostParameters *host);
Status cudaGraphAddEmptyNode(GraphNode **node, Graph *graph, GraphNode *const *after, size_t count);
Status cudaGraphKernelNodeSetParams(GraphNode *node, const KernelParameters *kernel);
Status cudaGraphClone(Graph **clone, Graph *graph);
Status cudaGraphInstantiate(Graph **executable, Graph *graph);
Status cudaGraphExecDestroy(Graph *executable);
Status cudaGraphExecKernelNodeSetParams(Graph *executable, const GraphNode *node,
                                        const KernelParameters *kernel);
Status cudaGraphExecUpdate(Graph *executable, Graph *graph, UpdateResult *result);
Status cudaGraphUpload(const Graph *executable);
Status cudaGraphLaunch(const Graph *executable, Stream *stream);

// launches.c
Status cudaLaunchCooperativeKernel(const void *function, Dim3 grid, Dim3 block, void **arguments,
                                   size_t shared_bytes, Stream *stream);

// libraries.c
Status cudaLibraryLoadData(Module **library, const void *image);
Status cudaLibraryLoadFromFile(Module **library, const char *path);
Status cudaLibraryUnload(Module *library);
Status cudaLibraryGetKernel(Kernel **kernel, Module *library, const char *name);
Status cudaLibraryGetKernelCount(unsigned *count, Module *library);
Status cudaLibraryEnumerateKernels(Kernel **kernels, unsigned capacity, Module *library);
Status cudaLibraryGetGlobal(void **address, size_t *size, Module *library, const char *name);
Status cudaLibraryGetManaged(void **address, size_t *size, Module *library, const char *name);

// memory.c
Status cudaMalloc(void **pointer, size_t size);
Status cudaMallocManaged(void **pointer, size_t size);
Status cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
Status cudaFree(void *pointer);
Status cudaMemGetInfo(size_t *available, size_t *total);
Status cudaHostAlloc(void **pointer, size_t size, unsigned flags);
Status cudaFreeHost(void *pointer);
Status cudaHostGetFlags(unsigned *flags, const void *pointer);
Status cudaHostRegister(void *pointer, size_t size);
Status cudaHostUnregister(void *pointer);
Status cudaHostGetDevicePointer(void **device_pointer, void *pointer);
Status cudaMemAdvise(const void *pointer, size_t size);
Status cudaStreamAttachMemAsync(Stream *stream, const void *pointer, size_t size);

// occupancy.c
Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int threads,
                                                     size_t shared_bytes);
Status cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *function, int blocks,
                                                 int threads);
Status cudaOccupancyMaxPotentialClusterSize(int *blocks, const void *function,
                                            const LaunchConfiguration *configuration);
Status cudaOccupancyMaxActiveClusters(int *clusters, const void *function,
                                      const LaunchConfiguration *configuration);

// pools.c
Status cudaMallocFromPoolAsync(void **pointer, size_t size, Pool *pool, Stream *stream);
Status cudaMallocAsync(void **pointer, size_t size, Stream *stream);
Status cudaFreeAsync(void *pointer, Stream *stream);
Status cudaDeviceGetDefaultMemPool(Pool **pool, int device);
Status cudaDeviceGetMemPool(Pool **pool, int device);
Status cudaDeviceSetMemPool(int device, Pool *pool);
Status cudaMemPoolCreate(Pool **pool, const MemoryProperties *properties);
Status cudaMemPoolDestroy(Pool *pool);
Status cudaMemPoolGetAttribute(const Pool *pool, PoolAttribute attribute, void *value);
Status cudaMemPoolSetAttribute(Pool *pool, PoolAttribute attribute, const void *value);
Status cudaMemPoolTrimTo(const Pool *pool);
Status cudaMemPoolSetAccess(const Pool *pool, const AccessRight *rights, size_t count);
Status cudaMemPoolGetAccess(Protection *protection, const Pool *pool, const Location *location);

// properties.c
Status cudaDeviceGetAttribute(int *value, int attribute, int device);

// streams.c
Status cudaStreamCreateWithPriority(Stream **stream, unsigned flags, int priority);
Status cudaStreamCreateWithFlags(Stream **stream, unsigned flags);
Status cudaStreamDestroy(Stream *stream);
Status cudaDeviceGetStreamPriorityRange(int *lowest, int *highest);
Status cudaStreamGetPriority(Stream *handle, int *priority);
Status cudaStreamGetFlags(Stream *handle, unsigned *flags);
Status cudaStreamGetId(Stream *handle, uint64_t *id);
Status cudaStreamSetAttribute(Stream *handle, unsigned attribute, const void *value);
Status cudaStreamGetAttribute(Stream *handle, unsigned attribute, void *value);
Status cudaStreamCopyAttributes(Stream *to_handle, Stream *from_handle);
Status cudaStreamSynchronize(Stream *handle);
Status cudaLaunchHostFunc(Stream *stream, void (*function)(void *), void *data);
Status cudaStreamAddCallback(Stream *handle, void (*callback)(Stream *, Status, void *),
                             void *data);
Status cudaEventCreateWithFlags(Event **event, unsigned flags);
Status cudaEventDestroy(Event *event);
Status cudaEventRecordWithFlags(Event *event, Stream *stream, unsigned flags);
Status cudaEventRecord(Event *event, Stream *stream);
Status cudaEventSynchronize(Event *event);
Status cudaEventElapsedTime(float *milliseconds, const Event *start, const Event *end);
Status cudaStreamWaitEvent(Stream *handle, const Event *event);
Status cudaStreamBeginCapture(Stream *handle);
Status cudaStreamEndCapture(Stream *handle, Graph **graph);
Status cudaStreamGetCaptureInfo_v3(Stream *handle, int *status, uint64_t *id, Graph **graph,
                                   GraphNode *const **dependencies, const void **edges,
                                   size_t *count);
Status cudaThreadExchangeStreamCaptureMode(int *mode);

// textures.c
Status cudaCreateTextureObject(uint64_t *object, const Resource *resource, const Sampling *sampling,
                               const void *view);
Status cudaDestroyTextureObject(uint64_t object);
Status cudaGetTextureObjectResourceDesc(Resource *resource, uint64_t object);
Status cudaCreateSurfaceObject(uint64_t *object, const Resource *resource);

// driver/lookup.c
Status cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                        uint64_t flags, int *outcome);

#pragma GCC visibility pop
