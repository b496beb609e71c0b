"""Which page may drive which robot."""

import contextlib
import secrets
import socket
from collections.abc import Container

from aiohttp import web


def lan_address() -> str:
    """This computer's address on its network. Connecting a UDP socket sends nothing."""
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # an address kept for examples: it finds the default route
        return str(probe.getsockname()[0])
    with contextlib.suppress(OSError):  # a classroom's switch may have no route out
        if not (address := socket.gethostbyname(socket.gethostname())).startswith("127."):
            return address
    return f"{socket.gethostname()}.local"


class Access:
    def __init__(self, seats: int, lan: bool) -> None:
        self.lan = lan
        self.tokens = [secrets.token_urlsafe(9) if lan else "" for _ in range(seats)]

    def _may_drive(self, seat: int, request: web.Request) -> bool:
        token = request.query.get("token", "").encode(errors="replace")
        return not self.lan or secrets.compare_digest(token, self.tokens[seat].encode())

    def seat(self, request: web.Request, taken: Container[int]) -> int | None:
        """Which robot the request may drive, from 0; None if it only watches.

        `robot` demands one. A page at the bare address sends `last` in its place: it gets the
        robot that it last drove, or else the first if that is free and needs no token.
        """
        seats = {str(seat + 1): seat for seat in range(len(self.tokens))}
        if (robot := request.query.get("robot")) is not None:
            if robot not in seats:
                raise web.HTTPForbidden(
                    text="[view.robot] There is no such robot to drive. Use the printed link."
                )
            if not self._may_drive(seats[robot], request):
                cure = "To drive, use the link that frcsim printed."
                raise web.HTTPForbidden(text=f"[view.token] {cure}")
            return seats[robot]
        if (last := request.query.get("last")) is None:
            return None
        if last in seats and self._may_drive(seats[last], request):
            return seats[last]
        return 0 if seats and not self.lan and 0 not in taken else None
