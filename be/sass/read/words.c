// The words of PTX's directives. Instructions and operands are read by targ_info/ptx.
#include "be/sass/read/reader.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

uint32_t current_line(Reader *reader) {
    for (; reader->counted < reader->at; reader->counted++)
        reader->line += *reader->counted == '\n';
    return reader->line;
}

void reading_error(Reader *reader, const char *format, ...) {
    char message[500];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fatal_at((Place){.file = reader->source->path, .line = current_line(reader)}, "%s", message);
}

char peek_character(Reader *reader) {
    for (;;) {
        const char *at = reader->at += strspn(reader->at, " \t\r\n");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return *at;
        const char *end = at[1] == '/' ? strchrnul(at, '\n') : strstr(at + 2, "*/");
        if (!end)
            reading_error(reader, "the comment never ends");
        reader->at = at[1] == '/' ? end : end + strlen("*/");
    }
}

bool accept_character(Reader *reader, char wanted) {
    bool is_next = peek_character(reader) == wanted;
    reader->at += is_next;
    return is_next;
}

void expect_character(Reader *reader, char wanted) {
    if (!accept_character(reader, wanted))
        reading_error(reader, "expected '%c'", wanted);
}

static bool is_in_name(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

bool accept_word(Reader *reader, const char *word) {
    if (peek_character(reader) != *word)
        return false;
    size_t length = strlen(word);
    if (strncmp(reader->at, word, length) != 0 || is_in_name(reader->at[length]))
        return false;
    reader->at += length;
    return true;
}

static Name take_name(Reader *reader, const char *start, const char *what) {
    const char *word = reader->at;
    while (is_in_name(*reader->at))
        reader->at++;
    if (reader->at == word)
        reading_error(reader, "expected %s", what);
    return intern_bytes(start, reader->at - start);
}

Name read_identifier(Reader *reader) {
    if (isdigit((unsigned char)peek_character(reader)))
        reading_error(reader, "expected a name");
    const char *start = reader->at;
    reader->at += *start == '%';
    return take_name(reader, start, "a name");
}

Name read_dotted_word(Reader *reader) {
    expect_character(reader, '.');
    return take_name(reader, reader->at, "a word after the dot");
}

uint64_t read_count(Reader *reader, uint64_t largest) {
    if (!isdigit((unsigned char)peek_character(reader)))
        reading_error(reader, "expected a number");
    errno = 0;
    uint64_t count = strtoull(reader->at, (char **)&reader->at, 0);
    if (errno || count > largest)
        reading_error(reader, "the number can be at most %llu", (unsigned long long)largest);
    return count;
}

const char *read_string(Reader *reader) {
    VECTOR(char) text = {0};
    expect_character(reader, '"');
    while (*reader->at != '"') {
        bool is_escape = *reader->at == '\\';
        reader->at += is_escape;
        if (!*reader->at || *reader->at == '\n')
            reading_error(reader, "the string never ends");
        char character = *reader->at++;
        if (is_escape && character >= '0' && character <= '3') {
            character -= '0';
            for (int digit = 1; digit < 3 && isdigit((unsigned char)*reader->at); digit++)
                character = (char)(character * 8 + (*reader->at++ - '0'));
        }
        PUSH(reader->arena, text, character);
    }
    reader->at++;
    PUSH(reader->arena, text, '\0');
    return text.items;
}

PtxOperand *read_operand(Reader *reader) {
    PtxOperand *operand = ptx_read_operand(reader->arena, &reader->at);
    if (!operand)
        reading_error(reader, "expected an operand");
    return operand;
}
