"""Cases about layout: one side writes an object's members, and the other reads them.

The front end folds sizeof, alignof and offsetof, so they are also measured between addresses.
"""

from draft import BEYOND_NVCC, Draft, block
from records import Holds, Leaf, Record, RecordWriter

MOST_LEAVES = 4


class Writer:
    def __init__(self, draft: Draft):
        self.draft = draft
        self.records: list[Record] = []
        self.parameters = [("char *", "memory")]
        self.arguments = ["hunt::memory"]
        self.before: list[str] = []
        self.body: list[str] = []
        self.after: list[str] = []

    def add_record(self, local: bool = False) -> list[str]:
        record, lines = RecordWriter(self.draft, self.records, local).write()
        self.records.append(record)
        return lines

    def leaves(self, record: Record) -> list[Leaf]:
        return self.draft.some(record.leaves, MOST_LEAVES)

    def misread(self, record: Record) -> bool:
        """nvcc's code may read such a variable past its end, or with a misaligned access."""
        return self.draft.trips_nvcc(Holds.PACKING | Holds.BIT_FIELD in record.holds)

    def store(self, leaves: list[Leaf], whole: str) -> list[str]:
        return [f"{leaf.of(whole)} = {self.number(leaf)};" for leaf in leaves]

    def number(self, leaf: Leaf) -> str:
        if "__int128" in leaf.type_:
            high, low = (self.draft.dice.getrandbits(63) for _ in range(2))
            return f"(__int128){high:#x} << 64 | {low:#x}"
        if leaf.type_ in ("float", "double") or leaf.type_.startswith("E"):
            return f"({leaf.type_}){self.draft.between(1, 127)}"
        return f"({leaf.type_}){self.draft.dice.getrandbits(63) | 1:#x}"

    def see(self, leaves: list[Leaf], whole: str) -> list[str]:
        return [f"SEE_BYTES(({leaf.type_}){leaf.of(whole)});" if "__int128" in leaf.type_
                else f"SEE({leaf.of(whole)});" for leaf in leaves]

    def measure(self, record: Record) -> None:
        """In a struct after a char, the offset is the alignment."""
        probe, name = self.draft.fresh("Probe"), self.draft.fresh("probe")
        self.body += [f"struct {probe} {{ char first; {record.name} it; char last; }};",
                      f"auto *{name} = new (memory + 65536) {probe};",
                      f"SEE(DISTANCE({name}, &{name}->it));",
                      f"SEE(DISTANCE({name}, &{name}->last));",
                      f"SEE(DISTANCE({name}, {name} + 1));", f"SEE(sizeof({record.name}));"]
        self.body += [f"SEE(DISTANCE({name}, &{leaf.of(name + '->it')}));"
                      for leaf in self.leaves(record) if not leaf.bit_field]
        self.body += [f"SEE(DISTANCE({name}, ({base.name} *)&{name}->it));"
                      for base in record.bases if base.leaves or not self.draft.has(BEYOND_NVCC)]
        self.call_virtual_methods(record, name)

    def call_virtual_methods(self, record: Record, name: str) -> None:
        """Each returns the `this` that it was given."""
        for part in (record, *record.bases):
            self.body += [f"SEE(DISTANCE({name}, (({part.name} &){name}->it).{method}()));"
                          for method in part.methods]

    def initialize(self, record: Record) -> list[str] | None:
        """The compiler, not the host, lays out this object's bytes."""
        if not record.initializer or self.misread(record):
            return None
        name = self.draft.fresh("initialized")
        declaration = f"{record.name} {name} = {record.initializer};"
        storage = self.draft.pick(["", "static const", "constexpr", "INITIALIZED"])
        if storage == "INITIALIZED":
            self.draft.declare(f"{storage} {declaration}")
            return [f"two[1] = {name};"]
        return [f"{storage} {declaration}".lstrip(), f"two[1] = {name};"]

    def share(self, record: Record) -> None:
        """The host fills the first of two objects, and the device the second."""
        leaves = self.leaves(record)
        self.before += [f"auto *two = new (hunt::memory) {record.name}[2];"]
        self.parameters.append((f"{record.name} *", "two"))
        self.arguments.append("two")
        if Holds.VIRTUAL_TABLE in record.holds:  # It belongs to one side.
            self.body += [f"new (two + 1) {record.name};", *self.store(leaves, "two[1]"),
                          *self.see(leaves, "two[1]")]
            self.after += self.see([leaf for leaf in leaves if not leaf.virtual], "two[1]")
            return
        self.before += self.store(record.leaves, "two[0]")
        self.body += self.see(leaves, "two[0]")
        self.body += self.draft.attempt(
            ("", lambda: self.store(leaves, "two[1]")),
            ("", lambda: self.copy(record, leaves)),
            ("", lambda: self.pass_by_value(record, leaves)),
            ("", lambda: self.kernel_parameter(record, leaves)),
            ("", lambda: self.initialize(record)), ("", lambda: self.initialize(record)),
            ("bases", lambda: self.assign_base(record, leaves)),
            ("lambdas", lambda: self.capture(leaves)),
            ("symbols", lambda: self.symbol(record)))
        self.after += self.see(leaves, "two[1]")

    def copy(self, record: Record, leaves: list[Leaf]) -> list[str]:
        storage = self.draft.pick(["", "SHARED "])
        return [f"{storage}char odd; {storage}{record.name} copy;", "copy = two[0];",
                f"SEE(DISTANCE(0, &copy) % alignof({record.name}) + !DISTANCE(0, &odd));",
                *self.store(leaves[:1], "copy"), "two[1] = copy;"]

    def pass_by_value(self, record: Record, leaves: list[Leaf]) -> list[str] | None:
        # nvcc's code makes misaligned accesses to a packed parameter.
        if self.draft.trips_nvcc(Holds.PACKING in record.holds):
            return None
        name = self.draft.fresh("pass")
        self.draft.declare(*block(f"HD NOINLINE {record.name} {name}(char, {record.name} given)",
                                  [*self.store(leaves[:1], "given"), "return given;"]))
        return [f"two[1] = {name}(1, two[0]);"]

    def kernel_parameter(self, record: Record, leaves: list[Leaf]) -> list[str] | None:
        copied = Holds.PACKING | Holds.CONSTRUCTOR in record.holds
        if self.misread(record) or self.draft.trips_nvcc(copied):
            return None
        self.parameters += [("char", "first"), (record.name, "given"), ("char", "last")]
        self.arguments += ["1", "two[0]", "2"]
        whole = not self.draft.trips_nvcc(Holds.PACKING in record.holds)
        uses = ["two[1] = given;"] if whole else self.see(leaves, "given")
        return ["SEE(first * 16 + last);", *uses]

    def assign_base(self, record: Record, leaves: list[Leaf]) -> list[str] | None:
        """What lies in the base's tail padding must stay."""
        if not record.bases:
            return None
        base = self.draft.pick(record.bases).name
        return [*self.store(leaves, "two[1]"), f"({base} &)two[1] = two[0];"]

    def capture(self, leaves: list[Leaf]) -> list[str]:
        return block("[first = 'a', kept = two[0], two]() mutable",
                     [*self.store(leaves[:1], "kept"), "SEE(first);", "two[1] = kept;"], "();")

    def symbol(self, record: Record) -> list[str] | None:
        if self.misread(record) or Holds.DESTRUCTOR in record.holds:
            return None
        name = self.draft.fresh("symbol")
        space = self.draft.pick(["__device__", "__constant__", "MANAGED"])
        self.draft.declare(f"{space} {record.name} {name};")
        self.before.append(f"hunt::fill(&{name}, two, sizeof *two);")
        return [f"two[1] = {name};"]

    def write(self) -> list[str]:
        draft = self.draft
        for _ in range(draft.between(2, 5)):
            draft.declare(*self.add_record())
        self.share(max(reversed(self.records), key=lambda record: len(record.leaves)))
        if draft.chance(0.25, "local-classes"):
            for _ in range(draft.between(1, 2)):
                self.body += self.add_record(local=True)
        self.measure(self.records[-1])
        if draft.chance(0.5):
            self.measure(draft.pick(self.records[:-1]))
        return draft.finish(self.parameters, self.body, self.arguments, self.before, self.after)


def write(draft: Draft) -> list[str]:
    return Writer(draft).write()
