"""Telling the team's code from the libraries', and finding where in it a call came from."""

import ast
import functools
import gc
import itertools
import linecache
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from frcsim_bridge import workspace
from frcsim_bridge.seasons import spell

SIMULATION_METHODS = (spell("simulationPeriodic"), spell("_simulationPeriodic"))
MOST_OWNERS = 6
project = Path()  # set before robot.py is imported


@functools.cache
def relative_path(filename: str) -> str | None:
    """None for a library, even one in an environment inside the project."""
    path = Path(filename)
    if not path.is_relative_to(project) or "site-packages" in path.relative_to(project).parts:
        return None
    return path.relative_to(project).as_posix()


@functools.cache
def _is_teams_file(filename: str) -> bool:
    return relative_path(str(workspace.original(filename))) is not None


def is_teams(module_name: Any) -> bool:
    module = sys.modules.get(module_name) if isinstance(module_name, str) else None
    filename = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(filename, str) and _is_teams_file(filename)


def modules() -> dict[str, ModuleType]:
    return {name: sys.modules[name] for name in list(sys.modules) if is_teams(name)}


def objects() -> Iterator[Any]:
    """Every object of the team's own classes that has attributes."""
    teams = modules()
    for item in gc.get_objects():
        kind = type(item)
        if isinstance(kind.__module__, str) and kind.__module__ in teams and kind.__dictoffset__:
            yield item


def _frames() -> Iterator[FrameType]:
    """The team's frames on this thread's stack, the innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if relative_path(frame.f_code.co_filename):
            yield frame
        frame = frame.f_back


def current_line() -> str:
    """Such as "drive.py:12"; empty if the team's code isn't on the stack."""
    frame = next(_frames(), None)
    return f"{relative_path(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else ""


@functools.cache
def _assignments(filename: str) -> list[tuple[ast.expr, ast.expr]]:
    """Each target and its value. Those of `a, b = c, d` are paired, and so are a dict's items."""
    try:
        nodes = list(ast.walk(ast.parse("".join(linecache.getlines(filename)))))
    except (SyntaxError, ValueError):
        return []
    pairs: list[tuple[ast.expr, ast.expr]] = []
    for node in nodes:  # The outermost come first.
        if isinstance(node, ast.Assign | ast.AnnAssign) and (value := node.value) is not None:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            pairs.append((target, value))
            if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
                pairs += zip(target.elts, value.elts, strict=False)
        elif isinstance(node, ast.Dict):
            items = zip(node.keys, node.values, strict=True)
            pairs += [(key, item) for key, item in items if key is not None]
    return pairs


def _assigned_in(frame: FrameType) -> str:
    """What the call that this frame is making will be assigned to."""
    positions = itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None)
    _, line, _, column = next(positions, (None, None, None, None))
    end = (line or frame.f_lineno, column or 0)
    for target, value in reversed(_assignments(frame.f_code.co_filename)):
        span = (value.lineno, value.col_offset), (value.end_lineno or 0, value.end_col_offset or 0)
        if span[0] < end <= span[1]:
            for key in ("attr", "id", "value"):
                if isinstance(name := getattr(target, key, None), str):
                    return name
    return ""


def assigned_name() -> str:
    """The variable that the team's current line assigns to, if any."""
    frame = next(_frames(), None)
    return _assigned_in(frame) if frame else ""


def _label_in(frame: FrameType) -> str:
    """A function's argument that names what it makes, or the name in a record of settings."""
    code = frame.f_code
    for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
        value = frame.f_locals.get(name)
        if name != "self" and is_teams(type(value).__module__):
            fields = getattr(value, "__dict__", {}).items()
            name, value = next((each for each in fields if isinstance(each[1], str)), ("", None))
        if isinstance(value, str) and re.search("name|label", name, re.IGNORECASE):
            return value[:60]
    return ""


def owners() -> list[dict[str, str]]:
    """The team's calls that led here, the innermost first, with all that might name a device."""
    return [
        {
            "line": f"{relative_path(frame.f_code.co_filename)}:{frame.f_lineno}",
            "variable": _assigned_in(frame),
            "class": type(frame.f_locals["self"]).__name__ if "self" in frame.f_locals else "",
            "label": _label_in(frame),
        }
        for frame in itertools.islice(_frames(), MOST_OWNERS)
    ]


def is_simulating() -> bool:
    return any(frame.f_code.co_name in SIMULATION_METHODS for frame in _frames())
