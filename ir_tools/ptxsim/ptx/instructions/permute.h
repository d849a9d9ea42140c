// The arithmetic of prmt, which machine code has too.
#pragma once

#include <stdint.h>

static inline uint64_t permute(uint64_t bytes, uint64_t selectors) {
    uint64_t result = 0;
    for (unsigned index = 0; index < 4; index++, selectors >>= 4) {
        uint64_t byte = bytes >> (selectors & 7) * 8 & 0xff;
        result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << index * 8;
    }
    return result;
}

// For f4e, b4e, rc8, ecl, ecr and rc16.
static const uint16_t mode_selectors[][4] = {
    {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
    {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
    {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232},
};
