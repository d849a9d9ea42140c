#include "targ_info/signatures.h"

#include <stdlib.h>

static bool skip(SignatureReader *reader, char mark) {
    bool is_there = *reader->at == mark;
    reader->at += is_there;
    return is_there;
}

bool read_signature_item(SignatureReader *reader, SignatureItem *item) {
    reader->is_past_colon |= skip(reader, ':');
    bool is_further_result = skip(reader, '=');
    *item = (SignatureItem){.count = 1,
                            .is_result = !reader->is_past_colon || is_further_result,
                            .is_tied = skip(reader, '+'),
                            .is_by_address = is_further_result};
    if (isdigit((unsigned char)*reader->at)) {
        item->count = strtoul(reader->at, (char **)&reader->at, 10);
        item->is_by_address = true;
    }
    item->letter = *reader->at;
    reader->at += item->letter != 0;
    item->count = item->letter == 'v' ? 0 : item->count;
    return item->letter;
}

MachineType signature_type(char letter, MachineType pointer_type) {
    switch (letter) {
    case 'i':
    case 'b':
    case 'n': return MTYPE_I4;
    case 'u':
    case 'h':
    case 's': return MTYPE_U4;
    case 'l': return MTYPE_I8;
    case 'm': return MTYPE_U8;
    case 'f': return MTYPE_F4;
    case 'd': return MTYPE_F8;
    case 'p':
    case 'a': return pointer_type;
    default: return is_choice_letter(letter) ? MTYPE_I4 : MTYPE_V;
    }
}
