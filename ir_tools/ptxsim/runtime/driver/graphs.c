// Building graphs, and making them executable.
#include "ir_tools/ptxsim/runtime/driver/driver.h"

ENTRY(cuGraphCreate, Graph **graph) {
    return AFTER_INIT(ANSWER(graph, graph_create()));
}

ENTRY(cuGraphDestroy, Graph *graph) {
    return AFTER_INIT(cudaGraphDestroy(graph));
}

ENTRY(cuGraphClone, Graph **clone, Graph *graph) {
    return AFTER_INIT(cudaGraphClone(clone, graph));
}

ENTRY(cuGraphGetNodes, const Graph *graph, GraphNode **nodes, size_t *count) {
    return AFTER_INIT(cudaGraphGetNodes(graph, nodes, count));
}

static KernelParameters parameters_of(const KernelNode *node) {
    KernelParameters parameters = node->common;
    if (!parameters.function)
        parameters.function = node->kernel;
    return parameters;
}

ENTRY(cuGraphAddKernelNode, GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
      const KernelParameters *kernel) {
    return AFTER_INIT(cudaGraphAddKernelNode(node, graph, after, count, kernel));
}

ENTRY(cuGraphAddKernelNode_v2, GraphNode **node, Graph *graph, GraphNode *const *after,
      size_t count, const KernelNode *kernel) {
    KernelParameters parameters = parameters_of(kernel);
    return cuGraphAddKernelNode(node, graph, after, count, &parameters);
}

ENTRY(cuGraphKernelNodeSetParams, GraphNode *node, const KernelParameters *kernel) {
    return AFTER_INIT(cudaGraphKernelNodeSetParams(node, kernel));
}

ENTRY(cuGraphKernelNodeSetParams_v2, GraphNode *node, const KernelNode *kernel) {
    KernelParameters parameters = parameters_of(kernel);
    return cuGraphKernelNodeSetParams(node, &parameters);
}

ENTRY(cuGraphExecKernelNodeSetParams, Graph *executable, const GraphNode *node,
      const KernelParameters *kernel) {
    return AFTER_INIT(cudaGraphExecKernelNodeSetParams(executable, node, kernel));
}

ENTRY(cuGraphExecKernelNodeSetParams_v2, Graph *executable, const GraphNode *node,
      const KernelNode *kernel) {
    KernelParameters parameters = parameters_of(kernel);
    return cuGraphExecKernelNodeSetParams(executable, node, &parameters);
}

ENTRY(cuGraphAddMemcpyNode, GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
      const BoxCopy *copy) {
    Work work;
    return AFTER_INIT(prepare_box_copy(&work, copy) ?: add_node(node, graph, after, count, &work));
}

ENTRY(cuGraphAddMemsetNode, GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
      const FillParameters *fill) {
    return AFTER_INIT(cudaGraphAddMemsetNode(node, graph, after, count, fill));
}

ENTRY(cuGraphAddHostNode, GraphNode **node, Graph *graph, GraphNode *const *after, size_t count,
      const HostParameters *host) {
    return AFTER_INIT(cudaGraphAddHostNode(node, graph, after, count, host));
}

ENTRY(cuGraphAddEmptyNode, GraphNode **node, Graph *graph, GraphNode *const *after, size_t count) {
    return AFTER_INIT(cudaGraphAddEmptyNode(node, graph, after, count));
}

ENTRY(cuGraphInstantiateWithFlags, Graph **executable, Graph *graph) {
    return AFTER_INIT(cudaGraphInstantiate(executable, graph));
}

ENTRY(cuGraphExecDestroy, Graph *executable) {
    return AFTER_INIT(cudaGraphExecDestroy(executable));
}

ENTRY(cuGraphExecUpdate_v2, Graph *executable, Graph *graph, UpdateResult *result) {
    return AFTER_INIT(cudaGraphExecUpdate(executable, graph, result));
}

ENTRY(cuGraphUpload, const Graph *executable) {
    return AFTER_INIT(cudaGraphUpload(executable));
}

ALSO_KNOWN_AS(cuGraphInstantiate, cuGraphInstantiateWithFlags);
ALSO_KNOWN_AS(cuGraphInstantiate_v2, cuGraphInstantiateWithFlags);
