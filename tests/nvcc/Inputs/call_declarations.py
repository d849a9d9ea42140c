"""Prints CUDA C++ that calls every device function that the toolkit's headers declare.

Usage: call_declarations.py PREPROCESSED.ii doc/support.md
Templates and members have no place here. Nor has a function that the manual lists as unsupported.
"""

import fnmatch
import re
import sys

ATTRIBUTE = re.compile(r'__attribute__\s*\(\((?:[^()]|\((?:[^()"]|"[^"]*"|\([^()]*\))*\))*\)\)')
SPECIFIER = re.compile(r'\b(DEVICE|extern|static|__inline__|inline|constexpr)\b|"C(\+\+)?"')
TYPE_WORDS = {"int", "long", "short", "char", "unsigned", "float", "double"}
GROUP_SIZE = 25


def unsupported_patterns(manual):
    table = manual.split("## Functions that are missing")[1].split("\n## ")[0]
    return re.findall(r"`([\w*]+)`", "".join(re.findall(r"(?m)^\|[^|]*", table)))


def global_declarations(text):
    """What stands before each semicolon or body, outside classes and namespaces."""
    text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    text = ATTRIBUTE.sub(lambda match: " DEVICE " * ("((device))" in match[0]), text)
    text = re.sub(r'"(?!C"|C\+\+")(?:[^"\\\n]|\\.)*"', '""', text)
    scopes = []
    for head, end in re.findall(r"([^;{}]*)([;{}])", text):
        if end != "}" and all(scopes):
            yield " ".join(head.split())
        if end == "{":
            scopes.append(head.rstrip().endswith(('"C"', '"C++"')))
        elif end == "}":
            scopes.pop()


def parameter_type(parameter):
    words = re.findall(r"[\w:]+|\S", parameter.split("=")[0].replace("&", ""))
    words = [word for word in words if word not in ("__restrict__", "__restrict")]
    significant = [word for word in words if word not in ("const", "struct", "enum")]
    is_named = len(significant) > 1 and words[-1].isidentifier() and words[-1] not in TYPE_WORDS
    return " ".join(words[:-1] if is_named else words)


def calls(text, unsupported):
    for declaration in global_declarations(text):
        match = re.match(r"([^(]*?)(\w+) ?\(([^()]*)\)", declaration)
        if not match or "DEVICE" not in declaration or re.search("template|operator", declaration):
            continue
        result, name, parameters = SPECIFIER.sub("", match[1]).strip(), match[2], match[3]
        if "long double" in declaration or any(fnmatch.fnmatch(name, p) for p in unsupported):
            continue
        if name.startswith("__cudaCDP2"):  # Only the headers' own functions can call these.
            continue
        types = [parameter_type(each) for each in parameters.split(",")]
        arguments = [f"*({each} *)(in + {index})" for index, each in enumerate(types)
                     if each not in ("", "void", ". . .")]
        call = f"{name}({'1' if name == '__prof_trigger' else ', '.join(arguments)})"
        yield call if result == "void" else f"keep(out, {call})"


def main():
    with open(sys.argv[1]) as text, open(sys.argv[2]) as manual:
        statements = sorted(set(calls(text.read(), unsupported_patterns(manual.read()))))
    assert len(statements) > 1000, len(statements)
    print("template <class T> __device__ void keep(void *out, T value) { *(T *)out = value; }")
    for first in range(0, len(statements), GROUP_SIZE):
        print(f"__global__ void group_{first}(ulonglong4_32a *in, void *out, int which) {{")
        for index, statement in enumerate(statements[first:first + GROUP_SIZE]):
            print(f"    if (which == {index}) {statement};")
        print("}")


main()
