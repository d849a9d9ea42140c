// The watch on wgmma's registers. The manual forbids two things:
//
//     add.f32 d, ...                       wgmma.mma_async {d}, ...
//     wgmma.mma_async {d}, ...             add.f32 x, d, ...
//     (no wgmma.fence between them)        (no wgmma.wait_group between them)
//
// ptxas mends both at a cost in speed, so a program gets the right values here too, and a warning.
// In a function that has a product, the decoder sends other instructions through run_watched, which
// keeps a mark for each register. Compilers copy values at will, so a mov only passes its marks on,
// and a value that goes through local memory loses them.

#include "ir_tools/ptxsim/ptx/instructions/wgmma.h"

#include "ir_tools/ptxsim/device/findings.h"
#include "ir_tools/ptxsim/ptx/warp/access.h"

#include <string.h>

// Null for a constant, or for a result that nobody wants.
static RegisterMark *mark_of(Warp *warp, Products *products, unsigned position) {
    const Code *code = warp->path->frame->code;
    if (products->marked_code != code) {
        products->marked_code = code;
        RESERVE(&warp->block->arena, products->marks, code->row_count);
        memset(products->marks.items, 0, code->row_count * sizeof(RegisterMark));
    }
    Operand operand = warp->instruction->operands[position];
    size_t number = operand / row_operand(warp->kernel, 1);
    return operand & 1 || number == ROW_SINK ? NULL : &products->marks.items[number];
}

static void report_missing_wait(Warp *warp, const char *access, const RegisterMark *mark) {
    report_finding(thread_of(warp, first_lane(warp->path->lanes)), FINDING_ASYNC, NULL,
                   "this %s a register of the wgmma on line %u, which no wgmma.wait_group has "
                   "waited for",
                   access, mark->line);
}

static bool is_copy(const Warp *warp, const Instruction *instruction, Lanes lanes) {
    const char *mnemonic = instruction->mnemonic;
    if (!strncmp(mnemonic, "mov.", 4))
        return true;
    if (strncmp(mnemonic, "ld.", 3) != 0 && strncmp(mnemonic, "st.", 3) != 0)
        return false;
    const Address *address = instruction->addresses;
    return address->space == SPACE_LOCAL ||
           (address->space == SPACE_GENERIC &&
            space_of(address_in_lane(warp, address, first_lane(lanes))) == SPACE_LOCAL);
}

void run_watched(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Products *products = products_of(warp);
    bool copies = is_copy(warp, instruction, lanes);
    RegisterMark result = {.computed_at = copies ? 0 : products->fences + 1,
                           .line = instruction->line};
    for (unsigned position = instruction->result_count; position < instruction->scalar_count;
         position++) {
        const RegisterMark *mark = mark_of(warp, products, position);
        if (mark && copies)
            result = (RegisterMark){mark->result_of, 0, mark->computed_at, mark->line};
        else if (mark && mark->result_of > products->awaited)
            report_missing_wait(warp, "reads", mark);
    }
    for (unsigned position = 0; position < instruction->result_count; position++) {
        RegisterMark *mark = mark_of(warp, products, position);
        if (mark && !copies && mark->operand_of > products->awaited)
            report_missing_wait(warp, "writes", mark);
        if (mark)
            *mark = result;
    }
    instruction->form->syntax->run(warp, instruction, lanes);
}

void claim_registers(Warp *warp, const Product *product) {
    Products *products = products_of(warp);
    if (!products->fences)
        report_finding(thread_of(warp, 0), FINDING_ASYNC, NULL,
                       "no wgmma.fence comes before the first wgmma");
    unsigned count = product->d_count + (product->a.rows ? 0 : product->a_count);
    for (unsigned position = 0; position < count; position++) {
        RegisterMark *mark = mark_of(warp, products, position);
        if (!mark)
            continue;
        bool is_accumulator = position < product->d_count;
        if (products->fences && mark->computed_at > products->fences)
            report_finding(thread_of(warp, 0), FINDING_ASYNC, NULL,
                           "no wgmma.fence separates this from line %u, which wrote its register",
                           mark->line);
        if (!is_accumulator && mark->result_of > products->awaited)
            report_missing_wait(warp, "reads", mark);
        uint64_t number = products->issued + 1;
        *mark = (RegisterMark){is_accumulator ? number : 0, number, 0, product->instruction->line};
    }
}
