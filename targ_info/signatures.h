// Reading the signatures that intrinsics.h describes.
#pragma once

#include "common/whirl/types.h"

#include <ctype.h>

// A result or a parameter.
typedef struct {
    char letter;
    uint32_t count; // Of values.
    bool is_result, is_tied;
    bool is_by_address; // In C.
} SignatureItem;

typedef struct {
    const char *at;
    bool is_past_colon;
} SignatureReader;

// Returns false at the end. `v` is an item of no values.
bool read_signature_item(SignatureReader *reader, SignatureItem *item);

#define FOR_EACH_SIGNATURE_ITEM(item, signature)                                                   \
    for (SignatureReader item##_reader = {signature, false}; item##_reader.at;                     \
         item##_reader.at = NULL)                                                                  \
        for (SignatureItem item; read_signature_item(&item##_reader, &item);)

static inline bool is_choice_letter(char letter) {
    return isupper((unsigned char)letter);
}

// V for a letter that is none.
MachineType signature_type(char letter, MachineType pointer_type);
