// gfec reads the lowered C as far as kernels reach, and reports what is still ambiguous in it.
#pragma once

#include "common/support/findings.h"
#include "driver/nvcc_open/cicc/command_line.h"
#include "driver/nvcc_open/cicc/source.h"

typedef struct {
    uint32_t token, group, alignment;
    uint64_t size;
    Name name;
    Place place;
} Finding;

typedef VECTOR(Finding) Findings;

typedef struct {
    Findings of_kind[FINDING_KIND_COUNT];
    const char *errors; // Null if gfec accepted the file. A finding may be their cause.
} Audit;

// `lowered` is the file at the request's lowered_path, as it stands there.
Audit audit(const CiccRequest *request, const Source *lowered);
