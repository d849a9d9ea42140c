"""Prints how many thread-instructions ptxsim runs in a second of CPU time."""

import resource
import subprocess
import sys
from pathlib import Path

N = 512
ptxsim, stats = sys.argv[1:]
output = subprocess.check_output(
    [ptxsim, "--stats", stats, "--kernel", "product", "--grid", str(N), "--block", str(N),
     Path(__file__).with_name("product.ptx"), f"f32[{N * N}]=1", f"f32[{N * N}]=2",
     f"f32[{N * N}]", str(N)], text=True)
assert set(output.splitlines()[-1].split()[1:]) == {str(2 * N)}
seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
count = 32 * sum(int(line.split()[2]) for line in Path(stats).read_text().splitlines()[1:])
print(f"{count / 1e6:.0f} million thread-instructions in {seconds:.2f} s: "
      f"{count / seconds / 1e6:.0f} million a second")
