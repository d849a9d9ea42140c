// WHIRL in ELF files. A file that is damaged, cut short or too new is a fatal error that says so.
#pragma once

#include "common/whirl/module.h"

void module_write(const Module *module, const char *path);

// Reads and verifies the tables and every function.
Module *module_read(const char *path);
