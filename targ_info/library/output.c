// Printing and assertions, over what the CUDA driver provides.

// A va_list points to the arguments packed just as vprintf wants them.
int printf(const char *format, ...) {
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    return vprintf(format, arguments);
}

int puts(const char *text) {
    return printf("%s\n", text);
}

int putchar(int character) {
    printf("%c", character);
    return (unsigned char)character;
}

void __assert_fail(const char *test, const char *file, unsigned line, const char *function) {
    __assertfail(test, file, line, function, sizeof(char));
    __trap();
}
