// The life of a cluster and its blocks. Its memory serves one cluster of the grid after another.
#pragma once

#include "ir_tools/ptxsim/device/device.h"

Cluster *make_cluster(Launch *launch);
void start_cluster(Cluster *cluster, uint64_t number);
void free_cluster(Cluster *cluster);

// The first of its blocks that has not ended, or null.
Block *live_block(const Cluster *cluster);

// Mixes in all that its threads hold privately.
uint64_t hash_cluster(uint64_t hash, const Cluster *cluster);
