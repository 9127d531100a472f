"""The phones' server: the only part that listens beyond loopback. It has only the players' page."""

import asyncio
import re
import secrets
import socket
from collections import defaultdict
from collections.abc import Callable
from typing import cast

from aiohttp import web

from narrator.errors import NarratorError
from narrator.language import text
from narrator.web.app import Handler, guarded_app, start
from narrator.web.network import Joining
from narrator.web.sockets import Rate

MOST_CONNECTIONS = 300
# No one device can fill the server, yet a whole table fits behind one router.
MOST_PER_ADDRESS = 120
MOST_NEW_PER_SECOND = 100
COOKIE, COOKIE_SECONDS = "phone", 24 * 3600
# Four digits are quick to type, and browsers refuse none of these.
SHORT_PORTS = range(7001, 10_000)


def token_of(request: web.Request) -> str:
    """What the phone was given with the page, and is known by from then on."""
    token = request.cookies.get(COOKIE, "")
    return token if re.fullmatch("[0-9a-f]{32}", token) else ""


class PhoneServer:
    def __init__(self, on_socket: Handler) -> None:
        self._on_socket = on_socket
        self.joining: Joining | None = None
        self._serving: tuple[web.AppRunner, asyncio.Server] | None = None
        self._rates: dict[str, Rate] = defaultdict(lambda: Rate(MOST_NEW_PER_SECOND))

    async def open(self, address: str, port: int, key: str) -> Joining:
        await self.close()
        try:
            listener = _listen(address, port)
        except OSError:
            raise NarratorError(text("screens.bad_address", address=address)) from None
        joining = Joining(address, listener.getsockname()[1], key)

        @web.middleware
        async def greet(request: web.Request, handler: Handler) -> web.StreamResponse:
            response = await handler(request)
            if request.path == f"/{key}/":
                token = token_of(request) or secrets.token_hex(16)
                # Lax, or else scanning the code a second time would lose the seat.
                response.set_cookie(
                    COOKIE, token, max_age=COOKIE_SECONDS, path=request.path, httponly=True, samesite="Lax"
                )
            return response

        app = guarded_app(key, joining.host, "phone", self._on_socket)
        app.middlewares.insert(0, _one_request)
        app.middlewares.append(greet)
        runner = await start(app)
        server = await asyncio.get_running_loop().create_server(lambda: _Gate(self._let_in), sock=listener)
        self._serving, self.joining = (runner, server), joining
        return joining

    async def close(self) -> None:
        if self._serving:
            runner, server = self._serving
            server.close()
            for transport in self._transports():
                transport.abort()
            self._serving = self.joining = None
            await runner.cleanup()

    def _let_in(self, transport: asyncio.Transport) -> None:
        address, server = _peer(transport), self._serving and self._serving[0].server
        if server and self._rates[address].allows():
            others = [*map(_peer, self._transports())]
            if len(others) < MOST_CONNECTIONS and others.count(address) < MOST_PER_ADDRESS:
                transport.set_protocol(handler := server())
                handler.connection_made(transport)
                return
        transport.abort()

    def _transports(self) -> list[asyncio.Transport]:
        server = self._serving and self._serving[0].server
        return [each.transport for each in server.connections if each.transport] if server else []


class _Gate(asyncio.Protocol):
    """Looks at a connection before a byte of it is read."""

    def __init__(self, let_in: Callable[[asyncio.Transport], None]) -> None:
        self._let_in = let_in

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._let_in(cast(asyncio.Transport, transport))


@web.middleware
async def _one_request(request: web.Request, handler: Handler) -> web.StreamResponse:
    """One to a connection, so that the limits on connections hold for requests too."""
    try:
        response = await handler(request)
    except web.HTTPException as refusal:
        refusal.force_close()
        raise
    response.force_close()
    return response


def _peer(transport: asyncio.Transport) -> str:
    return str((transport.get_extra_info("peername") or [""])[0])


def _listen(address: str, port: int) -> socket.socket:
    """On the port of before if it is free, since phones remember it."""
    try:
        return socket.create_server((address, port or secrets.choice(SHORT_PORTS)))
    except OSError:
        return socket.create_server((address, 0))
