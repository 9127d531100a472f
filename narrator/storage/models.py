"""Finds model files: in the folder that NARRATOR_MODELS names, or else fetched once from Hugging Face.

They are kept in Hugging Face's cache. Its client can't take up a download that an earlier run began, so
they are streamed here, through that client's session.
"""

import hashlib
import os
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from narrator.errors import NarratorError
from narrator.language import text

CHUNK = 1 << 17


class ModelMissingError(NarratorError):
    pass


class Pin(NamedTuple):
    revision: str
    size: int
    sha256: str


def _pins() -> dict[tuple[str, str], Pin]:
    repos = tomllib.loads((resources.files("narrator.storage") / "models.toml").read_text(encoding="utf-8"))
    return {
        (repo, name): Pin(entry["revision"], size, sha256)
        for repo, entry in repos.items()
        for name, (size, sha256) in entry["files"].items()
    }


PINS = _pins()


def model_file(repo: str, name: str) -> Path:
    """The file `name` of `repo`. The network is touched only if no sound copy is here."""
    if path := found(repo, name):
        return path
    if (repo, name) not in PINS and not os.environ.get("NARRATOR_MODELS"):
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(repo, name))  # Benchmarks compare narrator with other models.

    from tqdm import tqdm

    size = PINS[repo, name].size if (repo, name) in PINS else None
    with tqdm(desc=name, total=size, unit="B", unit_scale=True, leave=False, disable=None) as bar:
        for done in fetch(repo, name):
            bar.update(done - bar.n)
    return _place(repo, name)


def found(repo: str, name: str) -> Path | None:
    if folder := os.environ.get("NARRATOR_MODELS"):
        path = Path(folder, repo, name)
        return path if path.is_file() else None
    with suppress(OSError):
        for snapshot in _snapshots(repo).iterdir():
            if (pin := PINS.get((repo, name))) and _matches(snapshot / name, pin):
                return snapshot / name
    return None


def fetch(repo: str, name: str) -> Iterator[int]:
    """Fetches a pinned file unless it is here, and yields how many of its bytes have come so far."""
    if found(repo, name):
        return
    if folder := os.environ.get("NARRATOR_MODELS"):
        raise ModelMissingError(text("laptop.models.not_in_folder", path=Path(folder, repo, name)))
    try:
        yield from _fetch_alone(repo, name)
    except ModelMissingError:
        raise
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        if isinstance(error, OSError) and error.errno:
            message = text("laptop.models.cannot_store", folder=_snapshots(repo), reason=error.strerror)
        else:
            message = text("laptop.models.unreachable", repo=repo, reason=str(error) or repr(error))
        raise ModelMissingError(message) from error


def _fetch_alone(repo: str, name: str) -> Iterator[int]:
    pin = PINS[repo, name]
    path = _place(repo, name).resolve()  # The hub's client leaves a link there.
    path.parent.mkdir(parents=True, exist_ok=True)
    partial, lock = Path(f"{path}.partial"), FileLock(f"{path}.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:  # Another narrator is fetching it.
            yield _size(partial)
    try:
        if _matches(path, pin):
            return
        while (before := _size(partial)) < pin.size:
            try:
                yield from _append(repo, name, partial)
            except Exception:
                # A broken connection is tried again for as long as each try brings more.
                if _size(partial) <= before:
                    raise
            if _size(partial) <= before:
                break
        if not _matches(partial, pin):
            partial.unlink()
            raise ModelMissingError(text("laptop.models.wrong_file", repo=repo, name=name))
        partial.replace(path)
    finally:
        lock.release()


def _append(repo: str, name: str, partial: Path) -> Iterator[int]:
    from huggingface_hub import constants, get_session, hf_hub_url

    headers = {"Accept-Encoding": "identity", "Range": f"bytes={_size(partial)}-"}
    # A mirror may keep only the newest commit. The digest tells whether the file is the same.
    for revision in (PINS[repo, name].revision, "main"):
        url, timeout = hf_hub_url(repo, name, revision=revision), constants.HF_HUB_DOWNLOAD_TIMEOUT
        with get_session().stream("GET", url, headers=headers, timeout=timeout) as response:
            if response.is_success:
                resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
                with partial.open("ab" if resumed else "wb") as file:
                    for chunk in response.iter_bytes(CHUNK):
                        file.write(chunk)
                        yield file.tell()
                return
    answer = f"{response.status_code} {response.reason_phrase}"
    raise ModelMissingError(text("laptop.models.refused", repo=repo, answer=answer))


def _snapshots(repo: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, f"models--{repo.replace('/', '--')}", "snapshots")


def _place(repo: str, name: str) -> Path:
    return _snapshots(repo) / PINS[repo, name].revision / name


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _matches(path: Path, pin: Pin) -> bool:
    if _size(path) != pin.size:
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == pin.sha256
