"""Random classes and unions, for the cases about layout.

nvcc's own device code lays out some of them otherwise than the host. Each `trips_nvcc` says which.
"""

import enum
from dataclasses import dataclass, field

from draft import Draft, block

INTEGER_BITS = {"char": 8, "unsigned char": 8, "short": 16, "unsigned short": 16, "int": 32,
                "unsigned": 32, "long": 64, "unsigned long long": 64}
WIDE_BITS = {"__int128": 128, "unsigned __int128": 128}
VECTORS = {"char2": "signed char", "uchar4": "unsigned char", "short3": "short", "int2": "int",
           "float3": "float", "float4": "float", "double2": "double"}
MOST_LEAVES = 8
LARGEST_PART = 1600  # So that three of the largest record fit the harness's memory.


class Holds(enum.Flag):
    """What a record has, itself or in any base or member."""
    NOTHING = 0
    BASE = enum.auto()
    CONSTRUCTOR = enum.auto()
    DESTRUCTOR = enum.auto()
    VIRTUAL_TABLE = enum.auto()
    BIT_FIELD = enum.auto()
    PACKING = enum.auto()
    ALIGNMENT = enum.auto()  # One that was asked for.
    ALIGNMENT_OVER_8 = enum.auto()
    OVERLAP = enum.auto()  # By [[no_unique_address]].


NOT_PLAIN = Holds.BASE | Holds.CONSTRUCTOR | Holds.VIRTUAL_TABLE | Holds.ALIGNMENT | Holds.OVERLAP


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
    """Also stands for a scalar or a vector, as the type of a member."""
    name: str
    leaves: list[Leaf] = field(default_factory=list)
    initializer: str | None = None  # An aggregate has one.
    holds: Holds = Holds.NOTHING
    union: bool = False
    bases: list["Record"] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)  # The virtual ones that it introduces.
    empty_parts: set[str] = field(default_factory=set)  # Itself included.
    most_bytes: int = 32  # A bound on its size.

    def ancestors(self) -> set[str]:
        return {name for base in self.bases for name in (base.name, *base.ancestors())}


@dataclass
class Member:
    text: str
    leaves: list[Leaf]
    initializer: str | None


class RecordWriter:
    """Writes one record, whose bases and members may be the earlier ones."""

    def __init__(self, draft: Draft, earlier: list[Record], local: bool):
        self.draft, self.local = draft, local
        self.tag = draft.fresh("S")
        self.record = Record(self.tag, union=draft.chance(0.12, "unions"))
        self.packing = draft.pick(["attribute", "pragma"]) if draft.chance(0.15, "packing") else ""
        if self.packing:
            self.record.holds |= Holds.PACKING
        # A misaligned object must not be constructed or bound to a reference.
        plain_only = self.packing or self.record.union
        self.earlier = [record for record in earlier if record.most_bytes <= LARGEST_PART
                        and not (plain_only and record.holds & NOT_PLAIN)]
        self.names = draft.some("abcdef", 6)
        self.template = not local and draft.chance(0.2, "templates")
        self.arguments: list[tuple[str, str]] = []
        self.overridable: list[str] = []
        self.has_packed_member = False

    def dependent(self, kind: str, argument: str) -> str:
        """In a template, a type or a number may come from a parameter."""
        if not self.template or self.draft.chance(0.3):
            return argument
        name = f"T{len(self.arguments)}"
        self.arguments.append((f"{kind} {name}", argument))
        return name

    def alignment(self, number: int) -> str:
        """An attribute may ask for less than the natural alignment, which alignas may not."""
        self.record.holds |= Holds.ALIGNMENT
        if number > 8:
            self.record.holds |= Holds.ALIGNMENT_OVER_8
        forms = ["__attribute__((aligned({}))) ", "__align__({}) "]
        forms += ["alignas({}) "] * (number == 32 and not self.packing)
        return self.draft.pick(forms).format(self.dependent("int", str(number)))

    def any_alignment(self) -> int:
        return self.draft.pick([2, 4, 8, 16, 32])

    def contain(self, part: Record, count: int = 1) -> None:
        self.record.holds |= part.holds
        self.record.empty_parts |= part.empty_parts
        self.record.most_bytes += count * part.most_bytes + 32

    # Bases.

    def misplaces(self, bases: list[Record], virtual_table: bool) -> bool:
        """nvcc copies a base's members into the class, which loses its packing and may move it."""
        delicate = Holds.BIT_FIELD | Holds.OVERLAP
        if virtual_table or any(base.holds & Holds.VIRTUAL_TABLE for base in bases):
            moved = any(base.holds & (delicate | Holds.ALIGNMENT_OVER_8) for base in bases)
        else:
            moved = any(base.holds & delicate for base in bases[1:])
        return self.draft.trips_nvcc(moved or any(base.holds & Holds.PACKING for base in bases))

    def misplaces_as_virtual(self, base: Record) -> bool:
        """nvcc aligns a virtual base that is no POD only as its first member asks."""
        no_pod = base.holds & (Holds.CONSTRUCTOR | Holds.BASE)
        return self.draft.trips_nvcc(no_pod and base.leaves and not base.methods)

    def bases(self) -> str:
        draft, record, written = self.draft, self.record, []
        if record.union or self.packing or not draft.chance(0.7, "bases"):
            return ""
        for base in draft.some(self.earlier, draft.pick([1, 2, 2, 3])):
            ambiguous = base.name in record.ancestors() or any(
                other.name in base.ancestors() for other in record.bases)
            virtual = draft.chance(0.25, "virtual") and not self.misplaces_as_virtual(base)
            virtual_table = virtual or Holds.VIRTUAL_TABLE in record.holds
            if base.union or ambiguous or self.misplaces([*record.bases, base], virtual_table):
                continue
            self.contain(base)
            record.bases.append(base)
            record.holds |= Holds.BASE
            if virtual:
                record.holds |= Holds.VIRTUAL_TABLE
            else:  # A virtual base's method might have two overriders, and no final one.
                self.overridable += base.methods
            record.leaves += [leaf.within(f"(({base.name} &)@)", virtual) for leaf in base.leaves]
            written.append("virtual " * virtual + self.dependent("class", base.name))
        return " : " + ", ".join(written) if written else ""

    # The types of members.

    def integer(self) -> tuple[str, int]:
        wide = self.draft.chance(0.15, "int128")
        if wide:
            self.record.holds |= Holds.ALIGNMENT_OVER_8
        return self.draft.pick(list((WIDE_BITS if wide else INTEGER_BITS).items()))

    def scalar(self) -> str:
        draft = self.draft
        if draft.chance(0.1, "enums"):
            name, type_ = draft.fresh("E"), self.integer()[0]
            draft.declare(draft.pick([
                f"enum {name} : {type_} {{}};", f"enum class {name} : {type_} {{}};",
                f"enum __attribute__((packed)) {name} {{ {name}_last = 255 }};",
                f"enum {name} {{ {name}_last = 1L << 40 }};"]))
            return name
        if draft.chance(0.6):
            return self.integer()[0]
        return draft.pick(["char", "char", "bool", "float", "double", "void *"])

    def value(self, type_: str) -> str:
        return "nullptr" if type_ == "void *" else f"({type_}){self.draft.between(1, 127)}"

    def vector(self) -> Record:
        name, element = self.draft.pick(list(VECTORS.items()))
        holds = Holds.ALIGNMENT
        if name in ("float4", "double2"):
            holds |= Holds.ALIGNMENT_OVER_8
        return Record(name, [Leaf("@.y", element)], "{3, 4}", holds)

    # Members.

    def bit_fields(self, name: str) -> Member:
        draft, text, leaves = self.draft, "", []
        self.record.holds |= Holds.BIT_FIELD
        for number in range(draft.between(1, 3)):
            type_, bits = self.integer()
            width = draft.between(1, draft.pick([7, bits]))
            if draft.chance(0.2):
                # nvcc ignores a width of zero in a packed record.
                gap = width if draft.trips_nvcc(self.packing) else draft.pick([0, width])
                text += f"{type_} : {gap}; "
            text += f"{type_} {name}{number} : {width}; "
            leaves.append(Leaf(f"@.{name}{number}", type_, bit_field=True))
            self.record.most_bytes += 32
        return Member(text.strip(), leaves, ", ".join(self.value(leaf.type_) for leaf in leaves))

    def anonymous(self, name: str) -> Member:
        first, second, key = self.scalar(), self.scalar(), self.draft.pick(["union", "struct"])
        self.record.most_bytes += 48
        return Member(f"{key} {{ {first} {name}0; {second} {name}1; }};",
                      [Leaf(f"@.{name}0", first)], f"{{{self.value(first)}}}")

    def may_overlap(self, part: Record, first: bool) -> bool:
        """nvcc lays out [[no_unique_address]] as gcc does only in the simpler cases."""
        record = self.record
        intricate = part.union or part.bases or part.holds & (
            Holds.PACKING | Holds.BIT_FIELD | Holds.OVERLAP | Holds.VIRTUAL_TABLE)
        if part.leaves:
            misplaced = not first or record.bases
        else:
            misplaced = (Holds.ALIGNMENT in part.holds or Holds.BIT_FIELD in record.holds
                         or part.empty_parts & record.empty_parts)
        return not self.packing and not self.draft.trips_nvcc(intricate or misplaced)

    def overlapping(self, name: str, part: Record) -> Member:
        self.record.holds |= Holds.OVERLAP
        return self.field(name, part, "[[no_unique_address]] ")

    def packed(self, name: str, part: Record) -> Member:
        """Its type is never a template's parameter, as gcc would then not pack it."""
        self.record.holds |= Holds.PACKING
        self.has_packed_member = True
        self.contain(part)
        return Member(f"{part.name} {name} __attribute__((packed));",
                      [leaf.within(f"@.{name}") for leaf in part.leaves], part.initializer)

    def field(self, name: str, part: Record, prefix: str = "") -> Member:
        draft, path, initializer, length = self.draft, f"@.{name}", part.initializer, 1
        if not prefix and draft.chance(0.15):
            length = draft.between(1, 3)
            name, path = f"{name}[{length}]", f"{path}[{length - 1}]"
            initializer = initializer and f"{{{', '.join([initializer] * length)}}}"
        self.contain(part, length)
        # nvcc mistakes an alignment beside another attribute, and obeys one that asks for less.
        if draft.chance(0.1, "alignment") and not draft.trips_nvcc(self.packing or prefix):
            may_be_less = draft.trips_nvcc(Holds.ALIGNMENT_OVER_8 in self.record.holds)
            prefix += self.alignment(32 if may_be_less else self.any_alignment())
        return Member(f"{prefix}{self.dependent('class', part.name)} {name};",
                      [leaf.within(path) for leaf in part.leaves], initializer)

    def member(self, first: bool) -> Member:
        draft, record, name = self.draft, self.record, self.names.pop()
        if draft.chance(0.15, "bit-fields") and not draft.trips_nvcc(Holds.OVERLAP in record.holds):
            return self.bit_fields(name)
        if draft.chance(0.06, "unions"):
            return self.anonymous(name)
        if self.earlier and draft.chance(0.45):
            part = draft.pick(self.earlier)
            if self.may_overlap(part, first) and draft.chance(0.7, "no-unique-address"):
                return self.overlapping(name, part)
            return self.field(name, part)
        if not self.packing and draft.chance(0.12, "alignment"):
            return self.field(name, self.vector())
        type_ = self.scalar()
        scalar = Record(type_, [Leaf("@", type_)], self.value(type_))
        if draft.chance(0.06, "packing") and not draft.trips_nvcc(record.bases):
            return self.packed(name, scalar)
        return self.field(name, scalar)

    def data(self) -> list[str]:
        draft, record = self.draft, self.record
        members = [self.member(index == 0) for index in range(draft.pick([0, 1, 1, 2, 2, 3, 4]))]
        # nvcc would give it no size.
        if Holds.OVERLAP in record.holds and draft.trips_nvcc(not any(m.leaves for m in members)):
            members.append(Member("char last;", [Leaf("@.last", "char")], "1"))
        active = members[:1] if record.union else members
        record.leaves += [leaf for member in active for leaf in member.leaves]
        values = [part.initializer for part in (*record.bases, *active)]
        if None not in values and not record.union:
            record.initializer = f"{{{', '.join(values)}}}"
        return [member.text for member in members]

    def functions(self) -> list[str]:
        draft, record = self.draft, self.record
        lines = [f"HD const void *{method}() override {{ return this; }}"
                 for method in self.overridable if draft.chance(0.7)]
        if self.packing:
            return lines
        # With a constructor it is no POD, and a derived class may use its tail padding. nvcc and
        # gcc disagree on whether [[no_unique_address]] alone has that effect.
        overlaps = draft.trips_nvcc(Holds.OVERLAP in record.holds)
        # nvcc may take a part's implicit one for a host function, and never run it.
        skipped = Holds.VIRTUAL_TABLE in record.holds
        has_constructor = overlaps or skipped or draft.chance(0.4)
        if has_constructor:
            lines.append(f"HD {self.tag}() {{}}")
            record.holds |= Holds.CONSTRUCTOR
            record.initializer = None
            if draft.chance(0.15, "destructors"):
                lines.append(f"HD ~{self.tag}() {{}}")
                record.holds |= Holds.DESTRUCTOR
        moves = overlaps or draft.trips_nvcc(self.has_packed_member) \
            or self.misplaces(record.bases, virtual_table=True)
        may_be_skipped = draft.has("c++20") and not has_constructor
        if not (record.union or moves or may_be_skipped) and draft.chance(0.12, "virtual"):
            record.methods.append(draft.fresh("method"))
            lines.append(f"HD virtual const void *{record.methods[-1]}() {{ return this; }}")
            record.holds |= Holds.VIRTUAL_TABLE
        return lines

    def write(self) -> tuple[Record, list[str]]:
        draft, record = self.draft, self.record
        bases, members = self.bases(), self.data() + self.functions()
        record.leaves = draft.some(record.leaves, MOST_LEAVES)
        if not record.leaves:
            record.empty_parts.add(self.tag)
        attributes = self.alignment(self.any_alignment()) if draft.chance(0.3, "alignment") else ""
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
