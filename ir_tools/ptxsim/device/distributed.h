// Distributed shared memory: how an address names a block of the cluster.
//
// The low bits of a shared address are an offset in a block's shared memory. Above them is one more
// than the block's rank, or zero for the block that uses the address. As on hardware, a variable's
// address in a cluster of several blocks names its block, so it keeps its meaning in another.
#pragma once

#include "ir_tools/ptxsim/device/access.h"

enum { RANK_SHIFT = 19, RANK_BITS = CONST_START - (1 << RANK_SHIFT) };

static inline uint64_t without_rank(uint64_t address) {
    return address & ~(uint64_t)RANK_BITS;
}

static inline uint32_t rank_bits_of(const Cluster *cluster, uint32_t rank) {
    return cluster->block_count > 1 ? (rank + 1) << RANK_SHIFT : 0;
}

// The rank that the address names when this block uses it. The cluster may have no such block.
static inline uint32_t rank_in_address(const Block *block, uint64_t address) {
    return address & RANK_BITS ? (uint32_t)((address & RANK_BITS) >> RANK_SHIFT) - 1 : block->rank;
}

// The block that a shared address names. Faults if there is none, or if it has exited.
Block *addressed_block(const Attempt *attempt);

// The block of the cluster in whose shared memory the host's bytes are, or null.
Block *owner_of(Block *block, const uint8_t *bytes);
