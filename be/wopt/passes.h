// WOPT's passes, each in the file of its name. They return whether they changed anything.
#pragma once

#include "be/wopt/ssa/builder.h"
#include "common/support/options.h"
#include "common/support/trace.h"

bool read_whirl(Compilation *compilation);
bool write_whirl(Compilation *compilation);

// scalar/
bool simplify(Compilation *compilation);
bool remove_dead_code(Compilation *compilation);
bool clean_control_flow(Compilation *compilation);

// memory/
bool promote_variables(Compilation *compilation);
bool infer_spaces(Compilation *compilation);
bool annotate_accesses(Compilation *compilation);
