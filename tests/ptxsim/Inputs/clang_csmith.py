"""Checks ptxsim against a compiler that is not ours: Csmith's programs, built by clang and by gcc.

Usage: clang_csmith.py PTXSIM COUNT. CLANG in the environment names another clang.
"""

import os
import subprocess
import sys
import tempfile
from collections import Counter

# What Csmith's programs need of a C library. clang turns printf into vprintf only in CUDA.
HEADER = """
#include <stdint.h>
#include <limits.h>
#include <float.h>
float fabsf(float);
double fabs(double);
#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(name) (safe_##name)
#define NO_PRINTF
#include "safe_math.h"
static uint64_t checksum;
#define printf(...) 0
#define strcmp(a, b) 1
#define platform_main_begin()
#define crc32_gentab()
#define transparent_crc(value, name, flag) (checksum = checksum * 1099511628211 ^ (uint64_t)(value))
#define platform_main_end(...) report()
#ifdef __NVPTX__
int vprintf(const char *, void *);
static void report(void) { uint64_t value = checksum; vprintf("%llx", &value); }
#else
int (printf)(const char *, ...);
static void report(void) { (printf)("%llx", checksum); }
#endif
"""


def output_of(*command, seconds=60):
    """None if the command fails or takes too long."""
    try:
        return subprocess.run(command, capture_output=True, check=True, timeout=seconds).stdout
    except subprocess.SubprocessError:
        return None


def outcome(ptxsim, seed):
    flags = ["-w", "-I.", "-I/usr/include/csmith", "t.c"]
    output_of("csmith", "--seed", str(seed), "--no-packed-struct", "--output", "t.c")
    subprocess.run(["gcc", *flags, "-o", "t"], check=True)
    expected = output_of("./t", seconds=1)
    if not expected:
        return "too slow on the host"
    clang = [os.environ.get("CLANG", "clang"), "--target=nvptx64", "-march=sm_75", "-ffreestanding",
             "-fno-crash-diagnostics", f"-O{seed % 3}", "-S", *flags, "-o", "t.ptx"]
    if output_of(*clang) is None:
        return "not compiled by clang"
    if output_of(ptxsim, "t.ptx") == expected:
        return "agree"
    print(f"seed {seed} differs", flush=True)
    return "differ"


def main(ptxsim, count):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        with open("csmith.h", "w") as file:
            file.write(HEADER)
        totals = Counter(outcome(ptxsim, seed) for seed in range(1, count + 1))
    print(", ".join(f"{number} {kind}" for kind, number in totals.most_common()))
    return totals["differ"] > 0 or not totals["agree"]


sys.exit(main(os.path.abspath(sys.argv[1]), int(sys.argv[2])))
