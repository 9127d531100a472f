"""The page's end of a socket, as static/socket.js has it."""

import asyncio
import json
import secrets
from contextlib import suppress

import aiohttp
from yarl import URL


class PageSocket:
    """Iterating gives each message, and answers the pulses meanwhile."""

    @classmethod
    async def open(cls, session, url, headers=()):
        """`url` is the page's. A header whose value is None is left out."""
        self = cls()
        self._session, self.url = session, URL(url) / "socket" / secrets.token_hex(16)
        headers = {"Origin": str(self.url.origin()), **dict(headers)}
        self._headers = {name: value for name, value in headers.items() if value is not None}
        self._stream = await session.get(
            self.url,
            headers=self._headers,
            timeout=aiohttp.ClientTimeout(),
            read_bufsize=2**20,
            raise_for_status=True,
        )
        self._in_order = asyncio.Lock()
        return self

    async def __aiter__(self):
        pulses = 0
        with suppress(aiohttp.ClientError):
            async for line in self._stream.content:
                if line.startswith(b"data: {"):
                    yield line.removeprefix(b"data: ").removesuffix(b"\n").decode()
                elif line == b"event: pulse\n" and (pulses := pulses + 1) % 2 == 0:
                    await self.send_json({"action": "alive"})

    async def send(self, body):
        """Returns the status of the reply."""
        async with self._in_order, self._session.post(self.url, data=body, headers=self._headers) as reply:
            return reply.status

    async def send_json(self, message):
        return await self.send(json.dumps(message, ensure_ascii=False))

    def stop_reading(self):
        self._stream.connection.transport.pause_reading()

    async def close(self):
        self._stream.close()
