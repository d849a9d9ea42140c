// A temporary folder that goes on every exit, with whatever the programs that we run leave in it:
// a cicc that fails or is interrupted leaves a file of its own.
#pragma once

// Also makes it the TMPDIR of those programs.
void make_scratch_folder(void);

const char *scratch_path(const char *name);
