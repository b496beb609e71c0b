"""Arming a robot's controller over SSH, so that its code drives no real motor."""

import itertools
import logging
import socket
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from frcsim_bridge import hil_wire, shell
from frcsim_bridge.seasons import SEASONS, Controller
from frcsim_py.errors import InputError, SimulationError
from frcsim_py.links.addresses import Address

if TYPE_CHECKING:
    import paramiko

SSH_PORT = 22
CONNECT_SECONDS, REPLY_SECONDS = 3.0, 20.0


def _connect(host: str, port: int) -> socket.socket:
    return socket.create_connection((host, port), CONNECT_SECONDS)


def _answers(host: str, port: int) -> bool:
    try:
        _connect(host, port).close()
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
                sock=_connect(host, port),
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
