"""Usage: device_functions.py DECLARATIONS.h ALL.ll. Prints IR that uses what clang's headers do.

The first file is clang's list of libdevice's functions, and the second its IR for every function of
its CUDA headers. Those that call libdevice or an intrinsic are exported, for llfe to read."""

import re
import sys
from pathlib import Path

TYPES = {"void": "void", "int": "i32", "short": "i16", "long": "i64", "long long": "i64",
         "float": "float", "double": "double", "char": "i8"}


def ir_type(declaration):
    words = re.sub(r"\b(const|unsigned|__\w+)\b", "", declaration).split()
    return "ptr" if "*" in declaration else TYPES[" ".join(words) or "int"]


def export_if_calling(function):
    text = function[0]
    if not re.search(r"@(__nv_|llvm\.nvvm\.)", text):
        return text
    return re.sub(r"^define (internal|linkonce_odr)", "define", text)


module = Path(sys.argv[2]).read_text()
print(re.sub(r"^define .*?^}", export_if_calling, module, flags=re.M | re.S))
header = Path(sys.argv[1]).read_text()
declared = re.findall(r"__DEVICE__ ([\w ]+) (__nv_\w+)\((.*?)\);", header, re.S)
assert len(declared) > 400
for result, name, parameters in declared:
    result = ir_type(result)
    listed = ", ".join(f"{ir_type(each)} %{n}" for n, each in enumerate(parameters.split(",")))
    if f"@{name}(" not in module:
        print(f"declare {result} @{name}({listed})")
    print(f"define {result} @use{name}({listed}) {{ %r = call {result} @{name}({listed}) "
          f"ret {result} %r }}" if result != "void" else
          f"define void @use{name}({listed}) {{ call void @{name}({listed}) ret void }}")
