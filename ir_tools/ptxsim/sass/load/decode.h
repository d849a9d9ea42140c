// Turns a kernel's part of the listing into instructions.
#pragma once

#include "ir_tools/ptxsim/sass/forms.h"
#include "ir_tools/ptxsim/sass/load/program.h"

// decode.c

void decode_kernel(SassKernel *kernel);

// Null if no instruction of the kernel's is there.
const SassInstruction *instruction_at(const SassKernel *kernel, uint64_t address);
uint32_t address_of_instruction(const SassKernel *kernel, const SassInstruction *instruction);

// operands.c

typedef struct {
    const SassKernel *kernel;
    const ListedInstruction *listed;
    const SassForm *form;
} OperandContext;

// Reads all the operands as the form describes them. Returns how many, or -1 if they do not fit.
int parse_sass_operands(const OperandContext *context, const char *text, SassOperand *operands);
