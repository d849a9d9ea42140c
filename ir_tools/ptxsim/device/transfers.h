// Bulk copies and asynchronous stores that are in flight.
#pragma once

#include "ir_tools/ptxsim/device/mbarrier.h"
#include "ir_tools/ptxsim/device/tensor_box.h"

// Where a transfer's data lies in a block's shared memory: in rows, which a swizzle may permute.
typedef struct {
    Block *block; // Null for global memory.
    uint32_t offset, row_bytes, row_pitch;
    Swizzle swizzle;
} Tile;

// How data is combined with what the destination holds. The engine supplies the arithmetic.
typedef struct Reduction {
    void (*apply)(const struct Reduction *reduction, uint8_t *bytes, const uint8_t *operands,
                  unsigned size); // Null for a plain copy.
    const void *type;
    int operation;
    bool flushes_subnormals;
} Reduction;

typedef struct Transfer {
    struct Transfer *next;
    Thread issuer;
    uint32_t line;
    Tile source, destination;
    Reduction reduction;
    Mbarrier *mbarrier; // What its end is signalled on. Null if it joins the issuer's bulk group.
    uint64_t age;       // How many groups the issuer has committed since.
    uint32_t size, run_count;
    uint8_t *data;
    Run runs[]; // Its global side.
} Transfer;

// The cluster owns it. The caller sets the tiles and the runs, then reads and starts it.
Transfer *make_transfer(Thread issuer, uint32_t size, uint32_t run_count);

// Fills in the data, from the source tile or else from the runs.
void read_transfer(Transfer *transfer);
void start_transfer(Transfer *transfer);

// Starts it toward its destination's offset in each block whose rank is in the mask.
void multicast_transfer(Transfer *transfer, uint32_t ranks);

// The thread tests the object: transfers that it is waiting for end.
void await_transfers(Thread thread, Mbarrier *object);

void commit_bulk_group(Thread thread);

// All but the thread's `pending_count` latest groups end, or only finish with their sources.
void await_bulk_groups(Thread thread, uint32_t pending_count, bool only_reads);

// The thread is about to use those bytes. Shipped code does so after only wait_group.read, so if
// such a copy writes them, all such copies end now, with a warning.
void meet_unwaited_stores(Thread thread, uint64_t generic, unsigned size);

// The last thread of a block exits.
void finish_block_transfers(Thread thread);

// Ends them all, for threads that spin on the data itself. Returns whether there were any.
bool force_transfers(Cluster *cluster);

void free_transfers(Cluster *cluster);
