"""Repeats the experiment of GASS on the cycle model. See doc/ptxas-open.md.

Usage: experiment.py BUILD. Triton's kernels are left out unless `import triton` works.
"""

import ctypes
import importlib.util
import random
import struct
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
N, K, THREADS, CHECKED = 256, 768, 128, 200
CYCLES_PER_MILLISECOND = 1980000
VARIANTS = {"ptxas-open": [], "no if-conversion": ["-SASS:if_convert=off"],
            "plain scheduler": ["-SASS:spread=off"], "no scheduler": ["-SASS:schedule=off"]}


def launch(cubin: str, tile: int, shared_bytes: int) -> None:
    """Prints the milliseconds of a second launch. A is also B, and the first leaves it in L2, as
    the other blocks of a large product would. It has small integers, so every sum is exact."""
    cuda, dice = ctypes.CDLL("libcuda.so.1"), random.Random(1)
    a, c = dice.choices(range(-7, 8), k=N * K), (ctypes.c_float * (N * N))()
    context, module, kernel, a_at, c_at, start, end = (ctypes.c_void_p() for _ in range(7))
    assert not cuda.cuInit(0) and not cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    assert not cuda.cuCtxSetCurrent(context)
    assert not cuda.cuModuleLoad(ctypes.byref(module), cubin.encode())
    assert not cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"gemm")
    for buffer, data in (a_at, struct.pack(f"{len(a)}e", *a)), (c_at, bytes(c)):
        assert not cuda.cuMemAlloc_v2(ctypes.byref(buffer), ctypes.c_size_t(len(data)))
        assert not cuda.cuMemcpyHtoD_v2(buffer, data, ctypes.c_size_t(len(data)))
    # Triton adds pointers to scratch memory, which these kernels do not use.
    values = [a_at, a_at, c_at, *map(ctypes.c_int, (N, N, K)), ctypes.c_void_p(), ctypes.c_void_p()]
    parameters = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
    for event in start, end:
        assert not cuda.cuLaunchKernel(kernel, N // tile, N // tile, 1, THREADS, 1, 1, shared_bytes,
                                       None, parameters, None)
        assert not cuda.cuEventCreate(ctypes.byref(event), 0)
        assert not cuda.cuEventRecord(event, None)
    assert not cuda.cuMemcpyDtoH_v2(c, c_at, ctypes.c_size_t(ctypes.sizeof(c)))
    for index in dice.sample(range(N * N), CHECKED):
        row, column = divmod(index, N)
        assert c[index] == sum(a[row * K + i] * a[column * K + i] for i in range(K)), "wrong sum"
    elapsed = ctypes.c_float()
    assert not cuda.cuEventElapsedTime(ctypes.byref(elapsed), start, end)
    print(elapsed.value)


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def compare(build: Path, name: str, ptx: Path, tile: int, shared_bytes: int) -> None:
    def cycles(*assembler: object) -> int:
        cubin, times = ptx.with_suffix(".cubin"), ptx.with_suffix(".tsv")
        run(*assembler, "-w", "-arch=sm_90", ptx, "-o", cubin)
        elapsed = run(build / "bin/ptxsim", "--cycles", times, "--sms", 2, sys.executable, "-B",
                      __file__, cubin, tile, shared_bytes)
        return round(float(elapsed) * CYCLES_PER_MILLISECOND)

    baseline = cycles("ptxas")
    ratios = [cycles(build / "bin/ptxas-open", *flags) / baseline for flags in VARIANTS.values()]
    print(f"{name:8}{tile:5}{baseline:14}", *(f"{ratio:17.3f}" for ratio in ratios), flush=True)


def main(build: Path) -> None:
    folder = build / "gemm"
    folder.mkdir(exist_ok=True)
    print("Modelled time, over that of ptxas's code.")
    print(f"{'kernel':8}{'tile':>5}{'ptxas, cycles':>14}", *(f"{name:>17}" for name in VARIANTS))
    for tile in 128, 64:
        ptx = folder / f"ours{tile}.ptx"
        run(build / "bin/nvcc-open", "-arch=sm_90", "-ptx", f"-DTILE_SIZE={tile}", HERE / "ours.cu",
            "-o", ptx)
        compare(build, "ours", ptx, tile, 0)
        if importlib.util.find_spec("triton"):
            ptx = folder / f"triton{tile}.ptx"
            shared_bytes = int(run(sys.executable, "-B", HERE / "with_triton.py", tile, ptx))
            compare(build, "Triton", ptx, tile, shared_bytes)


if __name__ == "__main__":
    if len(sys.argv) == 2:
        main(Path(sys.argv[1]))
    else:
        launch(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
