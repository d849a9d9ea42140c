// Matches mnemonics against the patterns of the syntax tables. Each is matched once.

#include "ir_tools/ptxsim/ptx/decode/forms.h"

#include "ir_tools/ptxsim/ptx/load/program.h"

#include <string.h>

enum { MAX_SLOTS = 16, MAX_WORD = 40 };

typedef struct {
    const char *choices, *end;
    bool is_optional, is_variant, is_filled;
    int choice;
} Slot;

typedef struct {
    char words[MAX_SLOTS + 1][MAX_WORD]; // The opcode, then the modifiers.
    size_t count;
} Words;

static bool split_mnemonic(const char *text, Words *words) {
    for (words->count = 0;; text++) {
        size_t length = strcspn(text, ".");
        if (words->count > MAX_SLOTS || length >= MAX_WORD)
            return false;
        *(char *)mempcpy(words->words[words->count++], text, length) = 0;
        text += length;
        if (!*text)
            return true;
    }
}

static size_t split_pattern(const char *text, Slot *slots) {
    size_t count = 0;
    for (; *text; text += *text == ' ') {
        const char *end = strchrnul(text, ' ');
        bool is_optional = end[-1] == '?', is_variant = *text == '=';
        slots[count++] = (Slot){text + is_variant, end - is_optional, is_optional, is_variant,
                                .choice = NO_VARIANT};
        text = end;
    }
    return count;
}

static bool fill_slot(Slot *slot, const char *word) {
    size_t length = strlen(word);
    int index = 0;
    for (const char *choice = slot->choices; choice < slot->end && !slot->is_filled; index++) {
        size_t choice_length = strcspn(choice, "|? ");
        if (choice_length == length && !memcmp(choice, word, length)) {
            slot->choice = index;
            return slot->is_filled = true;
        }
        choice += choice_length + 1;
    }
    return false;
}

static bool match(const Syntax *syntax, const Words *words, Form *form) {
    Slot slots[MAX_SLOTS + 1];
    size_t slot_count = split_pattern(syntax->pattern, slots);
    if (!fill_slot(&slots[0], words->words[0]))
        return false;
    for (size_t word = 1, after_last_type = 1; word < words->count; word++) {
        bool is_type = find_type(words->words[word]);
        size_t slot = is_type ? after_last_type : 1;
        while (slot < slot_count && !fill_slot(&slots[slot], words->words[word]))
            slot++;
        if (slot == slot_count)
            return false;
        after_last_type = is_type ? slot + 1 : after_last_type;
    }
    size_t variant_count = 0;
    for (const Slot *slot = slots; slot < slots + slot_count; slot++) {
        if (!slot->is_filled && !slot->is_optional)
            return false;
        if (slot->is_variant)
            form->variants[variant_count++] = (int8_t)slot->choice;
    }
    form->syntax = syntax;
    return true;
}

static void note_rounding(Form *form, const char *word) {
    static const char *const names[][2] = {
        {"rn", "rni"}, {"rz", "rzi"}, {"rm", "rmi"}, {"rp", "rpi"}, {"rna", "rna"}};
    for (Rounding rounding = ROUND_NEAREST; rounding <= ROUND_AWAY; rounding++)
        if (!strcmp(word, names[rounding][0]) || !strcmp(word, names[rounding][1]))
            form->rounding = rounding;
}

static void note_modifiers(Form *form, const Words *words) {
#define MODIFIER_TEXT(name, text) text,
    static const char *const modifiers[] = {MODIFIERS(MODIFIER_TEXT)};
    size_t type_count = 0, space_count = 0;
    for (size_t index = 1; index < words->count; index++) {
        const char *word = words->words[index];
        if (find_type(word))
            form->types[type_count++] = *find_type(word);
        else if (find_space(word))
            form->spaces[space_count++] = find_space(word);
        else if (word[0] == 'v' && word[1] && !word[2])
            form->vector_size = (uint8_t)(word[1] - '0');
        note_rounding(form, word);
        for (size_t modifier = 0; modifier < COUNT_OF(modifiers); modifier++)
            form->modifiers |= (uint32_t)!strcmp(word, modifiers[modifier]) << modifier;
    }
}

static Form *make_form(Name mnemonic) {
#define LIST_TABLE(name) name##_syntax,
    static const Syntax *const tables[] = {SYNTAX_TABLES(LIST_TABLE)};
    Words words;
    if (!split_mnemonic(mnemonic, &words))
        return NULL;
    for (size_t table = 0; table < COUNT_OF(tables); table++)
        for (const Syntax *syntax = tables[table]; syntax->pattern; syntax++) {
            Form form = {.mnemonic = mnemonic, .vector_size = 1};
            if (match(syntax, &words, &form)) {
                note_modifiers(&form, &words);
                return arena_copy(&sim_arena, &form, sizeof form);
            }
        }
    return NULL;
}

const Form *find_form(Name mnemonic) {
    static Map forms;
    MapValue *entry = map_at(&sim_arena, &forms, name_id(mnemonic));
    if (!entry->pointer)
        entry->pointer = make_form(mnemonic);
    return entry->pointer;
}
