"""Runs small kernels on ptxsim, in the usual schedule and in random ones.

    == what the case shows
    options: --block 64         (optional; a block has 32 threads unless this says otherwise)
    module-level PTX
    directives: .maxnreg 64     (optional: the kernel's)
    kernel:                     (optional, with the lines before it)
    the kernel's body
    => t + 1                    (each thread's final %r0, from t, b and i: thread, block, both)
    !> text                     (or what the launch must fail with)
    ?> text                     (or the one report of a launch that goes on, and is not --strict)

The body finds %t, %b and %i set, %r0 zero, and in %out the address of the u32 results.
Usage: kernels.py FILE OUT.ptx [ptxas]. With ptxas, the cases are only assembled.
"""

import os
import re
import subprocess
import sys

TEMPLATE = """.version 9.0
.target sm_90a
.address_size 64
{module}
.visible .entry test(.param .u64 results) {directives} {{
    .reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<32>, %t, %b, %i; .reg .b64 %d<16>, %out, %mine;
    mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %i, %ntid.x; mad.lo.u32 %i, %b, %i, %t;
    ld.param.u64 %out, [results]; mad.wide.u32 %mine, %i, 4, %out; mov.u32 %r0, 0;
{body}
    st.global.u32 [%mine], %r0;
    ret;
}}
"""
CASE = r"^== (.*?)\n(?:options: (.*?)\n)?((?:(?!^==).)*?^kernel:\n)?(.*?)^([=!?])> (.*?)$"


def find_cases(text):
    return re.findall(CASE, text, re.MULTILINE | re.DOTALL)


def module_of(module, body):
    module, _, directives = module.removesuffix("kernel:\n").partition("directives:")
    return TEMPLATE.format(module=module, directives=directives.strip(), body=body)


def count(options, name, default):
    return int(options[options.index(name) + 1]) if name in options else default


def failure_of(path, options, mark, expectation):
    threads, blocks = count(options, "--block", 32), count(options, "--grid", 1)
    result = subprocess.run(
        ["ptxsim", "--kernel", "test", "--block", "32", *options, path, f"u32[{threads * blocks}]"],
        capture_output=True, text=True, timeout=60,
        env={**os.environ, "PTXSIM_STRICT": str(int(mark != "?"))})
    if mark == "?":
        is_reported = expectation in result.stderr and result.stderr.count("ptxsim: ") == 1
        status = 0 if expectation.startswith("warning") else 1
        return None if is_reported and result.stdout and result.returncode == status else result
    if mark == "!":
        return None if result.returncode == 1 and expectation in result.stderr else result
    expected = [eval(expectation, {"t": i % threads, "b": i // threads, "i": i}) % 2**32
                for i in range(threads * blocks)]
    return None if list(map(int, result.stdout.split()[1:])) == expected else result


def main(source, path, assembler=None):
    with open(source) as file:
        text = file.read()
    found = find_cases(text)
    assert len(found) == text.count("\n== ") > 0
    for title, options, module, body, mark, expectation in found:
        with open(path, "w") as file:
            file.write(module_of(module, body))
        if assembler:
            arguments = ["-c", "-arch=sm_90a", path, "-o", path + ".o"]
            assert not subprocess.call([assembler, *arguments]), title
            continue
        for schedule in [], ["--schedule", "1"], ["--schedule", "2"]:
            failure = failure_of(path, options.split() + schedule, mark, expectation)
            assert not failure, f"{title}\n{schedule}\n{failure.stdout}{failure.stderr}"


if __name__ == "__main__":
    main(*sys.argv[1:])
