"""Getting what the code has logged or saved onto the disk, since its process ends abruptly."""

import contextlib
import functools
import json
import time
import weakref
from pathlib import Path
from typing import IO, Any

from frcsim_bridge import exits, patching
from frcsim_bridge.seasons import name_in, ntcore, view, wpilib

WRITE_SECONDS = 1.0  # s for a log's own thread to write
TAIL_BYTES = 1_000_000
LAST_ENTRY = "frcsim/end of the run"
MANAGERS_LOGS = ("FRC_", "WPILIB_")  # how their names begin, in 2026 and in 2027
PERSISTENT_FILE = "networktables.json"

open_files: weakref.WeakSet[IO[Any]] = weakref.WeakSet()
_data_logs: weakref.WeakKeyDictionary[Any, Path | None] = weakref.WeakKeyDictionary()  # to folders
_running: dict[Any, bool] = {}  # by logger's class: whether the code last started or stopped it


def _has_last_entry(log: Path) -> bool:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - TAIL_BYTES))
        return LAST_ENTRY.encode() in file.read()


def _flush_data_log(log: Any, folder: Path | None) -> None:
    """With `folder`, a thread writes it there. Only the file can show that the thread is done."""

    def finished() -> int:
        return sum(map(_has_last_entry, folder.glob("*.wpilog"))) if folder else 0

    before, deadline = finished(), time.monotonic() + WRITE_SECONDS
    if folder is not None:
        log.start(LAST_ENTRY, "string")
    log.flush()
    while folder is not None and finished() == before and time.monotonic() < deadline:
        time.sleep(0.005)
        log.flush()


def _flush_manager(working_folder: Path) -> None:
    """Asking DataLogManager anything would start it, and native code may have done that unseen."""
    manager = view(wpilib.DataLogManager)
    has_a_log = any(path.name.startswith(MANAGERS_LOGS) for path in working_folder.glob("logs/*"))
    if _running.get(wpilib.DataLogManager, has_a_log):
        _flush_data_log(manager.getLog(), Path(manager.getLogDir()))


def _save_persistent_values(file: Path) -> None:
    """ntcore saves these, Preferences among them, only once in each second of the wall clock."""
    instance = view(ntcore.NetworkTableInstance).getDefault()
    topics = [topic for topic in map(view, view(instance).getTopics()) if topic.isPersistent()]
    values = [view(view(view(instance).getEntry(topic.getName())).getValue()) for topic in topics]
    saved = [
        {
            "name": topic.getName(),
            "type": topic.getTypeString(),
            "value": value.value(),
            "properties": topic.getProperties(),
        }
        for topic, value in zip(topics, values, strict=True)
        if value.isValid() and not value.isRaw()
    ]
    view(instance).stopServer()
    file.with_name(f"{file.name}.bck").unlink(missing_ok=True)
    if not saved:
        file.unlink(missing_ok=True)
    elif not file.exists() or _by_name(json.loads(file.read_bytes() or "[]")) != _by_name(saved):
        file.write_text(json.dumps(saved, indent=2), encoding="utf-8")


def _by_name(values: list[dict[str, Any]]) -> dict[str, Any]:
    return {value["name"]: value["value"] for value in values}


def _flush_all() -> None:
    for file in list(open_files):
        with contextlib.suppress(OSError, ValueError):  # it may be closed
            file.flush()
    for log, folder in list(_data_logs.items()):
        _flush_data_log(log, folder)


def _watch_data_logs(module: Any) -> None:
    def note_background(log: Any, *arguments: Any, **keywords: Any) -> None:
        folder = arguments[0] if arguments else keywords.get("dir", keywords.get("write", ""))
        _data_logs[log] = Path(folder).absolute() if isinstance(folder, str) else None

    if hasattr(module, "DataLogWriter"):
        patching.after(module.DataLogBackgroundWriter, "__init__", note_background)
        patching.after(
            module.DataLogBackgroundWriter, "stop", lambda log: _data_logs.pop(log, None)
        )
        patching.after(
            module.DataLogWriter, "__init__", lambda log, *_, **__: _data_logs.setdefault(log)
        )


def _watch_logger(name: str, module: Any) -> None:
    logger = getattr(module, name_in(module, name))
    patching.after(logger, "start", lambda *_, **__: _running.update({logger: True}))
    patching.after(logger, "stop", lambda: _running.update({logger: False}))
    if name != "DataLogManager":  # a vendor's logger writes its file out when it is stopped
        exits.cleanups.insert(0, lambda: _running.get(logger) and logger.stop())


def install() -> None:
    """Call this in the working folder."""
    for module in ("wpiutil", "wpilog"):
        patching.after_import(module, _watch_data_logs)
    loggers = {
        "wpilib": "DataLogManager",
        "phoenix6.signal_logger": "SignalLogger",
        "rev": "StatusLogger",
    }
    for module, name in loggers.items():
        patching.after_import(module, functools.partial(_watch_logger, name))
    exits.cleanups[:0] = [
        _flush_all,
        functools.partial(_flush_manager, Path.cwd()),
        functools.partial(_save_persistent_values, Path.cwd() / PERSISTENT_FILE),
    ]
