// Lowered C has no inheritance, so a class loses the alignment that it has from an empty base, from
// a base that is flattened into it, or from a [[no_unique_address]] member. But if the class has an
// `aligned` attribute, the front end prints the alignment that it worked out:
//
//     struct aligned(1) Particle : Vec3 { int id; };    =>    struct Particle {...} aligned(16);
//
// So every class gets the weakest such attribute, which changes nothing, unless it has one already:
// ours would then override it. gfec's audit checks each layout against what is printed.

#include "common/support/map.h"
#include "driver/nvcc_open/cicc/losses.h"

typedef struct {
    uint32_t keyword, name; // The name is 0 if there is none.
    bool is_definition, is_aligned;
} ClassHead;

static bool states_alignment(const Source *cpp, Range attributes) {
    for (uint32_t token = attributes.first; token < attributes.end; token++)
        if (token_is_one_of(cpp, token, "alignas aligned __aligned__"))
            return true;
    return false;
}

// After the `<` of `struct Name<...>`. Tokens cannot tell where the arguments end, since they may
// hold comparisons, so this looks for what can only follow them.
static bool is_specialization_defined(const Source *cpp, uint32_t token) {
    for (; token < source_end(cpp); token = step_over(cpp, token)) {
        if (token_is_one_of(cpp, token, "; ) ] }"))
            return false;
        if (token_is_one_of(cpp, token, "{ :") && token_is_one_of(cpp, token - 1, "> final"))
            return true;
        if (token_is(cpp, token, "{") && token_is_one_of(cpp, token - 1, ") const"))
            return false;
        if (token_is(cpp, token - 2, "::") && token_is(cpp, token - 3, ">") &&
            token_is_one_of(cpp, token, "{ :"))
            return true; // A member class: struct Outer<T>::Inner {
    }
    return false;
}

static ClassHead read_head(const Source *cpp, uint32_t keyword) {
    uint32_t token = skip_attributes(cpp, keyword + 1);
    ClassHead head = {.keyword = keyword,
                      .is_aligned = states_alignment(cpp, (Range){keyword, token})};
    token += token_is(cpp, token, "::");
    while (token_is_word(cpp, token) && token_is(cpp, token + 1, "::"))
        token += 2;
    if (token_is_word(cpp, token))
        head.name = token++;
    token += token_is_one_of(cpp, token, "final __final");
    head.is_definition = token_is(cpp, token, "<") ? is_specialization_defined(cpp, token + 1)
                                                   : token_is_one_of(cpp, token, "{ :");
    return head;
}

static bool opens_class_head(const Source *cpp, uint32_t token) {
    bool is_keyword = token_is(cpp, token, "struct") || token_is(cpp, token, "class") ||
                      token_is(cpp, token, "union");
    return is_keyword && !token_is_one_of(cpp, token - 1, "enum friend new -> < ,");
}

void make_alignments_explicit(Source *cpp) {
    VECTOR(ClassHead) definitions = {0};
    Map declared_aligned = {0};
    for (uint32_t token = 1; token < source_end(cpp); token++) {
        if (!opens_class_head(cpp, token))
            continue;
        ClassHead head = read_head(cpp, token);
        if (head.is_definition && !head.is_aligned)
            PUSH(cpp->arena, definitions, head);
        if (!head.is_definition && head.is_aligned && head.name)
            map_at(cpp->arena, &declared_aligned, name_id(token_name(cpp, head.name)))->number = 1;
    }
    FOR_EACH(head, definitions)
        if (!head->name || !map_get(&declared_aligned, name_id(token_name(cpp, head->name))).number)
            insert_after(cpp, head->keyword, LEAST_ALIGNMENT " ");
}
