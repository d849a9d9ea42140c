// What a pointer promises of its target's alignment: that of its type, as a rule.
//
// The address of a packed member breaks that rule. A CPU forgives it, but a GPU faults. So once a
// C file keeps such an address in a pointer, no pointer to a type of that alignment is trusted
// anywhere in the file, and the accesses through them are split into bytes.
#include "fe/c/check/build.h"

static Expressions misaligned_addresses;
static uint32_t doubted_alignments; // A set of powers of two.

static bool is_computed_address(const Expression *pointer) {
    return pointer->kind == EXPRESSION_ADDRESS || pointer->kind == EXPRESSION_STEP;
}

// That of the type pointed to, unless the path to it goes through a packed member.
uint32_t path_alignment(const Expression *pointer) {
    uint32_t alignment = alignment_of(pointer->type->target);
    while (is_computed_address(pointer)) {
        const Expression *object = pointer->left;
        if (pointer->kind == EXPRESSION_STEP) {
            pointer = object;
            continue;
        }
        for (; object->kind == EXPRESSION_PART; object = object->left)
            alignment = MIN(alignment, object->member ? object->member->alignment : alignment);
        if (object->kind != EXPRESSION_DEREFERENCE)
            break;
        pointer = object->left;
    }
    return alignment;
}

Expression *note_address_taken(Expression *address) {
    // nvcc's output is read a function at a time, and means what it means to nvcc.
    address->is_misaligned =
        !front.reads_lowered_code && path_alignment(address) < alignment_of(address->type->target);
    if (address->is_misaligned)
        APPEND(misaligned_addresses, address);
    return address;
}

void note_address_converted(Expression *pointer, CType *type) {
    if (pointer->is_misaligned && (!is_pointer(type) || alignment_of(type->target) == 1))
        pointer->is_misaligned = false;
}

void warn_of_misaligned_pointers(void) {
    FOR_EACH(address, misaligned_addresses) {
        CType *target = (*address)->type->target;
        uint32_t alignment = alignment_of(target);
        uint32_t doubted = fits_register(target) ? alignment : 2 * alignment - 1;
        if (!(*address)->is_misaligned || !(doubted & ~doubted_alignments))
            continue;
        doubted_alignments |= doubted;
        warn((*address)->position,
             "the address of a packed member may be misaligned, so this file's accesses through "
             "pointers like '%s' go a byte at a time",
             type_text((*address)->type));
    }
}

// A record whose definition is still unread is not being accessed.
uint32_t trusted_alignment(CType *target) {
    uint32_t alignment =
        is_record(target) && !target->record->is_complete ? 1 : alignment_of(target);
    return alignment & doubted_alignments ? 1 : alignment;
}
