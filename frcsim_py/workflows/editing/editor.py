"""The model's page, on the server's side: showing a file, trying changes, and saving them."""

import hashlib
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.notation import toml_text
from frcsim_py.notation.toml_text import TomlText
from frcsim_py.notation.units import DECIMAL
from frcsim_py.robot.robot import Robot
from frcsim_py.session import track
from frcsim_py.view.messages import Change, Edit
from frcsim_py.view.watching import robot_glb_files
from frcsim_py.workflows.editing import drawing
from frcsim_py.workflows.editing.sheet import SETTLED, Box, Sheet, marks
from frcsim_py.workflows.editing.trying import build

_BUSY = threading.Lock()  # two drivers may share one file


def _typed(text: str, old: Any) -> Any:
    """Words need no quotes, and a bare number takes the unit that the old value had."""
    text = text.translate(files.TYPOGRAPHY).strip()
    unit = toml_text.WITH_UNIT.fullmatch(old) if isinstance(old, str) else None
    if unit and not re.search(r"\s\d", unit[2]) and re.fullmatch(rf"[-+]?{DECIMAL}", text):
        return text + unit[2]
    if re.fullmatch(r"-?\.\d+", text):  # TOML wants a zero before the point
        return float(text)
    try:
        return tomlkit.value(text).unwrap()
    except (TOMLKitError, ValueError, RecursionError):
        return text


def _apply(document: TomlText, box: Box, change: Change) -> None:
    if change.text is not None and box.shorthand:
        lone = {box.shorthand: document.get(box.address[:-1])}
        document.set(box.address[:-1], lone)
    if change.text is not None:
        document.set(box.address, _typed(change.text, box.value))
    if found := document.find(box.address):
        entry = found[0]
        table = next(each for each in document.tables if any(e is entry for e in each.entries))
        if marks(table, entry):
            entry.set_comment(f"{entry.comment.rstrip()} {SETTLED[change.text is None]}")


def _version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Editor:
    def __init__(self, path: Path, number: int, on_saved: Callable[[], None] | None) -> None:
        """`number` is the robot's in the session, from 0. With no `on_saved`, it is an example."""
        self.path, self.number, self.on_saved = path, number, on_saved

    def _changed(self, text: str, changes: Sequence[Change]) -> str:
        robot = build(text, self.path)
        document = TomlText(text)
        boxes = Sheet(document, robot.model).boxes
        wanted = {change.address: change for change in changes}
        if wanted.keys() - boxes.keys():
            raise InputError("key.unknown", str(self.path), "It has no such key.", "Reload.")
        # In the form's order, so that a roller's name is set before its sign; and checks last.
        chosen = [(box, wanted[address]) for address, box in boxes.items() if address in wanted]
        for box, change in sorted(chosen, key=lambda pair: pair[1].text is None):
            _apply(document, box, change)
        return str(document) if changes else text

    def _describe(self, robot: Robot, text: str) -> dict[str, Any]:
        drawn = track.describe_robot(robot) | {"alliance": "blue"}
        warnings = [str(doubt) for doubt in robot.model.doubts()]
        try:
            drawn["files"] = robot_glb_files(robot, self.number)[0]
        except InputError as error:
            warnings.append(str(error))
        return {
            "file": str(self.path),
            "tables": Sheet(TomlText(text), robot.model).tables,
            "robot": drawn,
            "joints": list(drawing.joints(robot)),
            "markers": list(drawing.markers(robot)),
            "figures": list(drawing.figures(robot)),
            "warnings": warnings,
        }

    def __call__(self, edit: Edit) -> dict[str, Any]:
        """The model with these changes. They are saved only if asked, and if it makes a robot."""
        with _BUSY:
            before = files.read_text(self.path, files.MOST_TOML_BYTES)
            if edit.changes and edit.version != _version(before):
                cause = "It was edited after this page read it, so it was left as it is."
                cure = "Reload the file, which keeps your changes, and save again."
                raise InputError("file.changed", str(self.path), cause, cure)
            after = self._changed(before, edit.changes) if edit.changes else before
            answer = self._describe(build(after, self.path), after)
            if edit.save and after != before:
                if self.on_saved is None:
                    cause = "This example is part of frcsim, so it was left as it is."
                    cure = "Copy the file, and give the copy to --model."
                    raise InputError("file.unwritable", str(self.path), cause, cure)
                folder = files.output_folder(self.path.parent, "backups")
                answer["backup"] = str(files.rewrite_text(self.path, before, after, folder))
                before = after
                self.on_saved()
        lines = toml_text.difference(self.path, before, after, "").splitlines()[2:]
        added = [line[1:] for line in lines if line.startswith("+")]
        return answer | {"version": _version(before), "lines": added}
