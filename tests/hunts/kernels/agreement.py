"""Branches on values that a warp's lanes agree on, or nearly do.

The compiler marks those that it finds uniform, and ptxsim faults if one of them diverges. Each
maker returns lines that set `name`, by a route on which a divergent test or value may stand.
"""

import expressions as make
from scope import BLOCK, THREAD, WARP, Variable


def condition(scope):
    """Each holds for some inputs and fails for others."""
    dice = scope.dice
    tests = ["n & 1", "n > 4", "blockIdx.x", "t & 1", "t % 5 == 1", "t > 20"]
    return dice.choice(tests + [make.test(scope, 1, dice.choice([THREAD, BLOCK]))])


def mark(scope):
    """A volatile access keeps its branch from becoming a select."""
    dice = scope.dice
    return f"((volatile u32 *)own_global)[{dice.randrange(16)}] += {dice.randrange(99)};"


def join(scope, name):
    first, second = condition(scope), condition(scope)
    arms = [f"{{ {mark(scope)} {name} = {number}; }}" for number in (1, 2, 3)]
    return [scope.dice.choice([
        f"if ({first}) {arms[0]} else if ({second}) {arms[1]}",
        f"if ({first}) {{ {mark(scope)} if ({second}) {arms[0]} else {arms[1]} }} else {arms[2]}",
        f"if (({first}) && ({{ {mark(scope)} {second}; }})) {arms[0]}"])]


def trips(scope, name):
    """Loops with breaks, continues and jumps out of a nest. `name` is used inside and after."""
    dice = scope.dice
    outer, inner, done = dice.name("k"), dice.name("k"), dice.name("done")

    def step(counter):
        test = dice.choice([condition(scope), f"{counter} == (t & 3)", f"{counter} == n % 3"])
        then = dice.choice(["break;", "continue;", f"goto {done};", "", ""])
        change = dice.choice([f"{name} += 1;", f"{name} = {counter};", f"{name} = 1;", ""])
        return dice.choice([f"if ({test}) {{ {mark(scope)} {change} {then} }}"] * 3 +
                           [f"{name} += 3;", f"if ({name} & 1) {mark(scope)}"])

    def loop(counter, *body):
        limit = dice.choice(["n % 4", "n % 3 + 2", "(t & 3)"])
        return (f"for (u32 {counter} = 0; {counter} < {limit}; {counter}++) "
                f"{{ {mark(scope)} {' '.join(body)} }}")

    nest = loop(inner, step(inner), step(inner)) if dice.chance(0.5) else f"{name} += 1;"
    return scope.can_afford(16) and [f"{loop(outer, step(outer), nest, step(outer))} {done}:;"]


def carried(scope, name):
    """Only the back edge brings the loop's test a new value."""
    counter = scope.dice.name("k")
    value = scope.dice.choice(["t", "n", "((volatile u32 *)own_global)[1]", "in[t]"])
    return [f"for (u32 {counter} = 0; {counter} < n % 3 + 2; {counter}++) "
            f"{{ if ({name} & 1) {mark(scope)} {name} = {value}; }}"]


def exits(scope, name):
    """Only the way out of the loop tells the lanes apart."""
    counter, limit = scope.dice.name("k"), scope.dice.choice(["n % 3 + 1", "(t & 3)"])
    found = scope.dice.choice(["(t & 7)", "n % 4"])
    return [f"for (u32 {counter} = 0; {counter} < {limit}; {counter}++) {{ {mark(scope)} "
            f"if ({counter} == {found}) {{ {mark(scope)} {name} = 3; break; }} }} {mark(scope)}"]


def two_entries(scope, name):
    first, second = scope.dice.name("inside"), scope.dice.name("inside")
    limit = scope.dice.choice(["n + 2u", "t % 9u"])
    return [f"if ({condition(scope)}) goto {second}; {first}: {mark(scope)} {name} += 3; "
            f"{second}: {mark(scope)} if (++{name} < {limit}) goto {first};"]


def memory(scope, name):
    """One address for all lanes, which may still be a different word for each."""
    return [f"{{ u32 words[4] = {{t, t / 2, t / 4, n}}; {name} = " + scope.dice.choice([
        "words[n & 3]", "words[n % 3]", "(n & 1 ? words : own_global)[n & 3]", "in[n]", "bank[n]",
        "bank[t & 15]", "settings.words[n & 3]", "settings.words[t & 3]"]) + "; }"]


def across_lanes(scope, name):
    dice = scope.dice
    half = "(t & 16 ? 0xffff0000 : 0xffff)"
    values = [f"__ballot_sync(~0u, {condition(scope)})", f"__any_sync(~0u, {condition(scope)})",
              f"__any_sync({half}, t & 16)", "__shfl_sync(~0u, hash + t, 0)",
              "__shfl_sync(~0u, t, n)", "__shfl_sync(~0u, t, t ^ 1)", "__shfl_xor_sync(~0u, t, 1)"]
    values += [f"__syncthreads_count({condition(scope)})"] * (scope.together == BLOCK)
    return scope.together >= WARP and [f"{name} = {dice.choice(values)};"]


def coordinates(scope, name):
    rank = "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))"
    part = scope.dice.choice([">> 5", ">> 4", "< 32", "< 33", "> 31", "> 32", "& 48", "& 96"])
    return [f"{name} = {rank} {part};"]


ROUTES = {join: 3, trips: 6, carried: 1, exits: 1.5, two_entries: 0.5,
          memory: 2, across_lanes: 3, coordinates: 1.5}


def branch_on_agreement(scope):
    if not scope.in_kernel:
        return None
    dice = scope.dice
    name = dice.name("v")
    lines = dice.first_that_applies(ROUTES, scope, name)
    scope.variables.append(Variable(name, "u32"))
    return [f"u32 {name} = 0; {' '.join(lines)}",
            f"if ({name} {dice.choice(['& 1', '& 1', '> 1', '!= 0'])}) {mark(scope)}"]
