"""Loops that the processor runs several rounds at a time, each in one lane of a vector instruction.

Each lane rounds as a lone instruction would, so the results are the same bits on any processor.
"""

from typing import TypeVar

Item = TypeVar("Item")

WIDTH = 4  # floats in a vector of AVX. A processor with narrower vectors takes two.


def lanes(start: int, stop: int) -> range:
    """`range`, for a loop that is compiled into vector instructions.

    The loop works on a `ColumnRow` table. It has no `continue`, `break` or inner loop, and keeps no
    running sum of floats. To read or write a field under an `if` is slow, so it uses `choose`.
    """
    return range(start, stop)


def choose(condition: bool, first: Item, second: Item) -> Item:
    """`first if condition else second`, with no branch: both have been worked out."""
    return first if condition else second


def lowest_bit(bits: int) -> int:
    """Which bit is the lowest that is set, counted from 0."""
    return (bits & -bits).bit_length() - 1
