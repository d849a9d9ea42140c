// --help and the listings of groups, made from the option tables.
#include "common/support/options_table.h"

#include "common/support/spelling.h"
#include "common/support/trace_flags.h"

#include <errno.h>
#include <string.h>

enum { NAME_WIDTH = 28 };

static Arena arena;

void print_help_row(FILE *stream, const char *name, const char *summary) {
    fprintf(stream, "  %-*s %s\n", NAME_WIDTH, name, summary);
}

void print_flags(FILE *stream, const Flag *flags) {
    for (const Flag *flag = flags; flag->spelling; flag++)
        if (flag->summary)
            print_help_row(stream,
                           arena_format(&arena, "%s%s%s", flag->spelling,
                                        flag->form == FLAG_VALUE ? " " : "",
                                        flag->value_name ? flag->value_name : ""),
                           flag->summary);
}

void print_group_names(FILE *stream) {
    fputs("\nOption groups, as -GROUP:name=value:name. --help=GROUP lists one, --help=all all:\n",
          stream);
    for (const Group *group = groups; group->name; group++)
        if (group->summary)
            print_help_row(stream, arena_format(&arena, "-%s:", group->name), group->summary);
    fputs("--help=original lists the names that are kept for Open64's command lines.\n", stream);
}

// The value in effect, or else the form of one.
static const char *value_text(const Setting *setting) {
    if (setting->pass)
        setting = find_pass(setting->pass) ? find_pass(setting->pass) : setting;
    if (setting->boolean)
        return *setting->boolean ? "=on" : "=off";
    if (setting->number)
        return *setting->number == NOT_GIVEN ? "=N" : arena_format(&arena, "=%d", *setting->number);
    if (setting->list)
        return "=A,B";
    return setting->value_name ? setting->value_name : "";
}

static const char *summary_text(const Setting *setting) {
    if (setting->pass)
        return arena_format(&arena, "the same as %s", setting->pass);
    return arena_format(&arena, "%s%s", setting->summary ? setting->summary : "",
                        setting->is_required_pass ? " (required)" : "");
}

static void print_group(FILE *stream, const Group *group) {
    fprintf(stream, "-%s: %s\n", group->name, group->summary ? group->summary : "ignored");
    SettingList settings = group_settings(group);
    FOR_EACH(setting, settings)
        print_help_row(stream, arena_format(&arena, "%s%s", setting->name, value_text(setting)),
                       summary_text(setting));
}

void print_all_groups(FILE *stream) {
    for (const Group *group = groups; group->name; group++)
        if (group->summary) {
            fputs(group == groups ? "" : "\n", stream);
            print_group(stream, group);
        }
}

static void print_original_settings(FILE *stream) {
    fputs("Names from the original, Open64's nvopencc, that still work:\n", stream);
    for (const Setting *setting = original_settings; setting->group; setting++)
        print_help_row(
            stream,
            arena_format(&arena, "-%s:%s%s", setting->group, setting->name, value_text(setting)),
            summary_text(setting));
}

static void print_topic(const char *topic) {
    const Group *group = find_group(topic, strlen(topic));
    if (group) {
        print_group(stdout, group);
    } else if (strcmp(topic, "all") == 0) {
        print_all_groups(stdout);
    } else if (strcmp(topic, "traces") == 0) {
        print_trace_help(stdout);
    } else if (strcmp(topic, "original") == 0) {
        print_original_settings(stdout);
    } else {
        Suggestion suggestion = {.word = topic};
        suggestion_offer(&suggestion, "traces");
        suggestion_offer(&suggestion, "original");
        for (group = groups; group->name; group++)
            suggestion_offer(&suggestion, group->name);
        fatal("--help= takes a group, all, traces or original, not '%s'%s", topic,
              suggestion_text(&suggestion, "--help="));
    }
}

void print_stage_help(const char *value) {
    if (*value) {
        print_topic(value + (*value == '='));
    } else {
        printf("Usage: %s [options] FILE -o OUTPUT\nA stage of nvopencc.\n\n",
               program_invocation_short_name);
        print_flags(stdout, stage_flags);
        print_flags(stdout, shared_flags);
        print_group_names(stdout);
    }
    exit_after_printing();
}
