// Tells the classes that depend on the user's types from those that are a library's alone.
#pragma once

#include "common/support/map.h"
#include "driver/nvcc_open/cicc/source.h"

// The names of the types that are declared outside system headers, by name_id.
Map user_type_names(const Source *cpp);

// Whether a type in C++ spells one of them, as `std::tuple<Pool>` does `Pool`.
bool mentions_user_type(const Map *names, const char *type);
