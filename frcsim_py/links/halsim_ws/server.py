"""The WebSocket that the robot's program connects to, served on a thread of its own."""

import asyncio
import contextlib
import threading

from aiohttp import WSMsgType, web

from frcsim_py.links import ports
from frcsim_py.links.halsim_ws.mirror import Mirror
from frcsim_py.links.origins import check_origin
from frcsim_py.links.web_thread import WebThread

PATH = "/wpilibws"
MOST_BYTES = 1_000_000  # in a message; the longest strip of LEDs takes 150 kB


class Server:
    """Hold `changed` while using `mirror`."""

    def __init__(self, port: int) -> None:
        self._thread = WebThread(ports.listen(port))
        self.port = self._thread.port
        self.changed = threading.Condition()  # notified when a program or a device comes or goes
        self.mirror: Mirror | None = None  # while a program is connected
        self.fault = ""  # why we dropped the latest program, if we did
        self.closed = False
        self._socket: web.WebSocketResponse | None = None
        self._has_news = asyncio.Event()
        application = web.Application()
        application.router.add_get(PATH, self._accept)
        self._thread.start(application, self._close_connection)

    def flush(self) -> None:
        """Send what the mirror holds. If the program reads slowly, newer values replace older."""
        self._thread.call(self._has_news.set)

    def close(self) -> None:
        with self.changed:
            self.closed = True
            self.changed.notify_all()
        self._thread.close()

    async def _close_connection(self) -> None:
        if (connection := self._socket) is not None:
            await self._send(connection)
            await connection.close()

    async def _accept(self, request: web.Request) -> web.WebSocketResponse:
        check_origin(request, serves_pages=False)
        if self._socket is not None:
            raise web.HTTPConflict(text="This simulator has a robot already.")
        self._socket = connection = web.WebSocketResponse(max_msg_size=MOST_BYTES, compress=False)
        try:
            await connection.prepare(request)
            await self._exchange_messages(connection)
        finally:
            self._socket = None
        return connection

    async def _exchange_messages(self, connection: web.WebSocketResponse) -> None:
        mirror = Mirror()
        with self.changed:
            self.mirror, self.fault = mirror, ""
            self.changed.notify_all()
        writer = asyncio.create_task(self._keep_sending(connection))
        try:
            async for message in connection:
                with self.changed:
                    if message.type == WSMsgType.TEXT:
                        revision = mirror.revision
                        mirror.hear(message.data)
                        if mirror.revision != revision:
                            self.changed.notify_all()
                    elif message.type == WSMsgType.ERROR:
                        self.fault = str(message.data)
        finally:
            writer.cancel()
            with self.changed:
                self.mirror = None
                self.changed.notify_all()

    async def _keep_sending(self, connection: web.WebSocketResponse) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                await self._has_news.wait()
                self._has_news.clear()
                await self._send(connection)

    async def _send(self, connection: web.WebSocketResponse) -> None:
        with self.changed:
            messages = list(self.mirror.take_messages()) if self.mirror else []
        for message in messages:
            await connection.send_str(message)
