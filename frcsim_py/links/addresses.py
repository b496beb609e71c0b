"""Where a robot controller is: by its team's number, or as the user names it."""

import re
from typing import NamedTuple

from frcsim_bridge.seasons import SEASONS
from frcsim_py.errors import InputError

HIGHEST_TEAM = 25_599  # 10.255.99.2


class Address(NamedTuple):
    hosts: tuple[str, ...]  # any of which may answer
    port: int


def controller_address(team: int | None, host: str | None, usual_port: int) -> Address:
    """The address that `--team` or `--host HOST[:PORT]` gives. No name is looked up."""
    if (team is None) == (host is None):
        cause = "Exactly one of them must say where the robot is."
        raise InputError("flag.invalid", "--team, --host", cause, "Give --team N or --host HOST.")
    if team is not None:
        if not 1 <= team <= HIGHEST_TEAM:
            cure = f"Give a number from 1 to {HIGHEST_TEAM}."
            raise InputError("flag.invalid", "--team", f'Got "{team}".', cure)
        others = (
            each.format(team=team) for one in SEASONS.values() for each in one.CONTROLLER.hosts
        )
        return Address((f"10.{team // 100}.{team % 100}.2", *others), usual_port)
    label = r"\w[\w-]{0,62}"
    match = re.fullmatch(
        rf"({label}(?:\.{label})*)(?::(\d{{1,5}}))?", (host or "").strip(), re.ASCII
    )
    if not match or not 0 < int(match[2] or usual_port) < 2**16:
        cure = "Give a name or an IPv4 address, and a port if need be, as in 127.0.0.1:5810."
        raise InputError("flag.invalid", "--host", f'Got "{host:.80}".', cure)
    return Address((match[1],), int(match[2] or usual_port))
