// What nvopencc's command line asks of the driver itself. The rest is in `options`.
#pragma once

#include "common/support/options.h"

// In the order in which they run. On the route through LLVM IR, the first two are clang and llfe.
typedef enum { STAGE_CPP, STAGE_GFEC, STAGE_INLINE, STAGE_BE, STAGE_COUNT } Stage;

typedef struct {
    const char *input, *output;
    const char *stem; // Names the files that are left in the current folder.
    Stage first_stage, last_stage;
    bool goes_through_llvm;
    NameList arguments[STAGE_COUNT];  // From -W, and for cpp also from -D, -I and the like.
    const char *folders[STAGE_COUNT]; // From -Y.
    bool keeps, keeps_phases, shows, times, is_dry_run;
} Request;

const Request *read_request(int count, char **arguments);

bool has_suffix(const char *path, const char *suffix);

const char *stage_name(Stage stage);
const char *stage_suffix(Stage stage);  // Of what it writes.
const char *stage_program(Stage stage); // As -Y has it.
