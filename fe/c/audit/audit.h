// `gfec --audit` checks nvcc's lowered C, as far as kernels reach, for the facts that it loses. The
// findings (common/support/findings.h) go to standard output, for nvcc-open to repair.
// Without that flag, none of these functions does anything.
#pragma once

#include "common/support/findings.h"
#include "fe/c/check/layout.h"
#include "fe/c/check/tree.h"

// findings.c
void start_audit(const char *text);
// `text` points into the input, or is null. So may `name` be.
void report_finding(FindingKind kind, const char *text, uint32_t group, Position position,
                    Name name);
void report_extent(FindingKind kind, Name name, uint64_t size, uint32_t alignment,
                   Position position);
void finish_audit(void);

// hiding.c. The first is called before the local is bound, and after its declarator.
void audit_hiding(const Entity *local);
void audit_conversion(const Expression *value, CType *type);

// widths.c
CType *type_of_unproved_width(CType *long_long, Bookmark place);
void note_same_width(const CType *first, const CType *second);
void note_cast(const CType *type, const Expression *operand);
void note_update(Operator opr, const Expression *target, const Expression *operand);
bool report_widths(void); // Returns whether any is wide or unproved.

// layouts.c
void audit_layout(const Record *record, LayoutRules rules, Position position);
void check_layouts(const char *text);

// doubtful_classes.c. A class must come after its bases.
void report_if_doubtful(const Record *record, LayoutRules rules, Position position,
                        bool may_have_doubtful_empty_base);
