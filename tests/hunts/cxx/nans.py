"""Cases about NaN constants, which must keep their sign and payload wherever they are put.

Nothing computes with one at run time, where a GPU's NaNs differ from the host's. None is
signalling, as nvcc makes those quiet.
"""

from draft import Draft


def constant(draft: Draft, type_: str, depth: int = 2) -> str:
    single = type_ == "float"
    suffix, bits = ("f", 32) if single else ("", 64)
    payload = draft.dice.getrandbits(draft.pick([3, 22 if single else 51]))
    quiet = 0x7fc << 20 if single else 0x7ff8 << 48
    pattern = draft.between(0, 1) << bits - 1 | quiet | payload
    payload %= 1 << 32  # nvcc keeps no more of one that is written as a string.
    if depth == 0 or draft.chance(0.4):
        return draft.allowed(
            ("", f'__builtin_nan{suffix}("")'), ("", f'__builtin_nan{suffix}("{payload:#x}")'),
            ("", f'__builtin_nan{suffix}("{payload}")'), ("", f"{type_}(NAN)"),
            ("", f"__builtin_bit_cast({type_}, {pattern:#x}{'u' if single else 'ul'})"))
    if draft.chance(0.15, "conversions"):
        other = constant(draft, "double" if single else "float", 0)
        if "bit_cast" in other:  # Only a constant expression converts that before run time.
            name = draft.fresh("nan")
            draft.declare(f"constexpr {type_} {name} = {other};")
            return f"{type_}({name})"
        return f"{type_}({other})"
    inner, name = constant(draft, type_, depth - 1), draft.fresh("nan")
    declaration, use = draft.allowed(
        ("", ("", f"(-{inner})")), ("", ("", f"(-{inner})")), ("", ("", f"(+{inner})")),
        ("", (f"constexpr {type_} {name} = {inner};", f"{type_}({name})")),
        ("", (f"constexpr {type_} {name} = -{inner};", f"{type_}({name})")),
        ("", (f"HD constexpr {type_} {name}() {{ return {inner}; }}", f"{name}()")),
        ("traits", (f"constexpr {type_} {name} = std::numeric_limits<{type_}>::quiet_NaN();",
                    f"{type_}({name})")),
        ("conditionals", ("", f"(sizeof(int) == 4 ? {inner} : 1)")),
        ("templates", (f"template <class T> constexpr T {name} = {inner};",
                       f"{type_}({name}<{type_}>)")))
    if declaration:
        draft.declare(declaration)
    return use


def placed(draft: Draft) -> str:
    """In the forms, @ is a new name, REAL the type, and # a NaN."""
    declaration, statement = draft.allowed(
        ("", ("", "SEE_BYTES(#);")),
        ("", ("", "constexpr REAL @ = #; SEE_BYTES(@);")),
        ("", ("", "const REAL @[] = {#, 1, #}; SEE_BYTES(@[zero]), SEE_BYTES(@[zero + 2]);")),
        ("", ("", "static const REAL @[] = {#, #}; SEE_BYTES(@[zero]), SEE_BYTES(@[zero + 1]);")),
        ("", ("INITIALIZED REAL @ = #;", "SEE_BYTES(@);")),
        ("", ("INITIALIZED struct { char c; REAL v[2]; } @ = {1, {#, #}};", "SEE_BYTES(@.v[1]);")),
        ("", ("HD NOINLINE REAL @(REAL v = #) { return v; }", "SEE_BYTES(@());")),
        ("", ("struct @ { int i; REAL v = #; };", "SEE_BYTES(@{}.v);")),
        ("unions", ("union @ { REAL v; char c; };", "SEE_BYTES(@{#}.v);")),
        ("conditionals", ("", "SEE_BYTES(zero ? # : #);")),
        ("lambdas", ("", "[v = #] { SEE_BYTES(v); }();")))
    type_, name = draft.pick(["float", "double"]), draft.fresh("place")

    def expand(form: str) -> str:
        first, *rest = form.replace("REAL", type_).replace("@", name).split("#")
        return first + "".join(constant(draft, type_) + piece for piece in rest)

    if declaration:
        draft.declare(expand(declaration))
    return expand(statement)


def write(draft: Draft) -> list[str]:
    type_ = draft.pick(["float", "double"])
    body = ["SEE_BYTES(given);", *(placed(draft) for _ in range(draft.between(1, 3)))]
    return draft.finish([("int", "zero"), (type_, "given")], body, ["0", constant(draft, type_)])
