"""Spoils a program's cached listing in several ways, and prints what ptxsim says first to each.

Usage: listings.py PROGRAM FOLDER
"""

import re
import shutil
import sys

from mutations import STALL_SHIFT, WAIT_SHIFT, Subject

READ_SHIFT = 113 - 64


def with_control(change):
    def edit(match):
        return f"{match[1]}{change(int(match[2], 16)):#018x}"

    return lambda text: re.sub(r"^( +/\* )(0x\w+)", edit, text, flags=re.M)


EDITS = {
    "no wait": with_control(lambda word: word & ~(63 << WAIT_SHIFT)),
    "no stall": with_control(lambda word: word & ~(15 << STALL_SHIFT) | 2 << STALL_SHIFT),
    "no read scoreboard": with_control(lambda word: word | 7 << READ_SHIFT),
    "unknown modifier": lambda text: text.replace("EXIT", "EXIT.NEW"),
    "unknown operand": lambda text: text.replace("SR_TID.X", "SR_NEW"),
    "cut short": lambda text: text[:50],
}

if __name__ == "__main__":
    shutil.rmtree(sys.argv[2], ignore_errors=True)
    subject = Subject(sys.argv[1], sys.argv[2])
    for name, edit in EDITS.items():
        subject.path.write_text(edit("\n".join(subject.lines)))
        done = subject.run()
        print(f"{name}: {done.returncode}", done.stderr.partition("\n")[0])
