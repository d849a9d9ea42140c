#!/bin/bash
# Usage: fuzz_corpus.sh FOLDER. Fills it with small WHIRL files of each level, and their text.
set -eu
inputs=$(dirname "$(realpath "$0")")
mkdir -p "$1"
cd "$1"
for test in inline/simplifies inline/stays_call vho/aggregates vho/switches; do
    sed -n '/^#--- [a-z]*\.i$/,/^#--- [a-z]*\.c$/{/^#---/d; p}' "$inputs/../../$test.test" \
        | sed '/^struct Huge/,$d' >"${test#*/}.i"
done
cp "$inputs/everything.i" .
for source in *.i; do
    name=${source%.i}
    nvopencc -w -keep -lineinfo "-Wb,-fV,$name.V,-fO,$name.O" "$source"
    rm "$source" "$name.ptx"
    for file in "$name".[BVO]; do
        for function in $(ir_b2a "$file" | sed -n 's/^FUNC_ENTRY <.*,\(.*\)>.*/\1/p'); do
            ir_b2a -st -sel "$function" "$file" | sed '/^ LOC [1-9]/s/\( [0-9]* [0-9]*\).*/\1/; /^==/d' \
                >"$file.$function.txt"
            ir_a2b "$file.$function.txt" "$file.$function"
        done
        rm "$file"
    done
done
