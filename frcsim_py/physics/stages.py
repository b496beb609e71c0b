"""Dividing a program into stages, which several processes compile at once.

A stage is a kernel of another module that the program's own module calls with the root row and
plain numbers. Each is compiled with all that it calls, and the rest reaches it by its symbol.
"""

from collections.abc import Callable
from typing import get_type_hints

from frcsim_py.physics.registry import KERNELS, Function

NUMBERS = (bool, int, float, type(None))
SMALLEST_SHARE = 30_000  # bytes of bytecode that are worth starting another process for


def symbol(function: Function) -> str:
    return f"{function.__module__}:{function.__name__}"


def callees(function: Function) -> dict[str, Function]:
    named = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    return {name: item for name, item in named.items() if callable(item) and item in KERNELS}


def is_stage(function: Function, program: Function, root: type) -> bool:
    first, *others = [*get_type_hints(function).values()] or [None]
    is_plain = first is root and all(hint in NUMBERS for hint in others)
    return is_plain and function.__module__ != program.__module__


def _reach(function: Function, stops_at: Callable[[Function], bool]) -> set[Function]:
    found, pending = {function}, [function]
    while pending:
        new = set(callees(pending.pop()).values()) - found
        found |= new
        pending += [each for each in new if not stops_at(each)]
    return found


def _size(functions: set[Function]) -> int:
    return sum(len(function.__code__.co_code) for function in functions)


def share_out(program: Function, root: type, most: int) -> list[list[Function]]:
    """The program and its stages, in up to `most` shares that take about as long to compile."""
    near = _reach(program, lambda each: each.__module__ != program.__module__)
    stages = sorted((each for each in near if is_stage(each, program, root)), key=symbol)
    needs = {stage: _reach(stage, lambda _: False) for stage in stages}
    needs[program] = _reach(program, stages.__contains__) - set(stages)
    count = max(1, min(most, _size(set().union(*needs.values())) // SMALLEST_SHARE))
    shares: list[tuple[list[Function], set[Function]]] = [([], set()) for _ in range(count)]
    for part in sorted(needs, key=lambda each: -_size(needs[each])):
        parts, compiled = min(shares, key=lambda share: _size(share[1] | needs[part]))
        parts.append(part)
        compiled |= needs[part]
    return [parts for parts, _ in shares if parts]
