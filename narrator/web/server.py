"""Serves the laptop's page, on loopback only."""

import secrets
import socket
from collections.abc import Callable

from aiohttp import web

from narrator.errors import NarratorError
from narrator.language import text
from narrator.screens import html
from narrator.setup.roster import MAX_BYTES
from narrator.views.scene import View
from narrator.web.app import add_files, guarded_app, start
from narrator.web.host import Host
from narrator.web.network import LOOPBACK
from narrator.web.sockets import Socket
from narrator.words import PICTURES

# A browser opens six connections to a server. Each tab holds one, and keys and pictures need the rest.
MOST_TABS = 4


async def serve(host: Host, port: int, on_ready: Callable[[str], None]) -> None:
    """Runs until cancelled. `on_ready` gets the page's address, whose path is its password."""
    tabs: list[Socket] = []

    async def connect(request: web.Request) -> web.StreamResponse:
        page = Socket(8 * MAX_BYTES)
        tabs.append(page)
        for oldest in tabs[:-MOST_TABS]:
            oldest.drop()
        host.attach(page)
        try:
            return await page.serve(request, host.take)
        finally:
            tabs.remove(page)
            host.detach(page)

    async def recap(request: web.Request) -> web.Response:
        if not host.scene or host.scene.view is not View.END:
            raise web.HTTPNotFound(text=text("screens.no_recap"))
        page = html.recap_file(host.scene.public, dict(host.scene.scores))
        return web.Response(text=page, content_type="text/html")

    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise NarratorError(text("screens.bad_port", port=port, error=error)) from None
    token, address = secrets.token_hex(16), f"{LOOPBACK}:{listener.getsockname()[1]}"
    app = guarded_app(token, address, "laptop", connect)
    add_files(app, f"/{token}/pictures", PICTURES)
    app.router.add_get(f"/{token}/recap.html", recap)
    runner = await start(app)
    try:
        await web.SockSite(runner, listener).start()
        on_ready(f"http://{address}/{token}/")
        await host.run()
    finally:
        await runner.cleanup()
