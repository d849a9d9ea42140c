// Reuse flags. The register file has two banks, and each gives one operand a cycle. A flag keeps an
// operand in a small cache, where the next instruction finds it, if it has it in the same position.
//
//     FFMA R0, R8.reuse, R12, R0
//     FFMA R1, R8, R13, R1
#include "be/sass/finish/finish.h"

// ptxas lets these two share the cache, and any other unit only with itself.
static SassUnit cache_group(const SassInstruction *instruction) {
    SassUnit unit = instruction->operation->unit;
    return unit == UNIT_FMA ? UNIT_ALU : unit;
}

static bool may_pass_operands(const SassInstruction *first, const SassInstruction *second) {
    // A guard would leave the cache half filled.
    return cache_group(first) <= UNIT_TENSOR && cache_group(second) == cache_group(first) &&
           first->guard.kind == SASS_ABSENT && !sass_writes_late(first->operation);
}

static bool is_overwritten(const Accesses *accesses, unsigned first, unsigned width) {
    FOR_EACH(write, accesses->writes)
        if (write->number - first < width)
            return true;
    return false;
}

static bool reads_in_slot(const SassInstruction *instruction, int slot, unsigned number,
                          unsigned width) {
    for (unsigned source = 0; source < SASS_SOURCE_LIMIT; source++)
        if (instruction->sources[source].number == number &&
            instruction->operation->source_widths[source] == width &&
            sass_reuse_slot(instruction, source) == slot)
            return true;
    return false;
}

void mark_reuse(IndexedCode code) {
    for (uint32_t i = 0; i + 1 < code.count; i++) {
        SassInstruction *instruction = &code.instructions[i], *next = instruction + 1;
        if (!may_pass_operands(instruction, next))
            continue;
        for (unsigned source = 0; source < SASS_SOURCE_LIMIT; source++) {
            int slot = sass_reuse_slot(instruction, source);
            unsigned number = instruction->sources[source].number;
            unsigned width = instruction->operation->source_widths[source];
            if (slot >= 0 && reads_in_slot(next, slot, number, width) &&
                !is_overwritten(&code.accesses[i], number, width))
                instruction->control.reuse |= 1 << source;
        }
    }
}
