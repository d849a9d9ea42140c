// What the parts of lowering an asm statement share.
#pragma once

#include "fe/c/lower/lower.h"

const AsmOperand *tied_output(const Asm *assembly, const AsmOperand *operand);
Expression *settle_output(Expression *target);
Name rewrite_template(const Asm *assembly, Position position);
Name name_operands(const Asm *assembly, Position position);
const Asm *split_wide_operands(const Asm *assembly, Position position);

static inline const char *bare_constraint(const AsmOperand *operand) {
    return operand->constraint + strspn(operand->constraint, "=+&%");
}

static inline bool is_spliced(const AsmOperand *operand) {
    return strcmp(operand->constraint, "C") == 0;
}

static inline bool is_wide(const AsmOperand *operand) {
    return strcmp(bare_constraint(operand), "q") == 0 && size_of(operand->value->type) == 16;
}
