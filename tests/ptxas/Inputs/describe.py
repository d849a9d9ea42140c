"""Prints what a cubin has, but for its code and the numbers that depend on that."""

import struct
import sys

# These hold offsets, counts of registers, or indexes of symbols.
VARYING = {0x0a, 0x0f, 0x11, 0x12, 0x1c, 0x2f, 0x46}

image = open(sys.argv[1], "rb").read()
table, flags = struct.unpack_from("<QI", image, 40)
count, names = struct.unpack_from("<HH", image, 60)
headers = [struct.unpack_from("<IIQQQQIIQQ", image, table + 64 * index) for index in range(count)]


def text_at(section: int, offset: int) -> str:
    return image[headers[section][4] + offset:].partition(b"\0")[0].decode()


lines = [f"header {image[:24].hex()} {flags % 2**24:#x} {text_at(names, headers[flags >> 24][0])}"]
for name, kind, flags, _, start, size, link, _, alignment, _ in headers[1:]:
    name, data = text_at(names, name), image[start:start + size]
    if name.startswith(".rel") and not size:
        continue
    has_one_size = name.startswith((".nv.constant0", ".nv.constant3", ".nv.shared", ".nv.global"))
    lines.append(f"section {name} {kind:#x} {flags:#x} {alignment} {size * has_one_size}")
    while data and name.startswith((".nv.info", ".nv.compat")):
        form, attribute, value = struct.unpack_from("<BBH", data)
        end = 4 + value * (form == 4)
        contents = data[:end].hex() * (attribute not in VARYING)
        lines.append(f"record {name} {attribute:#x} {contents}")
        data = data[end:]
    if name == ".symtab":
        for symbol, info, other, _, _, bytes_ in struct.iter_unpack("<IBBHQQ", data):
            is_data = info & 15 == 1
            if own := text_at(link, symbol):
                lines.append(f"symbol {own} {info:#x} {other:#x} {bytes_ * is_data}")
print(*sorted(set(lines)), sep="\n")
