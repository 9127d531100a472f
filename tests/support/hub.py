"""A stand-in for Hugging Face on loopback, which can be slow, hang up or refuse."""

import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

from huggingface_hub import constants

from narrator.storage import models


def real_files(*wanted):
    """The pinned files whose repository or name holds any of these words, from the user's own cache."""
    return {
        key: models.model_file(*key) for key in models.PINS if any(word in "/".join(key) for word in wanted)
    }


class Hub(ThreadingHTTPServer):
    """Serves `files`, which maps a repository and a name to a path. `cache` is the client's folder."""

    def __init__(self, files, cache):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.cache = files, cache
        self.bytes_a_second = None
        self.hang_up_after = None  # bytes of each answer
        self.status = None  # for every request
        self.only_main = False
        self.ranges = True
        self.sent = 0
        self.revisions = []

    @property
    def variables(self):
        return {"HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}", "HF_HUB_CACHE": str(self.cache)}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        template = self.variables["HF_ENDPOINT"] + "/{repo_id}/resolve/{revision}/{filename}"
        self._patches = [
            mock.patch.dict("os.environ", self.variables),
            mock.patch.multiple(
                constants, HF_HUB_CACHE=str(self.cache), HUGGINGFACE_CO_URL_TEMPLATE=template
            ),
        ]
        for patch in self._patches:
            patch.start()
        return self

    def __exit__(self, *_):
        for patch in self._patches:
            patch.stop()
        self.go_offline()

    def go_offline(self):
        self.shutdown()
        self.socket.close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        repo, revision, name = re.fullmatch("/(.+?)/resolve/(.+?)/(.+)", self.path).groups()
        hub.revisions.append(revision)
        path = hub.files.get((repo, name))
        if hub.status or not path or (hub.only_main and revision != "main"):
            self.send_error(hub.status or 404)
            return
        start = int(re.search(r"\d+", self.headers["Range"])[0]) if hub.ranges else 0
        self.send_response(206 if hub.ranges else 200)
        self.send_header("Content-Length", path.stat().st_size - start)
        self.end_headers()
        with suppress(ConnectionError), path.open("rb") as file:
            file.seek(start)
            while block := file.read(hub.hang_up_after or (hub.bytes_a_second or 10_000_000) // 10):
                hub.sent += len(block)
                self.wfile.write(block)
                if hub.hang_up_after:
                    return
                if hub.bytes_a_second:
                    time.sleep(0.1)

    def log_message(self, *_):
        pass
