"""Cases about __int128, which lowered C calls `long long`. The code is straight, so that every
value is known here and no operation overflows."""

import integers
from draft import Draft, block
from integers import ARITHMETIC, INT, NARROW, SHIFTS, TESTS, WIDE, Type, Value

SPELLINGS = {True: ["__int128", "__int128", "signed __int128", "__int128_t"],
             False: ["unsigned __int128", "unsigned __int128", "__int128 unsigned", "__uint128_t"]}
TRAITS = ["std::is_class<@>::value", "std::is_integral<@>::value", "std::is_signed<@>::value",
          "std::is_scalar<@>::value", "std::is_trivial<@>::value", "__is_pod(@)", "alignof(@)",
          "std::is_same<@, __int128>::value", "std::is_same<@, long long>::value",
          "std::is_convertible<@, float>::value", "std::numeric_limits<@>::digits",
          "std::numeric_limits<@>::max()", "std::numeric_limits<@>::min()",
          "std::common_type_t<@, unsigned long>(-1)"]


class Writer:
    def __init__(self, draft: Draft):
        self.draft = draft
        self.variables: list[Value] = []
        self.constants: list[Value] = []
        self.before: list[str] = []

    def spell(self, type_: Type) -> str:
        draft = self.draft
        if type_ not in WIDE:
            return type_.name
        if not draft.chance(0.08, "typedefs"):
            return draft.pick(SPELLINGS[type_.signed])
        name, narrow = draft.fresh("Wide"), "int" if type_.signed else "unsigned"
        draft.declare(draft.pick([f"typedef {type_.name} {name};", f"using {name} = {type_.name};",
                                  f"typedef {narrow} {name} __attribute__((mode(TI)));"]))
        return name

    def any_type(self) -> Type:
        return self.draft.pick(WIDE if self.draft.chance(0.7) else NARROW)

    def literal(self, type_: Type) -> Value:
        draft = self.draft
        near_a_limit = (1 << draft.pick([0, 31, 32, 63, 64, 127])) + draft.between(-2, 1)
        anywhere = draft.dice.getrandbits(draft.pick([5, 40, 70, 100, 128]))
        number = draft.pick([near_a_limit, anywhere])
        number = type_.wrap(number * draft.pick([1, 1, -1]))
        if abs(number) < 1 << 63:
            return Value(f"({self.spell(type_)}){number}", type_, number)
        high, low = divmod(number % (1 << 128), 1 << 64)
        text = f"((unsigned __int128){high:#x}ul << 64 | {low:#x}ul)" if high else f"{low:#x}ul"
        return Value(f"({self.spell(type_)}){text}", type_, number)

    def cast(self, value: Value, type_: Type) -> Value:
        form = self.draft.pick(["({}){}", "static_cast<{}>({})"])
        return Value(form.format(self.spell(type_), value.text), type_, type_.wrap(value.number))

    def expression(self, depth: int = 2, constant: bool = False) -> Value:
        draft = self.draft
        if depth == 0:
            named = self.constants if constant else self.variables + self.constants
            if named and draft.chance(0.8):
                return draft.pick(named)
            return self.literal(self.any_type())

        def operand() -> Value:
            return self.expression(draft.between(0, depth - 1), constant)

        def binary(symbols: dict) -> Value | None:
            return integers.binary(operand(), draft.pick(list(symbols)), operand())

        return draft.attempt(
            ("", lambda: binary(ARITHMETIC)), ("", lambda: binary(ARITHMETIC)),
            ("", lambda: binary(ARITHMETIC)), ("", lambda: binary(TESTS)),
            ("", lambda: integers.binary(operand(), draft.pick(list(SHIFTS)),
                                         self.count(operand()))),
            ("", lambda: integers.unary(draft.pick("+-~!"), operand())),
            ("", lambda: self.cast(operand(), self.any_type())),
            ("conditionals", lambda: self.conditional(operand(), operand(), operand())))

    def count(self, value: Value) -> Value:
        if self.draft.chance(0.5):
            return Value(f"({value.text} & 127)", value.type_.promoted(), value.number & 127)
        number = self.draft.pick([0, 1, 31, 63, 64, 65, 100, 127])
        return Value(str(number), INT, number)

    def conditional(self, test: Value, first: Value, second: Value) -> Value:
        type_ = first.type_ if first.type_ == second.type_ else integers.common(first.type_,
                                                                                second.type_)
        return Value(f"({test.text} ? {first.text} : {second.text})", type_,
                     type_.wrap((first if test.number else second).number))

    def wide(self, constant: bool = False) -> Value:
        value = self.expression(self.draft.between(0, 1), constant)
        return value if value.type_ in WIDE else self.cast(value, self.draft.pick(WIDE))

    def remember(self, known: list[Value], name: str, type_: Type, value: Value) -> None:
        known.append(Value(name, type_, type_.wrap(value.number)))

    # Each of these returns statements, and may declare what they need.

    def see(self) -> list[str]:
        return [f"SEE_BYTES({self.expression(3, self.draft.chance(0.2)).text});"]

    def local(self) -> list[str]:
        draft, value, name = self.draft, self.expression(), self.draft.fresh("v")
        type_ = self.any_type()
        spelling = "volatile " * draft.chance(0.15, "volatile") + self.spell(type_)
        if draft.chance(0.3):
            spelling, type_ = "auto", value.type_
        self.remember(self.variables, name, type_, value)
        return [f"{spelling} {name} = {value.text};"]

    def constant(self) -> list[str]:
        draft, value, name = self.draft, self.expression(2, True), self.draft.fresh("c")
        type_ = draft.pick(WIDE)
        spelling, text = self.spell(type_), self.cast(value, type_).text
        declaration, use = draft.allowed(
            ("", (f"constexpr {spelling} {name} = {value.text};", f"(+{name})")),
            ("", (f"struct {name} {{ static constexpr {spelling} v = {text}; }};",
                  f"(+{name}::v)")),
            ("", (f"HD constexpr {spelling} {name}() {{ return {value.text}; }}", f"{name}()")),
            ("enums", (f"enum : {spelling} {{ {name} = {text} }};", f"({spelling}){name}")),
            ("templates", (f"template <class T> constexpr T {name} = T({text});",
                           f"(+{name}<{spelling}>)")))
        draft.declare(declaration)
        self.remember(self.constants, use, type_, value)
        return [f"SEE_BYTES({use});"]

    def assignment(self) -> list[str] | None:
        draft = self.draft
        target, symbol = draft.pick(self.variables), draft.pick([*ARITHMETIC, *SHIFTS])
        value = self.count(self.expression(0)) if symbol in SHIFTS else self.expression(1)
        text = f"{target.text} {symbol}= {value.text}"
        if symbol in "+-" and target.type_ in WIDE and draft.chance(0.6):
            value = Value("1", INT, 1)
            text = draft.pick([symbol * 2 + target.text, target.text + symbol * 2])
        result = integers.binary(target, symbol, value)
        if not result:
            return None
        target.number = target.type_.wrap(result.number)
        return [f"SEE_BYTES({text});"]

    def assignment_to_conditional(self) -> list[str]:
        type_, names = self.draft.pick(WIDE), (self.draft.fresh("v"), self.draft.fresh("v"))
        test, value = self.expression(1), self.expression(1)
        return [f"{self.spell(type_)} {names[0]} = 1, {names[1]} = 2;",
                f"({test.text} ? {names[0]} : {names[1]}) = {value.text};",
                f"SEE_BYTES({names[0]}), SEE_BYTES({names[1]});"]

    def floating(self) -> list[str]:
        draft, value = self.draft, self.wide()
        type_ = "double" if abs(value.number) >> 126 else draft.pick(["float", "double"])
        real = f"({type_})({draft.between(1, 999)}.5 * 0x1p{draft.pick([0, 30, 60, 100])})"
        test = draft.pick(self.variables).text  # nvcc folds a large float to an integer inexactly.
        return ["SEE_BYTES(" + draft.allowed(
            ("", f"({type_}){value.text}"), ("", f"{value.text} + {real}"),
            ("", f"{value.text} < {real}"),
            ("", f"({self.spell(draft.pick(WIDE))})({real} + !{test})"),
            ("", f"(__int128)-({real} + !{test})"),
            ("conditionals", f"{test} ? {value.text} : {real}")) + ");"]

    def switch(self) -> list[str]:
        """Some labels differ from the value only in the upper half."""
        value = self.wide()
        numbers = dict.fromkeys(value.type_.wrap(value.number ^ flipped) for flipped
                                in self.draft.some([0, 0, 1, 1 << 64, 1 << 100, 1 << 127], 3))
        labels = [f"case ({value.type_.name})((unsigned __int128){number % (1 << 128) >> 64:#x}ul "
                  f"<< 64 | {number % (1 << 64):#x}ul): SEE({index}); break;"
                  for index, number in enumerate(numbers)]
        return block(f"switch ({value.text})", [*labels, "default: SEE(9);"])

    def loop(self) -> list[str]:
        """It crosses from the lower half into the upper."""
        type_, name = self.spell(self.draft.pick(WIDE)), self.draft.fresh("v")
        return [f"for ({type_} {name} = ~0ul - 1; {name} >> 1 <= 1ul << 63; {name} += 2) "
                f"if ({name} & {self.wide().text}) SEE_BYTES({name});"]

    def symbol(self) -> list[str]:
        value, name = self.literal(self.draft.pick(WIDE)), self.draft.fresh("symbol")
        space = self.draft.pick(["__device__", "__constant__", "MANAGED"])
        self.draft.declare(f"{space} {self.spell(value.type_)} {name}[2];")
        self.before.append(f"{{ {value.type_.name} two[2] = {{1, {value.text}}}; "
                           f"hunt::fill(&{name}, two, sizeof two); }}")
        return [f"SEE_BYTES({name}[1]);"]

    def bit_fields(self) -> list[str]:
        draft, name = self.draft, self.draft.fresh("v")
        fields = " ".join(f"{self.spell(draft.pick(WIDE))} {member} : {draft.between(1, 128)};"
                          for member in "ab")
        return [f"struct {{ {fields} }} {name} = {{}};", f"{name}.a = {self.wide().text};",
                f"{name}.b ^= {self.wide().text};",
                f"SEE_BYTES((__int128){name}.a), SEE_BYTES((__int128){name}.b);"]

    def through_a_declaration(self) -> list[str]:
        """In the forms, @ is a new name, W a wide type, and # a value, constant at file scope.

        There is no <=>, as its result's operators are host functions.
        """
        draft = self.draft
        declaration, use = draft.allowed(
            ("", ("HD NOINLINE W @(char, W v) { return ~v; }", "@(1, #)")),
            ("", ("HD void @(W &v, const W *p) { v ^= *p; }",
                  "[&] { W v = #, p = #; @(v, &p); return v; }()")),
            ("", ("HD W @(W v = #) { return v; }", "@()")),
            ("", ("struct @ { char c; W v = #; };", "@{}.v")),
            ("", ("HD W @(int i) { static const W table[] = {W(#), W(#)}; return table[i]; }",
                  "@(# & 1)")),
            ("", ("INITIALIZED W @ = #;", "+@")),
            ("", ("HD int @(long) { return 1; } HD int @(long long) { return 2; } "
                  "HD int @(__int128) { return 3; } HD int @(unsigned __int128) { return 4; }",
                  "@(#)")),
            ("", ("", "\"abcdefgh\"[# & 7]")),
            ("", ("", "*(2 + \"abcdefgh\" - (# & 1))")),
            ("", ("HD constexpr W @(int n) { W v = 1; while (n--) v *= 3; return v; } "
                  "static_assert(@(70) >> 64 != 0);", "@(int(# & 63) + 16)")),
            ("", ("HD constexpr W operator\"\"_@(unsigned long long v) { return W(v) << 64; }",
                  "5_@ ^ #")),
            ("c++20", ("struct @ { W v; HD bool operator==(const @ &) const = default; };",
                       "@{W(#)} == @{W(#)}")),
            ("c++20 templates", ("template <class T> requires (sizeof(T) > 8 && T(1) << 70 > 0) "
                                 "HD int @(T) { return 1; } HD int @(...) { return 2; }", "@(#)")),
            ("enums", ("enum { @ = 5 };", "# ^ @")),
            ("unions", ("union @ { W v; unsigned long halves[2]; };", "@{W(#)}.v")),
            ("lambdas", ("", "[v = #](W w) { return v ^ w; }(#)")),
            ("lambdas templates", ("", "[](auto v) { return v >> 65; }(#)")),
            ("templates", ("template <class T> HD T @(T v) { return v / 3; }", "@(#)")),
            ("templates", ("template <class... T> HD auto @(T... v) { return (v ^ ...); }",
                           "@(#, 1, #)")),
            ("templates", ("constexpr W @_given = #; template <W V> HD W @() { return V; }",
                           "@<@_given>()")),
            ("templates", ("constexpr auto @_given = #; "
                           "template <auto V> HD auto @() { return V; }", "@<@_given>()")),
            ("templates", ("template <class T> struct @ { enum { v = 1 }; }; "
                           "template <> struct @<long long> { enum { v = 2 }; }; "
                           "template <> struct @<__int128> { enum { v = 3 }; };", "+@<W>::v")),
            ("enums", ("enum class @ : W { v = W(#) };", "W(@::v) ^ W(@(#))")),
            ("conversions", ("struct @ { W v; HD @(W w) : v(w) {} };",
                             "[] { @ made = 5; return made.v; }()")),
            ("conversions", ("struct @ { long v; HD operator long() const { return v; } };",
                             "[&] { W w = @{long(#)}; return w; }()")),
            ("conversions", ("struct @ { W v; HD operator W () const { return v; } };",
                             "@{W(#)} ^ 1")),
            ("conversions", ("", "(W)(char *)(long)(# & 0xffffff)")),
            ("traits", ("", draft.pick(TRAITS[:-3]).replace("@", "W"))),
            ("traits", (f"constexpr auto @ = {draft.pick(TRAITS[-3:]).replace('@', 'W')};", "+@")))
        name, type_ = draft.fresh("f"), draft.pick(WIDE)
        alias = "__int128_t" if type_.signed else "__uint128_t"

        def expand(form: str, constant: bool) -> str:
            form = form.replace("W(", f"({type_.name})(") if draft.chance(0.5) else form
            form = form.replace("W(", f"{alias}(").replace("W", type_.name).replace("@", name)
            first, *rest = form.split("#")
            return first + "".join(self.wide(constant).text + piece for piece in rest)

        if declaration:
            draft.declare(expand(declaration, True))
        return [f"SEE_BYTES({expand(use, False)});"]

    def write(self) -> list[str]:
        draft, parameters, arguments = self.draft, [], []
        for name, type_ in zip("abc", [draft.pick(NARROW), draft.pick(WIDE), self.any_type()]):
            value = self.literal(type_)
            parameters.append((self.spell(type_), name))
            arguments.append(value.text)
            self.remember(self.variables, name, type_, value)
        choices = [("", self.see), ("", self.see), ("", self.local), ("", self.constant),
                   ("", self.assignment), ("", self.assignment), ("switch", self.switch),
                   ("conditionals", self.assignment_to_conditional), ("conversions", self.floating),
                   ("bit-fields", self.bit_fields), ("", self.loop), ("symbols", self.symbol),
                   *[("", self.through_a_declaration)] * 6]
        body = [line for _ in range(draft.between(3, 6)) for line in draft.attempt(*choices)]
        body += [f"SEE_BYTES({variable.text});" for variable in self.variables[1:]]
        return draft.finish(parameters, body, arguments, self.before)


def write(draft: Draft) -> list[str]:
    return Writer(draft).write()
