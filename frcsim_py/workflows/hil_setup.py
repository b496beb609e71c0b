"""Setting up hardware in the loop: copying the library into a project, and arming."""

import hashlib
import itertools
import json
import logging
import os
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from frcsim_bridge import hil_wire, shell
from frcsim_bridge.seasons import SEASONS, Controller
from frcsim_py import files
from frcsim_py.errors import InputError, SimulationError
from frcsim_py.links.addresses import Address
from frcsim_py.programs.projects import require_python

if TYPE_CHECKING:
    import paramiko

LIBRARY = Path(hil_wire.__file__).parent
STAMP = "copy.json"  # in the copy: each file's digest, to tell later whether it has been edited
STAMP_FORMAT = 1
DISPOSABLE = ("*.pyc", ".DS_Store", "._*", "desktop.ini", "Thumbs.db")  # computers make these
SSH_PORT = 22
DIAL_SECONDS, REPLY_SECONDS = 3.0, 20.0


def _digests(folder: Path) -> dict[str, str]:
    """Line ends don't count, since Git may change them."""
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(
            path.read_bytes().replace(b"\r\n", b"\n")
        ).hexdigest()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path != folder / STAMP and not any(map(path.match, DISPOSABLE))
    }


def _refuse_to_lose(copy: Path) -> None:
    try:
        known = dict(json.loads((copy / STAMP).read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        known = {}
    edited = [name for name, digest in _digests(copy).items() if known.get(name) != digest]
    if edited or copy.is_symlink() or not copy.is_dir():
        cause = "It is not as frcsim left it, so it would be lost."
        raise InputError("file.exists", str(copy.joinpath(*edited[:1])), cause, "Move it away.")


def copy_library(project: Path) -> Path:
    """All of the bridge is copied, since Python may find the copy first when it runs there."""
    require_python(project)
    copy = project / LIBRARY.name
    if copy.resolve() == LIBRARY.resolve():
        cause = "Python found the project's own copy of the library."
        raise InputError("file.exists", str(copy), cause, "Run this from another folder.")
    fresh, old = (project / f".{LIBRARY.name}.{os.getpid()}.{age}" for age in ("new", "old"))
    try:
        if replacing := copy.exists():
            _refuse_to_lose(copy)
        shutil.copytree(LIBRARY, fresh, ignore=shutil.ignore_patterns("__pycache__"))
        stamp = {"format": STAMP_FORMAT, "files": _digests(fresh)}
        (fresh / STAMP).write_text(json.dumps(stamp, indent=1) + "\n", "utf-8")
        if replacing:
            copy.rename(old)
        fresh.rename(copy)
    except OSError as error:
        if old.exists():
            old.rename(copy)
        raise files.unwritable(copy, error) from None
    finally:
        shutil.rmtree(fresh, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)
    return copy


def _dial(host: str, port: int) -> socket.socket:
    return socket.create_connection((host, port), DIAL_SECONDS)


def _answers(host: str, port: int) -> bool:
    try:
        _dial(host, port).close()
    except OSError:
        return False
    return True


def _first_to_answer(address: Address) -> str:
    """All are tried at once, since each that is absent takes seconds. The earliest listed wins."""
    pool = ThreadPoolExecutor(len(address.hosts))
    answers = pool.map(lambda host: _answers(host, address.port), address.hosts)
    pool.shutdown(wait=False)
    if host := next(itertools.compress(address.hosts, answers), None):
        return host
    cure = "Check the cable and the address, and that the controller has finished booting."
    raise SimulationError("link.no-robot", ", ".join(address.hosts), "Nothing answered.", cure)


def _log_in(client: "paramiko.SSHClient", host: str, port: int) -> Controller:
    """The account that is accepted tells which controller it is. Each try needs a connection."""
    import paramiko

    controllers = [each.CONTROLLER for each in SEASONS.values()]
    for controller in controllers:
        try:
            client.connect(
                host,
                username=controller.user,
                password=controller.password,
                sock=_dial(host, port),
                allow_agent=False,
                look_for_keys=False,
            )
        except paramiko.AuthenticationException:
            client.close()
        else:
            return controller
    users = " and ".join(controller.user for controller in controllers)
    raise paramiko.SSHException(f"it refused {users}")


def set_armed(address: Address, armed: bool) -> tuple[str, bool]:
    """Set or clear the marker over SSH. Returns the host, and whether its code was restarted.

    Like `robotpy deploy`, this takes any host key: a controller gets a new one when it is imaged.
    """
    try:
        import paramiko
    except ImportError:
        cure = f"Install it with: {shell.pip_install('paramiko')}"
        raise InputError("python.missing-package", "", "This needs paramiko.", cure) from None
    logging.getLogger("paramiko").addHandler(logging.NullHandler())  # it would print tracebacks
    host = _first_to_answer(address)

    def run(command: str) -> bool:
        channel = client.exec_command(command, timeout=REPLY_SECONDS)[1].channel
        return channel.status_event.wait(REPLY_SECONDS) and channel.recv_exit_status() == 0

    with paramiko.SSHClient() as client:
        client.set_missing_host_key_policy(paramiko.AutoAddPolicy)
        try:
            controller, marker = _log_in(client, host, address.port), hil_wire.MARKER
            if run(f"cat {hil_wire.BOOT_ID} > {marker}" if armed else f"rm -f {marker}"):
                return host, run(controller.restart)
            cause = f"{marker} could not be changed."
        except (paramiko.SSHException, OSError, EOFError) as error:
            cause = f"Logging in failed ({str(error).rstrip('.'):.80})."
    names = " or a ".join(each.CONTROLLER.name for each in SEASONS.values())
    cure = f"Check that it is a {names} that `robotpy deploy` can reach, or give --host."
    raise SimulationError("hil.not-armed", host, cause, cure)
