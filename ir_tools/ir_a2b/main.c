// ir_a2b: turns the text that `ir_b2a -st` prints back into a WHIRL file.
#include "common/support/options.h"
#include "common/whirl/container.h"
#include "ir_tools/ir_a2b/parser.h"

#include <string.h>

static const char usage[] = "usage: ir_a2b INPUT.txt OUTPUT.B\n"
                            "Turns the text that ir_b2a -st prints back into a WHIRL file.\n";

int main(int count, char **arguments) {
    report_crashes();
    if (count == 2 && strcmp(arguments[1], "--help") == 0) {
        fputs(usage, stdout);
    } else if (count == 2 && strcmp(arguments[1], "--version") == 0) {
        puts("ir_a2b (nvopencc) " NVOPENCC_VERSION);
    } else if (count == 3) {
        Module *module = parse_module(arguments[1]);
        module_write(module, arguments[2]);
        module_release(module);
    } else {
        fputs(usage, stderr);
        return EXIT_INPUT_ERROR;
    }
}
