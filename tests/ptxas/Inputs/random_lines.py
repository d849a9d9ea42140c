"""Random PTX that no compiler would write: any control flow, loops with several entries included,
guards on everything, more predicates than the machine has, and the patterns that `combine` knows.
"""

import random

EDGES = [0, 0, 1, 1, -1, 2, 3, 4, 8, 16, 31, 32, 255, 0xffff, 0x7fffffff, 0x80000000]
TESTS = "eq|ne|lt|le|gt|ge"

# W, X, H and P are registers of 32, 64 and 16 bits and predicates. In lower case they may be
# constants, or negated. U is a word that the whole block shares, and K a small constant. A call has
# < and > for its parentheses.
FORMS = f"""(add|sub|mul.lo|mul.hi|min|max).(s|u)32 W, w, w
(add|sub).s32 W, W, w
(add|sub|mul.lo|mul.hi|min|max).(s|u)64 X, X, x
(add|sub|mul.lo|min).(s|u)16 H, H, H
(and|or|xor).b32 W, W, w
(and|or|xor).b64 X, X, x
(and|or|xor).pred P, P, P
(not.pred P, P|mov.pred P, (0|1)|not.b32 W, W|neg.s32 W, w|neg.s64 X, X|abs.s32 W, W)
mad.lo.s32 W, w, w, w
mul.lo.s32 t, W, w; (add|sub).s32 W, t, w
shl.b32 t, W, K; (add.s32 W, t, w|sub.s32 W, w, t)
(add|sub).s32 t, w, w; (add|sub).s32 W, (t, w|w, t)
(and|or|xor).b32 t, W, w; (and|or|xor).b32 W, t, w
and.b32 t, W, w; setp.(eq|ne).s32 P, t, 0
selp.b32 t, K, K, P; setp.(eq|ne).s32 P, t, K
setp.({TESTS}).(s32 r, w, w|u64 r, X, x|f32 r, W, W); (and|or|xor).pred P, r, P
setp.({TESTS}).(s32 r, w, w|f32 r, W, W); not.pred r, r; (and|or).pred P, P, r
(mul.wide.(s|u)32 y, W, w|cvt.(s64.s32|u64.u32) y, W); add.s64 X, y, x
(cvt.(s64.s32|u64.u32) y, W|mov.b64 y, X); shl.b64 y, y, K; add.s64 X, X, y
(shl.b|shr.u|shr.s)(32 W, w|64 X, x|16 H, H), (K|K|w)
shf.(l|r).(wrap|clamp).b32 W, w, w, (K|w)
prmt.b32 t, w, w, N; prmt.b32 W, (t, w|w, t), N
(bfe.(s|u)32 W, W|bfi.b32 W, W, W), K, K
cvt.(u32.u64 W, X|u16.u32 H, W|s32.s16 W, H|u32.u16 W, H|s32.s8 W, W|s64.s16 X, H)
mov.(b64 X, {{W, W}}|b64 {{W, t}}, X|b32 W, {{H, H}}|b32 W, w|b64 X, x)
setp.({TESTS}).(s|u)(32 P, w, w|64 P, X, x|16 P, H, H)
setp.({TESTS}).(and|or|xor).u32 P, W, w, p
selp.(b32 W, w, w|b64 X, x, x), P
sub.cc.u32 t, w, w; subc.u32 W, t, w
mov.u32 t, U; (add.s32|mul.lo.s32|xor.b32) t, t, K; (add|min|mul.lo).s32 W, W, t
mov.u32 t, U; mul.wide.u32 y, t, K; add.s64 y, y, 0xffffffff; (add|sub).s64 X, X, y
mov.u32 t, U; setp.lt.u32 P, t, K
mov.u32 t, U; add.cc.u32 s, t, w; addc.u32 t, (0|K), 0; xor.b32 W, W, t
cvt.rn.f32.s32 t, W; (neg|abs).f32 t, t; (add|mul).rn.f32 t, t, 0fbfc00000; cvt.rzi.s32.f32 W, t
cvt.rn.f64.s32 y, W; neg.f64 y, y; fma.rn.f64 y, y, (0.1|2.0), y; cvt.rzi.s64.f64 X, y
st.shared.(v4.b32 [%shared], {{W, W, W, w}}|v2.b64 [%shared], {{X, X}}|b8 [%shared+5], W)
ld.shared.(v4.b32 {{W, t, s, u}}, [%shared]|b64 X, [%shared+8]|(s8|u16) W, [%shared+6])
and.b32 t, W, 3; mad.wide.u32 y, t, 4, %shared; (ld.shared.b32 W, [y]|st.shared.b32 [y], W)
or.b32 t, W, 1; (div|rem).u32 W, W, t
cvt.rn.f32.s32 t, W; cvt.rn.f32.s32 s, w; div.rz.f32 t, t, s; cvt.rzi.s32.f32 W, t
and.b32 t, W, 3; call <W>, (fibonacci|posted), <t>
mov.u32 t, %lanemask_eq; mov.u32 s, %laneid; shfl.sync.idx.b32 W, W, s, 31, t
mov.u32 t, %lanemask_eq; vote.sync.(ballot.b32 W|all.pred P), p, t""".splitlines()


def choose_among(dice, text):
    """Takes one of each (a|b), innermost first."""
    while (end := text.find(")")) >= 0:
        start = text.rindex("(", 0, end)
        text = text[:start] + dice.choice(text[start + 1:end].split("|")) + text[end + 1:]
    return text


class Writer:
    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        self.counts = {"W": dice.choice([3, 8, 30]), "X": dice.choice([2, 6]), "H": 2,
                       "P": dice.choice([2, 5, 11])}

    def register(self, letter):
        return f"{letter.lower()}{self.dice.randrange(self.counts[letter])}"

    def operand(self, letter):
        dice = self.dice
        if letter in self.counts:
            return self.register(letter)
        if letter == "p":
            return dice.choice(["", "!"]) + self.register("P")
        if letter in "wx":
            constant = dice.choice(EDGES) << dice.choice([0, 32] if letter == "x" else [0])
            return str(constant) if dice.random() < 0.35 else self.register(letter.upper())
        return {"K": str(dice.choice([0, 1, 2, 3, 4, 9, 31, 32, 40])),
                "N": hex(dice.getrandbits(16) & dice.choice([0x7777, 0xffff])),
                "U": dice.choice(["%ctaid.x", "%ntid.x", "%nctaid.x"])}.get(letter, letter)

    def statement(self):
        text = choose_among(self.dice, self.dice.choice(FORMS))
        text = text.replace("<", "(").replace(">", ")")
        padded = f" {text} "
        text = "".join(letter if before.isalnum() or after.isalnum() else self.operand(letter)
                       for before, letter, after in zip(padded, text, padded[2:]))
        guard = f"@{self.operand('p')} " if ";" not in text and self.dice.random() < 0.2 else ""
        return f"{guard}{text};"

    def block(self, number, count):
        dice = self.dice
        code = [f"L{number}:"] + [self.statement() for _ in range(dice.choice([0, 1, 2, 4, 9]))]
        forward = f"L{min(number + dice.choice([1, 2, 2, 2, 3, 7]), count)}"
        kind = dice.randrange(8)
        if kind == 0:
            code.append(f"sub.s32 fuel, fuel, 1; setp.gt.and.s32 r, fuel, 0, {self.operand('p')};"
                        f" @r bra L{dice.randint(max(number - 4, 0), number)};")
        elif kind == 1:
            code.append(f"bra {forward};")
        elif kind < 7:
            code.append(f"@{self.operand('p')} bra {forward};")
        return code


def generate(seed):
    writer = Writer(seed)
    counts, blocks = writer.counts, writer.dice.choice([1, 4, 12, 25])
    code = [f"/* seed {seed} */ .reg .b32 w<{counts['W']}>, s, t, u, fuel; .reg .b16 h<2>;",
            f".reg .b64 x<{counts['X']}>, y; .reg .pred p<{counts['P']}>, r; mov.b32 fuel, 5;",
            "st.shared.v2.b64 [%shared], {%a64, %c64}; mov.b16 h0, %a16; mov.b16 h1, %b16;"]
    code += [f"add.s32 w{n}, %{'abc'[n % 3]}32, {n // 3};" for n in range(counts["W"])]
    code += [f"add.s64 x{n}, %{'abc'[n % 3]}64, {n // 3};" for n in range(counts["X"])]
    code += [f"and.b32 t, %r0, {1 << n}; setp.ne.s32 p{n}, t, 0;" for n in range(counts["P"])]
    for number in range(blocks):
        code += writer.block(number, blocks)
    # A vote needs the whole warp, so it also shows that no lane was lost on the way.
    code.append(f"L{blocks}: vote.sync.ballot.b32 t, p0, -1; mov.b32 s, {{h0, h1}};"
                " mov.b64 %d64, {s, t};")
    code += [f"mad.lo.u64 %d64, %d64, 33, x{n};" for n in range(counts["X"])]
    code += [f"mad.wide.u32 %d64, w{n}, {2 * n + 3}, %d64;" for n in range(counts["W"])]
    code += [f"@p{n} xor.b64 %d64, %d64, {1 << n};" for n in range(counts["P"])]
    return " ".join(code)
