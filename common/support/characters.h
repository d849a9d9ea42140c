// How editors and web pages spoil source text: by saving it as UTF-16, or with characters that only
// look like ASCII.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"
#define UTF16_MESSAGE "the file is in UTF-16; save it as UTF-8"

// Judges by the first character, which is a byte order mark or else ASCII.
bool is_utf16(const char *text, size_t size);

// Fatal if the file is in UTF-16. It reads only a regular file, and ignores any other fault.
void refuse_utf16_file(const char *path);

// The bytes in the UTF-8 character at `text`, or 1 if there is none.
size_t character_length(const char *text);

// A message if `text` starts with a character such as a no-break space, or else null.
const char *lookalike_advice(const char *text);
