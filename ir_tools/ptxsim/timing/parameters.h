// Every figure that the cycle model assumes of an H100 SXM, with its source. Times are in cycles of
// the SM's clock. None has been checked on a GPU by this project: `make gpu-check` does that.
//
//   NVIDIA     The H100's data sheet, the Hopper tuning guide and CUDA's table of throughputs
//   Huerta     Huerta et al., "Dissecting and Modeling the Architecture of Modern GPU Cores",
//              MICRO 2025. Measured on Ampere
//   Luo        Luo et al., arXiv 2402.13499. Measured on an H800, and quoted at second hand
//   tickbound  "tickbound findings", October 2026. Measured on an H100, and not reviewed
//   FlashGPU   The configuration for an H100 of FlashGPU-Sim, another model
//   3080lab    lblommesteyn/3080lab. Measured on Ampere
//   guess      No measurement is at hand
//
// The latency of plain arithmetic is not here: the assembler puts it in each instruction, as the
// stall count.
#pragma once

// clang-format off
enum {
    // The chip. The SMs that are modelled get their share of each figure named CHIP_.
    CHIP_SMS                = 132,      // NVIDIA
    CLOCK_MHZ               = 1980,     // NVIDIA
    CHIP_BLOCKS_PER_CYCLE   = 1,        // guess; tickbound saw 132 blocks start within 400 cycles
    BLOCK_START_LATENCY     = 100,      // guess

    // What an SM holds. device/occupancy.h has its registers and blocks, which programs can ask for.
    SCHEDULERS              = 4,        // NVIDIA
    SCHEDULER_WARPS         = 16,       // NVIDIA
    SM_L1_AND_SHARED_KIB    = 256,      // NVIDIA
#define SHARED_CARVEOUTS_KIB {8, 16, 32, 64, 100, 132, 164, 196, 228} // NVIDIA

    // Issue
    REGISTER_BANKS          = 2,        // Huerta: each reads one register a cycle
    OPERAND_READ_CYCLES     = 3,        // Huerta
    YIELD_STALL             = 2,        // Huerta
    TAKEN_BRANCH_LATENCY    = 11,       // guess
    BARRIER_LATENCY         = 20,       // guess: from the last warp's arrival

    // Pipes: the cycles for which an instruction occupies its scheduler's unit
    FP32_INTERVAL           = 1,        // NVIDIA: 128 results a cycle in an SM; tickbound
    ALU_INTERVAL            = 2,        // NVIDIA: 64
    IMAD_INTERVAL           = 2,        // NVIDIA: 64
    WIDE_IMAD_INTERVAL      = 4,        // guess: two results for each lane
    FP16_INTERVAL           = 2,        // NVIDIA: 256, half of them by HFMA2.MMA in the tensor pipe
    FP64_INTERVAL           = 2,        // NVIDIA: 64; tickbound has 2.2
    SFU_INTERVAL            = 8,        // NVIDIA: 16
    UNIFORM_INTERVAL        = 2,        // guess
    BRANCH_INTERVAL         = 2,        // guess
    MMA_INTERVAL            = 6,        // FlashGPU, for m16n8k16 of halves. Others go by their size
    DMMA_INTERVAL           = 16,       // guess, for m8n8k4

    // Results that a scoreboard waits for
    SFU_LATENCY             = 18,       // 3080lab has 17, and FlashGPU 28
    FP64_LATENCY            = 8,        // tickbound
    MMA_LATENCY             = 22,       // FlashGPU
    SHUFFLE_LATENCY         = 26,       // tickbound
    OTHER_LATENCY           = 20,       // guess: S2R, REDUX, MATCH and the like
    SOURCE_READ_LATENCY     = 10,       // Huerta: 9 to 20, until a source may be overwritten
    BLOCK_FENCE_LATENCY     = 20,       // guess
    GPU_FENCE_LATENCY       = 682,      // tickbound
    SYSTEM_FENCE_LATENCY    = 1252,     // tickbound

    // From a scheduler to the SM's memory unit, and back
    MEMORY_QUEUE_LENGTH     = 5,        // Huerta
    MEMORY_INTERVAL         = 4,        // Huerta
    REGISTER_MOVE_CYCLES    = 2,        // Huerta: 64 bytes a cycle

    // Shared memory and L1, which are one array that makes one pass a cycle
    MEMORY_BANKS            = 32,       // NVIDIA: of 4 bytes each
    SHARED_LATENCY          = 23,       // tickbound; Luo has 29
    SHARED_ATOMIC_PASSES    = 2,        // guess: a read and a write
    L1_LATENCY              = 39,       // tickbound; Luo has 41
    PASS_LATENCY            = 2,        // Huerta: what each further pass adds, as for wider loads
    L1_TAGS_PER_CYCLE       = 4,        // guess
    L1_WAYS                 = 8,        // guess
    LINE_BYTES              = 128,      // NVIDIA
    SECTOR_BYTES            = 32,       // NVIDIA

    // L2 and DRAM. Latencies are whole, from a load's issue to its use.
    LINK_BYTES_PER_CYCLE    = 64,       // guess: between one SM and L2
    L2_LATENCY              = 280,      // tickbound, for the near half of L2; Luo has 263
    CHIP_L2_KIB             = 51200,    // NVIDIA
    CHIP_L2_BYTES_PER_CYCLE = 4500,     // Luo
    L2_WAYS                 = 16,       // guess
    L2_UPDATE_PASSES        = 2,        // guess: for an atomic, or a store to part of a sector
    L2_ATOMIC_UNITS         = 80,       // guess: one in each slice, for one sector a cycle
    STORE_BACKLOG           = 2000,     // guess: how far stores may run ahead of L2 and DRAM
    DRAM_LATENCY            = 673,      // tickbound: the mean of 572 near and 774 far; Luo has 479
    CHIP_DRAM_GB_PER_SECOND = 3350,     // NVIDIA
    DRAM_EFFICIENCY_PERCENT = 91,       // Luo
    DRAM_BURST_BYTES        = 64,       // guess: a miss fetches two sectors

    // Constants
    CONSTANT_LATENCY        = 26,       // Huerta
    CONSTANT_MISS_LATENCY   = 79,       // Huerta
    CONSTANT_CACHE_BYTES    = 2048,     // guess

    // Instruction fetch
    L0_CODE_KIB             = 16,       // guess: in each scheduler
    L1_CODE_KIB             = 128,      // guess: in each SM; tickbound saw no cost up to 64
    L1_CODE_LATENCY         = 30,       // guess
    L1_CODE_LINE_CYCLES     = 4,        // guess
    PREFETCHED_LINES        = 8,        // Huerta
    SMALL_CACHE_WAYS        = 4,        // guess: for code and constants

    // A kernel is bound by its busiest resource, or by latency if that is busy for less than this.
    BOUND_PERCENT           = 60,
};
// clang-format on
