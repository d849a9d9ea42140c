"""Machine code can only start at a kernel. This gives a C program one that calls `main`, and
launches it. Usage: ptxsim --sass python3 launch_main.py CUBIN
"""

import ctypes
import re
import sys


def with_kernel(ptx):
    """The kernel passes zeros, and traps if `main` returns anything else."""
    result, formals = re.search(r"\.func\s*(\([^)]*\))?\s*main\s*\(([^)]*)\)", ptx).groups()
    zeros = ", ".join("0" for _ in re.findall(r"\.param", formals))
    return ptx + f"""
.visible .entry launch_main() {{
    .reg .b32 status;
    .reg .pred failed;
    call {"(status), " if result else ""}main, ({zeros});
    setp.ne.s32 failed, status, 0;
    @failed trap;
}}
"""


def launch(path):
    cuda = ctypes.CDLL("libcuda.so.1")
    context, module, kernel = (ctypes.c_void_p() for _ in range(3))
    return (cuda.cuInit(0) or cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
            or cuda.cuCtxSetCurrent(context)
            or cuda.cuModuleLoad(ctypes.byref(module), path.encode())
            or cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"launch_main")
            or cuda.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, None, None)
            or cuda.cuCtxSynchronize())


if __name__ == "__main__":
    sys.exit(launch(sys.argv[1]) != 0)
