// What the model needs to know of an instruction, worked out once from its mnemonic and operands.
#pragma once

#include "ir_tools/ptxsim/sass/code.h"
#include "ir_tools/ptxsim/timing/parameters.h"

// Everything that can be too busy. Each scheduler has its own of those before PIPE_COUNT.
typedef enum {
    PIPE_FP32,
    PIPE_ALU,
    PIPE_IMAD,
    PIPE_FP16,
    PIPE_FP64,
    PIPE_SFU,
    PIPE_TENSOR,
    PIPE_UNIFORM,
    PIPE_BRANCH,
    PIPE_MEMORY,
    PIPE_COUNT,
    RESOURCE_ISSUE = PIPE_COUNT,
    RESOURCE_FETCH,
    RESOURCE_CONSTANTS,
    RESOURCE_L1,
    RESOURCE_L2,
    RESOURCE_ATOMICS,
    RESOURCE_DRAM,
    RESOURCE_BLOCK_STARTS,
    RESOURCE_COUNT,
} Resource;

typedef enum {
    ACTION_COMPUTE,
    ACTION_LOAD,
    ACTION_STORE,
    ACTION_ATOMIC,
    ACTION_COPY,          // LDGSTS: from global to shared memory, while the warp goes on.
    ACTION_COMMIT_COPIES, // LDGDEPBAR: its scoreboard stands for all the copies so far.
    ACTION_EXCHANGE,      // Shuffles use the banks' crossbar, and no address.
    ACTION_COUNTED_WAIT,  // DEPBAR: until a scoreboard is down to some count.
    ACTION_FENCE,
    ACTION_EMPTY_L1,
    ACTION_SLEEP,
    ACTION_BARRIER,
    ACTION_EXIT,
} Action;

enum { SOURCE_SLOTS = 3 };

// A source operand in the general registers.
typedef struct {
    uint8_t number, width; // The width is zero if the slot has none.
    bool is_reused;
} Source;

typedef struct {
    uint8_t pipe, action;
    uint8_t interval; // The cycles for which it occupies the pipe.
    uint8_t stall;
    uint16_t latency; // Where that does not depend on addresses.
    bool bypasses_l1, merges_lanes;
    Source sources[SOURCE_SLOTS];
} Operation;

Operation describe_operation(const SassInstruction *instruction);
