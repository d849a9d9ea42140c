"""Shrinks a failing program: first whole statements, then parts of expressions."""

import re


def statement_end(lines, start):
    """One past the last line of the statement that starts here, or None if none does."""
    depth = 0
    for end in range(start, len(lines)):
        depth += lines[end].count("{") - lines[end].count("}")
        if depth < 0 or lines[start].lstrip().startswith("}"):
            return None
        if depth == 0:
            return end + 1
    return None


def delete_statements(lines, still_fails):
    """Goes backward, so that uses go before their declarations."""
    for outermost_first in (True, False):
        for start in reversed(range(1, len(lines))):
            end = start < len(lines) and statement_end(lines, start)
            if not end or (outermost_first and end == start + 1):
                continue
            if re.match(r"#(if|else|endif)|.*void kernel|.*input_seed", lines[start]):
                continue
            if still_fails(lines[:start] + lines[end:]):
                lines = lines[:start] + lines[end:]
    return lines


def closing(line, start):
    depth = 0
    for end in range(start, len(line)):
        depth += (line[end] == "(") - (line[end] == ")")
        if depth == 0:
            return end + 1
    return len(line)


def simplify_expressions(lines, still_fails):
    """The generator writes `(type)(value)` only where any value of the type will do."""
    for number in range(len(lines)):
        start = 0
        while match := re.compile(r"\([iu]\d+\)\(").search(lines[number], start):
            line, start = lines[number], match.end()
            end = closing(line, start - 1)
            simpler = lines[:number] + [f"{line[:start]}1{line[end - 1:]}"] + lines[number + 1:]
            if end - start > 16 and still_fails(simpler):
                lines = simpler
    return lines


def reduce(lines, still_fails):
    lines = simplify_expressions(delete_statements(lines, still_fails), still_fails)
    return delete_statements(lines, still_fails)
