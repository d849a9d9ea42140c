// Type inference by unification, for the `long long` that may stand for __int128.
//
// Each such specifier gets a type of its own. Lowered C spells every conversion as a cast, so two
// types that meet without one are the same, and a union-find joins them:
//
//     (__uint128_t)a * (unsigned long long)b      the second is as wide as the first
#include "common/support/options.h"
#include "fe/audit/audit.h"
#include "fe/check/scope.h"

typedef struct {
    uint32_t leader;
    Bookmark place;
    bool may_be_implicit;
} Width;

enum { NO_WIDTH, NARROW, WIDE, FIRST_UNPROVED };

static VECTOR(Width) widths;

CType *type_of_unproved_width(CType *long_long, Bookmark place) {
    if (!options.audit || scopes.origin != ORIGIN_USER)
        return long_long;
    while (widths.count < FIRST_UNPROVED)
        APPEND(widths, (Width){.leader = widths.count});
    CType *type = copy_of_basic_type(long_long);
    type->unproved_width = widths.count;
    APPEND(widths, (Width){.leader = widths.count, .place = place});
    return type;
}

static uint32_t leader_of(uint32_t index) {
    while (widths.items[index].leader != index) {
        Width *width = &widths.items[index];
        index = width->leader = widths.items[width->leader].leader;
    }
    return index;
}

static uint32_t width_of(const CType *type) {
    if (type->unproved_width)
        return type->unproved_width;
    if (!is_integer(type) || type->rank < RANK_LONG_LONG)
        return NO_WIDTH;
    return is_int128(type) ? WIDE : NARROW;
}

// The least index leads, so a set's width is known if NARROW or WIDE does.
static void join(uint32_t first, uint32_t second) {
    if (!first || !second || MAX(first, second) < FIRST_UNPROVED)
        return;
    first = leader_of(first);
    second = leader_of(second);
    if (first != second && MAX(first, second) < FIRST_UNPROVED)
        fail(here(), "nvopencc cannot tell whether a type here is __int128 or long long");
    widths.items[MAX(first, second)].leader = MIN(first, second);
}

void note_same_width(const CType *first, const CType *second) {
    if (!widths.count)
        return;
    for (; first->target && second->target; first = first->target, second = second->target)
        for (uint32_t index = 0; index < MIN(first->parameters.count, second->parameters.count);
             index++)
            note_same_width(first->parameters.items[index], second->parameters.items[index]);
    join(width_of(first), width_of(second));
}

// In `x op= (long long)y` the cast gives the operation's type, which is x's if x is wide. If x is
// not, the result is the same at either width, unless it is a quotient or remainder of a value that
// the cast changes.
void note_update(Operator opr, const Expression *target, const Expression *operand) {
    bool is_shift = opr == OPR_SHL || opr == OPR_ASHR;
    if (!operand->type->unproved_width || operand->kind != EXPRESSION_CONVERT || is_shift)
        return;
    const CType *from = operand->left->type;
    bool keeps_value = is_integer(from) && width_of(from) == NO_WIDTH &&
                       (from->is_unsigned ? from->size < 8 || operand->type->is_unsigned
                                          : !operand->type->is_unsigned);
    bool divides = opr == OPR_DIV || opr == OPR_REM;
    uint32_t own = operand->type->unproved_width, other = width_of(target->type);
    if (other == WIDE || (is_integer(from) && (keeps_value || !divides)))
        join(own, other ? other : NARROW);
    else
        widths.items[own].may_be_implicit = true;
}

bool report_widths(void) {
    bool has_findings = false;
    for (uint32_t index = FIRST_UNPROVED; index < widths.count; index++) {
        const Width *width = &widths.items[index];
        uint32_t leader = leader_of(index);
        if (leader != NARROW)
            report_finding(leader == WIDE ? FINDING_WIDE : FINDING_UNPROVED, width->place.text,
                           leader, width->place.position, NULL);
        if (leader >= FIRST_UNPROVED && width->may_be_implicit)
            report_finding(FINDING_IMPLICIT, width->place.text, leader, width->place.position,
                           NULL);
        has_findings |= leader != NARROW;
    }
    widths.count = 0;
    return has_findings;
}
