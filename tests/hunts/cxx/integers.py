"""C++'s integer arithmetic on known values, by which a case avoids undefined behaviour."""

import operator
from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool

    def wrap(self, number: int) -> int:
        if self.bits == 1:
            return int(number != 0)
        number %= 1 << self.bits
        return number - (1 << self.bits) if self.signed and number >> self.bits - 1 else number

    def holds(self, number: int) -> bool:
        return self.wrap(number) == number

    def promoted(self) -> "Type":
        return INT if self.bits < 32 else self


BOOL, INT = Type("bool", 1, False), Type("int", 32, True)
WIDE = [Type("__int128", 128, True), Type("unsigned __int128", 128, False)]
NARROW = [BOOL, Type("signed char", 8, True), Type("unsigned short", 16, False), INT,
          Type("unsigned", 32, False), Type("long", 64, True), Type("unsigned long", 64, False)]


@dataclass
class Value:
    text: str
    type_: Type
    number: int


def quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": quotient,
              "%": lambda left, right: left - quotient(left, right) * right,
              "&": operator.and_, "|": operator.or_, "^": operator.xor}
SHIFTS = {"<<": operator.lshift, ">>": operator.rshift}
TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
         "==": operator.eq, "!=": operator.ne, "&&": lambda left, right: bool(left and right),
         "||": lambda left, right: bool(left or right)}


def common(left: Type, right: Type) -> Type:
    """The usual arithmetic conversions."""
    return max(left.promoted(), right.promoted(), key=lambda type_: (type_.bits, not type_.signed))


def result(text: str, type_: Type, number: int) -> Value | None:
    overflows = type_.signed and not type_.holds(number)
    return None if overflows else Value(text, type_, type_.wrap(number))


def binary(left: Value, symbol: str, right: Value) -> Value | None:
    """None where the operation is undefined."""
    text = f"({left.text} {symbol} {right.text})"
    if symbol in SHIFTS:
        type_ = left.type_.promoted()
        if not 0 <= right.number < type_.bits or (symbol == "<<" and left.number < 0):
            return None
        return result(text, type_, SHIFTS[symbol](left.number, right.number))
    type_ = common(left.type_, right.type_)
    first, second = type_.wrap(left.number), type_.wrap(right.number)
    if symbol in TESTS:
        return Value(text, BOOL, int(TESTS[symbol](first, second)))
    if symbol in "/%" and (second == 0 or not type_.holds(quotient(first, second))):
        return None
    return result(text, type_, ARITHMETIC[symbol](first, second))


def unary(symbol: str, value: Value) -> Value | None:
    text, number = f"({symbol}{value.text})", value.number
    if symbol == "!":
        return Value(text, BOOL, int(not number))
    return result(text, value.type_.promoted(), {"+": number, "-": -number, "~": ~number}[symbol])
