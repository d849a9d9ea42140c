// JSON strings that are also safe inside an HTML script element.
#pragma once

#include <stdio.h>

// Bytes that are not UTF-8 are read as Latin-1.
void json_write_bytes(FILE *stream, const char *text, size_t length);
void json_write_string(FILE *stream, const char *text); // Null becomes null.
