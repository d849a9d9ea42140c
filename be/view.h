// Gathers what the phase viewer shows, and writes its page.
#pragma once

#include "be/pass.h"

// Keeps the function's text, if --view picks the function and the text has changed.
void view_record(const Phase *phase, const char *pass, const Compilation *compilation);
void view_record_ptx(const char *ptx);
// `model` is the page without its data, relative to the running program.
void view_write(const Module *module, const char *model, const char *path);
