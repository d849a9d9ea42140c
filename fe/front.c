#include "fe/front.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Front front;
static jmp_buf *recovery;

enum { LONGEST_MESSAGE = 2000 };

static Place place_of(Position position) {
    return (Place){position.file ? front.files.items[position.file] : NULL, position.line,
                   front.reads_lowered_code ? 0 : position.column};
}

void fail(Position position, const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_at(place_of(position), "%s", message);
    if (recovery)
        longjmp(*recovery, 1);
    exit(EXIT_INPUT_ERROR);
}

void warn(Position position, const char *format, ...) {
    if (front.reads_lowered_code) // nvcc has already checked what the user wrote.
        return;
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    warning_at(place_of(position), "%s", message);
}

bool attempt(void (*work)(void *), void *subject) {
    jmp_buf here, *const outer = recovery;
    const unsigned nesting = front.nesting;
    if (setjmp(here)) {
        recovery = outer;
        front.nesting = nesting;
        return false;
    }
    recovery = &here;
    work(subject);
    recovery = outer;
    return true;
}
