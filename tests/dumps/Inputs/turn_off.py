"""Checks that each optional pass has a test of its own, which fails when the pass is turned off."""

import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[2]
AFTER_DUMPS = {"balance", "overlap", "reuse"}  # tests/ptxas/control_bits.test has these.


def program_of(group):
    return "ptxas-open" if group == "SASS" else "nvopencc"


def help_on(group, topic):
    return subprocess.run([program_of(group), f"--help={topic}"], capture_output=True, text=True,
                          check=True).stdout


def optional_passes():
    """Of the settings that can be turned off, only passes can also be traced."""
    for group in ["VHO", "WOPT", "CG", "SASS"]:
        traced = set(re.findall(r"\w+", help_on(group, "traces")))
        for name in re.findall(r"^  (\w+)=o(?:n|ff) ", help_on(group, group), re.M):
            if name in traced and name not in AFTER_DUMPS:
                yield group, name


def succeeds(test, flag):
    command = re.search(r"RUN: (.*)", test.read_text())[1]
    command = re.sub("nvopencc|ptxas-open", rf"\g<0> {flag}", command, count=1)
    command = command.replace("%s", '"$0"')
    return subprocess.run(["bash", "-o", "pipefail", "-c", command, test],
                          capture_output=True).returncode == 0


def fault(group, name):
    folder = TESTS / ("ptxas" if group == "SASS" else group.lower()) / "passes"
    test = next(folder.glob(f"{name}.*"), None)
    if not test:
        return f"has no test in {folder}"
    if not succeeds(test, f"-{group}:{name}=on"):
        return f"fails the first RUN line of {test}"
    if succeeds(test, f"-{group}:{name}=off"):
        return f"can be turned off, and the first RUN line of {test} still passes"
    return None


faults = {f"{group}:{name}": fault(group, name) for group, name in optional_passes()}
for name, text in faults.items():
    print(name, text or "is tested")
sys.exit(any(faults.values()))
