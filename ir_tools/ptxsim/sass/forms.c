// Matches mnemonics against the tables' patterns.

#include "ir_tools/ptxsim/sass/forms.h"

#include "ir_tools/ptxsim/sass/latencies.h"

#include <ctype.h>

enum { MAX_WORDS = 12 };

// A mnemonic, cut at its dots. A word that a slot has taken is null.
typedef struct {
    Name words[MAX_WORDS];
    unsigned count;
} Words;

// Which of the choices, as in "A|B|C", the word is. -1 for none.
static int choice_of(const char *slot, const char *word) {
    for (int choice = 0;; choice++) {
        size_t length = strcspn(slot, "|? ");
        if (length == name_length(word) && !strncmp(slot, word, length))
            return choice;
        if (slot[length] != '|')
            return NO_VARIANT;
        slot += length + 1;
    }
}

static void apply_modifier(SassForm *form, Name word) {
#define NAME_OF(name) #name,
    static const char *const own[] = {SASS_MODIFIERS(NAME_OF)};
    static const struct {
        const char *name;
        Modifier modifier;
    } shared[] = {
        {"FTZ", MODIFIER_FTZ},
        {"SAT", MODIFIER_SAT},
        {"RELU", MODIFIER_RELU},
        {"NAN", MODIFIER_NAN},
        {"SATFINITE", MODIFIER_SATFINITE},
    };
    for (unsigned index = 0; index < COUNT_OF(own); index++)
        form->modifiers |= (uint32_t)!strcmp(own[index], word) << index;
    for (unsigned index = 0; index < COUNT_OF(shared); index++)
        form->numbers.modifiers |= (uint32_t)!strcmp(shared[index].name, word)
                                   << shared[index].modifier;
    // Both lists are in the order of Rounding.
    int rounding = MAX(choice_of("RN|RZ|RM|RP", word), choice_of("ROUND|TRUNC|FLOOR|CEIL", word));
    if (rounding != NO_VARIANT)
        form->numbers.rounding = (Rounding)rounding;
}

// PTX's type of that name. A bare number is so many bits, and BF16_V2 is two elements.
static Type type_named(const char *word) {
    char name[16] = "b";
    size_t length = isdigit((uint8_t)*word) ? 1 : 0;
    for (; !strchr("|? ", *word); word++)
        if (*word != 'V')
            name[length++] = *word == '_' ? 'x' : (char)tolower(*word);
    name[length] = 0;
    return *find_type(name);
}

static bool match(const SassSyntax *syntax, Words words, SassForm *form) {
    *form = (SassForm){.run = syntax->run,
                       .unit = *words.words[0] == 'U' ? SASS_UNIT_UNIFORM : syntax->unit,
                       .spacing = spacing_after(words.words[0]),
                       .operands = syntax->operands};
    unsigned variant_count = 0, type_count = 0, taken = 0;
    for (const char *slot = syntax->pattern; *slot; slot += strspn(slot, " ")) {
        bool is_opcode = slot == syntax->pattern, is_variant = *slot == '=', is_type = *slot == '#';
        slot += is_variant || is_type;
        const char *end = slot + strcspn(slot, " "), *chosen = slot;
        int choice = NO_VARIANT;
        unsigned last = is_opcode ? 1 : words.count;
        for (unsigned index = 0; index < last && choice == NO_VARIANT; index++) {
            if (!words.words[index] || (choice = choice_of(slot, words.words[index])) == NO_VARIANT)
                continue;
            chosen = words.words[index];
            apply_modifier(form, chosen);
            words.words[index] = NULL;
            taken++;
        }
        if (choice == NO_VARIANT && end[-1] != '?')
            return false;
        if (is_variant)
            form->variants[variant_count++] = choice;
        if (is_type)
            form->numbers.types[type_count++] = type_named(chosen);
        slot = end;
    }
    return taken == words.count;
}

static const SassForm *match_tables(const char *mnemonic) {
#define LIST_TABLE(name) sass_##name##_syntax,
    static const SassSyntax *const tables[] = {SASS_TABLES(LIST_TABLE)};
    Words words = {0};
    do {
        if (words.count == MAX_WORDS)
            return NULL;
        size_t length = strcspn(mnemonic, ".");
        words.words[words.count++] = intern_bytes(mnemonic, length);
        mnemonic += length;
    } while (*mnemonic++);
    const SassForm *first = NULL, **link = &first;
    SassForm form;
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        for (const SassSyntax *syntax = tables[index]; syntax->pattern; syntax++) {
            if (!match(syntax, words, &form))
                continue;
            SassForm *copy = arena_copy(&sim_arena, &form, sizeof form);
            *link = copy;
            link = &copy->next;
        }
    return first;
}

const SassForm *find_sass_form(Name mnemonic) {
    static Map forms;
    MapValue *known = map_at(&sim_arena, &forms, name_id(mnemonic));
    if (!known->pointer)
        known->pointer = (void *)match_tables(mnemonic);
    return known->pointer;
}
