"""Keeping web sites away from our servers. Any page that a browser shows may dial loopback."""

import ipaddress
import socket
from urllib.parse import urlsplit

from aiohttp import web


def _is_this_computer(host: str, lan: bool) -> bool:
    """Another site can point its own name at us, but it can't own a bare address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        own = socket.gethostname().lower()
        if name == "localhost" or (lan and name in (own, f"{own}.local")):
            return True
        return ipaddress.ip_address(name).is_loopback or lan
    except ValueError:
        return False


def check_origin(request: web.Request, *, serves_pages: bool, lan: bool = False) -> None:
    """A browser names the page's site in Origin, and programs such as WPILib send none."""
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    if not _is_this_computer(host, lan):
        raise web.HTTPForbidden(text="[view.host] Use the address that frcsim printed.")
    if origin is not None and not (serves_pages and origin.lower() == f"http://{host.lower()}"):
        raise web.HTTPForbidden(
            text="[view.origin] Another site's page may not connect. Use frcsim's own page."
        )
