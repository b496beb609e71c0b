"""What the robots print, and the session's warnings, for the page and the terminal."""

import re
from collections import Counter, deque
from collections.abc import Sequence

from frcsim_py.programs.process import Printer

MOST_LINES, LONGEST_LINE = 150, 300


class Console:
    def __init__(self, echo: Printer) -> None:
        self.echo = echo
        self.lines: deque[str] = deque(maxlen=MOST_LINES)
        self._warnings: dict[tuple[str, int], str] = {}  # in the order that they arose

    def __call__(self, text: str) -> None:
        """The threads that read the robots' output call this."""
        self.lines.extend([line[:LONGEST_LINE] for line in text.split("\n")])
        self.echo(text)

    @property
    def warnings(self) -> list[str]:
        """The newest is first."""
        return list(reversed(self._warnings.values()))

    def set_warnings(self, warnings: Sequence[str]) -> None:
        """Print the new ones. One whose figures have changed, as a count does, is not new."""
        counts, current = Counter[str](), {}
        for text in warnings:
            counts[wording := re.sub(r"\d+", "", text)] += 1
            current[key := (wording, counts[wording])] = text
            if key not in self._warnings:
                self(f"warning: {text}")
        self._warnings = {key: current[key] for key in self._warnings | current if key in current}
