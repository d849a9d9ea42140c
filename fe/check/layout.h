// Where a record's members lie: as gcc puts them on x86-64, since the host shares the data.
#pragma once

#include "fe/check/types.h"

typedef struct {
    bool is_packed;
    uint32_t alignment;                // From an attribute, or 0.
    uint32_t largest_member_alignment; // From `#pragma pack`, or 0.
} LayoutRules;

// Completes the record.
void lay_out_record(Record *record, LayoutRules rules, Position position);

// The member of that name, or the anonymous member that holds it, or null.
Member *find_member(const Record *record, const Identifier *name);

// Bit-fields are read and written in aligned units that touch no other kind of member, which
// another thread may be writing.
typedef struct {
    uint64_t offset;
    unsigned size;
} BitUnit;

BitUnit unit_holding(const Member *field, uint64_t bit);
