// What a cubin says about its kernels, in the sections .nv.info and .nv.info.NAME.
//
// record: format byte, attribute byte, 16-bit value. In the format SIZED the value is the size of
// the data that follows.

#include "ir_tools/ptxsim/sass/load/program.h"

enum { SIZED = 4, HEADER_BYTES = 4, MAX_PARAMETER_BYTES = 32764 };

enum {
    MAX_THREADS = 0x05,
    PARAMETER_BANK = 0x0a,
    REQUIRED_THREADS = 0x10,
    MIN_STACK_SIZE = 0x12,
    PARAMETER = 0x17,
    REGISTER_COUNT = 0x2f,
    CLUSTER_SIZE = 0x3d,
    LARGE_PARAMETER = 0x45,
};

// The records come in any order, and say which parameter they are for.
static bool add_parameter(SimKernelInfo *info, uint32_t place, uint32_t size) {
    uint32_t ordinal = place & 0xffff, offset = place >> 16;
    if (size > MAX_PARAMETER_BYTES || offset > MAX_PARAMETER_BYTES - size)
        return false;
    if (ordinal >= info->parameter_count) {
        SimParameter *more = NEW_ARRAY(&sim_arena, SimParameter, ordinal + 1);
        for (uint32_t index = 0; index < info->parameter_count; index++)
            more[index] = info->parameters[index];
        info->parameters = more;
        info->parameter_count = ordinal + 1;
    }
    ((SimParameter *)info->parameters)[ordinal] = (SimParameter){offset, size};
    info->parameter_bytes = MAX(info->parameter_bytes, offset + size);
    return true;
}

static bool apply_to_kernel(SassKernel *kernel, unsigned attribute, const uint32_t *words) {
    SimKernelInfo *info = &kernel->base.info;
    SimDimensions size = {words[0], words[1], words[2]};
    switch (attribute) {
    case PARAMETER: return add_parameter(info, words[1], words[2] >> 18);
    case LARGE_PARAMETER: return add_parameter(info, words[1], words[2] & 0xffff);
    case PARAMETER_BANK: kernel->parameter_offset = words[1] & 0xffff; break;
    case CLUSTER_SIZE: info->cluster.required = size; break;
    case REQUIRED_THREADS: info->required_threads = size; // Fall through.
    case MAX_THREADS: info->max_threads = MIN(volume_of(size), SIM_MAX_BLOCK_THREADS); break;
    default: break;
    }
    return true;
}

// The data is a symbol's number and a value.
static bool apply_to_program(SassProgram *program, unsigned attribute, const uint32_t *words) {
    if (attribute != REGISTER_COUNT && attribute != MIN_STACK_SIZE)
        return true;
    if (words[0] >= program->symbols.count)
        return false;
    SassKernel *kernel = program->symbols.items[words[0]].kernel;
    if (kernel && attribute == REGISTER_COUNT)
        kernel->registers = words[1];
    else if (kernel && words[1] <= SIM_MAX_STACK_BYTES) // The linker marks recursion with -1.
        kernel->base.info.local_bytes = kernel->stack_bytes = words[1];
    return true;
}

bool read_attributes(SassProgram *program, SassKernel *kernel, const uint8_t *bytes, size_t size) {
    for (size_t offset = 0; offset + HEADER_BYTES <= size;) {
        const uint8_t *record = bytes + offset;
        size_t length = record[0] == SIZED ? record[2] | (size_t)record[3] << 8 : 0;
        offset += HEADER_BYTES + length;
        if (offset > size)
            return false;
        uint32_t words[3] = {0};
        memcpy(words, record + HEADER_BYTES, MIN(length, sizeof words));
        if (kernel ? !apply_to_kernel(kernel, record[1], words)
                   : !apply_to_program(program, record[1], words))
            return false;
    }
    return true;
}
