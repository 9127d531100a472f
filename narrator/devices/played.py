"""The last few seconds that the speakers were given, to compare with what the microphone hears."""

import math
import threading

import numpy as np

from narrator.devices.messages import Played
from narrator.hearing.sound import HEARING_RATE, Sound

KEPT = 5 * HEARING_RATE
# Samples on either side from which one between two samples is worked out.
REACH = 32


class PlayedSound:
    """Samples are numbered from the first that was played. Any that is not kept reads as silence."""

    def __init__(self) -> None:
        self._sound = np.zeros(KEPT, np.float32)
        self._voiced = np.zeros(KEPT, bool)
        self._end = 0
        self._when = -math.inf
        self._lock = threading.Lock()

    def add(self, report: Played) -> None:
        count = len(report.sound)
        with self._lock:
            self._sound = np.append(self._sound, report.sound)[-KEPT:]
            self._voiced = np.append(self._voiced, np.full(count, report.voiced))[-KEPT:]
            self._end += count
            self._when = report.when

    @property
    def until(self) -> float:
        """When the last sample that is known here will have been heard."""
        return self._when

    def number_at(self, when: float) -> float:
        """The sample that left the speakers at that time, to within the devices' jitter."""
        with self._lock:
            return self._end + (when - self._when) * HEARING_RATE

    def voiced(self, start: float, end: float) -> bool:
        """Whether more than ambience was played between these samples."""
        with self._lock:
            first = self._end - KEPT
            return bool(self._voiced[max(round(start) - first, 0) : max(round(end) - first, 0)].any())

    def before(self, end: float, count: int) -> Sound:
        """The `count` samples that end at `end`, which may lie between two."""
        whole = math.floor(end)
        sound = np.zeros(count + 2 * REACH, np.float32)
        with self._lock:
            start = whole - count - REACH - (self._end - KEPT)
            kept = self._sound[max(start, 0) : max(start + len(sound), 0)]
        sound[max(-start, 0) :][: len(kept)] = kept
        if whole == end or not kept.any():
            return sound[REACH:-REACH]
        taps = np.arange(-REACH, REACH + 1) - (end - whole)
        window = np.cos(np.pi * taps / (2 * REACH + 2)) ** 2
        return np.correlate(sound, (np.sinc(taps) * window).astype(np.float32))
