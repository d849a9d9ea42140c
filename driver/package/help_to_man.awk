# Copies a man page, with the version and the program's own list of options filled in.

function escape(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

# Help has headings at the margin, and indented rows of a name and its meaning.
function copy_help(command,    line, name, heading) {
    while ((command | getline line) > 0) {
        if (line ~ /^[^ ]/) {
            heading = line
        } else if (line ~ /^     / && heading ~ /^[Uu]sage/) {
            continue
        } else if (line ~ /^     /) {
            sub(/^ +/, "", line)
            print escape(line)
        } else if (line ~ /^  /) {
            if (heading ~ /^-|:$/)
                print ".PP\n" escape(heading)
            heading = ""
            line = substr(line, 3)
            name = match(line, /  +/) || match(line, / /) ? substr(line, 1, RSTART - 1) : line
            print ".TP\n\\fB" escape(name) "\\fR\n" escape(substr(line, RSTART + RLENGTH))
        }
    }
    if (close(command) != 0)
        exit 1
}

$1 == ".\\\"" && $2 == "OPTIONS" { copy_help(program " " $3); next }
{ gsub(/@VERSION@/, version); print }
