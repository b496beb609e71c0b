"""Machine code against the interpreter, which runs the very same snippets."""

import cmath
import importlib
import math
import random
import textwrap

import pytest

from frcsim_py.physics import compiler, machine_code, tables
from frcsim_py.physics.translation.values import UnsupportedError

HEADER = """
import math
from frcsim_py.physics.algebra import cos, exp, magnitude, sin, sqrt
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.lanes import choose, lanes, lowest_bit
from frcsim_py.physics.tables import ColumnRow, Row, Table

class Lane(ColumnRow):
    flag: bool
    pair: tuple[float, float]

class Item(Row):
    flag: bool
    pair: tuple[float, float]
    count: int

class Root(Row):
    x: float
    y: float
    i: int
    j: int
    calls: int
    items: Table[Item]
    lanes: Table[Lane]
    results: Table[float]

STEPS = (3, 0.5, True)

@kernel
def counted(root: Root, answer: bool) -> bool:
    root.calls += 1
    return answer

@kernel
def swap(a: float, b: int) -> tuple[int, float]:
    return b, a
"""
# Each leaves its answer in r. x and y are floats, i and j are ints, and j is never 0.
SNIPPETS = [
    *(f"r = i {operator} j" for operator in ("+", "-", "*", "/", "//", "%", "&", "|", "^")),
    *(f"r = x {operator} y" for operator in ("+", "-", "*", "<", "<=", ">", ">=", "==", "!=")),
    "r = (i << abs(j)) + (i >> abs(j))",
    "r = x / j + i",
    "r = x % j if math.isfinite(x) else 0",
    "r = x * y + x",  # which a fused multiply-add would round differently
    "r = -x",
    "r = -i - (x > y) + (i > j) * 0.5",
    "r = (x > 0) + (y > 0)",
    "r = (x > 0) & (y > 0) | (i > 0) ^ (j > 0)",
    "r = (x > 0) < (y > 0)",
    "r = min(x, y)",
    "r = max(x, i, y)",
    "r = abs(x) + abs(i) + j ** 2",
    "r = math.copysign(y, x) if y == y and x == x else 1",
    "r = math.sqrt(abs(x))",
    "r = int(x) + 10 * math.floor(x) if math.isfinite(x) else math.isnan(x)",
    "r = math.degrees(x) + float(i) + bool(y)",
    "r = x or y",
    "r = i and y",
    "r = not x",
    "r = x < y <= i",
    "r = (x + 0, i) < (y + 0, j)",
    "r = (i, j, 1) >= (j, j, i)",
    "r = (i, x + 0) == (j, y + 0)",
    "r = i in (j, 2, 3.0) and j not in (1, -1)",
    "r = (x, y, i)[j % 3 - 3] + (x, y, i)[i % 3] + (x, y, i)[-2]",
    "r = STEPS[i > 0] * STEPS[2]",
    "a, b = swap(x, i)\na, (b, _) = a + 1, (b * a, a)\nr = a - b",
    "root.calls = 0\ncounted(root, x > 0) and counted(root, y > 0) or counted(root, True)\nr = root.calls",
    "r = 0\nfor k in range(i, 2 * j, j):\n    r = 3 * r + k",
    "r = 0\nfor k in range(i):\n    r += k\n    k = 9\n    r = r / 2",
    "r = 0\nfor k in range(3):\n    if k == j:\n        continue\n    if k == i:\n        break\n    r = 2 * r + k + 1",
    "r = choose(x < y, (i, x), (y, j))[i & 1] + lowest_bit(j)",
    "for k in lanes(0, i + 7):\n    lane = root.lanes[k]\n    lane.flag = lane.pair[0] < k * x\n"
    "    lane.pair = choose(lane.flag, (lane.pair[1], -0.0), (k * 0.25, y))\n"
    "r = root.lanes[j + 5].pair[i & 1] * (1 + root.lanes[j + 5].flag)",
    "r = 0\nfor a, b in ((x, 1), (2, y), (i, j)):\n    r = r * a + b",
    "r = k = 0\nwhile True:\n    k += 1\n    if k % 2:\n        continue\n    elif k > i:\n        break\n    r += k",
    "a, b = root.items[i & 1], root.items[j & 1]\na.pair, a.flag, a.count = (x, i), x > y, i\n"
    "b.count += a.flag\nb.pair = (b.pair[1], y)\nr = a.pair[0] + a.count + root.items.length",
]
COMPLEX_SNIPPETS = [
    *(f"r = x {operator} y" for operator in "+-*/"),
    *(f"r = {function}(x)" for function in ("sqrt", "sin", "cos", "exp", "magnitude", "-")),
    "r = 1.0\nfor _ in range(abs(i)):\n    r = 2 / (r * x - j)",
    "r = x.real * y.imag + (x == y) + (x != 0.0)",
]
SPECIAL = (0.0, -0.0, 1.0, -1.0, 2.0, 3.0, 1e-300, math.inf, -math.inf, math.nan)


@pytest.fixture
def build(tmp_path, monkeypatch, request):
    """Compiles snippets. Gives a root row, the program in plain Python, and its machine code."""
    monkeypatch.syspath_prepend(tmp_path)

    def build(snippets, scalar=float):
        source = HEADER
        for number, snippet in enumerate(snippets):
            source += (
                f"@kernel\ndef case_{number}(root: Root, x: float, y: float, i: int, j: int) -> None:\n"
                f"{textwrap.indent(snippet, '    ')}\n    root.results[{number}] = r\n"
            )
        source += "@kernel\ndef program(root: Root, count: int) -> int:\n"
        for number in range(len(snippets)):
            source += f"    case_{number}(root, root.x, root.y, root.i, root.j)\n"
        name = f"snippets_{abs(hash(request.node.name))}"
        (tmp_path / f"{name}.py").write_text(source + "    return -count\n", "utf-8")
        module = importlib.import_module(name)
        root = tables.create(module.Root, scalar)
        root.results.reserve(len(snippets))
        for _ in range(14):
            root.items.append(), root.lanes.append()
        code = compiler.object_file([[module.program]], 0, scalar)
        return root, module.program, machine_code.link([code], module.program)

    return build


def results_of_both(root, plain, compiled, count):
    copy = tables.duplicate(root, root.results.scalar)
    assert plain(root, 7) == compiled(tables.address_of(copy), 7) == -7
    return [each.results.data[:count].tolist() for each in (root, copy)]


def test_real_snippets_give_the_interpreters_bits(build):
    root, plain, compiled = build(SNIPPETS)
    draws = random.Random(1)
    for _ in range(500):
        root.x, root.y = (
            draws.choice(SPECIAL) if draws.random() < 0.5 else draws.uniform(-9, 9) for _ in "xy"
        )
        root.i, root.j = draws.randint(-7, 7), draws.choice((-5, -3, -2, -1, 1, 2, 3, 5))
        wanted, got = results_of_both(root, plain, compiled, len(SNIPPETS))
        for snippet, *pair in zip(SNIPPETS, wanted, got, strict=True):
            assert repr(pair[0]) == repr(pair[1]), (snippet, root.x, root.y, root.i, root.j)


def test_complex_snippets_agree_in_both_parts_even_when_one_is_tiny(build):
    root, plain, compiled = build(COMPLEX_SNIPPETS, complex)
    draws = random.Random(2)
    for _ in range(300):
        size = draws.choice((1.0, 1e-100))
        root.x, root.y = (complex(draws.uniform(-9, 9), size * draws.uniform(-9, 9)) for _ in "xy")
        root.i, root.j = draws.randint(-3, 3), draws.randint(1, 3)
        wanted, got = results_of_both(root, plain, compiled, len(COMPLEX_SNIPPETS))
        for snippet, a, b in zip(COMPLEX_SNIPPETS, wanted, got, strict=True):
            assert cmath.isclose(a.real, b.real, rel_tol=1e-12), snippet
            assert cmath.isclose(a.imag, b.imag, rel_tol=1e-12), snippet


def test_dividing_by_zero_does_not_end_the_process(build):
    root, _, compiled = build(["r = x / y", "r = i % j", "r = i // j"])
    root.x = root.i = 3
    compiled(tables.address_of(root), 0)
    assert root.results.data[:3].tolist() == [math.inf, 0, 3]


@pytest.mark.parametrize(
    ("snippet", "cause"),
    [
        ("r = [x]", "can't use List"),
        ("r = 'text'", "neither a number nor a tuple"),
        ("r = x ** 3", "Pow can't be done"),
        ("r = x // y", "FloorDiv can't be done"),
        ("r = round(x)", "round is not a kernel"),
        ("r = swap(x, b=i)", "no keywords"),
        ("r = swap(x)", "swap takes 2 arguments"),
        ("r = root.z", "has no field z"),
        ("r = later", "later has no value yet"),
        ("r = x if i else (x, y)", "One value can't be each of"),
        ("r = root.results[x]", "doesn't fit in"),
        ("root.i = r = x", "doesn't fit in"),
        ("root.items[0] = root.items[1]", "can't be assigned whole"),
        ("r = x is y", "can't use Is"),
    ],
)
def test_what_cannot_be_compiled_is_named_with_its_line(build, snippet, cause):
    with pytest.raises(UnsupportedError, match=cause) as caught:
        build([snippet])
    assert caught.value.__notes__[0].endswith(f".py, line {HEADER.count(chr(10)) + 3}")
