// Graphs, captured from two streams and built node by node.
// REQUIRES: nvcc
// RUN: %build_host
// RUN: ptxsim %t %S/Inputs/kernels.ptx
#include "Inputs/host.h"

static cudaGraph_t capture(int *value, int first_digit) {
    cudaStream_t origin, other;
    cudaEvent_t event;
    cudaGraph_t graph;
    SUCCEEDS(cudaStreamCreate(&origin));
    SUCCEEDS(cudaStreamCreate(&other));
    SUCCEEDS(cudaEventCreate(&event));
    SUCCEEDS(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    SUCCEEDS(append_digit(value, first_digit, origin));
    SUCCEEDS(cudaEventRecord(event, origin));
    SUCCEEDS(cudaStreamWaitEvent(other, event));
    SUCCEEDS(append_digit(value, 2, other));
    SUCCEEDS(cudaEventRecord(event, other));
    SUCCEEDS(cudaStreamWaitEvent(origin, event));
    SUCCEEDS(cudaStreamEndCapture(origin, &graph));
    FAILS(cudaStreamEndCapture(origin, &graph), cudaErrorIllegalState);
    return graph;
}

static void check_captured() {
    int *value = zeroed(1);
    cudaGraphExec_t executable;
    cudaGraphExecUpdateResultInfo result;
    SUCCEEDS(cudaGraphInstantiate(&executable, capture(value, 1)));
    assert(read(value) == 0);
    SUCCEEDS(cudaGraphLaunch(executable, 0));
    SUCCEEDS(cudaGraphLaunch(executable, 0));
    SUCCEEDS(cudaGraphExecUpdate(executable, capture(value, 3), &result));
    SUCCEEDS(cudaGraphLaunch(executable, 0));
    assert(read(value) == 121232 && result.result == cudaGraphExecUpdateSuccess);

    cudaGraph_t empty;
    SUCCEEDS(cudaGraphCreate(&empty, 0));
    FAILS(cudaGraphExecUpdate(executable, empty, &result), cudaErrorGraphExecUpdateFailure);
    assert(result.result == cudaGraphExecUpdateErrorTopologyChanged);
}

static void check_built() {
    int *values = zeroed(2), digit = 4, results[2];
    void *arguments[] = {&values, &digit};
    cudaMemsetParams fill = {values, 0, 300, sizeof(int), 2, 1};
    cudaKernelNodeParams launch = {(void *)kernel("append_digit"), 1, 1, 0, arguments, nullptr};
    cudaGraph_t graph;
    cudaGraphNode_t nodes[3];
    cudaGraphExec_t executable;
    SUCCEEDS(cudaGraphCreate(&graph, 0));
    SUCCEEDS(cudaGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &fill));
    SUCCEEDS(cudaGraphAddKernelNode(&nodes[1], graph, &nodes[0], 1, &launch));
    SUCCEEDS(cudaGraphAddMemcpyNode1D(&nodes[2], graph, &nodes[1], 1, results, values,
                                      sizeof results, cudaMemcpyDeviceToHost));
    SUCCEEDS(cudaGraphInstantiate(&executable, graph));
    digit = 5;
    SUCCEEDS(cudaGraphLaunch(executable, 0));
    assert(results[0] == 3004 && results[1] == 300);
    SUCCEEDS(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &launch));
    SUCCEEDS(cudaGraphLaunch(executable, 0));
    assert(results[0] == 3005);
}

int main(int, char **arguments) {
    load(arguments);
    check_captured();
    check_built();
}
