// Orders functions so that what is learnt in a caller is there for its callees.
#pragma once

#include "be/runner.h"

// Each unit comes after those that call it directly, except around a cycle.
Units callers_first(Arena *arena, const Module *module, Units units);
