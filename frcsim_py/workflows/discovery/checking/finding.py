"""A disagreement between the code, the model and the tools' files, and how large one must be."""

import math
from dataclasses import dataclass

SCALE = 0.03  # sizes and ratios may differ by this share: tread wears by about as much
PLACE = 0.025  # m by which two positions may differ


@dataclass(frozen=True)
class Finding:
    code: str
    subject: str  # a device or a file
    message: str  # the cause and the cure
    is_fault: bool = True

    def __str__(self) -> str:
        return f"[{self.code}] {self.subject}: {self.message}"


def differs(a: float, b: float) -> bool:
    return not math.isclose(a, b, rel_tol=SCALE)
