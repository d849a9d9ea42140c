"""The file scope of a case about names, and the expressions that read it.

Lowered C spells `::n` as `n`, and copies default arguments and member initializers to their uses.
So each of these is a way to mean a global where a local has its name.
"""

from draft import Draft, block
from scopes import CONSTANT, TYPE, Entity, Scope

# Names that lowered C itself uses. Those that stand for nothing in C++ have no entity.
BUILTINS = {"threadIdx": Entity("@.x"), "blockDim": Entity("@.y"),
            "warpSize": Entity("unsigned(@)"), "size_t": TYPE,
            "uint3": Entity("@{4, 5, 6}.y", is_type=True),
            "memset": None, "memcpy": None, "fdividef": None, "restrict": None}
INTEGERS = ["unsigned", "unsigned char", "short", "unsigned long", "signed char"]


class FileScope:
    def __init__(self, draft: Draft):
        self.draft = draft
        self.scope = Scope()
        self.qualified: list[tuple[str, Entity]] = []
        self.carriers: list[str] = []  # Values that mean a global without naming it.
        self.before: list[str] = []
        self.after: list[str] = []
        self.pool = [draft.own(word) for word in draft.some(["n", "i", "scale", "real", "X"], 3)]
        for name in draft.some(self.pool, draft.between(2, 3)):
            draft.declare(*self.declare(name, self.scope, "::"))
        if draft.chance(0.4, "namespaces"):
            self.namespace()
        if draft.chance(0.4, "builtins"):
            self.builtin()
        if draft.chance(0.4):
            self.look_alikes()
        for _ in range(draft.between(1, 3)):
            self.carriers.append(self.carrier())

    def builtin(self) -> None:
        name = self.draft.pick(list(BUILTINS))
        self.pool.append(name)
        if entity := BUILTINS[name]:
            self.scope.names[name] = entity
            self.qualified.append((f"::{name}", entity))

    def look_alikes(self) -> None:
        """Uses of a name that mean neither a local nor a global, and must survive any renaming."""
        draft, fields, name = self.draft, self.draft.fresh("Fields"), self.draft.pick(self.pool)
        draft.declare(f"struct {fields} {{ unsigned first, {name}; "
                      f"HD {fields} *self() {{ return this; }} }};")
        self.carriers += draft.some([
            f"{fields}{{1, 2}}.{name}", f"{fields}{{3, 4}}.self()->{name}",
            f"({fields}{{5, 6}}.*&{fields}::{name})", f"unsigned(offsetof({fields}, {name}))",
            f'unsigned(sizeof "{name}")',
            *[f"{fields}{{.first = 7, .{name} = 8}}.{name}"] * draft.has("c++20")], 2)

    def namespace(self) -> None:
        space, scope = self.draft.own("space"), Scope(self.scope)
        lines = [line for name in self.draft.some(self.pool, 2)
                 for line in self.declare(name, scope, f"{space}::")]
        self.draft.declare(*block(f"namespace {space}", lines))

    def declare(self, name: str, scope: Scope, prefix: str) -> list[str]:
        draft, number = self.draft, self.draft.between(1, 99)
        tag, integer = draft.fresh("Tag"), draft.pick(INTEGERS)
        function = f"HD unsigned {name}() {{ return {number}; }}"
        if draft.chance(0.55):
            line, entity = self.variable(name, prefix)
        else:
            line, entity = draft.allowed(
                ("", (f"constexpr unsigned {name} = {number};", CONSTANT)),
                ("", (function, Entity("@()"))),
                ("", (f"struct {name} {{ unsigned v = {number}; }};",
                      Entity("@{}.v", is_type=True))),
                ("enums", (f"enum {{ {name} = {number} }};", CONSTANT)),
                ("enums", (f"enum {tag} {{ {name} = {number} }};", CONSTANT)),
                ("enums", (f"enum {tag} : {integer} {{ {name} = {number} }};", CONSTANT)),
                ("typedefs", (f"typedef {integer} {name};", TYPE)),
                ("typedefs", (f"using {name} = {integer};", TYPE)),
                ("typedefs", (f"typedef struct {{ unsigned v; }} {name};",
                              Entity(f"@{{{number}}}.v", is_type=True))))
        scope.names[name] = entity
        self.qualified.append((prefix + name, entity))
        if prefix == "::" and draft.chance(0.25, "extern-c"):
            return [f'extern "C" {{ {line} }}']
        if prefix == "::" and draft.chance(0.1, "namespaces"):
            head = draft.pick(["namespace", f"inline namespace {draft.own('v1')}"])
            return [f"{head} {{ {line} }}"]
        return [line]

    def variable(self, name: str, prefix: str) -> tuple[str, Entity]:
        draft, number = self.draft, self.draft.between(100, 999)
        space = draft.pick(["__device__", "__constant__", "MANAGED"])
        declarator, form, initializers = draft.pick([
            (f"unsigned {name}", "@", [" = #", "(#)", "{#}"]),
            (f"unsigned {name}", "@", [" = #"]),
            (f"unsigned ({name})", "@", [" = #"]),
            (f"unsigned {draft.fresh('other')}, {name}", "@", [" = #"]),
            (f"unsigned {name}[2]", "@[0]", [" = {#, 1}"]),
            (f"struct {draft.fresh('Tag')} {{ unsigned v; }} {name}", "@.v", [" = {#}", "{#}"])])
        address = f"&{prefix}{name}"
        if draft.chance(0.5, "symbols"):
            self.before.append(f"hunt::fill({address}, {number});")
        else:
            declarator += draft.pick(initializers).replace("#", str(number))
            self.before.append(f"hunt::initially({address}, {number});")
        if draft.has("symbols"):
            self.after.append(f"SEE(hunt::fetch({address}));")
        storage = "static " * draft.chance(0.2)
        return f"{storage}{space} {declarator};", Entity(form, writable=space != "__constant__")

    def carrier(self) -> str:
        draft, name = self.draft, self.draft.fresh("carry")
        spelling, entity = draft.pick(self.qualified)
        if spelling.startswith("::") and draft.chance(0.7):
            spelling = spelling[2:]
        value = entity.value(spelling)
        choices = [
            ("", (f"HD unsigned {name}(unsigned v = {value}) {{ return v; }}", f"{name}()")),
            ("", (f"struct {name} {{ unsigned v = {value}; }};", f"{name}{{}}.v")),
            ("", (f"struct {name} {{ unsigned v; HD {name}(unsigned w = {value}) : v(w) {{}} }};",
                  f"{name}().v"))]
        if entity is TYPE:
            choices += [("", (f"HD {spelling} {name}() {{ return {spelling}(-7); }}",
                              f"unsigned(decltype({name}())(300) + {name}())"))] * 2
        elif entity.constant:
            choices += [("templates", (f"template <auto V = {spelling}> HD unsigned {name}() "
                                       "{ return V; }", f"{name}<>()"))]
        elif entity.form == "@()":
            choices += [("templates", (f"template <unsigned (*F)() = {spelling}> "
                                       f"HD unsigned {name}() {{ return F(); }}", f"{name}<>()"))]
        declaration, use = draft.allowed(*choices)
        draft.declare(declaration)
        return use

    def places(self, scope: Scope) -> list[tuple[str, Entity]]:
        # nvcc drops the :: of a type's name from the host's code.
        return [*scope.usable().items(),
                *((spelling, entity) for spelling, entity in self.qualified
                  if not (entity.is_type and spelling.startswith("::")))]

    def operand(self, scope: Scope) -> str:
        draft = self.draft
        if self.carriers and draft.chance(0.25):
            return draft.pick(self.carriers)
        places = self.places(scope)
        if not places:
            return f"{draft.between(1, 99)}u"
        spelling, entity = draft.pick(places)
        return entity.value(spelling)

    def expression(self, scope: Scope) -> str:
        """Unsigned, and without effects, so that the order of evaluation cannot matter."""
        draft = self.draft
        left, right = self.operand(scope), self.operand(scope)
        return draft.pick([left, f"{left} + {draft.between(1, 99)}", f"{left} * 31 + {right}",
                           f"{left} * 7 - {right}", f"({left} & 2 ? {right} : {left} + 1)",
                           f"unsigned(sizeof({left})) + {right}",
                           f"unsigned(float({left} & 1023) / float(({right} & 7) + 1))"])
