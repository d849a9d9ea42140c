// The audit's start and end, and its report.
#include "common/support/options.h"
#include "fe/c/audit/audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char *input;

static void print_finding(FindingKind kind, const char *text, uint32_t group, uint64_t size,
                          uint32_t alignment, Position position, Name name) {
    if (options.audit)
        printf("%d %td %u %" PRIu64 " %u %u %s %s%c", kind, text ? text - input : 0, group, size,
               alignment, position.line, name ? name : "",
               position.file ? front.files.items[position.file] : "", 0);
}

void report_finding(FindingKind kind, const char *text, uint32_t group, Position position,
                    Name name) {
    print_finding(kind, text, group, 0, 0, position, name);
}

void report_extent(FindingKind kind, Name name, uint64_t size, uint32_t alignment,
                   Position position) {
    static uint32_t classes;
    classes += kind == FINDING_DOUBTFUL_CLASS || kind == FINDING_CLASS;
    print_finding(kind, NULL, classes, size, alignment, position, name);
}

// A wrong width can be the cause of an error, so the widths are reported on every way out.
static void report_widths_at_exit(void) {
    report_widths();
}

void start_audit(const char *text) {
    input = text;
    diagnostics.has_no_error_limit = options.audit; // Errors may come from what it is to find.
    if (options.audit)
        atexit(report_widths_at_exit);
}

void finish_audit(void) {
    if (!report_widths())
        check_layouts(input);
}
