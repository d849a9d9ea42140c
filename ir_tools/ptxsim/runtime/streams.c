// Streams and events. Work runs when it is submitted, so there is never anything to wait for, and
// a stream matters only while it captures work into a graph.
#include "ir_tools/ptxsim/device/settings.h"
#include "ir_tools/ptxsim/runtime/runtime.h"
#include "ir_tools/ptxsim/timing/model.h"

#include <string.h>
#include <time.h>

enum { LAST_BUILT_IN_STREAM = 2, EVENT_DISABLES_TIMING = 2, EVENT_IS_EXTERNAL = 1 };
enum { LOWEST_PRIORITY = 0, HIGHEST_PRIORITY = -5 };

enum { PRIORITY_ATTRIBUTE = 8, MAX_STREAM_ATTRIBUTES = 11 };

typedef struct {
    int words[16];
} StreamAttribute;

// Streams join a capture by waiting for an event that was recorded in it.
typedef struct {
    Graph *graph; // Null once the capture has ended.
    const Stream *origin;
} Capture;

struct Stream {
    unsigned flags;
    int priority;
    Capture *capture;
    Context *context; // Null in a default stream.
    StreamAttribute attributes[MAX_STREAM_ATTRIBUTES];
};

struct Event {
    unsigned flags;
    bool is_recorded;
    struct timespec time; // The host's, so it measures the simulator and not a GPU.
    Capture *capture;
};

bool is_default_stream(const Stream *handle) {
    return (uintptr_t)handle <= LAST_BUILT_IN_STREAM;
}

static Stream *find_stream(Stream *handle) {
    static _Thread_local Stream default_stream;
    if (is_default_stream(handle))
        return &default_stream;
    return handle_is(STREAM_HANDLE, handle) ? handle : NULL;
}

static bool is_active(const Capture *capture) {
    return capture && capture->graph;
}

bool is_capturing(Stream *handle) {
    SERIALIZE();
    const Stream *stream = find_stream(handle);
    return stream && is_active(stream->capture);
}

Context *context_of_stream(Stream *handle) {
    const Stream *stream = find_stream(handle);
    if (!stream)
        return NULL;
    return stream->context ? stream->context : current_context();
}

static struct timespec current_time(void) {
    uint64_t nanoseconds = modelled_nanoseconds();
    struct timespec time = {(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
    if (!settings()->models_time)
        clock_gettime(CLOCK_MONOTONIC, &time);
    return time;
}

static Status perform(const Work *work) {
    switch (work->kind) {
    case LAUNCH_WORK: return perform_launch(work);
    case COPY_WORK: return perform_copy(work);
    case FILL_WORK: return perform_fill(work);
    case HOST_WORK:
        sim_flush_output();
        work->host.function(work->host.data);
        break;
    case EVENT_WORK:
        work->event->is_recorded = true;
        work->event->capture = NULL;
        work->event->time = current_time();
        break;
    case NO_WORK: break;
    }
    return SUCCESS;
}

Status submit(Stream *handle, const Work *work) {
    SERIALIZE();
    const Stream *stream = find_stream(handle);
    if (!stream || device_fault)
        return report(stream ? device_fault : INVALID_HANDLE);
    if (!is_active(stream->capture))
        return perform(work);
    graph_append(stream->capture->graph, work);
    return SUCCESS;
}

// Streams

ENTRY(cudaStreamCreateWithPriority, Stream **stream, unsigned flags, int priority) {
    if (!stream)
        return report(INVALID_VALUE);
    *stream = context_handle_create(STREAM_HANDLE, sizeof(Stream));
    **stream = (Stream){.flags = flags,
                        .priority = MAX(HIGHEST_PRIORITY, MIN(priority, LOWEST_PRIORITY)),
                        .context = current_context()};
    return SUCCESS;
}

ENTRY(cudaStreamCreateWithFlags, Stream **stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, LOWEST_PRIORITY);
}

ENTRY(cudaStreamCreate, Stream **stream) {
    return cudaStreamCreateWithFlags(stream, 0);
}

ENTRY(cudaStreamDestroy, Stream *stream) {
    return handle_destroy(STREAM_HANDLE, stream);
}

ENTRY(cudaDeviceGetStreamPriorityRange, int *lowest, int *highest) {
    if (lowest)
        *lowest = LOWEST_PRIORITY;
    if (highest)
        *highest = HIGHEST_PRIORITY;
    return SUCCESS;
}

static Status check_stream(Stream *handle) {
    return report(find_stream(handle) ? SUCCESS : INVALID_HANDLE);
}

ENTRY(cudaStreamGetPriority, Stream *handle, int *priority) {
    if (find_stream(handle))
        *priority = find_stream(handle)->priority;
    return check_stream(handle);
}

ENTRY(cudaStreamGetFlags, Stream *handle, unsigned *flags) {
    if (find_stream(handle))
        *flags = find_stream(handle)->flags;
    return check_stream(handle);
}

ENTRY(cudaStreamGetId, Stream *handle, uint64_t *id) {
    *id = (uintptr_t)find_stream(handle);
    return check_stream(handle);
}

ENTRY(cudaStreamGetDevice, Stream *handle, int *device) {
    *device = 0;
    return check_stream(handle);
}

// A stream's attributes change only speed, so they are only kept.

ENTRY(cudaStreamSetAttribute, Stream *handle, unsigned attribute, const void *value) {
    Stream *stream = find_stream(handle);
    if (!stream || !value || attribute >= MAX_STREAM_ATTRIBUTES)
        return report(stream ? INVALID_VALUE : INVALID_HANDLE);
    stream->attributes[attribute] = *(const StreamAttribute *)value;
    return SUCCESS;
}

ENTRY(cudaStreamGetAttribute, Stream *handle, unsigned attribute, void *value) {
    const Stream *stream = find_stream(handle);
    if (!stream || !value || attribute >= MAX_STREAM_ATTRIBUTES)
        return report(stream ? INVALID_VALUE : INVALID_HANDLE);
    *(StreamAttribute *)value = attribute == PRIORITY_ATTRIBUTE
                                    ? (StreamAttribute){{stream->priority}}
                                    : stream->attributes[attribute];
    return SUCCESS;
}

ENTRY(cudaStreamCopyAttributes, Stream *to_handle, Stream *from_handle) {
    Stream *to = find_stream(to_handle), *from = find_stream(from_handle);
    if (!to || !from)
        return report(INVALID_HANDLE);
    memmove(to->attributes, from->attributes, sizeof to->attributes);
    return SUCCESS;
}

ENTRY(cudaStreamSynchronize, Stream *handle) {
    if (is_capturing(handle))
        return report(CAPTURE_UNSUPPORTED);
    return find_stream(handle) ? synchronize() : report(INVALID_HANDLE);
}

ENTRY(cudaStreamQuery, Stream *handle) {
    return cudaStreamSynchronize(handle);
}

ENTRY(cudaLaunchHostFunc, Stream *stream, void (*function)(void *), void *data) {
    if (!function)
        return report(INVALID_VALUE);
    return submit(stream, &(Work){.kind = HOST_WORK, .host = {function, data}});
}

ENTRY(cudaStreamAddCallback, Stream *handle, void (*callback)(Stream *, Status, void *),
      void *data) {
    if (!find_stream(handle) || is_capturing(handle))
        return cudaStreamSynchronize(handle);
    callback(handle, synchronize(), data);
    return SUCCESS;
}

// Events

ENTRY(cudaEventCreateWithFlags, Event **event, unsigned flags) {
    if (!event)
        return report(INVALID_VALUE);
    *event = context_handle_create(EVENT_HANDLE, sizeof(Event));
    (*event)->flags = flags;
    return SUCCESS;
}

ENTRY(cudaEventCreate, Event **event) {
    return cudaEventCreateWithFlags(event, 0);
}

ENTRY(cudaEventDestroy, Event *event) {
    return handle_destroy(EVENT_HANDLE, event);
}

ENTRY(cudaEventRecordWithFlags, Event *event, Stream *stream, unsigned flags) {
    SERIALIZE();
    if (!handle_is(EVENT_HANDLE, event))
        return report(INVALID_HANDLE);
    if (!is_capturing(stream) || flags & EVENT_IS_EXTERNAL)
        return submit(stream, &(Work){.kind = EVENT_WORK, .event = event});
    event->capture = find_stream(stream)->capture;
    return SUCCESS;
}

ENTRY(cudaEventRecord, Event *event, Stream *stream) {
    return cudaEventRecordWithFlags(event, stream, 0);
}

ENTRY(cudaEventSynchronize, Event *event) {
    return handle_is(EVENT_HANDLE, event) ? synchronize() : report(INVALID_HANDLE);
}

ENTRY(cudaEventQuery, Event *event) {
    return cudaEventSynchronize(event);
}

static bool has_time(const Event *event) {
    return handle_is(EVENT_HANDLE, event) && event->is_recorded &&
           !(event->flags & EVENT_DISABLES_TIMING);
}

ENTRY(cudaEventElapsedTime, float *milliseconds, const Event *start, const Event *end) {
    SERIALIZE();
    if (!has_time(start) || !has_time(end))
        return report(INVALID_HANDLE);
    *milliseconds = (end->time.tv_sec - start->time.tv_sec) * 1e3 +
                    (end->time.tv_nsec - start->time.tv_nsec) / 1e6;
    return SUCCESS;
}

ENTRY(cudaStreamWaitEvent, Stream *handle, const Event *event) {
    SERIALIZE();
    Stream *stream = find_stream(handle);
    if (!stream || !handle_is(EVENT_HANDLE, event))
        return report(INVALID_HANDLE);
    if (is_active(event->capture))
        stream->capture = event->capture;
    return SUCCESS;
}

// Capture

ENTRY(cudaStreamBeginCapture, Stream *handle) {
    SERIALIZE();
    Stream *stream = find_stream(handle);
    if (!stream || is_active(stream->capture))
        return report(stream ? ILLEGAL_STATE : INVALID_HANDLE);
    stream->capture = NEW(&runtime_arena, Capture);
    *stream->capture = (Capture){graph_create(), stream};
    return SUCCESS;
}

ENTRY(cudaStreamEndCapture, Stream *handle, Graph **graph) {
    SERIALIZE();
    const Stream *stream = find_stream(handle);
    if (!stream || !is_active(stream->capture))
        return report(stream ? ILLEGAL_STATE : INVALID_HANDLE);
    if (stream->capture->origin != stream)
        return report(CAPTURE_UNMATCHED);
    *graph = stream->capture->graph;
    stream->capture->graph = NULL;
    return SUCCESS;
}

ENTRY(cudaStreamIsCapturing, Stream *handle, int *status) {
    *status = is_capturing(handle);
    return check_stream(handle);
}

// A capture here is a list, so the next node depends on the last.
ENTRY(cudaStreamGetCaptureInfo_v3, Stream *handle, int *status, uint64_t *id, Graph **graph,
      GraphNode *const **dependencies, const void **edges, size_t *count) {
    SERIALIZE();
    if (!status)
        return report(INVALID_VALUE);
    if (!is_capturing(handle))
        return cudaStreamIsCapturing(handle, status);
    static const uint64_t plain_edge;
    const Capture *capture = find_stream(handle)->capture;
    GraphNode *const *last = graph_last_node(capture->graph);
    *status = true;
    if (id)
        *id = (uintptr_t)capture;
    if (graph)
        *graph = capture->graph;
    if (dependencies)
        *dependencies = last;
    if (edges)
        *edges = &plain_edge;
    if (count)
        *count = last != NULL;
    return SUCCESS;
}

ENTRY(cudaStreamGetCaptureInfo_v2, Stream *handle, int *status, uint64_t *id, Graph **graph,
      GraphNode *const **dependencies, size_t *count) {
    return cudaStreamGetCaptureInfo_v3(handle, status, id, graph, dependencies, NULL, count);
}

// The mode says which other calls may break a capture. Here none does.
ENTRY(cudaThreadExchangeStreamCaptureMode, int *mode) {
    static _Thread_local int current_mode;
    SWAP(*mode, current_mode);
    return SUCCESS;
}

ALSO_KNOWN_AS(cudaEventElapsedTime_v2, cudaEventElapsedTime);
