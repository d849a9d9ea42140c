"""Cases about constants: constexpr constructors, which the front end runs and turns into data.

It flattens bases and overlapping members, and writes such data in other ways than it reads it.
"""

from dataclasses import dataclass, field

from draft import Draft, block

SCALARS = ["char", "char", "bool", "short", "int", "long", "float", "double"]
MOST_LEAVES = 12


@dataclass
class Class:
    name: str
    leaves: list[str] = field(default_factory=list)  # Paths to scalars, from the object @.
    union: bool = False
    ancestors: set[str] = field(default_factory=set)  # Itself included.
    in_anonymous: set[str] = field(default_factory=set)  # Names, its bases' and overlaps' too.

    def within(self, path: str) -> list[str]:
        return [leaf.replace("@", path) for leaf in self.leaves]

    def absorb(self, part: "Class") -> bool:
        """Takes a part that may be flattened, unless that gives an anonymous name twice."""
        if self.in_anonymous & part.in_anonymous:
            return False
        self.in_anonymous |= part.in_anonymous
        return True


@dataclass
class Part:
    """A base or a member, with its initializer in a constructor whose parameter is `n`."""
    text: str
    initializer: str
    leaves: list[str]


def scalar_member(draft: Draft, made: Class, name: str) -> Part:
    type_, value = draft.pick(SCALARS), draft.pick(["0", f"n + {draft.between(1, 9)}", "n"])
    if draft.chance(0.15):
        return Part(f"{type_} {name}[2];", f"{name}{{({type_})({value}), 1}}",
                    [f"@.{name}[0]", f"@.{name}[1]"])
    text = f"{type_} {name};"
    # We refuse a choice among a union's anonymous members: doc/support.md lists the limits.
    if draft.chance(0.15, "unions") and not (made.union and made.in_anonymous):
        made.in_anonymous.add(name)
        members = draft.some([text, f"{draft.pick(SCALARS)} other_{name};"], 2)
        text = f"union {{ {' '.join(members)} }};"
    elif draft.chance(0.08, "alignment"):
        text = f"alignas({draft.pick([8, 16])}) {text}"
    return Part(text, f"{name}({value})", [f"@.{name}"])


def member(draft: Draft, made: Class, earlier: list[Class]) -> Part:
    name = draft.fresh("m")
    if not earlier or draft.chance(0.45):
        return scalar_member(draft, made, name)
    part = draft.pick(earlier)
    overlap = ""
    # gcc uses the tail padding of an overlapping union again, and nvcc's front end may not.
    is_disputed = draft.trips_nvcc(part.union and not made.union)
    if draft.chance(0.7, "no-unique-address") and not is_disputed and made.absorb(part):
        overlap = "[[no_unique_address]] "
    return Part(f"{overlap}{part.name} {name};", f"{name}(n + {draft.between(1, 9)})",
                part.within(f"@.{name}"))


def add_class(draft: Draft, earlier: list[Class]) -> None:
    made, bases = Class(draft.fresh("C"), union=draft.chance(0.25, "unions")), []
    for base in draft.some(earlier, draft.between(0, 2) * draft.has("bases")):
        if not (made.union or base.union or made.ancestors & base.ancestors) and made.absorb(base):
            made.ancestors |= base.ancestors
            bases.append(Part(base.name, f"{base.name}(n + 1)",
                              base.within(f"((const {base.name} &)@)")))
    made.ancestors.add(made.name)
    members = [member(draft, made, earlier) for _ in range(draft.between(1, 3))]
    active = bases + ([draft.pick(members)] if made.union else members)
    made.leaves = draft.some([leaf for part in active for leaf in part.leaves], MOST_LEAVES)
    head = f"{'union' if made.union else 'struct'} {made.name}"
    head += f" : {', '.join(base.text for base in bases)}" if bases else ""
    initializers = ", ".join(part.initializer for part in active)
    draft.declare(*block(head, [*(part.text for part in members),
                                f"HD constexpr {made.name}(int n) : {initializers} {{}}"], ";"))
    earlier.append(made)


def write(draft: Draft) -> list[str]:
    classes: list[Class] = []
    for _ in range(draft.between(2, 4)):
        add_class(draft, classes)
    last, show = classes[-1], draft.own("show")
    draft.declare(*block(f"HD NOINLINE void {show}(const {last.name} &it)",
                         [f"SEE({leaf});" for leaf in last.within("it")]))
    body = []
    for storage in ("", "static const ", "constexpr "):
        name = draft.fresh("constant")
        body += [f"{storage}{last.name} {name}[] = {{{draft.between(1, 40)}, 2}};",
                 f"{show}({name}[{draft.between(0, 1)}]);"]
    return draft.finish([], body, [])
