// The step of memcpy's, memmove's and memset's loops. A plain load and store could be merged with
// their neighbours on the word of a pointer's type, which a memcpy never is. This is a file of its
// own because a call of memcpy is expanded in place only where memcpy is not defined.

void __nvopencc_copy_byte(void *to, const void *from) {
    memcpy(to, from, 1);
}
