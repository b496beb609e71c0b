"""The page's server, on a thread of its own.

It keeps only the latest of each message, and sends a page whatever is newer than what it last got.
So a slow page skips pictures, and never holds up the physics or fills the memory.
"""

import asyncio
import contextlib
import json
import math
import socket
import time
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from frcsim_py.errors import InputError
from frcsim_py.links import ports
from frcsim_py.links.origins import check_origin
from frcsim_py.links.web_thread import WebThread
from frcsim_py.session.driver_station import Joystick
from frcsim_py.view.access import Access, lan_address
from frcsim_py.view.browser import PAGE, require_bundle
from frcsim_py.view.messages import MESSAGES, Edit, Message, Sticks

USUAL_PORT = 5880
MOST_PAGES, MOST_BYTES, MOST_PER_SECOND = 24, 4096, 250
MOST_EDIT_BYTES = 100_000
SEND_BUFFER = 65536  # bytes: about a fifth of a second of pictures
LAST_PICTURE = 0.05  # s for it to be on its way, on closing
SEAT_TAKEN = 4001  # a close code
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self' blob: data:; script-src 'self'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _listen(port: int | None, lan: bool) -> socket.socket:
    if port is None:
        with contextlib.suppress(InputError):
            return ports.listen(USUAL_PORT, lan)
    return ports.listen(port or 0, lan)


class Page:
    """One browser tab."""

    def __init__(self, connection: web.WebSocketResponse) -> None:
        self.connection, self.has_news = connection, asyncio.Event()
        self.joysticks: dict[int, Joystick] = {}
        self.heard = -math.inf


class Server:
    def __init__(self, port: int | None = None, seats: int = 0, lan: bool = False) -> None:
        """With no port, the usual one if it is free. `seats` is how many robots pages may drive."""
        require_bundle()
        self.access, self.pages = Access(seats, lan), set[Page]()
        self.drivers: dict[int, Page] = {}  # by seat
        self.inbox: deque[tuple[int, Message]] = deque(maxlen=1000)  # with the sender's seat
        self.editors: dict[int, Callable[[Edit], dict[str, Any]]] = {}  # by seat
        self._latest: dict[str, str | bytes] = {}  # replaced whole, so the thread needs no lock
        self._public: dict[str, str | bytes] = {}  # likewise: with --lan, all that watchers get
        self._models: Mapping[str, Path] = {}
        self._files = {path.relative_to(PAGE).as_posix(): path for path in PAGE.rglob("*.*")}
        self._thread = WebThread(_listen(port, lan))
        self.port = self._thread.port
        self._thread.start(self._application(), lambda: asyncio.sleep(LAST_PICTURE))

    def link(self, seat: int | None = None, remote: bool = False) -> str:
        """A token goes after the #, which browsers don't pass on."""
        url = f"http://{lan_address() if remote else '127.0.0.1'}:{self.port}/"
        if seat is None:
            return url + "#watch" * bool(self.access.tokens)
        token = self.access.tokens[seat]
        return f"{url}#robot={seat + 1}" + (token and f"&token={token}")

    def show(self, scenery: dict[str, Any], snapshot: bytes, models: Mapping[str, Path]) -> None:
        """Begin a new scene. `models` are the robots' .glb files, by their names under /model/."""
        self._models = models
        document = {"type": "scenery", **scenery}
        messages: dict[str, str | bytes] = {"scenery": json.dumps(document), "snapshot": snapshot}
        self._post(messages, public=messages)

    def draw(self, snapshot: bytes) -> None:
        self._post({"snapshot": snapshot}, public={"snapshot": snapshot})

    def tell(
        self, kind: str, document: dict[str, Any], public: dict[str, Any] | None = None
    ) -> None:
        """With --lan, a page that has no token gets `public` in its place, or else nothing."""
        if (text := json.dumps({"type": kind, **document})) != self._latest.get(kind):
            shown = {} if public is None else {kind: json.dumps({"type": kind, **public})}
            self._post({kind: text}, shown)

    def _post(self, messages: Mapping[str, str | bytes], public: Mapping[str, str | bytes]) -> None:
        self._latest = {**self._latest, **messages}
        self._public = {**self._public, **public}
        if self.pages:
            self._thread.call(self._wake_senders)

    def _wake_senders(self) -> None:
        for page in self.pages:
            page.has_news.set()

    def close(self) -> None:
        self._thread.close()

    def _application(self) -> web.Application:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            check_origin(request, serves_pages=True, lan=self.access.lan)
            return await handler(request)

        app = web.Application(middlewares=[guard], client_max_size=MOST_EDIT_BYTES)
        app.router.add_get("/socket", self._talk)
        app.router.add_post("/edit", self._edit)
        app.router.add_get("/model/{robot}", self._send_model)
        app.router.add_get("/{name:.*}", self._send_file)
        return app

    async def _send_file(self, request: web.Request) -> web.StreamResponse:
        """Types are ours, because Windows's registry may call JavaScript plain text."""
        if (path := self._files.get(request.match_info["name"] or "index.html")) is None:
            raise web.HTTPNotFound
        kind = f"{TYPES.get(path.suffix, 'text/plain')}; charset=utf-8"
        return web.FileResponse(path, headers=HEADERS | {"Content-Type": kind})

    async def _send_model(self, request: web.Request) -> web.StreamResponse:
        if (path := self._models.get(request.match_info["robot"])) is None:
            raise web.HTTPNotFound
        return web.FileResponse(path, headers=HEADERS | {"Content-Type": "model/gltf-binary"})

    async def _edit(self, request: web.Request) -> web.StreamResponse:
        """Only a robot's driver sees its model's file, or changes it."""
        seat = self.access.seat(request, self.drivers) if "robot" in request.query else None
        if seat is None or seat not in self.editors:
            raise web.HTTPForbidden(
                text="[view.robot] There is no model to change here. Use the robot's own page."
            )
        try:
            edit = Edit.model_validate_json(await request.read())
        except ValidationError:
            cause = "A value is too long, or there are too many changes. Save fewer at once."
            raise web.HTTPBadRequest(text=f"[view.edit] {cause}") from None
        try:
            answer = await asyncio.to_thread(self.editors[seat], edit)
        except InputError as error:
            answer = {"error": str(error)}
        return web.json_response(answer, headers=HEADERS)

    async def _talk(self, request: web.Request) -> web.StreamResponse:
        seat = self.access.seat(request, self.drivers)
        if len(self.pages) >= MOST_PAGES:
            raise web.HTTPServiceUnavailable(
                text=f"[limit.pages] {MOST_PAGES} pages are open. Close one."
            )
        connection = web.WebSocketResponse(max_msg_size=MOST_BYTES, compress=False, timeout=0.2)
        if not connection.can_prepare(request):
            return web.Response(text="Welcome.")  # a page asks this way why it was refused
        await connection.prepare(request)
        if own := connection.get_extra_info("socket"):
            own.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
        self.pages.add(page := Page(connection))
        sender = asyncio.create_task(self._keep_current(page, seat))
        try:
            if seat is not None:
                earlier, self.drivers[seat] = self.drivers.get(seat), page
                if earlier is not None:
                    await earlier.connection.close(code=SEAT_TAKEN, drain=False)
            await self._listen_to(page, seat)
        finally:
            sender.cancel()
            self.pages.discard(page)
            if seat is not None and self.drivers.get(seat) is page:
                del self.drivers[seat]
        return connection

    async def _keep_current(self, page: Page, seat: int | None) -> None:
        sent: dict[str, str | bytes] = {}
        lacks_token = self.access.lan and seat is None
        with contextlib.suppress(ConnectionError):
            await page.connection.send_json({"type": "welcome", "seat": seat})
            while True:
                page.has_news.clear()
                for kind, data in (self._public if lacks_token else self._latest).items():
                    if sent.get(kind) is not data:
                        sent[kind] = data
                        if isinstance(data, str):
                            await page.connection.send_str(data)
                        else:
                            await page.connection.send_bytes(data)
                await page.has_news.wait()

    async def _listen_to(self, page: Page, seat: int | None) -> None:
        allowance, last = float(MOST_PER_SECOND), time.monotonic()
        async for frame in page.connection:
            now = time.monotonic()
            allowance = min(allowance + (now - last) * MOST_PER_SECOND, MOST_PER_SECOND) - 1
            last, message = now, None
            if frame.type == WSMsgType.TEXT and allowance >= 0:
                with contextlib.suppress(ValidationError):
                    message = MESSAGES.validate_json(frame.data)
            if message is None:
                await page.connection.close(code=WSCloseCode.POLICY_VIOLATION, drain=False)
            elif isinstance(message, Sticks):
                page.joysticks = dict(enumerate(stick.as_joystick() for stick in message.ports))
                page.heard = now
            elif not self.access.tokens or (seat is not None and self.drivers.get(seat) is page):
                self.inbox.append((seat or 0, message))
