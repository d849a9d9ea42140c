"""Usage: damage.py FILE.B

Cuts a WHIRL file short and flips its bits. Each result must be refused by name, or, where the bit
is in no part that we read, print as before.
"""

import pathlib
import random
import re
import subprocess
import sys


def dump(contents):
    pathlib.Path("damaged.B").write_bytes(contents)
    return subprocess.run(["ir_b2a", "-st", "damaged.B"], capture_output=True, timeout=60)


original = pathlib.Path(sys.argv[1]).read_bytes()
expected = dump(original).stdout
dice = random.Random(1)
for size in [0, 3, 4, 20, 63, 64, len(original) - 1, *dice.sample(range(len(original)), 30)]:
    result = dump(original[:size])
    assert result.returncode == 1 and b"damaged.B is cut short" in result.stderr, (size, result)
refusals = 0
for offset in dice.sample(range(len(original)), 250):
    changed = bytearray(original)
    changed[offset] ^= 1 << dice.randrange(8)
    result = dump(changed)
    refused = result.returncode == 1 and re.search(rb"damaged.B (is|holds) ", result.stderr)
    assert refused or (result.returncode, result.stdout) == (0, expected), (offset, result.stderr)
    refusals += bool(refused)
assert refusals > 150, refusals
