"""Fetches, in the background, the models that this laptop lacks, and tells how far each has come."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from narrator import background
from narrator.audio import piper_voice
from narrator.errors import NarratorError
from narrator.hearing import convert
from narrator.hearing.recogniser import CAREFUL_MODEL, QUICK_MODEL
from narrator.isolation import Isolated
from narrator.language import text
from narrator.storage import models

MB = 1_000_000
RETRY_SECONDS = 60


class Part(StrEnum):
    """In the order in which they are fetched."""

    VOICE = "voice"
    QUICK = "quick"
    CAREFUL = "careful"


class Stage(StrEnum):
    WAITING = "waiting"
    FETCHING = "fetching"
    PREPARING = "preparing"
    READY = "ready"
    FAILED = "failed"


class Source(NamedTuple):
    repo: str
    files: tuple[str, ...]


@dataclass(frozen=True)
class Download:
    part: Part
    size: int  # This and `done` are whole megabytes, so that a page is not redrawn for every packet.
    done: int = 0
    stage: Stage = Stage.WAITING
    reason: str = ""  # why the last try failed

    @property
    def awaited(self) -> bool:
        return self.stage is not Stage.READY

    @property
    def label(self) -> str:
        return text(f"laptop.download.part.{self.part}")

    @property
    def status(self) -> str:
        return text(f"laptop.download.stage.{self.stage}", done=self.done, size=self.size)


def missing(voice: str) -> dict[Part, Source]:
    """What can't be loaded until it has been fetched or converted."""
    sources = {}
    if voice in piper_voice.MODELS:
        source = Source(piper_voice.REPO, piper_voice.files(voice))
        if not all(models.found(source.repo, name) for name in source.files):
            sources[Part.VOICE] = source
    for part, repo in ((Part.QUICK, QUICK_MODEL), (Part.CAREFUL, CAREFUL_MODEL)):
        if not convert.is_converted(repo):
            sources[part] = Source(repo, convert.SOURCES)
    return sources


class Downloader:
    """Tries until all has come, or until it is closed. `on_arrival` is called in the background."""

    def __init__(self, sources: dict[Part, Source], on_arrival: Callable[[Part], None]) -> None:
        self._sources, self._on_arrival = sources, on_arrival
        self._downloads = {
            part: Download(part, sum(models.PINS[repo, name].size for name in files) // MB)
            for part, (repo, files) in sources.items()
        }
        self._process = Isolated(text("laptop.subject.download"), patience=900)
        self._closed = threading.Event()
        background.start(self._run)

    @property
    def downloads(self) -> tuple[Download, ...]:
        """Empty once all has come."""
        return tuple(self._downloads.values()) if self._awaited() else ()

    def close(self) -> None:
        self._closed.set()
        self._process.close()

    def _awaited(self) -> list[Part]:
        return [part for part, download in self._downloads.items() if download.awaited]

    def _run(self) -> None:
        while not self._closed.is_set():
            for part in self._awaited():
                try:
                    self._bring(part)
                except NarratorError as error:
                    download = self._downloads[part]
                    self._downloads[part] = replace(download, stage=Stage.FAILED, reason=str(error))
            if self._awaited():
                self._closed.wait(RETRY_SECONDS)
            else:
                self.close()

    def _bring(self, part: Part) -> None:
        repo, files = self._sources[part]
        size = self._downloads[part].size
        earlier = 0

        def note(done: int) -> None:
            self._downloads[part] = Download(part, size, (earlier + done) // MB, Stage.FETCHING)

        for name in files:
            self._process.follow(note, models.fetch, repo, name)
            earlier += models.PINS[repo, name].size
        self._downloads[part] = Download(part, size, size, Stage.PREPARING)
        if part is not Part.VOICE:
            self._process.call(convert.convert, repo)
        self._on_arrival(part)
        self._downloads[part] = Download(part, size, size, Stage.READY)
