// Streams, events and capture.
#include "ir_tools/ptxsim/runtime/driver/driver.h"

ENTRY(cuStreamCreateWithPriority, Stream **stream, unsigned flags, int priority) {
    return IN_CONTEXT(cudaStreamCreateWithPriority(stream, flags, priority));
}

ENTRY(cuStreamCreate, Stream **stream, unsigned flags) {
    return IN_CONTEXT(cudaStreamCreateWithFlags(stream, flags));
}

// A stream knows its context. Only the default streams take the thread's.
#define ON_STREAM(stream, call) AFTER_INIT(check_stream(stream) ?: (call))

static Status check_stream(Stream *stream) {
    if (context_of_stream(stream))
        return SUCCESS;
    return is_default_stream(stream) ? INVALID_CONTEXT : INVALID_HANDLE;
}

ENTRY(cuStreamDestroy_v2, Stream *stream) {
    return AFTER_INIT(cudaStreamDestroy(stream));
}

ENTRY(cuStreamGetPriority, Stream *stream, int *priority) {
    return ON_STREAM(stream, cudaStreamGetPriority(stream, priority));
}

ENTRY(cuStreamGetFlags, Stream *stream, unsigned *flags) {
    return ON_STREAM(stream, cudaStreamGetFlags(stream, flags));
}

ENTRY(cuStreamGetId, Stream *stream, uint64_t *id) {
    return ON_STREAM(stream, cudaStreamGetId(stream, id));
}

ENTRY(cuStreamGetDevice, Stream *stream, int *device) {
    return ON_STREAM(stream, ANSWER(device, 0));
}

ENTRY(cuStreamGetCtx, Stream *stream, Context **context) {
    return ON_STREAM(stream, ANSWER(context, context_of_stream(stream)));
}

ENTRY(cuStreamGetCtx_v2, Stream *stream, Context **context, void **green_context) {
    if (green_context)
        *green_context = NULL;
    return cuStreamGetCtx(stream, context);
}

ENTRY(cuStreamGetAttribute, Stream *stream, unsigned attribute, void *value) {
    return ON_STREAM(stream, cudaStreamGetAttribute(stream, attribute, value));
}

ENTRY(cuStreamSetAttribute, Stream *stream, unsigned attribute, const void *value) {
    return ON_STREAM(stream, cudaStreamSetAttribute(stream, attribute, value));
}

ENTRY(cuStreamCopyAttributes, Stream *to, Stream *from) {
    return ON_STREAM(to, cudaStreamCopyAttributes(to, from));
}

ENTRY(cuStreamSynchronize, Stream *stream) {
    return ON_STREAM(stream, cudaStreamSynchronize(stream));
}

ENTRY(cuStreamWaitEvent, Stream *stream, const Event *event) {
    return ON_STREAM(stream, cudaStreamWaitEvent(stream, event));
}

ENTRY(cuStreamAddCallback, Stream *stream, void (*callback)(Stream *, Status, void *), void *data) {
    return ON_STREAM(stream, cudaStreamAddCallback(stream, callback, data));
}

ALSO_KNOWN_AS(cuStreamDestroy, cuStreamDestroy_v2);
ALSO_KNOWN_AS(cuStreamQuery, cuStreamSynchronize);

// Words in memory that a stream writes, or waits for

static Status write_word(Stream *stream, void *address, uint64_t value, size_t size) {
    if ((uintptr_t)address % size)
        return INVALID_VALUE;
    // A graph reads the value later.
    const void *source = is_capturing(stream) ? arena_copy(&runtime_arena, &value, size) : &value;
    return cudaMemcpyAsync(address, source, size, HOST_TO_DEVICE, stream);
}

ENTRY(cuStreamWriteValue32_v2, Stream *stream, void *address, uint32_t value) {
    return ON_STREAM(stream, write_word(stream, address, value, sizeof value));
}

ENTRY(cuStreamWriteValue64_v2, Stream *stream, void *address, uint64_t value) {
    return ON_STREAM(stream, write_word(stream, address, value, sizeof value));
}

static bool holds(WaitCondition condition, uint64_t word, uint64_t value, unsigned bits) {
    switch (condition) {
    case WAIT_AT_LEAST: return sign_extend(word - value, bits) >= 0;
    case WAIT_EQUAL: return word == value;
    case WAIT_AND: return word & value;
    default: return ~(word | value) & low_mask(bits);
    }
}

static Status await_word(Stream *stream, const void *address, uint64_t value, unsigned flags,
                         size_t size) {
    if (is_capturing(stream))
        sim_refuse("the program waits for a value in a graph. That needs a GPU");
    uint64_t word = 0;
    Status status = (uintptr_t)address % size
                        ? INVALID_VALUE
                        : cudaMemcpyAsync(&word, address, size, DEVICE_TO_HOST, stream);
    if (!status && !holds(flags & WAIT_NOR, word, value, size * 8))
        sim_refuse("a stream waits for a value that is not written yet. Here work runs when it is "
                   "submitted, so submit the write first");
    return status;
}

ENTRY(cuStreamWaitValue32_v2, Stream *stream, const void *address, uint32_t value, unsigned flags) {
    return ON_STREAM(stream, await_word(stream, address, value, flags, sizeof value));
}

ENTRY(cuStreamWaitValue64_v2, Stream *stream, const void *address, uint64_t value, unsigned flags) {
    return ON_STREAM(stream, await_word(stream, address, value, flags, sizeof value));
}

ALSO_KNOWN_AS(cuStreamWaitValue32, cuStreamWaitValue32_v2);
ALSO_KNOWN_AS(cuStreamWaitValue64, cuStreamWaitValue64_v2);
ALSO_KNOWN_AS(cuStreamWriteValue32, cuStreamWriteValue32_v2);
ALSO_KNOWN_AS(cuStreamWriteValue64, cuStreamWriteValue64_v2);

// Events

ENTRY(cuEventCreate, Event **event, unsigned flags) {
    return IN_CONTEXT(cudaEventCreateWithFlags(event, flags));
}

ENTRY(cuEventDestroy_v2, Event *event) {
    return AFTER_INIT(cudaEventDestroy(event));
}

ENTRY(cuEventRecordWithFlags, Event *event, Stream *stream, unsigned flags) {
    return ON_STREAM(stream, cudaEventRecordWithFlags(event, stream, flags));
}

ENTRY(cuEventRecord, Event *event, Stream *stream) {
    return cuEventRecordWithFlags(event, stream, 0);
}

ENTRY(cuEventSynchronize, Event *event) {
    return AFTER_INIT(cudaEventSynchronize(event));
}

ENTRY(cuEventElapsedTime_v2, float *milliseconds, const Event *start, const Event *end) {
    return AFTER_INIT(cudaEventElapsedTime(milliseconds, start, end));
}

ALSO_KNOWN_AS(cuEventDestroy, cuEventDestroy_v2);
ALSO_KNOWN_AS(cuEventElapsedTime, cuEventElapsedTime_v2);
ALSO_KNOWN_AS(cuEventQuery, cuEventSynchronize);

// Capture

ENTRY(cuStreamBeginCapture_v2, Stream *stream) {
    return ON_STREAM(stream, cudaStreamBeginCapture(stream));
}

ENTRY(cuStreamEndCapture, Stream *stream, Graph **graph) {
    return ON_STREAM(stream, cudaStreamEndCapture(stream, graph));
}

ENTRY(cuStreamGetCaptureInfo_v3, Stream *stream, int *status, uint64_t *id, Graph **graph,
      GraphNode *const **dependencies, const void **edges, size_t *count) {
    return ON_STREAM(
        stream, cudaStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, edges, count));
}

ENTRY(cuStreamGetCaptureInfo_v2, Stream *stream, int *status, uint64_t *id, Graph **graph,
      GraphNode *const **dependencies, size_t *count) {
    return cuStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, NULL, count);
}

ENTRY(cuStreamGetCaptureInfo, Stream *stream, int *status, uint64_t *id) {
    return cuStreamGetCaptureInfo_v2(stream, status, id, NULL, NULL, NULL);
}

ENTRY(cuStreamIsCapturing, Stream *stream, int *status) {
    return cuStreamGetCaptureInfo(stream, status, NULL);
}

ENTRY(cuThreadExchangeStreamCaptureMode, int *mode) {
    return AFTER_INIT(cudaThreadExchangeStreamCaptureMode(mode));
}

ALSO_KNOWN_AS(cuStreamBeginCapture, cuStreamBeginCapture_v2);

ENTRY(cuGraphLaunch, const Graph *executable, Stream *stream) {
    return ON_STREAM(stream, cudaGraphLaunch(executable, stream));
}
