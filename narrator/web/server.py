"""Serves the laptop's page, on loopback only."""

import secrets
import socket
from collections.abc import Callable

from aiohttp import web

from narrator.errors import NarratorError
from narrator.screens import html
from narrator.setup.roster import MAX_BYTES
from narrator.views.scene import View
from narrator.web.host import Host
from narrator.web.network import LOOPBACK
from narrator.web.sockets import Socket, guarded_app
from narrator.words import PICTURES

LOST = "The narrator is not running. Start it again, and it will offer this game back."


async def serve(host: Host, port: int, on_ready: Callable[[str], None]) -> None:
    """Runs until cancelled. `on_ready` gets the page's address, whose path is its password."""

    async def connect(request: web.Request) -> web.StreamResponse:
        page = Socket(8 * MAX_BYTES)
        host.attach(page)
        try:
            return await page.serve(request, host.take)
        finally:
            host.detach(page)

    async def recap(request: web.Request) -> web.Response:
        if not host.scene or host.scene.view is not View.END:
            raise web.HTTPNotFound(text="There is a recap only when the game is over.")
        page = html.recap_file(host.scene.public, dict(host.scene.scores))
        return web.Response(text=page, content_type="text/html")

    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise NarratorError(f"Can't use port {port}: {error}") from None
    token, address = secrets.token_urlsafe(16), f"{LOOPBACK}:{listener.getsockname()[1]}"
    app = guarded_app(token, address, html.render("page", device="laptop", lost=LOST), connect)
    app.router.add_static(f"/{token}/pictures", PICTURES)
    app.router.add_get(f"/{token}/recap.html", recap)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        on_ready(f"http://{address}/{token}/")
        await host.run()
    finally:
        await runner.cleanup()
