"""What the hunts share: compiling a C program, running it on ptxsim, and naming the outcome."""

import argparse
import functools
import os
import random
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import launch_main

PASSED, REFUSED, WRONG, CRASHED = "passed", "refused", "wrong", "crashed"
TIMED_OUT = -1000


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--levels", default="0,2", type=lambda text: text.split(","))
    parser.add_argument("--jobs", default=os.cpu_count(), type=int)
    parser.add_argument("--ptxas", action="store_true", help="also assemble each result")
    parser.add_argument("--unassembled", default=[], type=lambda text: text.split(","),
                        metavar="LEVELS", help="at these, --ptxas only checks syntax and types")
    parser.add_argument("--ptxas-open", action="store_true",
                        help="run our machine code in place of the PTX, at one of the levels")
    parser.add_argument("--flags", default=[], type=str.split, help="more flags for nvopencc")
    parser.add_argument("--clang", metavar="LEVEL",
                        help="take C through clang's IR, as its optimizer leaves it at this level")
    return parser


def run(command, seconds=120):
    try:
        return subprocess.run(command, capture_output=True, timeout=seconds, errors="replace",
                              stdin=subprocess.DEVNULL, env=os.environ | {"NVOPENCC_VERIFY": "1"})
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, TIMED_OUT, "", f"no end in {seconds} s")


def complaint(result):
    lines = result.stderr.strip().splitlines() or [f"status {result.returncode}"]
    return next((line for line in lines if "error" in line), lines[0])


@functools.cache
def find_clang():
    """The one that nvopencc would run."""
    return shlex.split(run(["nvopencc", "-###", "kernel.cu"]).stderr)[0]


def write_llvm_ir(source, flags, level, output):
    """The headers are the host's, whose types have the same layout."""
    preprocessed = output.with_suffix(".i")
    result = run([find_clang(), "-xc", "-w", "-E", *flags, source, "-o", preprocessed])
    return result if result.returncode else run(
        [find_clang(), "-xcpp-output", "-w", "-std=gnu89", "--target=nvptx64", "-march=sm_75",
         f"-O{level}", *flags, "-S", "-emit-llvm", preprocessed, "-o", output])


def check_machine_code(source, flags, folder, arguments, expected_output):
    """The source's name chooses the level, the target and the limit on registers."""
    dice = random.Random(source.name)
    level, target = dice.choice(arguments.levels), dice.choice([80, 90])
    options = [f"-arch=sm_{target}", *dice.choice([[], ["-maxrregcount=24"]])]
    ptx, cubin, build = folder / "program.ptx", folder / "program.cubin", f"-O{level} {options}"
    result = run(["nvopencc", "-w", f"-O{level}", f"-TARG:compute_{target}", *flags,
                  *arguments.flags, source, "-o", ptx])
    if not result.returncode:
        ptx.write_text(launch_main.with_kernel(ptx.read_text()))
        result = run(["ptxas-open", "-w", *options, ptx, "-o", cubin])
    if result.returncode:
        return REFUSED if result.returncode == 1 else CRASHED, f"{build}: {complaint(result)}"
    result = run(["env", f"PTXSIM_CACHE={folder}", "ptxsim", "--sass", "--stack", "262144",
                  sys.executable, "-B", launch_main.__file__, cubin])
    if result.returncode or expected_output not in (None, result.stdout):
        return WRONG, f"{build}: {complaint(result)}"
    return PASSED, ""


def check_program(source, flags, folder, arguments, expected_output=None):
    """Returns the outcome at the first level where the program does not pass, and why."""
    ptx = folder / "program.ptx"
    if arguments.clang:
        result = write_llvm_ir(source, flags, arguments.clang, folder / "program.ll")
        if result.returncode:
            return REFUSED, f"clang: {complaint(result)}"
        source, flags = folder / "program.ll", []
    if arguments.ptxas_open:
        return check_machine_code(source, flags, folder, arguments, expected_output)
    for level in arguments.levels:
        result = run(["nvopencc", "-w", f"-O{level}", *flags, *arguments.flags, source, "-o", ptx])
        if result.returncode:
            outcome = REFUSED if result.returncode == 1 and "error" in result.stderr else CRASHED
            return outcome, f"-O{level}: {complaint(result)}"
        if arguments.ptxas:
            # For a virtual architecture, ptxas makes no code.
            target = "compute_75" if level in arguments.unassembled else "sm_75"
            result = run(["ptxas", "-c", "-O0", f"-arch={target}", ptx, "-o", folder / "all.cubin"])
            if result.returncode:
                return CRASHED, f"-O{level}: {complaint(result)}"
        result = run(["ptxsim", "--strict", ptx])
        if result.returncode or expected_output not in (None, result.stdout):
            return WRONG, f"-O{level}: {complaint(result)}"
    return PASSED, ""


def in_parallel(function, items, jobs):
    with ThreadPoolExecutor(jobs) as pool:
        yield from zip(items, pool.map(function, items))
