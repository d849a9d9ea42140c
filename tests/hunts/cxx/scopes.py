"""C++'s name lookup, as far as the cases about names need it."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Entity:
    """What a name stands for. In `form`, @ is the name, and the whole is an unsigned value."""
    form: str = "@"
    writable: bool = False
    constant: bool = False
    is_type: bool = False
    automatic: bool = False  # Out of a local class's reach, and of a lambda's unless captured.
    capturable: bool = True
    reserved: bool = False  # A template's parameter, which no inner scope may declare again.

    def value(self, spelling: str) -> str:
        return self.form.replace("@", spelling)


LOCAL = Entity(writable=True, automatic=True)
READ_ONLY = Entity(automatic=True)
CONSTANT = Entity("unsigned(@)", constant=True)  # Device code cannot refer to it, only read it.
MEMBER = Entity(writable=True, automatic=True, capturable=False)
TYPE = Entity("unsigned(@(-3))", is_type=True)


class Scope:
    """A name that maps to None hides the outer ones and cannot be used, as in its initializer."""

    def __init__(self, outer: "Scope | None" = None):
        self.outer = outer
        self.names: dict[str, Entity | None] = {}

    def all(self) -> dict[str, Entity | None]:
        return (self.outer.all() if self.outer else {}) | self.names

    def usable(self) -> dict[str, Entity]:
        return {name: entity for name, entity in self.all().items() if entity}

    def can_declare(self, name: str) -> bool:
        entity = self.all().get(name)
        return name not in self.names and not (entity and entity.reserved)

    def enclosed(self, default_capture: str = "") -> "Scope":
        """This scope as a lambda sees it, or with no capture a local class."""
        view = Scope(self)
        for name, entity in self.usable().items():
            if entity.automatic and not (default_capture and entity.capturable):
                view.names[name] = None
            elif entity.automatic and default_capture == "=":
                view.names[name] = replace(entity, writable=False)
        return view
