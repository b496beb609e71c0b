"""A program's machine code: from the cache, or else from `compiler.py`."""

import contextlib
import ctypes
import functools
import hashlib
import inspect
import logging
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import platformdirs

from frcsim_py.errors import SimulationError
from frcsim_py.physics.processor import processor, target_machine
from frcsim_py.physics.registry import SYMBOLS, Function
from frcsim_py.physics.stages import share_out, symbol

CACHE_VARIABLES = ("FRCSIM_CACHE_DIR", "NUMBA_CACHE_DIR")  # Both are documented.
MOST_PROCESSES = 4  # each holds about 150 MB
KEPT_VERSIONS = 4  # of each program, since several installs may share a folder
PHYSICS = Path(__file__).parent
_engines: list[Any] = []  # Machine code lasts as long as its engine.


def _digest(program: Function) -> str:
    """Of all that the machine code depends on."""
    digest = hashlib.sha256(repr((llvmlite.__version__, sys.platform, processor())).encode())
    for folder in dict.fromkeys((PHYSICS, Path(inspect.getfile(program)).parent)):
        for path in sorted(folder.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _cache_folders() -> list[Path]:
    chosen = [Path(os.environ[name]) for name in CACHE_VARIABLES if os.environ.get(name)]
    return [*chosen, PHYSICS / "__pycache__", platformdirs.user_cache_path("frcsim", False)]


def _private_temporary_folder() -> Path:
    """The cache holds code, so a folder that anyone else could have filled won't do."""
    user = os.getuid() if hasattr(os, "getuid") else 0  # on Windows the folder is per user
    folder = Path(tempfile.gettempdir(), f"frcsim-cache-{user}")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder if folder.lstat().st_uid == user else Path(tempfile.mkdtemp())


def _writable_folder() -> Path:
    for folder in _cache_folders():
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (trial := folder / f"writable-{os.getpid()}").touch()
            trial.unlink()
            return folder
    return _private_temporary_folder()


def _read(path: Path) -> list[bytes]:
    """Its object files, or none if it is missing or damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            return [archive.read(name) for name in archive.namelist()]
    except (OSError, zipfile.BadZipFile):
        return []


def _write(path: Path, objects: list[bytes]) -> None:
    """A full disk costs only another compile."""
    with contextlib.suppress(OSError):
        with zipfile.ZipFile(path, "w") as archive:  # A reader takes a part of one as damaged.
            for number, data in enumerate(objects):
                archive.writestr(f"{number}.o", data)
        versions = path.parent.glob(f"{path.name.rpartition('-')[0]}-*.zip")
        for old in sorted(versions, key=os.path.getmtime)[:-KEPT_VERSIONS]:
            old.unlink()


def _compile_in_processes(arguments: list[str], count: int) -> list[bytes]:
    """LLVM can't work on two threads of one process at once."""
    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor(count))
        processes = []
        for number in range(count):
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.compiler", *arguments, str(number)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
            stack.callback(process.kill)
            processes.append(process)
        outputs = list(pool.map(subprocess.Popen.communicate, processes))
    for process, (_, errors) in zip(processes, outputs, strict=True):
        if process.returncode:
            cause = f"It can't be compiled:\n{errors.decode(errors='replace')[-4000:]}"
            raise SimulationError("compile.failed", arguments[0], cause, "Install frcsim again.")
    return [output for output, _ in outputs]


@functools.cache
def _announce() -> None:
    logging.getLogger("frcsim").warning(
        "Compiling the physics for this computer. It takes a few seconds, once."
    )


def _compile(program: Function, root: type, scalar: type) -> list[bytes]:
    _announce()
    most = min(os.cpu_count() or 1, MOST_PROCESSES)
    shares = share_out(program, root, most)
    if len(shares) > 1:
        arguments = [symbol(program), symbol(root), scalar.__name__, str(most)]
        return _compile_in_processes(arguments, len(shares))
    from frcsim_py.physics.compiler import object_file

    return [object_file(shares, 0, scalar)]


def _objects(program: Function, root: type, scalar: type) -> list[bytes]:
    name = f"{program.__name__}-{scalar.__name__}-{_digest(program)}.zip"
    for folder in _cache_folders():
        if objects := _read(folder / name):
            return objects
    from filelock import FileLock

    path = _writable_folder() / name
    with FileLock(path.with_name(f"{program.__name__}.lock")):  # Another run may be compiling it.
        if not (objects := _read(path)):
            objects = _compile(program, root, scalar)
            _write(path, objects)
    return objects


def link(objects: list[bytes], program: Function) -> Callable[[int, int], int]:
    """The program, which takes its root row by address. Other threads run while it does."""
    for name, value in SYMBOLS.items():
        llvm.add_symbol(name, ctypes.addressof(value))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    for data in objects:
        engine.add_object_file(llvm.ObjectFileRef.from_data(data))
    engine.finalize_object()
    _engines.append(engine)
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)
    return signature(engine.get_function_address(symbol(program)))


def load(program: Function, root: type, scalar: type) -> Callable[[int, int], int]:
    return link(_objects(program, root, scalar), program)
