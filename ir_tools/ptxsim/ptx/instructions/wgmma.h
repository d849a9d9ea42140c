// What the parts of wgmma share: its protocol, its arithmetic and the watch on its registers.
#pragma once

#include "ir_tools/ptxsim/device/tensor_map.h"
#include "ir_tools/ptxsim/ptx/warp/warp.h"

enum { GROUP_WARPS = 4, WARP_ROWS = 16, CHUNK_BYTES = 16 };

// A multiplicand in shared memory, as its descriptor and the instruction give it.
typedef struct {
    uint32_t start, leading_offset, stride_offset, base_offset;
    Swizzle swizzle;
    bool is_transposed; // Its elements are adjacent along M or N, not along K.
    uint32_t rows;      // M or N. Zero for an A that is in registers.
    uint32_t row_bytes; // Along K.
} SharedMatrix;

// A wgmma.mma_async as one warp gives it.
typedef struct {
    const Instruction *instruction;
    SharedMatrix a, b;
    unsigned d_count, a_count; // Its first operands: registers, or one descriptor of A.
    unsigned metadata;         // The operand, or zero if A is dense.
    unsigned selector;
    bool accumulates, negates;
} Product;

// wgmma_layout.c

Product describe_product(Warp *warp);

// A matrix is stored in chunks of 16 bytes. Those of each 16 rows come together in this order.
typedef struct {
    uint32_t address;
    uint32_t row, column_byte; // Of its first element.
} Chunk;

static inline uint32_t chunk_count(const SharedMatrix *matrix) {
    return matrix->rows * matrix->row_bytes / CHUNK_BYTES;
}

Chunk chunk_of(const SharedMatrix *matrix, uint32_t number);

// wgmma_product.c: updates the accumulators of the four warps, which all wait at the product.
void multiply_in_group(Warp *const *warps, const Product *products);

// wgmma_registers.c

typedef struct {
    uint64_t result_of, operand_of; // The numbers of products, from 1.
    uint64_t computed_at;           // One more than the count of fences then.
    uint32_t line;                  // Of that product or computation.
} RegisterMark;

typedef struct {
    SharedMatrix a, b;
    uint64_t hash; // Of the bytes that it read.
    uint32_t line;
} PendingProduct;

typedef struct Products {
    uint64_t fences, issued, awaited;
    VECTOR(uint64_t) commits;       // What `issued` was, for each group that was not waited for.
    bool is_at_product, has_issued; // It waits for the other three; or they have come.

    const Code *marked_code;
    VECTOR(RegisterMark) marks; // For each of its rows.

    // Only in a warpgroup's first warp: the products that none of the four has waited for.
    VECTOR(PendingProduct) pending;
} Products;

Products *products_of(Warp *warp);

// Checks the registers of the product that the warp issues next, and marks them as in use.
void claim_registers(Warp *warp, const Product *product);
