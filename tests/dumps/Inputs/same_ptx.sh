#!/bin/bash
# same_ptx.sh COMMAND...: the command, which compiles, prints the same PTX when every pass starts
# from the text of a dump.
set -e
"$@" -o direct.ptx
"$@" -OPT:reparse -o reparsed.ptx
cmp direct.ptx reparsed.ptx || { echo "$*"; exit 1; }
