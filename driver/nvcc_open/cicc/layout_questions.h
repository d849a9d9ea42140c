// Writes a class's layout as a C++ condition, for the host's compiler (host_layouts.c).
#pragma once

#include "common/support/map.h"
#include "driver/nvcc_open/cicc/audit.h"
#include "driver/nvcc_open/cicc/class_heads.h"

typedef struct {
    Source *cpp;                                       // With the questions in it.
    bool is_for_host;                                  // Or for the front end, which can tell less.
    Map heads_by_line, specializations, local_classes; // By line_id, and by name.
    Map overlapping_members;                           // By name, of any class.
    Map insertions; // By token and question, since a line may hold many classes.
} Inquiry;

void note_head(Inquiry *inquiry, const ClassHead *head);
void note_overlapping_member(Inquiry *inquiry, Name name);
bool has_bases(const Inquiry *inquiry, const Finding *class);
bool is_in_library(const Inquiry *inquiry, const Finding *class);
bool has_aligned_member(const Inquiry *inquiry, const Finding *class);

// Returns the classes that need an answer.
Findings ask_about_layouts(Inquiry *inquiry, Findings classes, const Audit *audit);
bool is_confirmed(const Inquiry *inquiry, const Finding *class, const char *messages);
