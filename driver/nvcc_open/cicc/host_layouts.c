// Has the host's compiler confirm the layouts on which nvcc's front end may disagree with it
// (fe/c/audit/doubtful_classes.c). The front end has folded each sizeof by then, so a class that
// differs cannot be repaired, and is refused.
//
// The host's compiler reads the device's source, in which it finds many errors. So it is given a
// test for each class, and answers with a warning if that holds. A class with no answer is refused:
//
//     truth<(sizeof(X) == 8 && offsetof(X, last) == 4)> test(const X *);
//     [[deprecated("nvopencc agrees 1.")]] int answer(truth<true>);
//
// X is the demangled name. A class that no name reaches, such as a local one, asks from a member
// function that we add. Each instance of its template then answers, and the one that counts is the
// one whose name has the same template arguments.
//
// Where a member has an alignment, the front end may fold another layout than it prints. So it is
// asked too.

#include "common/support/map.h"
#include "driver/nvcc_open/cicc/class_names.h"
#include "driver/nvcc_open/cicc/front_end.h"
#include "driver/nvcc_open/cicc/host_compiler.h"
#include "driver/nvcc_open/cicc/layout_questions.h"
#include "driver/nvcc_open/cicc/losses.h"
#include "driver/nvcc_open/cicc/user_types.h"

static bool is_overlap_attribute(const Source *cpp, uint32_t token) {
    return token_is(cpp, token, "no_unique_address") ||
           token_is(cpp, token, "__no_unique_address__");
}

// The brace of the class whose member has this attribute.
static uint32_t body_around(const Source *cpp, uint32_t attribute) {
    return parent(cpp, parent(cpp, parent(cpp, attribute)));
}

static bool has_virtual_base(const Source *cpp, const ClassHead *head) {
    return find_outermost(cpp, (Range){head->keyword, head->body}, "virtual");
}

// Lowered C shows neither an empty overlapping member nor an empty virtual base.
void mark_unusual_classes(Source *cpp, ClassHeads heads) {
    Map overlaps = {0}; // By the class's brace.
    for (const char *at = cpp->text; (at = strstr(at + 1, "no_unique_address"));) {
        uint32_t token = token_at_offset(cpp, at - cpp->text - (at[-1] == '_' ? 2 : 0));
        if (is_overlap_attribute(cpp, token))
            map_at(cpp->arena, &overlaps, body_around(cpp, token))->number = true;
    }
    FOR_EACH(head, heads) {
        head->is_unusual =
            head->body && (map_get(&overlaps, head->body).number || has_virtual_base(cpp, head));
        if (head->is_unusual)
            insert_after(cpp, head->keyword, UNUSUAL_CLASS " ");
    }
}

// The last word of each declarator, as in `[[no_unique_address]] Pair<A, B> first{}, second;`.
static void note_overlapping_members(Inquiry *inquiry, uint32_t attribute) {
    const Source *cpp = inquiry->cpp;
    uint32_t token = parent(cpp, parent(cpp, attribute));
    if (token_is_word(cpp, token - 1))
        note_overlapping_member(inquiry, token_name(cpp, token - 1));
    for (; token < source_end(cpp) && !token_is(cpp, token, ";"); token = step_over(cpp, token))
        if (token_is_word(cpp, token) && token_is_one_of(cpp, token + 1, "; , = { [ __attribute__"))
            note_overlapping_member(inquiry, token_name(cpp, token));
}

static Inquiry start_inquiry(const Source *marked, ClassHeads heads, bool is_for_host) {
    Inquiry inquiry = {.cpp = source_branch(marked), .is_for_host = is_for_host};
    Source *cpp = inquiry.cpp;
    cpp->edits.count = 0;
    for (uint32_t token = 1; is_for_host && token < source_end(cpp); token++) {
        if (is_overlap_attribute(cpp, token))
            note_overlapping_members(&inquiry, token);
    }
    FOR_EACH(head, heads)
        note_head(&inquiry, head);
    return inquiry;
}

static void refuse_unconfirmed(const Inquiry *inquiry, Findings asked, const char *messages,
                               const char *complaint) {
    FOR_EACH(class, asked)
        if (!is_confirmed(inquiry, class, messages))
            error_at(class->place, "%s: " LAYOUT_ADVICE, complaint);
}

// A library's class can derive from a type that is made of the user's only if it is given one. So
// a std::unique_ptr<Pool> on the host casts no doubt on CUB's classes for floats.
static void add_derived_classes(const Inquiry *host, const Audit *audit, Findings *classes) {
    Arena *arena = host->cpp->arena;
    Map user_types = user_type_names(host->cpp);
    bool needs_user_type = true;
    FOR_EACH(base, audit->of_kind[FINDING_EMPTY_BASE]) {
        const char *name = name_of_class(arena, base->name);
        needs_user_type &= name && mentions_user_type(&user_types, name);
    }
    FOR_EACH(class, audit->of_kind[FINDING_CLASS]) {
        const char *name = name_of_class(arena, class->name);
        bool is_library_alone =
            name && is_in_library(host, class) && !mentions_user_type(&user_types, name);
        if (has_bases(host, class) && !(needs_user_type && is_library_alone))
            PUSH(arena, *classes, *class);
    }
}

void confirm_layouts(const CiccRequest *request, const Source *cpp, ClassHeads heads,
                     const Audit *audit) {
    Arena *arena = cpp->arena;
    Findings classes = {0}, with_aligned_members = {0};
    FOR_EACH(class, audit->of_kind[FINDING_DOUBTFUL_CLASS])
        PUSH(arena, classes, *class);
    if (!classes.count && !audit->of_kind[FINDING_CLASS].count)
        return;
    Inquiry host = start_inquiry(cpp, heads, true);
    add_derived_classes(&host, audit, &classes);
    Findings asked = ask_about_layouts(&host, classes, audit);
    if (asked.count)
        refuse_unconfirmed(
            &host, asked, ask_host_compiler(request, host.cpp),
            arena_format(arena,
                         "%s does not confirm the layout that nvcc's front end gives this class",
                         request->host_compiler));

    FOR_EACH(class, asked)
        if (has_aligned_member(&host, class))
            PUSH(arena, with_aligned_members, *class);
    if (with_aligned_members.count) {
        Inquiry front_end = start_inquiry(cpp, heads, false);
        ask_about_layouts(&front_end, with_aligned_members, audit);
        refuse_unconfirmed(
            &front_end, with_aligned_members, probe_for_messages(front_end.cpp),
            "nvcc's front end does not confirm the layout that it prints for this class");
    }
    exit_if_errors();
}
