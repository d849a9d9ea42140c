#include "common/support/json.h"

#include <string.h>

// The length of the well-formed UTF-8 sequence that starts with a byte above ASCII, or 0.
static size_t sequence_length(const unsigned char *bytes, size_t available) {
    unsigned char first = bytes[0];
    size_t length = first < 0xc2 || first > 0xf4 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    if (length == 0 || length > available)
        return 0;
    // These bounds rule out overlong forms, surrogates, and what lies past U+10FFFF.
    unsigned char least = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    unsigned char most = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < least || bytes[1] > most)
        return 0;
    for (size_t index = 2; index < length; index++)
        if ((bytes[index] & 0xc0) != 0x80)
            return 0;
    return length;
}

void json_write_bytes(FILE *stream, const char *text, size_t length) {
    const unsigned char *byte = (const unsigned char *)text, *end = byte + length;
    fputc('"', stream);
    for (; byte < end; byte++) {
        size_t sequence = *byte < 0x80 ? 0 : sequence_length(byte, (size_t)(end - byte));
        if (sequence) {
            fwrite(byte, 1, sequence, stream);
            byte += sequence - 1;
        } else if (*byte == '"' || *byte == '\\' || *byte == '\n') {
            fprintf(stream, "\\%c", *byte == '\n' ? 'n' : *byte);
        } else if (*byte < ' ' || *byte > '~' || *byte == '<') {
            fprintf(stream, "\\u%04x", *byte);
        } else {
            fputc(*byte, stream);
        }
    }
    fputc('"', stream);
}

void json_write_string(FILE *stream, const char *text) {
    if (text)
        json_write_bytes(stream, text, strlen(text));
    else
        fputs("null", stream);
}
