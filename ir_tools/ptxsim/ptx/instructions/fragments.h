// Matrices whose elements are spread over the registers of a warp.
#pragma once

#include "ir_tools/ptxsim/ptx/instructions/team.h"
#include "ir_tools/ptxsim/ptx/instructions/tiles.h"

// The choices of a pattern's first variant.
#define SHAPES                                                                                     \
    "=m8n8k4|m8n8k16|m8n8k32|m8n8k128|m16n8k4|m16n8k8|m16n8k16|m16n8k32|m16n8k64|m16n8k128|"       \
    "m16n8k256|m16n16k8|m16n16k16|m8n32k16|m32n8k16"

Shape shape_of(const Form *form);

enum { MAX_ELEMENTS = 16 * 256 };

// Describes the operand list at that index, and checks its length.
Fragment describe_fragment(Warp *warp, unsigned list, const Type *type, Role role, Layout layout);

// `elements` is the matrix in row-major order: four in turn for LAYOUT_QUARTERS.
void read_fragment(const Team *team, const Fragment *fragment, uint64_t *elements);
void write_fragment(const Team *team, const Fragment *fragment, const uint64_t *elements);

// Waits for all 32 lanes, and faults if the warp has fewer.
bool assemble_whole_warp(Warp *warp, Lanes lanes, Team *team);
