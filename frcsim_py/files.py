"""Reading text as people save it, and writing files so that a failure loses nothing."""

import contextlib
import errno
import io
import itertools
import json
import logging
import os
import re
import shutil
import threading
import time
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from frcsim_py.errors import InputError

MOST_TOML_BYTES = 1_000_000
DEEPEST_NESTING, LONGEST_TEXT = 20, 300  # of TOML: tables and lists; characters of a key or string
MOST_SIGNATURE_BYTES = 4_000_000  # how far into a file frcsim looks for the sign that it wrote it
MOST_JSON_GROUPS = 2_000_000  # lists and objects: an empty one takes 3 bytes here, and 70 in memory
# tomllib's time and memory grow with the square of a dotted key's length.
DOTTED_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){{{DEEPEST_NESTING}}}"""
)
# By what the line that isn't TOML holds. The first that fits is given.
SYNTAX_CURES = {
    r"^```": "Remove that line, which came with the pasted text.",
    r"\\": 'Write a path with forward slashes, as in "cad/robot.glb".',
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in lower case.",
    r"^//|\s//": "Begin a comment with #.",
    r'\d""': 'Write inches as "6 in".',
    r"[=\[,]\s*-?\.\d": "Put a zero before the point, as in 0.5.",
    "": 'Quote any word, and any value with a unit, as in "6 in". Write decimals with a point.',
}
# In "cad\robot.glb", TOML takes the backslash and the r for a carriage return.
SEPARATORS = str.maketrans(
    {"\\": "/", "\b": "/b", "\f": "/f", "\n": "/n", "\r": "/r", "\t": "/t", "\0": "/u0000"}
)
# What word processors and web pages put in place of plain quotes, spaces and minus signs.
TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "\u00a0": " ", "\u2212": "-", "\u200b": None})
logging.getLogger("bs4.dammit").disabled = True  # it would warn of every empty file


def unreadable(path: Path, error: OSError) -> InputError:
    code = "file.missing" if isinstance(error, FileNotFoundError) else "file.unreadable"
    return InputError(code, str(path), f"{error.strerror}.", "Check the path.")


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > most_bytes:
        cause = f"The file is over the limit of {most_bytes / 1e6:g} MB."
        raise InputError("file.too-large", str(path), cause, "Check that it is the right file.")
    return data


def decode(data: bytes, code_page: str = "cp1252") -> str:
    """What a byte-order mark says, else UTF-8, else the code page. Every line ends with \\n."""
    from bs4.dammit import UnicodeDammit  # commands that read no text start sooner

    # Latin-1 takes any bytes, so the library never goes on to guess.
    text = UnicodeDammit(data, user_encodings=["utf-8", code_page, "latin-1"]).unicode_markup
    return re.sub(r"\r\n?", "\n", text or "")


def read_text(path: Path, most_bytes: int) -> str:
    """A file's text, without the Ctrl-Z with which cmd's `copy` may end it."""
    return decode(read_bytes(path, most_bytes)).rstrip("\x1a")


def parse_json(text: str) -> Any:
    """It raises a ValueError if the text isn't JSON, or would fill the memory."""
    if text.count("[") + text.count("{") > MOST_JSON_GROUPS:
        raise ValueError(f"it has over {MOST_JSON_GROUPS} lists and objects")
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _is_within_limits(value: Any, depth: int = 0) -> bool:
    """Whether it is small enough to be checked, and quoted in a message."""
    if isinstance(value, dict | list):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return depth < DEEPEST_NESTING and all(_is_within_limits(item, depth + 1) for item in items)
    if isinstance(value, int):
        return value.bit_length() <= 64
    return not isinstance(value, str) or len(value) <= LONGEST_TEXT


def _syntax_error(path: Path, text: str, problem: Exception) -> InputError:
    cause, line = f"This isn't valid TOML: {problem!s:.400}.", ""
    if number := re.search(r"\(at line (\d+), column \d+\)$", str(problem)):
        line = text.split("\n")[int(number[1]) - 1].strip()[:200]
        cause += f" The line is: {line[:80]}"
    cure = next(cure for pattern, cure in SYNTAX_CURES.items() if re.search(pattern, line))
    if re.match("Cannot (overwrite|declare)|Duplicate", str(problem)):
        cure = "Give each key and [table] once. A table that repeats has two brackets: [[table]]."
    return InputError("file.syntax", str(path), cause, f"\n{cure}")


def _parse_toml(text: str) -> dict[str, Any]:
    plain = text.translate(TYPOGRAPHY)
    if DOTTED_KEY.search(text) or DOTTED_KEY.search(plain):
        raise ValueError("a key is too deep")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return tomllib.loads(plain)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path, MOST_TOML_BYTES), path)


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """The text's table. `path` is only for error messages."""
    try:
        if _is_within_limits(table := _parse_toml(text)):
            return table
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(path, text, error) from None
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        pass
    cause = (
        f"It nests more than {DEEPEST_NESTING} deep, or holds a text of over {LONGEST_TEXT} "
        "characters or a whole number of over 64 bits."
    )
    raise InputError("file.too-large", str(path), cause, "Check that it is the right file.")


def typed_path(text: str) -> str:
    """A path from a TOML file, with forward slashes even if it was typed with Windows's."""
    return text.translate(SEPARATORS).strip()


def real_path(path: Path) -> Path:
    """Where a name leads. Writing there keeps any link, and unlike `resolve` this never raises."""
    return Path(os.path.realpath(path))


def check_writable(path: Path) -> None:
    """Refuse at once what would fail only after the work is done."""
    target = real_path(path)
    if not target.parent.is_dir():
        raise unwritable(path, FileNotFoundError(errno.ENOENT, "Its folder doesn't exist"))
    needed = [target.parent, target] if os.path.lexists(target) else [target.parent]
    if not all(os.access(each, os.W_OK) for each in needed):
        raise unwritable(path, PermissionError(errno.EACCES, "It can't be written"))


def already_exists(path: Path, cure: str) -> InputError:
    return InputError("file.exists", str(path), "It exists, and is never overwritten.", cure)


def check_new(path: Path, cure: str) -> None:
    """Refuse a name that is taken, even by a broken link, or that can't be written."""
    if os.path.lexists(path):
        raise already_exists(path, cure)
    check_writable(path)


class OutputKind(NamedTuple):
    """A kind of file that frcsim writes. A name proves nothing, so it is known by its content."""

    name: str
    signature: bytes  # a regular expression that matches at the start of such a file, and no other

    def _is_replaceable(self, path: Path) -> bool:
        try:
            if not path.is_file():
                return not path.exists()
            with path.open("rb") as file:
                start = file.read(MOST_SIGNATURE_BYTES)
        except OSError as error:
            raise unwritable(path, error) from None
        return not start or re.match(self.signature, start, re.DOTALL) is not None

    def check(self, path: Path) -> None:
        """Refuse a path unless it is free, or holds an empty file or an earlier one of ours."""
        if not self._is_replaceable(path):
            cause = f"It exists, and is not a {self.name} that frcsim wrote."
            cure = "It was left as it is. Give another name, or move it away."
            raise InputError("file.exists", str(path), cause, cure)
        check_writable(path)

    def write(self, path: Path, data: bytes) -> None:
        self.check(path)
        write_bytes(path, data)


class GrowingFile:
    """An output that is written block by block as a run goes on.

    Blocks wait in memory until `begin`, and until then an earlier file of that name is untouched.
    """

    def __init__(self, path: Path, kind: OutputKind) -> None:
        kind.check(path)
        self.path, self._kind = path, kind
        self._waiting = bytearray()
        self._file: io.FileIO | None = None
        self._has_begun = False

    def begin(self) -> None:
        """Replace the earlier file with the blocks so far. Only the first call does anything."""
        if self._has_begun:
            return
        self._has_begun = True
        self._kind.write(self.path, bytes(self._waiting))
        self._waiting.clear()
        try:
            self._file = io.FileIO(self.path, "a")
        except OSError as error:
            raise unwritable(self.path, error) from None

    def append(self, block: bytes) -> None:
        """After a failure, such as a full disk, the file ends with its last whole block."""
        if not self._has_begun:
            self._waiting += block
        elif (file := self._file) is not None:
            size = file.tell()
            try:
                while block:
                    block = block[file.write(block) :]
            except OSError as error:
                with contextlib.suppress(OSError):
                    file.truncate(size)
                self.close()
                raise unwritable(self.path, error) from None

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
        self._file = None


def write_text(path: Path, text: str, line_end: str = os.linesep) -> None:
    write_bytes(path, text.replace("\n", line_end).encode())


def rewrite_text(path: Path, before: str, after: str, folder: Path | None = None) -> Path:
    """Change a user's own file, keeping its line ends.

    Returns a copy of it as it was, which is beside it unless `folder` is given.
    """
    check_writable(path)
    if read_text(path, MOST_TOML_BYTES) != before:
        cause = "It was edited while frcsim worked on it, so it was left as it is."
        raise InputError("file.changed", str(path), cause, "Run the command again.")
    old = read_bytes(path, MOST_TOML_BYTES)
    folder = folder or path.parent
    copies = (folder / f"{path.name}.{number}.bak" for number in itertools.count(1))
    copy = next(each for each in copies if not os.path.lexists(each))
    write_bytes(copy, old)
    write_text(path, after, "\r\n" if b"\r" in old else "\n")
    return copy


def _replace(new: Path, old: Path) -> None:
    """Windows refuses while either is open, as a virus scanner or OneDrive has a new file."""
    for pause in (0.01, 0.04, 0.15, 0.8):
        try:
            new.replace(old)
            return
        except PermissionError:
            time.sleep(pause)
    new.replace(old)


def write_bytes(path: Path, data: bytes) -> None:
    """Replace a file only once all of the new one is written. A link to it stays a link."""
    target = real_path(path)
    partial = target.with_name(
        f".{target.name[:100]}.{os.getpid()}-{threading.get_ident()}.partial"
    )
    try:
        partial.write_bytes(data)
        with contextlib.suppress(OSError):  # there may be no earlier file, or no modes on its disk
            shutil.copymode(target, partial)
        _replace(partial, target)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        with contextlib.suppress(OSError):  # it is usually gone, and a read-only disk refuses this
            partial.unlink()


def output_folder(project: Path, name: str) -> Path:
    """It is hidden, so that `robotpy deploy` leaves it behind, and it hides itself from git."""
    folder = project / ".frcsim" / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from None
    if not (ignore := folder.parent / ".gitignore").exists():
        write_text(ignore, "*\n")
    return folder


def unwritable(path: Path | str, error: OSError) -> InputError:
    cure = "Choose a folder that exists, has room and can be written to."
    if isinstance(error, PermissionError):
        cure += " Close any program that has the file open."
    reason = error.strerror or str(error)
    if isinstance(error, shutil.Error):  # copying a folder lists each file, its copy and its fault
        reason = re.sub(r"^\[.*?\] |: ['\"].*", "", error.args[0][0][2])
    return InputError("file.unwritable", str(path), f"{reason}.", cure)
