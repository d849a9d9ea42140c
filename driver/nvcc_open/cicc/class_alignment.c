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

typedef struct {
    uint32_t keyword, name; // The name is 0 if there is none.
    uint32_t body;          // 0 in a mere declaration.
    bool is_aligned, is_packed;
} ClassHead;

static const char helpers[] =
    "template <class T> struct __attribute__((packed)) __nvopencc_packed { T member; };";

static bool mentions(const Source *cpp, Range range, const char *words) {
    for (uint32_t token = range.first; token < range.end; token++)
        if (token_is_one_of(cpp, token, words))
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

// Braces in a base's template arguments are followed by more of those.
static uint32_t body_after(const Source *cpp, uint32_t token) {
    for (; token < source_end(cpp) && !token_is_one_of(cpp, token, "; ) ] }");
         token = step_over(cpp, token))
        if (token_is(cpp, token, "{") && !token_is_one_of(cpp, step_over(cpp, token), "> , . +"))
            return token;
    return 0;
}

static ClassHead read_head(const Source *cpp, uint32_t keyword) {
    uint32_t token = skip_attributes(cpp, keyword + 1);
    Range attributes = {keyword, token};
    ClassHead head = {.keyword = keyword,
                      .is_aligned = mentions(cpp, attributes, "alignas aligned __aligned__"),
                      .is_packed = mentions(cpp, attributes, "packed __packed__")};
    token += token_is(cpp, token, "::");
    while (token_is_word(cpp, token) && token_is(cpp, token + 1, "::"))
        token += 2;
    if (token_is_word(cpp, token))
        head.name = token++;
    token += token_is_one_of(cpp, token, "final __final");
    if (token_is(cpp, token, "<") ? is_specialization_defined(cpp, token + 1)
                                  : token_is_one_of(cpp, token, "{ :"))
        head.body = body_after(cpp, token);
    uint32_t after = step_over(cpp, head.body);
    if (head.body)
        head.is_packed |=
            mentions(cpp, (Range){after, skip_attributes(cpp, after)}, "packed __packed__");
    return head;
}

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
                             "__attribute__((aligned(alignof(::__nvopencc_packed<%s>)))) ",
                             range_text(cpp, type)));
    }
}

static bool opens_class_head(const Source *cpp, uint32_t token) {
    bool is_keyword = token_is(cpp, token, "struct") || token_is(cpp, token, "class") ||
                      token_is(cpp, token, "union");
    return is_keyword && !token_is_one_of(cpp, token - 1, "enum friend new -> < ,");
}

static MapValue *declarations_of(const Source *cpp, Map *declarations, ClassHead head) {
    return map_at(cpp->arena, declarations, name_id(token_name(cpp, head.name)));
}

void make_alignments_explicit(Source *cpp) {
    VECTOR(ClassHead) definitions = {0};
    Map has_attribute = {0}; // By name, for a mere declaration's.
    for (uint32_t token = 1; token < source_end(cpp); token++) {
        if (!opens_class_head(cpp, token))
            continue;
        ClassHead head = read_head(cpp, token);
        if (head.body)
            PUSH(cpp->arena, definitions, head);
        else if (head.name && (head.is_aligned || head.is_packed))
            declarations_of(cpp, &has_attribute, head)->number = true;
    }
    prepend_header(cpp, "class alignment", helpers);
    FOR_EACH(head, definitions) {
        if (head->is_packed && !head->is_aligned)
            align_members(cpp, head->body);
        else if (!head->is_aligned && !declarations_of(cpp, &has_attribute, *head)->number)
            insert_after(cpp, head->keyword, LEAST_ALIGNMENT " ");
    }
}
