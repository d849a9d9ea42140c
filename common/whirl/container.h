// WHIRL in ELF files. A file that is damaged, cut short or too new is a fatal error that says so.
#pragma once

#include "common/whirl/module.h"

void module_write(const Module *module, const char *path);

// Reads and verifies the tables and every function.
Module *module_read(const char *path);

// A file whose entries are read one by one, as they are needed, and added to some module.
// Opening it costs the same whatever its size.
typedef struct Container Container;

// With `module` null, the entries go to a new module.
Container *container_open(const char *path, Module *module);
Module *container_module(const Container *container);
void container_close(Container *container);

// Adds the file's public or weak definition of a name, with the types and symbols that it refers
// to, each only once. Returns <null-st> if there is none. A function comes without its body.
SymbolRef container_import(Container *container, Name name);

// Reads the body of a function that came from this file. Returns null if it has none here.
Function *container_load_body(Container *container, SymbolRef symbol);

// Adds everything, in the file's order.
void container_import_all(Container *container);
