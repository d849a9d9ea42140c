// Suggests what a misspelt word was meant to be.
#pragma once

#include <stddef.h>

// Set `word`, and offer every candidate in turn.
typedef struct {
    const char *word;
    const char *best; // The nearest candidate, if any is near enough.
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

// "; did you mean PREFIXbest?", or "".
const char *suggestion_text(const Suggestion *suggestion, const char *prefix);
