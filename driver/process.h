// Running other programs, with no shell between.
#pragma once

#include "common/support/options.h"

#include <stdio.h>
#include <sys/resource.h>

typedef struct {
    NameList words;        // The program, found through PATH, then its arguments.
    NameList outputs;      // Files that it writes through output_open.
    FILE *standard_output; // Null to share ours; likewise for errors.
    FILE *standard_error;
} Command;

typedef struct {
    int status; // As from waitpid.
    struct rusage usage;
} Outcome;

void command_add(Command *command, const char *format, ...) PRINTF_LIKE(2);
void command_add_option(Command *command, const char *flag, const char *value);

// Quoted, so that a shell would run it as it stands.
void command_print(FILE *stream, const Command *command);

// A signal that ends this program ends the command first.
Outcome command_run(const Command *command);

// Runs the command. It is fatal if a signal ends it.
int command_exit_status(const Command *command);

// The same, and returns all that it writes to its standard output and error.
char *command_output(Arena *text_arena, Command *command, int *status);

// Where the stages, headers and device library are.
const char *library_folder(void);

// In TMPDIR, and removed at exit once empty.
const char *make_temporary_folder(void);
