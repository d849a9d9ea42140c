"""Writes Triton's PTX for the product of ours.cu, and prints the shared bytes that it needs.

Usage: with_triton.py TILE FILE. It needs no GPU. The target is sm_80, since for sm_90 Triton uses
wgmma.
"""

import sys
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def gemm(a, b, c, m, n, k, TILE: tl.constexpr):
    rows = tl.program_id(1) * TILE + tl.arange(0, TILE)
    columns = tl.program_id(0) * TILE + tl.arange(0, TILE)
    depths = tl.arange(0, 32)
    a += rows[:, None] * k + depths[None, :]
    b += columns[None, :] * k + depths[:, None]
    sums = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, k, 32):
        left = tl.load(a + start, (rows[:, None] < m) & (start + depths[None, :] < k), 0.0)
        right = tl.load(b + start, (columns[None, :] < n) & (start + depths[:, None] < k), 0.0)
        sums = tl.dot(left, right, sums)
    tl.store(c + rows[:, None] * n + columns[None, :], sums)


signature = {"a": "*fp16", "b": "*fp16", "c": "*fp32", "m": "i32", "n": "i32", "k": "i32",
             "TILE": "constexpr"}
aligned = {(index,): [["tt.divisibility", 16]] for index in range(6)}
compiled = triton.compile(ASTSource(gemm, signature, {"TILE": int(sys.argv[1])}, aligned),
                          GPUTarget("cuda", 80, 32), {"num_warps": 4, "num_stages": 3})
Path(sys.argv[2]).write_text(compiled.asm["ptx"])
print(compiled.metadata.shared)
