"""A two-way line to a page: a stream of server-sent events down, and one POST for each message up.

It is plain HTTP, since Safari can fail to open a WebSocket to an address on the local network.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web
from pydantic import BaseModel, ValidationError

# A page takes three seconds without a pulse to mean that the laptop has gone. It answers every other one.
PULSE = 1.0
# A page that has sent nothing for this long is dropped.
SILENCE = 6.0


class Message(BaseModel, frozen=True):
    """What a page sends."""

    action: str
    item: str = ""
    value: str = ""
    prompt: int = 0


class Rate:
    def __init__(self, most_per_second: int) -> None:
        self._times: deque[float] = deque(maxlen=most_per_second)

    def allows(self) -> bool:
        now = time.monotonic()
        if len(self._times) == self._times.maxlen and now - self._times[0] < 1:
            return False
        self._times.append(now)
        return True


class Socket:
    """Holds only the latest message, so a slow page misses frames and delays nobody else."""

    def __init__(self, most_bytes: int, rate: Rate | None = None) -> None:
        self._most_bytes, self._rate = most_bytes, rate
        self._transport: asyncio.Transport | None = None
        self._take: Callable[[Message], None] = lambda message: None
        self._latest = ""
        self._fresh, self._alive = asyncio.Event(), asyncio.Event()

    def show(self, message: str) -> None:
        """`message` is JSON, on one line."""
        self._latest = message
        self._fresh.set()

    async def serve(self, request: web.Request, take: Callable[[Message], None]) -> web.StreamResponse:
        """Pass each message to `take`, until the page leaves, sends nonsense or passes a limit."""
        sockets, page = request.app[SOCKETS], request.match_info["page"]
        if page in sockets:
            raise web.HTTPConflict
        sockets[page], self._transport, self._take = self, request.transport, take
        # It is never compressed, which would make a message's size depend on what it says.
        stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        try:
            with suppress(ConnectionError):
                await stream.prepare(request)
                await self._keep_up(stream)
        finally:
            del sockets[page]
            self.drop()
        return stream

    def drop(self) -> None:
        """With no goodbye, for which a page that has stopped reading could keep us waiting."""
        if self._transport:
            self._transport.abort()

    async def receive(self, request: web.Request) -> web.Response:
        message = await self._read(request)
        if not message:
            self.drop()
            raise web.HTTPBadRequest
        self._alive.set()
        # "alive" only answers a pulse, and "again" asks for the latest message once more.
        if message.action == "again":
            self.show(self._latest)
        elif message.action != "alive":
            self._take(message)
        return web.Response(status=204)

    async def _read(self, request: web.Request) -> Message | None:
        if not 0 < (request.content_length or 0) < self._most_bytes:
            return None
        if self._rate and not self._rate.allows():
            return None
        try:
            async with asyncio.timeout(SILENCE):
                body = await request.content.readexactly(request.content_length or 0)
            return Message.model_validate_json(body)
        except (ValidationError, EOFError, OSError, web.RequestPayloadError):
            return None

    async def _keep_up(self, stream: web.StreamResponse) -> None:
        writers = [asyncio.create_task(write(stream)) for write in (self._send, self._pulse)]
        try:
            with suppress(TimeoutError):
                while True:
                    async with asyncio.timeout(SILENCE):
                        await self._alive.wait()
                    self._alive.clear()
        finally:
            for writer in writers:
                writer.cancel()

    async def _send(self, stream: web.StreamResponse) -> None:
        with suppress(ConnectionError):
            while await self._fresh.wait():
                self._fresh.clear()
                await stream.write(f"data: {self._latest}\n\n".encode())

    async def _pulse(self, stream: web.StreamResponse) -> None:
        """Pulses keep the time of the connection, whatever else is sent, so they tell a listener nothing."""
        with suppress(ConnectionError):
            while True:
                await asyncio.sleep(PULSE)
                await stream.write(b"event: pulse\ndata: .\n\n")


# The open sockets, each under the random name that its page chose for it.
SOCKETS = web.AppKey("sockets", dict[str, Socket])
