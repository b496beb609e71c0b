"""The errors that users see: a stable code, the place, the cause and the cure."""

import difflib
from collections.abc import Iterable
from typing import Self

# What Python raises when a file that frcsim wrote no longer holds what the code expects.
DAMAGED_DATA = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class FrcsimError(Exception):
    """A fault that is reported as one short message, never as a traceback."""

    exit_status = 3

    def __init__(self, code: str, place: str, cause: str, cure: str = "") -> None:
        super().__init__(code, place, cause, cure)
        self.code = code
        self.place = place
        self.cause = cause
        self.cure = cure

    def within(self, outer: str) -> Self:
        """The same fault, with a file or table put in front of its place."""
        place = ": ".join(dict.fromkeys(filter(None, (outer, self.place))))
        return type(self)(self.code, place, self.cause, self.cure)

    def __str__(self) -> str:
        place = f"{self.place}: " if self.place else ""
        return f"[{self.code}] {place}{self.cause} {self.cure}".rstrip()


class RobotCodeError(FrcsimError):
    """The team's program failed."""

    exit_status = 1


class InputError(FrcsimError, ValueError):
    """A file, flag or argument can't be used."""

    exit_status = 2


class SimulationError(FrcsimError):
    """The simulator or a link failed."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """The cure for a misspelt word: the nearest choice, or else all of them."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    if nearest:
        return f'Did you mean "{by_lower_case[nearest[0]]}"?'
    return f"Use one of: {', '.join(by_lower_case.values())}." if by_lower_case else "Remove it."
