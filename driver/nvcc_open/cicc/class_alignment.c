// Lowered C has no inheritance, so a class loses the alignment that it has from an empty base, from
// a base that is flattened into it, or from a [[no_unique_address]] member. But if the class has an
// `aligned` attribute, the front end prints the alignment that it worked out:
//
//     struct aligned(1) Particle : Vec3 { int id; };    =>    struct Particle {...} aligned(16);
//
// So every class gets the weakest such attribute, which changes nothing, unless it has one already:
// ours would then override it. gfec's audit checks each layout against what is printed.
//
// On a packed class the attribute would lower the alignment. That comes only from its members, as
// `packed` does not apply to one that is no POD. So each member of a class type states its own.

#include "common/support/map.h"
#include "driver/nvcc_open/cicc/losses.h"

static const char helpers[] =
    "template <class T> struct __attribute__((packed)) __nvopencc_packed { T member; };";

// The type in a plain declaration of data members, such as `ns::Pair<int, 2> a[3], b;`; or nothing.
static Range class_type_of_member(const Source *cpp, uint32_t first) {
    first = skip_attributes(cpp, first);
    first += token_is(cpp, first, "mutable");
    uint32_t token = first;
    for (int depth = 0; token < source_end(cpp); token = step_over(cpp, token)) {
        depth += token_is(cpp, token, "<") - token_is(cpp, token, ">");
        if (token_is_one_of(cpp, token, "; }") ||
            (!depth && token_is_one_of(cpp, token, ", [ = { __attribute__ alignas")))
            break;
        if (!depth && token_is_one_of(cpp, token,
                                      "( : * & ~ static typedef using friend template operator "
                                      "enum char short int long unsigned signed float double"))
            return (Range){0};
    }
    Range type = {first, token - 1};
    bool has_name = token > first + 1 && token_is_word(cpp, type.end) &&
                    !token_is_one_of(cpp, type.end - 1, "struct class union ::");
    for (; token < source_end(cpp) && !token_is_one_of(cpp, token, "; }");
         token = step_over(cpp, token))
        has_name &= !token_is_one_of(cpp, token, "* & :");
    return has_name ? type : (Range){0};
}

static void align_members(Source *cpp, uint32_t body) {
    for (uint32_t token = body + 1; token < partner(cpp, body); token = step_over(cpp, token)) {
        bool follows_label = token_is(cpp, token - 1, ":") &&
                             token_is_one_of(cpp, token - 2, "public protected private");
        bool follows_function = token_is(cpp, token - 1, "}") &&
                                token_is_one_of(cpp, partner(cpp, token - 1) - 1, ") const");
        if (token != body + 1 && !token_is(cpp, token - 1, ";") && !follows_label &&
            !follows_function)
            continue;
        Range type = class_type_of_member(cpp, token);
        if (type.first)
            insert_before(
                cpp, type.first,
                arena_format(cpp->arena,
                             "__attribute__((aligned(__alignof__(::__nvopencc_packed<%s>)))) ",
                             range_text(cpp, type)));
    }
}

static MapValue *declarations_of(const Source *cpp, Map *declarations, ClassHead head) {
    return map_at(cpp->arena, declarations, name_id(token_name(cpp, head.name)));
}

void make_alignments_explicit(Source *cpp, ClassHeads heads) {
    Map has_attribute = {0}; // By name, for a mere declaration's.
    FOR_EACH(head, heads)
        if (!head->body && head->name && (head->is_aligned || head->is_packed))
            declarations_of(cpp, &has_attribute, *head)->number = true;
    prepend_header(cpp, "class alignment", helpers);
    FOR_EACH(head, heads) {
        if (!head->body)
            continue;
        if (head->is_packed && !head->is_aligned)
            align_members(cpp, head->body);
        else if (!head->is_aligned && !declarations_of(cpp, &has_attribute, *head)->number)
            insert_after(cpp, head->keyword, LEAST_ALIGNMENT " ");
    }
}
