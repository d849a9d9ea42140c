"""Random classes and unions, for the cases about layout."""

from dataclasses import dataclass, field

from draft import Draft, block

MEMBER_NAMES = ["a", "b", "c", "d", "e", "f"]
INTEGER_BITS = {"char": 8, "unsigned char": 8, "short": 16, "unsigned short": 16, "int": 32,
                "unsigned": 32, "long": 64, "unsigned long long": 64}
WIDE_BITS = {"__int128": 128, "unsigned __int128": 128}
MOST_LEAVES = 8
LARGEST_PART = 1600  # So that three of the largest record fit the harness's memory.


@dataclass(frozen=True)
class Leaf:
    """A scalar inside an object, which is @ in `path`."""
    path: str
    type_: str
    bit_field: bool = False
    virtual: bool = False  # In a virtual base, so that only the side that made the object finds it.

    def of(self, whole: str) -> str:
        return self.path.replace("@", whole)

    def within(self, path: str, virtual: bool = False) -> "Leaf":
        return Leaf(self.of(path), self.type_, self.bit_field, self.virtual or virtual)


@dataclass
class Record:
    name: str
    leaves: list[Leaf] = field(default_factory=list)
    bases: list["Record"] = field(default_factory=list)
    union: bool = False
    plain: bool = True  # As C could write it, with no alignment asked for.
    dynamic: bool = False  # It holds a pointer to a virtual table.
    packed: bool = False  # It, or a part of it.
    bit_fields: bool = False
    empty_parts: set[str] = field(default_factory=set)  # Itself included.
    most_bytes: int = 64  # A bound on its size.

    def ancestors(self) -> set[str]:
        return {name for base in self.bases for name in (base.name, *base.ancestors())}


class RecordWriter:
    """Writes one record, whose bases and members may be the earlier ones."""

    def __init__(self, draft: Draft, earlier: list[Record], local: bool):
        self.draft, self.local = draft, local
        self.tag = draft.fresh("S")
        self.record = Record(self.tag, union=draft.chance(0.12, "unions"))
        self.packing = draft.pick(["attribute", "pragma"]) if draft.chance(0.2, "packing") else ""
        self.record.packed = bool(self.packing)
        # A misaligned object must not be constructed or bound to a reference.
        self.earlier = [record for record in earlier
                        if record.most_bytes <= LARGEST_PART and (record.plain or not self.packing)]
        self.names = draft.some(MEMBER_NAMES, len(MEMBER_NAMES))
        self.template = not local and draft.chance(0.2, "templates")
        self.overlapping = False
        self.arguments: list[tuple[str, str]] = []

    def dependent(self, kind: str, argument: str) -> str:
        """In a template, a type or a number may come from a parameter."""
        if not self.template or self.draft.chance(0.3):
            return argument
        name = f"T{len(self.arguments)}"
        self.arguments.append((f"{kind} {name}", argument))
        return name

    def alignment(self, least: int = 1) -> str:
        """The attribute may ask for less than the natural alignment, which alignas may not."""
        self.record.plain = False
        number = self.draft.pick([2, 4, 8, 16, 32])
        if number >= least and not self.packing and self.draft.chance(0.5):
            return f"alignas({self.dependent('int', str(number))}) "
        return f"__attribute__((aligned({self.dependent('int', str(number))}))) "

    def contain(self, part: Record) -> None:
        self.record.plain &= part.plain
        self.record.dynamic |= part.dynamic
        self.record.packed |= part.packed
        self.record.empty_parts |= part.empty_parts
        self.record.bit_fields |= part.bit_fields
        self.record.most_bytes += part.most_bytes + 32

    def bases(self) -> str:
        draft, record, written = self.draft, self.record, []
        if record.union or self.packing or not draft.chance(0.65, "bases"):
            return ""
        for base in draft.some(self.earlier, draft.pick([1, 1, 2, 3])):
            ambiguous = base.name in record.ancestors() or any(
                other.name in base.ancestors() for other in record.bases)
            if base.union or ambiguous:
                continue
            virtual = draft.chance(0.15, "virtual")
            self.contain(base)
            record.bases.append(base)
            record.plain, record.dynamic = False, record.dynamic or virtual
            record.leaves += [leaf.within(f"(({base.name} &)@)", virtual) for leaf in base.leaves]
            written.append("virtual " * virtual + self.dependent("class", base.name))
        return " : " + ", ".join(written) if written else ""

    def integers(self) -> dict[str, int]:
        return INTEGER_BITS | (WIDE_BITS if self.draft.chance(0.5, "int128") else {})

    def scalar(self) -> str:
        draft = self.draft
        if draft.chance(0.1, "enums"):
            name, type_ = draft.fresh("E"), draft.pick(list(self.integers()))
            draft.declare(draft.pick([
                f"enum {name} : {type_} {{}};", f"enum class {name} : {type_} {{}};",
                f"enum __attribute__((packed)) {name} {{ {name}_last = 255 }};",
                f"enum {name} {{ {name}_last = 1L << 40 }};"]))
            return name
        return draft.pick([*self.integers(), "char", "char", "bool", "float", "double", "void *"])

    def bit_fields(self, name: str) -> tuple[str, list[Leaf]]:
        draft, text, leaves = self.draft, "", []
        self.record.bit_fields = True
        for number in range(draft.between(1, 3)):
            type_, bits = draft.pick(list(self.integers().items()))
            width = draft.between(1, draft.pick([7, bits]))
            if draft.chance(0.2):
                # nvcc ignores a width of zero in a packed record.
                text += f"{type_} : {width if self.packing else draft.pick([0, width])}; "
            text += f"{type_} {name}{number} : {width}; "
            leaves.append(Leaf(f"@.{name}{number}", type_, bit_field=True))
        return text.strip(), leaves

    def anonymous(self, name: str) -> tuple[str, list[Leaf]]:
        first, second, key = self.scalar(), self.scalar(), self.draft.pick(["union", "struct"])
        return f"{key} {{ {first} {name}0; {second} {name}1; }};", [Leaf(f"@.{name}1", second)]

    def may_overlap(self, part: Record) -> bool:
        """nvcc and gcc lay out [[no_unique_address]] differently if the member has bit-fields or a
        virtual table, or if an empty class in it is already in the record."""
        return not (self.packing or part.bit_fields or part.dynamic
                    or part.empty_parts & self.record.empty_parts)

    def member(self) -> tuple[str, list[Leaf]]:
        draft, name = self.draft, self.names.pop()
        self.record.most_bytes += 96
        if draft.chance(0.15, "bit-fields"):
            return self.bit_fields(name)
        if draft.chance(0.06, "unions"):
            return self.anonymous(name)
        parts = [part for part in self.earlier if part.plain or not self.record.union]
        prefix = suffix = ""
        if parts and draft.chance(0.45):
            part = draft.pick(parts)
            overlaps = self.may_overlap(part) and draft.chance(0.5, "no-unique-address")
            self.contain(part)
            type_, leaves, size = part.name, part.leaves, part.most_bytes
            if overlaps:
                prefix, self.record.plain, self.overlapping = "[[no_unique_address]] ", False, True
        else:
            type_ = self.scalar()
            leaves, size = [Leaf("@", type_)], 16
            if draft.chance(0.06, "packing"):
                suffix, self.record.packed = " __attribute__((packed))", True
        path = f"@.{name}"
        if not prefix and draft.chance(0.15):
            length = draft.between(1, 3)
            self.record.most_bytes += (length - 1) * size
            name, path = f"{name}[{length}]", f"{path}[{length - 1}]"
        # nvcc and gcc disagree on a member that is aligned, and packed or overlapping.
        if not (self.packing or prefix or suffix) and draft.chance(0.1, "alignment"):
            prefix = self.alignment(least=32)
        text = f"{prefix}{self.dependent('class', type_)} {name}{suffix};"
        return text, [leaf.within(path) for leaf in leaves]

    def members(self) -> list[str]:
        draft, record = self.draft, self.record
        members = [self.member() for _ in range(draft.pick([0, 1, 1, 2, 2, 3, 4]))]
        for _, leaves in draft.some(members, 1) if record.union else members:
            record.leaves += leaves
        lines = [text for text, _ in members]
        # With a constructor it is no POD, and a derived class may use its tail padding. nvcc and
        # gcc disagree on whether [[no_unique_address]] alone has that effect.
        if self.overlapping or not self.packing and draft.chance(0.4):
            lines.append(f"HD {self.tag}() {{}}")
            record.plain = False
        if not (self.packing or record.union) and draft.chance(0.08, "virtual"):
            lines.append(f"HD virtual int {draft.fresh('method')}() {{ return 1; }}")
            record.plain, record.dynamic = False, True
        return lines

    def write(self) -> tuple[Record, list[str]]:
        draft, record = self.draft, self.record
        bases, members = self.bases(), self.members()
        record.leaves = draft.some(record.leaves, MOST_LEAVES)
        if not record.leaves:
            record.empty_parts.add(self.tag)
        attributes = self.alignment(least=32) if draft.chance(0.3, "alignment") else ""
        if self.packing == "attribute":
            attributes += "__attribute__((packed)) "
        head = f"{'union' if record.union else 'struct'} {attributes}{self.tag}{bases}"
        if self.arguments:
            parameters, arguments = zip(*self.arguments)
            head = f"template <{', '.join(parameters)}> {head}"
            record.name += f"<{', '.join(arguments)}>"
        lines = block(head, members, ";")
        if self.packing == "pragma":
            lines = [f"#pragma pack(push, {draft.pick([1, 2, 4, 8])})", *lines, "#pragma pack(pop)"]
        if not self.local and draft.chance(0.3, "namespaces"):
            space = draft.pick(["", draft.own("outer"), f"{draft.own('outer')}::inner"])
            lines = [f"namespace {space} {{", *lines, "}"]
            record.name = f"{space}::{record.name}"
        return record, lines
