// Questions to the front end about a type's width. Each is a template instance put into the source,
// whose static assertion fails if the type is __int128 or long long, and says which.
#pragma once

#include "driver/nvcc_open/cicc/width_origins.h"

typedef struct {
    Source *cpp;    // With the questions in it.
    Map answers;    // By the token asked about.
    Widths pending; // The failure whose instance the next messages name.
} Questions;

Questions start_questions(const Source *cpp);

// These return whether the question could be put.
bool ask_about_deduction(Questions *questions, uint32_t token);
// `token` is in the source, and `type` is a member's `long long` in the lowered C.
bool ask_about_member(Questions *questions, uint32_t token, const Source *lowered, uint32_t type);

// Returns whether the line of the front end's messages belongs to an answer.
bool read_answer(Questions *questions, const char *line);
// All instances of a template together. 0 if the type is neither.
Widths answer_for(const Questions *questions, uint32_t token);
