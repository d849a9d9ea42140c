// What plain bulk copies share with tensor copies.
#pragma once

#include "ir_tools/ptxsim/device/transfers.h"
#include "ir_tools/ptxsim/ptx/warp/access.h"

// The shared memory that the address operand names, as one row. A source must be the block's own.
Tile locate_tile(Warp *warp, const Address *address, unsigned lane, AccessRequest request);

// Starts a transfer into shared memory, to be signalled on that mbarrier.
// `mask_position` is that of the operand that a multicast has.
void start_toward_shared(Warp *warp, unsigned lane, Transfer *transfer, const Address *mbarrier,
                         unsigned mask_position);

#define ON_MBARRIER " mbarrier::complete_tx::bytes"
#define WITH_HINT " L2::cache_hint?"
