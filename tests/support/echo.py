"""The way from a laptop's speakers to its microphone, simulated: clipping, two clocks and a room.

As a program, it is a virtual room's microphone: it mixes the table's sound with that echo.
"""

import json
import os
import select
import signal
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import soxr

from narrator.audio.samples import to_samples, to_signal
from narrator.hearing.sound import HEARING_RATE

# What the sound card and this program add to every echo.
OWN_DELAY_MS = 40


@dataclass(frozen=True)
class Acoustics:
    """The voice is played at an RMS of 0.125, with peaks of up to 0.85."""

    gain: float = 1.0
    # How much faster the microphone's clock runs than the speakers'.
    drift_ppm: float = 80
    # The speakers cut off every peak at this level.
    clip: float = 0.4
    # Seconds for the reverberation to fall by 60 dB, and how far it lies below the direct sound.
    rt60: float = 0.45
    reverberation_db: float = -8
    seed: int = 0

    def clock(self, rate):
        """Turns sound at `rate` into what the microphone makes of it."""
        return soxr.ResampleStream(rate, HEARING_RATE * (1 + self.drift_ppm / 1e6), 1, quality="LQ")

    def response(self):
        """Small speakers with no bass, some reflections from the table, and a diffuse tail."""
        rng = np.random.default_rng(self.seed)
        time = np.arange(round(self.rt60 * HEARING_RATE)) / HEARING_RATE
        response = rng.normal(size=len(time)) * 10 ** (-3 * time / self.rt60) * (time > 0.008)
        response *= 10 ** (self.reverberation_db / 20) / np.linalg.norm(response)
        response[4] = 1
        response[rng.integers(8, 120, 4)] += rng.uniform(-0.35, 0.35, 4)
        hertz = np.fft.rfftfreq(len(time), 1 / HEARING_RATE)
        response = np.fft.irfft(np.fft.rfft(response) * (1j * hertz / (1j * hertz + 150)) ** 2, len(time))
        return self.gain * response / np.linalg.norm(response)


class Echo:
    """Call it with each piece of what is played at `rate`, for the next piece of the echo at 16 kHz."""

    def __init__(self, acoustics, rate):
        self._clip, self._response = acoustics.clip, acoustics.response()
        self._clock = acoustics.clock(rate)
        self._ringing = np.zeros(len(self._response) - 1)

    def __call__(self, played):
        sound = self._clock.resample_chunk(played.clip(-self._clip, self._clip).astype(np.float32))
        length = len(sound) + len(self._ringing)
        size = 1 << length.bit_length()
        echo = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(self._response, size))[:length]
        echo[: len(self._ringing)] += self._ringing
        self._ringing = echo[len(sound) :]
        return echo[: len(sound)].astype(np.float32)


def main():
    """The microphone's clock is the pace at which this writes, so no buffer can run dry on a busy machine."""
    rate, echo_ms, fields = json.loads(sys.argv[1])
    acoustics, heard = Acoustics(**fields), {"echo": True}
    signal.signal(signal.SIGUSR1, lambda *_: heard.update(echo=False))
    signal.signal(signal.SIGUSR2, lambda *_: heard.update(echo=True))
    echo, clock = Echo(acoustics, rate), acoustics.clock(rate)
    record = ["parec", "--raw", "--format=s16le", f"--rate={rate}", "--channels=1", "--latency-msec=10"]
    pipes = [
        subprocess.Popen([*record, f"--device={sink}.monitor"], stdout=subprocess.PIPE).stdout
        for sink in ("speakers", "table")
    ]
    for pipe in pipes * 2:  # Once both flow, they are emptied, so that they go on from the same moment.
        select.select([pipe], [], [])
        os.read(pipe.fileno(), 1 << 20)
    under_way = np.zeros(HEARING_RATE * max(echo_ms - OWN_DELAY_MS, 0) // 1000, np.float32)
    while all(chunks := [pipe.read(2 * (rate // 50)) for pipe in pipes]):
        played, table = (to_signal(np.frombuffer(chunk, np.int16)) for chunk in chunks)
        sound, under_way = clock.resample_chunk(table), np.append(under_way, echo(played))
        if heard["echo"]:
            sound += under_way[: len(sound)]
        under_way = under_way[len(sound) :]
        sys.stdout.buffer.write(to_samples(sound).tobytes())
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
