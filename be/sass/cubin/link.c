// Linking as ptxas does for a whole program: a kernel's section gets its own copy of each function
// that it can reach, so every call is relative and the loader has no code to relocate.
#include "be/sass/cubin/link.h"

#include "common/support/diagnostics.h"

enum {
    SECTION_ALIGNMENT = 128,
    PREFETCHED_BYTES = 128,     // The hardware may fetch so far past the last instruction.
    HIDDEN_REGISTERS = 2,       // A thread needs these beyond the ones that it names.
    SYSTEM_CALL_REGISTERS = 24, // The driver's functions need so many.
    BLOCK_BARRIER_COUNT = 16,
};

// What a function's own code uses.
typedef struct {
    VECTOR(uint32_t) callees;
    bool calls_by_pointer;
    uint32_t registers, barriers, size;
    uint32_t *label_offsets;
    enum { UNSEEN, ON_PATH, MEASURED } state;
    uint32_t stack_bytes;
    uint32_t kernel_stamp, start; // Of the last kernel that took it.
} Summary;

typedef struct {
    CubinModule *module;
    Summary *summaries;
} Linker;

static void count_registers(Summary *summary, const SassOperand *operands, const uint8_t *widths,
                            unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (operands[i].kind == SASS_REGISTER && operands[i].number != SASS_RZ)
            summary->registers = MAX(summary->registers, (uint32_t)operands[i].number + widths[i]);
}

static void summarize_instruction(Linker *linker, Summary *summary,
                                  const SassInstruction *instruction) {
    const SassOperation *operation = instruction->operation;
    SassOperand first = instruction->sources[0];
    if (operation->opcode == SASS_LABEL) {
        summary->label_offsets[first.value] = summary->size;
        return;
    }
    summary->size += SASS_INSTRUCTION_BYTES;
    count_registers(summary, instruction->results, operation->result_widths, SASS_RESULT_LIMIT);
    count_registers(summary, instruction->sources, operation->source_widths, SASS_SOURCE_LIMIT);
    for (unsigned i = 0; i < SASS_SOURCE_LIMIT; i++)
        if (instruction->sources[i].kind == SASS_FUNCTION)
            PUSH(&linker->module->arena, summary->callees, instruction->sources[i].value);
    if (operation->opcode == SASS_CALL && first.kind == SASS_ABSENT)
        summary->calls_by_pointer |= sass_has_modifier(operation, "REL");
    if (operation->opcode == SASS_BAR)
        summary->barriers = MAX(summary->barriers, first.kind == SASS_REGISTER ? BLOCK_BARRIER_COUNT
                                                                               : first.value + 1);
}

static void summarize(Linker *linker, const CubinFunction *function) {
    Arena *arena = &linker->module->arena;
    Summary *summary = &linker->summaries[function->index];
    summary->label_offsets = NEW_ARRAY(arena, uint32_t, function->label_count);
    FOR_EACH(instruction, function->code)
        summarize_instruction(linker, summary, instruction);
    if (!summary->calls_by_pointer)
        return;
    FOR_EACH(other, linker->module->functions)
        if ((*other)->pointer)
            PUSH(arena, summary->callees, (*other)->index);
}

static uint32_t measure_stack(Linker *linker, uint32_t index) {
    Summary *summary = &linker->summaries[index];
    if (summary->state != UNSEEN)
        return summary->stack_bytes;
    summary->state = ON_PATH;
    uint32_t deepest = 0;
    FOR_EACH(callee, summary->callees) {
        uint32_t bytes = measure_stack(linker, *callee);
        deepest = MAX(deepest, bytes);
    }
    summary->state = MEASURED;
    summary->stack_bytes = deepest + linker->module->functions.items[index]->frame_bytes;
    return summary->stack_bytes;
}

static void place(Linker *linker, LinkedKernel *kernel, uint32_t index) {
    Summary *summary = &linker->summaries[index];
    if (summary->kernel_stamp == kernel->function->index + 1)
        return;
    summary->kernel_stamp = kernel->function->index + 1;
    summary->start = kernel->placements.count ? LAST(kernel->placements).end : 0;
    PUSH(&linker->module->arena, kernel->placements,
         (Placement){linker->module->functions.items[index], summary->start,
                     summary->start + summary->size});
}

static void add_system_call(Arena *arena, LinkedKernel *kernel, CubinSymbol *symbol) {
    FOR_EACH(known, kernel->system_calls)
        if (*known == symbol)
            return;
    PUSH(arena, kernel->system_calls, symbol);
    kernel->registers = MAX(kernel->registers, SYSTEM_CALL_REGISTERS);
}

static void append_function(Linker *linker, LinkedKernel *kernel, const CubinFunction *function) {
    Arena *arena = &linker->module->arena;
    const Summary *summary = &linker->summaries[function->index];
    FOR_EACH(instruction, function->code) {
        if (instruction->operation->opcode == SASS_LABEL)
            continue;
        PUSH(arena, kernel->code, *instruction);
        SassOperand *sources = LAST(kernel->code).sources;
        for (SassOperand *source = sources; source < sources + SASS_SOURCE_LIMIT; source++) {
            if (source->kind == SASS_CODE_LABEL)
                source->value = summary->start + summary->label_offsets[source->value];
            else if (source->kind == SASS_FUNCTION)
                source->value = linker->summaries[source->value].start;
        }
    }
    kernel->registers = MAX(kernel->registers, MAX(summary->registers, 2) + HIDDEN_REGISTERS);
    if (!function->borrows_barrier)
        kernel->barriers = MAX(kernel->barriers, summary->barriers);
    kernel->uses_wmma |= function->uses_wmma;
    kernel->calls_by_pointer |= summary->calls_by_pointer;
    FOR_EACH(symbol, function->system_calls)
        add_system_call(arena, kernel, *symbol);
}

// A branch to itself, then NOPs.
static void append_ending(Arena *arena, LinkedKernel *kernel) {
    uint32_t end = LAST(kernel->placements).end;
    SassInstruction last = {sass_operation("BRA"), .control.yields = true};
    last.sources[0] = (SassOperand){SASS_CODE_LABEL, .value = end};
    PUSH(arena, kernel->code, last);
    uint32_t size = align_up(end + SASS_INSTRUCTION_BYTES + PREFETCHED_BYTES, SECTION_ALIGNMENT);
    while (kernel->code.count * SASS_INSTRUCTION_BYTES < size)
        PUSH(arena, kernel->code, (SassInstruction){sass_operation("NOP"), .control.yields = true});
    LAST(kernel->placements).end = size;
}

static LinkedKernel link_kernel(Linker *linker, const CubinFunction *function) {
    Arena *arena = &linker->module->arena;
    LinkedKernel kernel = {function, .stack_bytes = measure_stack(linker, function->index)};
    place(linker, &kernel, function->index);
    for (uint32_t i = 0; i < kernel.placements.count; i++) {
        const Summary *summary = &linker->summaries[kernel.placements.items[i].function->index];
        FOR_EACH(callee, summary->callees)
            place(linker, &kernel, *callee);
    }
    RESERVE(arena, kernel.code,
            (LAST(kernel.placements).end + PREFETCHED_BYTES + SECTION_ALIGNMENT) /
                SASS_INSTRUCTION_BYTES);
    FOR_EACH(placement, kernel.placements)
        append_function(linker, &kernel, placement->function);
    append_ending(arena, &kernel);
    ASSERT(kernel.registers <= SASS_RZ, "%s needs %u registers", function->name, kernel.registers);
    return kernel;
}

LinkedKernels link_kernels(CubinModule *module) {
    Linker linker = {module, NEW_ARRAY(&module->arena, Summary, module->functions.count)};
    FOR_EACH(function, module->functions)
        summarize(&linker, *function);
    LinkedKernels kernels = {0};
    FOR_EACH(function, module->functions)
        if ((*function)->kernel)
            PUSH(&module->arena, kernels, link_kernel(&linker, *function));
    return kernels;
}

uint32_t parameter_bytes(const CubinKernel *kernel) {
    return kernel->parameters.count
               ? LAST(kernel->parameters).offset + LAST(kernel->parameters).size
               : 0;
}

uint32_t static_shared_bytes(const CubinKernel *kernel) {
    if (!kernel->has_dynamic_shared)
        return kernel->shared_bytes;
    uint32_t end = cubin_shared_base() + kernel->shared_bytes;
    return align_up(end, MAX(kernel->shared_alignment, 1)) - cubin_shared_base();
}
