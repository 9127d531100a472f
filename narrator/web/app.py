"""What the laptop's server and the phones' server share: an app that answers only its own page."""

import logging
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError

from narrator.language import text
from narrator.screens import html
from narrator.web.sockets import SOCKETS

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

IDLE_SECONDS = 5
HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With "no-referrer", some browsers would not name a POST's origin.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

# A garbled request is no fault of ours, and must not fill the terminal.
_log = logging.getLogger(__name__)
_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


def guarded_app(key: str, host: str, device: str, on_socket: Handler) -> web.Application:
    """An app under /key/ that answers only the page of `device`, at its own `host` (address:port)."""
    page = html.render("page", device=device)

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.path.partition("/")[2].partition("/")[0]
        # A POST must name its origin. The Host check stops DNS rebinding.
        origin = request.headers.get("Origin", None if request.method == "POST" else f"http://{host}")
        ours = (request.host, origin) == (host, f"http://{host}")
        if not (ours and secrets.compare_digest(given.lower().encode(errors="replace"), key.encode())):
            raise web.HTTPForbidden(text=text("screens.wrong_address"))
        if given != key or request.path == f"/{key}":
            # It was typed by hand, with capitals or without its last slash.
            raise web.HTTPFound(f"/{key}/")
        return await handler(request)

    async def secure(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    async def index(request: web.Request) -> web.Response:
        return web.Response(text=page, content_type="text/html")

    async def receive(request: web.Request) -> web.Response:
        if socket := app[SOCKETS].get(request.match_info["page"]):
            return await socket.receive(request)
        raise web.HTTPGone

    app = web.Application(middlewares=[guard])
    app[SOCKETS] = {}
    app.on_response_prepare.append(secure)
    app.router.add_get(f"/{key}/", index)
    socket = app.router.add_resource(f"/{key}/socket/{{page:[0-9a-f]{{32}}}}")
    socket.add_route("GET", on_socket)
    socket.add_route("POST", receive)
    add_files(app, f"/{key}/static", html.STATIC)
    return app


def add_files(app: web.Application, path: str, folder: Path) -> None:
    """The folder is listed once, so no path that a request makes up ever reaches the file system."""
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*.*")}

    async def send(request: web.Request) -> web.FileResponse:
        if file := files.get(request.match_info["name"]):
            return web.FileResponse(file)
        raise web.HTTPNotFound

    app.router.add_get(f"{path}/{{name:.+}}", send)


async def start(app: web.Application) -> web.AppRunner:
    """A socket's handler is cancelled when its page goes, which is how we learn of that at once."""
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=_log,
        handler_cancellation=True,
        keepalive_timeout=IDLE_SECONDS,
        shutdown_timeout=0.1,
    )
    await runner.setup()
    return runner
