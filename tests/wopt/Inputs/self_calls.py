"""Lists the functions of a PTX file that call themselves, each with its number of such calls."""

import re
import sys
from pathlib import Path

ptx = Path(sys.argv[1]).read_text()
for name, body in re.findall(r"\.func (?:\([^)]*\) )?(\w+)\([^;{]*^\{(.*?)^\}", ptx, re.M | re.S):
    calls = len(re.findall(rf"call[.\w]* .*\b{name},", body))
    if calls:
        print(name, calls)
