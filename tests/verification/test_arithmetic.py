"""Our own elementary functions against the platform's, and a guard that the world uses only ours."""

import ast
import math
import random
from pathlib import Path

import numpy as np
import pytest

import frcsim_py
from frcsim_py.physics import elementary
from frcsim_py.world import arithmetic

SOURCE = Path(frcsim_py.__file__).parent
MOST_ULPS = 3  # from the platform's result, which is itself within one of the truth


def spread(chance, least, most):
    """Of either sign, with a size that is as likely in one decade as in another."""
    return chance.choice((-1, 1)) * 10 ** chance.uniform(least, most)


ARGUMENTS = {
    "sin": lambda c: [c.choice((spread(c, -9, 7), c.randrange(1000) * math.pi / 2))],
    "cos": lambda c: [c.choice((spread(c, -9, 7), c.randrange(1000) * math.pi / 2))],
    "atan2": lambda c: [spread(c, -2, 1), spread(c, -2, 1)],
    "asin": lambda c: [c.choice((spread(c, -9, 0), 1 - abs(spread(c, -16, 0))))],
    "exp": lambda c: [spread(c, -3, 2.85)],
    "expm1": lambda c: [c.choice((spread(c, -20, 0), spread(c, -1, 2.85)))],
    "log": lambda c: [c.choice((abs(spread(c, -300, 300)), c.uniform(0.3, 3)))],
    "log1p": lambda c: [c.choice((spread(c, -20, 0), abs(spread(c, -1, 9))))],
}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_each_function_agrees_with_the_platforms(name):
    chance = random.Random(name)
    for _ in range(4000):
        arguments = ARGUMENTS[name](chance)
        ours, theirs = getattr(elementary, name)(*arguments), getattr(math, name)(*arguments)
        assert abs(ours - theirs) <= MOST_ULPS * math.ulp(theirs), arguments


@pytest.mark.parametrize("name", ARGUMENTS)
def test_zeros_infinities_and_nan_give_what_numpy_gives(name):
    edges = (0.0, -0.0, 1.0, -1.0, 5e-324, 800.0, -800.0, math.inf, -math.inf, math.nan)
    cases = [(y, x) for y in edges for x in edges] if name == "atan2" else [(x,) for x in edges]
    theirs = getattr(np, {"atan2": "arctan2", "asin": "arcsin"}.get(name, name))
    with np.errstate(all="ignore"):
        for case in cases:
            expected = pytest.approx(theirs(*case), rel=1e-15, abs=0, nan_ok=True)
            assert getattr(elementary, name)(*case) == expected, case


def test_a_huge_angle_is_off_by_less_than_its_own_rounding():
    for angle in (1.1e7, -3e9, 7e13, 1e300):
        assert abs(elementary.sin(angle) - math.sin(angle)) <= math.ulp(angle)


def test_products_and_normal_numbers_agree_with_numpys_and_pythons():
    numbers = np.random.default_rng(1).normal
    for left in ((3,), (5, 3)):
        for right in ((3,), (3, 4)):
            a, b = numbers(size=left), numbers(size=right)
            np.testing.assert_allclose(arithmetic.matmul(a, b), a @ b, atol=1e-14, strict=True)
    ours, theirs = arithmetic.Chance(4), random.Random(4)
    for _ in range(100):
        assert ours.gauss(1, 2) == pytest.approx(theirs.gauss(1, 2), abs=1e-14)
    assert arithmetic.total([1e16, 1.0, 1.0]) == 1e16  # Python 3.12's sum keeps the ones.


# Cameras, drivers and built-in robots act only through commands, and a recording holds those.
REPLAYED = ["physics/**/*", "world/*", "field/**/*", "robot/**/*"] + [
    f"session/{name}"
    for name in ("building", "faults", "inputs", "player", "program", "starts", "variation")
]
FROM_THE_PLATFORM = {
    "math": "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 expm1 log log1p log2 log10 "
    "pow cbrt erf sumprod",
    "np": "sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh exp expm1 log log1p log2 log10 "
    "power hypot cbrt dot vdot inner matmul einsum tensordot random",
    "np.linalg": "norm solve inv det lstsq eig eigh svd qr cholesky",
}
BANNED = {f"{owner}.{each}" for owner, names in FROM_THE_PLATFORM.items() for each in names.split()}


# These add only points and counts, which `sum` doesn't round.
WHOLE_SUMS = {"bonuses", "derivative", "format", "rebuilt", "referee", "rules", "stages"}


def platform_calls(source, may_sum=False):
    for node in ast.walk(ast.parse(source)):
        operation = getattr(node, "op", None)
        base = ast.unparse(node.left) if isinstance(node, ast.BinOp) else ""
        if (
            isinstance(operation, ast.MatMult)
            or (isinstance(node, ast.Name) and node.id == "sum" and not may_sum)
            or (
                isinstance(operation, ast.Pow) and base not in ("2", "2.0", "10")
            )  # These are exact.
            or (isinstance(node, ast.Attribute) and ast.unparse(node) in BANNED)
            or (
                isinstance(node, ast.ImportFrom)
                and any(f"{node.module}.{each.name}" in BANNED for each in node.names)
            )
        ):
            yield f"{node.lineno}: {ast.unparse(node)}"


def test_nothing_that_a_replay_runs_uses_the_platforms_arithmetic():
    sample = "from math import exp\na = math.sin(b) ** 2 + np.linalg.norm(c @ d) + sum(e) + 2**8"
    assert len(list(platform_calls(sample))) == 6
    paths = {path for pattern in REPLAYED for path in SOURCE.glob(f"{pattern}.py")}
    paths -= {Path(elementary.__file__), Path(arithmetic.__file__), *SOURCE.glob("robot/cameras/*")}
    paths -= set(SOURCE.glob("physics/translation/complex_numbers.py"))  # for derivatives alone
    found = [
        f"{path}:{call}"
        for path in paths
        for call in platform_calls(path.read_text("utf-8"), path.stem in WHOLE_SUMS)
    ]
    assert len(paths) > 100 and not found, "Use physics/elementary.py or world/arithmetic.py."
