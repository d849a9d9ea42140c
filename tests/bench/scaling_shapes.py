"""Programs that grow in one direction each. A shape takes a size and returns CUDA C."""

from typing import Callable, Iterable


def kernel(lines: Iterable[str], name: str = "test") -> str:
    return "\n".join([f"__global__ void {name}(const float *a, float *o, int m) {{",
                      "int t = threadIdx.x;", "float s = a[t];", *lines, "o[t] = s;", "}\n"])


def update(index: int) -> str:
    return f"s = s * a[t + {index * 32 + 33}] + {index + 1}.f;"


def update_and_store(index: int) -> str:
    return f"{update(index)} o[t + {index * 32 + 32}] = s;"


def statements(size: int) -> str:
    return kernel(map(update_and_store, range(size)))


def steps(size: int) -> str:
    return kernel(["a += m; o += m + 1; *o = *a;"] * size)


def ifs(size: int) -> str:
    return kernel(f"if (t + {index + 7} < m) {{ {update_and_store(index)} }}"
                  for index in range(size))


def loops(size: int) -> str:
    return kernel(f"for (int i = t; i < m; i += {index + 1}) s = s * a[i] + {index}.f;"
                  for index in range(size))


def exits(size: int) -> str:
    return kernel(f"{update_and_store(index)} if (s < {index}.f) return;" for index in range(size))


def selects(size: int) -> str:
    return kernel(f"{update(index)} if (s < {index}.f) s += 2.f;" for index in range(size))


def breaks(size: int) -> str:
    return kernel(["for (int i = 0; i < m; i++) {",
                   *(f"if (s > a[i + {index}]) continue; if (s < {index}.f) break; o[i] = s++;"
                     for index in range(size)), "}"])


def cases(size: int) -> str:
    return kernel(["switch (m + t) {",
                   *(f"case {index * 3}: {update_and_store(index)} break;"
                     for index in range(size)), "}"])


def variables(size: int) -> str:
    """All are live at once, across a branch."""
    return kernel([*(f"float v{index} = a[t + {index * 32}];" for index in range(size)),
                   "if (t < m) {", *(f"v{index} += s; o[t + {index * 32}] = v{index};"
                                     for index in range(size)), "}",
                   *(f"s = s * v{index} + 1.f;" for index in range(size))])


def counts(size: int) -> str:
    """Each short loop is unrolled, and its jumps are threaded into the next one's."""
    return kernel(["const int table[4] = {1, -2, 3, 4};", "int n = m & 3;",
                   *["{ int c = 0; for (int j = 0; j < n; j++) c += table[j] > 0; n = c; }"] * size,
                   "s += n;"])


def structs(size: int) -> str:
    """A struct of so many bytes is passed and returned: directly, and through a pointer."""
    return f"""struct Large {{ char bytes[{size}]; }};
        __device__ __noinline__ struct Large change(struct Large large, int index) {{
            large.bytes[index]++;
            return large;
        }}
        __device__ struct Large (*pointer)(struct Large, int) = change;
        __global__ void test(struct Large *p, int m) {{ p[1] = pointer(change(p[0], m), m); }}
        """


def parameters(size: int) -> str:
    """A kernel takes a struct of so many bytes, and needs a copy of it."""
    return f"""struct Large {{ char bytes[{size}]; }};
        __global__ void test(struct Large large, struct Large *p, int m) {{
            large.bytes[m]++;
            *p = large;
        }}
        """


def kernels(size: int) -> str:
    return "".join(kernel([f"if (t < m) {update(index)}"], f"test{index}") for index in range(size))


def helper(index: int, result: str, length: int = 1) -> str:
    body = " ".join(map(update, range(index * length, (index + 1) * length)))
    return (f"static __device__ float f{index}(const float *a, int t, float s) "
            f"{{ {body} return {result}; }}\n")


def calls(size: int) -> str:
    return ("".join(helper(index, "s") for index in range(size)) +
            kernel(f"s = f{index}(a, t, s);" for index in range(size)))


def depth(size: int) -> str:
    """Each function calls the one before."""
    return ("".join(helper(index, f"f{index - 1}(a, t, s) * s" if index else "s", 40)
                    for index in range(size)) + kernel([f"s = f{size - 1}(a, t, s);"]))


# Each with the smaller of the two sizes that are compared. Past about 1,000 calls deep, the inliner
# leaves calls.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    shape.__name__: (shape, size) for shape, size in [
        (statements, 4000), (steps, 4000), (ifs, 4000), (loops, 1000), (exits, 4000),
        (selects, 4000), (breaks, 4000), (cases, 4000),
        (variables, 4000), (kernels, 4000), (calls, 4000), (depth, 90),
        (counts, 400), (structs, 104_857), (parameters, 3200)]}
