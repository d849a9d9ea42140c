// Graphs of kernels, copies, fills and host functions. A node can depend only on nodes that were
// added before it, so a graph is a list that runs in order. An executable graph is a copy of one.
#include "common/support/vector.h"
#include "ir_tools/ptxsim/runtime/runtime.h"

struct GraphNode {
    Work work;
    const Graph *graph;
    uint32_t index;
    const GraphNode *original; // In a copy, the node that it was made from.
};

struct Graph {
    VECTOR(GraphNode *) nodes;
};

// A launch's arguments are read when it joins a graph, not when the graph runs.
static Work with_own_arguments(Work work) {
    if (work.kind != LAUNCH_WORK)
        return work;
    const SimKernelInfo *info = sim_kernel_info(work.kernel->code);
    void **arguments = NEW_ARRAY(&runtime_arena, void *, info->parameter_count);
    for (uint32_t index = 0; index < info->parameter_count; index++)
        arguments[index] =
            arena_copy(&runtime_arena, work.launch.arguments[index], info->parameters[index].size);
    work.launch.arguments = arguments;
    return work;
}

Graph *graph_create(void) {
    return handle_create(GRAPH_HANDLE, sizeof(Graph));
}

GraphNode *graph_append(Graph *graph, const Work *work) {
    GraphNode *node = handle_create(NODE_HANDLE, sizeof(GraphNode));
    *node = (GraphNode){with_own_arguments(*work), graph, graph->nodes.count, NULL};
    PUSH(&runtime_arena, graph->nodes, node);
    return node;
}

GraphNode *const *graph_last_node(const Graph *graph) {
    return graph->nodes.count ? &graph->nodes.items[graph->nodes.count - 1] : NULL;
}

ENTRY(cudaGraphCreate, Graph **graph) {
    *graph = graph_create();
    return SUCCESS;
}

ENTRY(cudaGraphDestroy, Graph *graph) {
    return handle_destroy(GRAPH_HANDLE, graph);
}

ENTRY(cudaGraphGetNodes, const Graph *graph, GraphNode **nodes, size_t *count) {
    SERIALIZE();
    if (!handle_is(GRAPH_HANDLE, graph))
        return report(INVALID_VALUE);
    for (size_t index = 0; nodes && index < *count; index++)
        nodes[index] = index < graph->nodes.count ? graph->nodes.items[index] : NULL;
    *count = nodes ? MIN(*count, graph->nodes.count) : graph->nodes.count;
    return SUCCESS;
}

// Adding nodes

Status add_node(GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
                const Work *work) {
    SERIALIZE();
    if (!node || !handle_is(GRAPH_HANDLE, graph))
        return report(INVALID_VALUE);
    for (size_t index = 0; index < count; index++)
        if (!handle_is(NODE_HANDLE, after[index]) || after[index]->graph != graph)
            return report(INVALID_VALUE);
    *node = graph_append(graph, work);
    return SUCCESS;
}

static Status prepare_kernel_node(Work *work, const KernelParameters *kernel) {
    LaunchConfiguration configuration = {
        .grid = kernel->grid, .block = kernel->block, .shared_bytes = kernel->shared_bytes};
    return prepare_launch(work, &configuration, kernel->function, kernel->arguments, kernel->extra);
}

ENTRY(cudaGraphAddKernelNode, GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
      const KernelParameters *kernel) {
    SERIALIZE();
    Work work;
    Status status = prepare_kernel_node(&work, kernel);
    return status ? status : add_node(node, graph, after, count, &work);
}

ENTRY(cudaGraphAddMemcpyNode, GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
      const CopyParameters *copy) {
    Work work;
    Status status = prepare_copy(&work, copy);
    return status ? status : add_node(node, graph, after, count, &work);
}

ENTRY(cudaGraphAddMemcpyNode1D, GraphNode **node, Graph *graph, GraphNode *const *after,
      size_t count, void *to, const void *from, size_t size, Direction direction) {
    CopyParameters copy = linear_copy(to, from, size, direction);
    return cudaGraphAddMemcpyNode(node, graph, after, count, &copy);
}

ENTRY(cudaGraphAddMemsetNode, GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
      const FillParameters *fill) {
    Work work;
    Status status = prepare_fill(&work, fill);
    return status ? status : add_node(node, graph, after, count, &work);
}

ENTRY(cudaGraphAddHostNode, GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
      const HostParameters *host) {
    return add_node(node, graph, after, count, &(Work){.kind = HOST_WORK, .host = *host});
}

ENTRY(cudaGraphAddEmptyNode, GraphNode **node, Graph *graph, GraphNode *const *after,
      size_t count) {
    return add_node(node, graph, after, count, &(Work){.kind = NO_WORK});
}

ENTRY(cudaGraphKernelNodeSetParams, GraphNode *node, const KernelParameters *kernel) {
    SERIALIZE();
    if (!handle_is(NODE_HANDLE, node) || node->work.kind != LAUNCH_WORK)
        return report(INVALID_VALUE);
    Work work;
    Status status = prepare_kernel_node(&work, kernel);
    if (!status)
        node->work = with_own_arguments(work);
    return status;
}

// Copies, and running them

static Status copy_graph(Graph **copy, HandleKind kind, Graph *graph) {
    SERIALIZE();
    if (!copy || !handle_is(GRAPH_HANDLE, graph))
        return report(INVALID_VALUE);
    *copy = handle_create(kind, sizeof(Graph));
    FOR_EACH(node, graph->nodes)
        graph_append(*copy, &(*node)->work)->original = *node;
    return SUCCESS;
}

ENTRY(cudaGraphClone, Graph **clone, Graph *graph) {
    return copy_graph(clone, GRAPH_HANDLE, graph);
}

ENTRY(cudaGraphInstantiate, Graph **executable, Graph *graph) {
    return copy_graph(executable, EXECUTABLE_HANDLE, graph);
}

ENTRY(cudaGraphInstantiateWithFlags, Graph **executable, Graph *graph) {
    return cudaGraphInstantiate(executable, graph);
}

ENTRY(cudaGraphExecDestroy, Graph *executable) {
    return handle_destroy(EXECUTABLE_HANDLE, executable);
}

ENTRY(cudaGraphExecKernelNodeSetParams, Graph *executable, const GraphNode *node,
      const KernelParameters *kernel) {
    SERIALIZE();
    if (!handle_is(EXECUTABLE_HANDLE, executable) || !handle_is(NODE_HANDLE, node) ||
        node->index >= executable->nodes.count ||
        executable->nodes.items[node->index]->original != node)
        return report(INVALID_VALUE);
    return cudaGraphKernelNodeSetParams(executable->nodes.items[node->index], kernel);
}

ENTRY(cudaGraphExecUpdate, Graph *executable, Graph *graph, UpdateResult *result) {
    SERIALIZE();
    if (!handle_is(EXECUTABLE_HANDLE, executable) || !handle_is(GRAPH_HANDLE, graph))
        return report(INVALID_VALUE);
    *result = (UpdateResult){
        .outcome = executable->nodes.count == graph->nodes.count ? UPDATED : TOPOLOGY_CHANGED};
    for (uint32_t index = 0; !result->outcome && index < graph->nodes.count; index++)
        if (executable->nodes.items[index]->work.kind != graph->nodes.items[index]->work.kind)
            *result =
                (UpdateResult){.outcome = NODE_TYPE_CHANGED, .node = graph->nodes.items[index]};
    if (result->outcome)
        return report(UPDATE_FAILED);
    FOR_EACH(node, graph->nodes)
        executable->nodes.items[(*node)->index]->work = (*node)->work;
    return SUCCESS;
}

ENTRY(cudaGraphUpload, const Graph *executable) {
    return report(handle_is(EXECUTABLE_HANDLE, executable) ? SUCCESS : INVALID_VALUE);
}

ENTRY(cudaGraphLaunch, const Graph *executable, Stream *stream) {
    SERIALIZE();
    Status status = cudaGraphUpload(executable);
    for (uint32_t index = 0; !status && index < executable->nodes.count; index++)
        status = submit(stream, &executable->nodes.items[index]->work);
    return status;
}
