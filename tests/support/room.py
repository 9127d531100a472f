"""A virtual sound card for tests and benchmarks: a private PulseAudio that touches no real device.

    with VirtualRoom() as room, room.as_default(), Speakers() as speakers, room.recording() as tape:
        speakers.play(...)
        room.say(*guest_voice("I vote for Ben"))

Programs in the room play into the sink "speakers", and their microphone hears the sink "table".
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np

from narrator.audio import piper_voice
from narrator.audio.samples import RATE, to_samples
from narrator.audio.voice import Voice
from narrator.hearing.sound import HEARING_RATE

PROGRAMS = ("pulseaudio", "pactl", "pacat", "setpriv")
AVAILABLE = all(map(shutil.which, PROGRAMS))
SINKS = {"speakers": "speakers", "microphone": "table"}
GUEST = "ljspeech"
# PulseAudio's volume is cubic, so this turns full-scale noise down to -70 dBFS.
HISS_VOLUME = 5400


def wait_until(condition, timeout=20):
    """Returns the seconds that it took."""
    start = time.monotonic()
    while not condition():
        if time.monotonic() - start > timeout:
            raise TimeoutError(f"Still not so after {timeout} s")
        time.sleep(0.005)
    return time.monotonic() - start


@cache
def _guest():
    return Voice(GUEST, piper_voice.Piper(GUEST))


def guest_voice(text):
    """The samples and rate of `text` in a voice that is not the narrator's."""
    return _guest().render(text), RATE


@cache
def music():
    """Eight bars of chords, bass and drums at 16 kHz, with an RMS of 1."""
    rng = np.random.default_rng(0)
    time = np.arange(HEARING_RATE // 2) / HEARING_RATE

    def note(semitones):
        hertz = 220 * 2 ** (semitones / 12)
        return sum(np.sin(2 * np.pi * n * hertz * time) / n for n in range(1, 7)) * np.exp(-3 * time)

    beats = []
    for chord in [(0, 3, 7), (-4, 0, 3), (3, 7, 10), (-2, 2, 5)] * 2:
        for beat in range(4):
            drum = rng.normal(size=len(time)) if beat % 2 else 2 * np.sin(2 * np.pi * 60 * time)
            notes = [*chord, chord[0] - 24, rng.choice(chord) + 12]
            beats.append(sum(map(note, notes)) + 2 * drum * np.exp(-25 * time))
    sound = np.concatenate(beats)
    return sound / sound.std()


class Tape:
    """What the speakers have played since the recording began."""

    def __init__(self, path, rate, channels):
        self.rate = rate
        self._path = path
        self._channels = channels

    def samples(self):
        """So far. With several channels, a column for each."""
        frames = self._path.stat().st_size // (2 * self._channels)
        samples = np.fromfile(self._path, np.int16, frames * self._channels)
        return samples if self._channels == 1 else samples.reshape(-1, self._channels)

    def began(self):
        """When its first sample was played, on the `time.monotonic` clock, to within a few ms."""
        guesses = []
        for _ in range(100):
            seconds = self._path.stat().st_size / (self.rate * 2 * self._channels)
            guesses.append(time.monotonic() - seconds)
            time.sleep(0.003)
        return min(guesses)

    def sounds(self):
        """When each sample that is not silent was played, on the same clock."""
        return self.began() + np.flatnonzero(np.abs(self.samples()) > 100) / self.rate

    def run_on(self, seconds):
        """Waits until that much more is on the tape."""
        size = self._path.stat().st_size + seconds * self.rate * 2 * self._channels
        wait_until(lambda: self._path.stat().st_size >= size)


class VirtualRoom:
    """With `echo_ms`, the microphone also hears the speakers, about that much later.

    That echo is an exact copy, unless an `echo.Acoustics` gives it clipping, drift and reverberation. The
    devices of such a room can't be unplugged. Without `hiss`, a quiet microphone gives pure zeros.

    PortAudio takes any PulseAudio device to run at 44,100 Hz, so only at that rate does the card get
    PyAudio's samples untouched.
    """

    def __init__(self, echo_ms=None, rate=44100, channels=1, acoustics=None, hiss=True):
        self.rate = rate
        self._acoustics, self._hiss = acoustics, hiss
        self._channels = channels
        self._echo_ms = echo_ms
        self._modules = {}
        self._processes = []

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="room"))  # not pytest's: a socket's path must be short
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in reversed(self._processes):
            process.kill()
            process.wait()
        shutil.rmtree(self._folder)

    @property
    def env(self):
        """The whole environment for a subprocess that is to be in this room."""
        return {**os.environ, **self.variables}

    def as_default(self):
        """A context in which the devices that this process opens are the room's."""
        return mock.patch.dict(os.environ, self.variables)

    def say(self, samples, rate, wait=True):
        """Speaks mono samples, int16 or float, into the microphone. Without `wait`, returns at once."""
        with tempfile.TemporaryFile(dir=self._folder) as file:
            file.write((samples if samples.dtype == np.int16 else to_samples(samples)).tobytes())
            file.seek(0)
            process = self._spawn("pacat", "--device=table", *_raw(rate, 1), stdin=file)
        if wait and process.wait(len(samples) / rate + 20):
            raise RuntimeError("The room has no microphone to speak into")

    def play_music(self, level=0.005, seconds=900):
        """Background music at the microphone, with that RMS. A guest's own voice is at 0.125."""
        self.say(np.resize(to_samples(level * music()), seconds * HEARING_RATE), HEARING_RATE, wait=False)

    def mute(self, device, muted=True):
        """Works the system's own switch."""
        kind, name = (
            ("sink", "speakers") if device == "speakers" else ("source", self.variables["PULSE_SOURCE"])
        )
        self._pactl(f"set-{kind}-mute", name, str(int(muted)))

    def silence_echo(self, silenced=True):
        """As a loudspeaker's own knob does, unknown to the system. It needs `acoustics`."""
        self._air.send_signal(signal.SIGUSR1 if silenced else signal.SIGUSR2)

    @contextmanager
    def recording(self, device="speakers"):
        """Gives a running `Tape`, which can still be read after the block, while the room lasts."""
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
            options = [
                f"--device={SINKS[device]}.monitor",
                "--latency-msec=20",
                *_raw(self.rate, self._channels),
            ]
            process = self._spawn("pacat", "--record", *options, stdout=file)
        tape = Tape(Path(file.name), self.rate, self._channels)
        try:
            tape.run_on(0.01)
            yield tape
        finally:
            process.terminate()
            process.wait()

    def unplug(self, device):
        """`device` is "speakers" or "microphone"."""
        self._pactl("unload-module", self._modules.pop(device))

    def plug(self, device):
        self._modules[device] = self._add_sink(SINKS[device], self._channels if device == "speakers" else 1)
        if device == "microphone" and self._hiss:
            options = ["--device=table", f"--volume={HISS_VOLUME}", *_raw(self.rate, 1)]
            self._spawn("pacat", *options, "/dev/urandom")
        if self._echo_ms is not None and not self._acoustics and len(self._modules) == len(SINKS):
            route = "source=speakers.monitor sink=table source_dont_move=1 sink_dont_move=1"
            self._pactl(
                "load-module", "module-loopback", route, f"latency_msec={self._echo_ms} adjust_time=0"
            )

    def add_microphone(self, name, bus, hears):
        """One more, which hears the sink of that name, and becomes the system's default."""
        options = f"master={hears}.monitor source_name={name} source_properties=device.bus={bus}"
        self._pactl("load-module", "module-remap-source", options)
        self._pactl("set-default-source", name)

    def stall(self):
        """Freezes the card: its devices stay, but take and give nothing."""
        self._server.send_signal(signal.SIGSTOP)

    def wake(self):
        self._server.send_signal(signal.SIGCONT)

    def _start(self):
        folder = self._folder
        files = {
            # Without this, an unplugged device's streams would be moved to the other sink.
            "daemon.conf": "rescue-streams=no\nexit-idle-time=-1\nuse-pid-file=no\nenable-shm=no\n"
            "high-priority=no\nrealtime-scheduling=no\n",
            "client.conf": f"autospawn=no\ncookie-file={folder}/cookie\n",
            "alsa.conf": "pcm.default.type pulse\nctl.default.type pulse\n",
        }
        for name, text in files.items():
            (folder / name).write_text(text)
        self.variables = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_CLIENTCONFIG": f"{folder}/client.conf",
            "PULSE_SINK": "speakers",
            "PULSE_SOURCE": "table.monitor",
            "ALSA_CONFIG_PATH": f"{folder}/alsa.conf",
            "JACK_DEFAULT_SERVER": folder.name,  # none, so that a backend can't fall back on a real one
        }
        private = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "PULSE_CONFIG": f"{folder}/daemon.conf",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }
        protocol = f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1"
        # setpriv: the card goes when the thread that made the room does, even by kill -9.
        command = ["setpriv", "--pdeathsig=KILL", "pulseaudio", "-n", "--load", protocol]
        self._server = self._spawn(*command, env=private)
        wait_until((folder / "socket").exists)
        # Streams follow the server's default device when it goes, so the default is one that nobody uses.
        self._add_sink("spare", self._channels)
        self._pactl("set-default-sink", "spare")
        self._pactl("set-default-source", "spare.monitor")
        for device in SINKS:
            self.plug(device)
        if self._acoustics:
            self._start_acoustics()

    def _start_acoustics(self):
        path, form = self._folder / "microphone", f"format=s16le rate={HEARING_RATE} channels=1"
        self._pactl("load-module", "module-pipe-source", f"source_name=microphone file={path}", form)
        self.variables["PULSE_SOURCE"] = "microphone"
        task = json.dumps([self.rate, self._echo_ms or 0, asdict(self._acoustics)])
        with path.open("wb") as pipe:
            command = [sys.executable, "-m", "tests.support.echo", task]
            self._air = self._spawn(*command, cwd=Path(__file__).parents[2], stdout=pipe)
        record = ["pacat", "--record", "--latency-msec=20", *_raw(HEARING_RATE, 1)]
        with self._spawn(*record, stdout=subprocess.PIPE) as first:
            first.stdout.read(2)
            first.kill()

    def _add_sink(self, name, channels):
        return self._pactl(
            "load-module",
            "module-null-sink",
            f"sink_name={name} sink_properties=device.description={name}",
            f"format=s16le rate={self.rate} channels={channels}",
            "norewinds=1",  # or else an idle sink runs 2 s ahead, and rewrites what was already recorded
        )

    def _spawn(self, *command, env=None, **streams):
        process = subprocess.Popen(command, env=env or self.env, stderr=subprocess.DEVNULL, **streams)
        self._processes.append(process)
        return process

    def _pactl(self, *arguments):
        return subprocess.check_output(["pactl", *arguments], env=self.env, text=True, timeout=20).strip()


def _raw(rate, channels):
    return "--raw", "--format=s16le", f"--rate={rate}", f"--channels={channels}"
