"""PyAudio and miniaudio behind one interface. Either may hang or print, so only the worker calls them."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Protocol

import miniaudio
from speech_recognition import AudioSource, Microphone

from narrator.audio.samples import Samples
from narrator.devices.messages import Kind
from narrator.devices.sources import MiniaudioMicrophone

BLOCK_MS = 20

Fill = Callable[[int], Samples]  # gives that many samples


@dataclass(frozen=True)
class Output:
    rate: int
    latency: float  # seconds from asking for a sample to its being heard
    run: Callable[[Fill], None]  # never returns


class Backend(Protocol):
    def devices(self, kind: Kind) -> dict[str, Any]:
        """The backend's own handles, by name."""

    def default_microphone(self) -> str: ...

    def open_output(self, device: str | None) -> Output: ...

    def open_input(self, device: str | None) -> AudioSource: ...


class PyAudio:
    def __init__(self) -> None:
        import pyaudio

        self._audio = pyaudio.PyAudio()
        self._format = pyaudio.paInt16

    def devices(self, kind: Kind) -> dict[str, Any]:
        channels = "maxOutputChannels" if kind == "speakers" else "maxInputChannels"
        api = self._audio.get_default_host_api_info()["index"]  # Windows lists a device once for each API
        found = map(self._audio.get_device_info_by_index, range(self._audio.get_device_count()))
        return {info["name"]: info for info in found if info[channels] and info["hostApi"] == api}

    def default_microphone(self) -> str:
        return str(self._audio.get_default_input_device_info()["name"])

    def open_output(self, device: str | None) -> Output:
        info = self.devices("speakers")[device] if device else self._audio.get_default_output_device_info()
        rate, channels = int(info["defaultSampleRate"]), min(info["maxOutputChannels"], 2)
        block = rate * BLOCK_MS // 1000
        stream = self._audio.open(
            rate,
            channels,
            self._format,
            output=True,
            output_device_index=info["index"],
            frames_per_buffer=block,
        )

        def run(fill: Fill) -> None:
            while True:
                stream.write(fill(block).repeat(channels).tobytes())

        return Output(rate, stream.get_output_latency() + BLOCK_MS / 1000, run)  # a block waits in `write`

    def open_input(self, device: str | None) -> AudioSource:
        info = self.devices("microphone")[device] if device else self._audio.get_default_input_device_info()
        rate = int(info["defaultSampleRate"])
        return Microphone(info["index"], rate, rate * BLOCK_MS // 1000)


class Miniaudio:
    # On PulseAudio it queues only one period of output. This one rides out 60 ms without the CPU.
    OUTPUT_PERIOD_MS = 80

    def __init__(self) -> None:
        # The null backend always opens, and plays to nowhere.
        self._backends = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]

    def devices(self, kind: Kind) -> dict[str, Any]:
        devices = miniaudio.Devices(self._backends)
        found = devices.get_playbacks() if kind == "speakers" else devices.get_captures()
        return {info["name"]: info["id"] for info in found}

    def default_microphone(self) -> str:
        # The wrapper does not say which is the default, but the library describes it when given no id.
        devices, info = miniaudio.Devices(self._backends), miniaudio.ffi.new("ma_device_info*")
        kind = miniaudio.DeviceType.CAPTURE.value
        miniaudio.lib.ma_context_get_device_info(devices._context, kind, miniaudio.ffi.NULL, info)
        return str(miniaudio.ffi.string(info.name).decode())

    def open_output(self, device: str | None) -> Output:
        stream, rate = self._open(miniaudio.PlaybackDevice, "speakers", device, self.OUTPUT_PERIOD_MS, 2)
        queued = 1 if stream.backend == "PulseAudio" else 2

        def run(fill: Fill) -> None:
            _serve(stream, fill)

        return Output(rate, queued * self.OUTPUT_PERIOD_MS / 1000, run)

    def open_input(self, device: str | None) -> AudioSource:
        return MiniaudioMicrophone(*self._open(miniaudio.CaptureDevice, "microphone", device, BLOCK_MS, 16))

    def _open(
        self, stream_type: Any, kind: Kind, device: str | None, period_ms: int, periods: int
    ) -> tuple[Any, int]:
        class Stream(stream_type):  # type: ignore[misc]
            def _make_context(self, *arguments: Any) -> Any:
                # The wrapper's last step before it opens. Fixed sizes would add a period of delay.
                self._devconfig.noFixedSizedCallback = True
                return super()._make_context(*arguments)

        stream = Stream(
            nchannels=1,  # miniaudio copies it to every channel
            sample_rate=0,  # the device's own
            buffersize_msec=period_ms,
            callback_periods=periods,
            device_id=self.devices(kind)[device] if device else None,
            backends=self._backends,
            app_name="narrator",
        )
        return stream, stream._device.sampleRate  # the wrapper has no public way to the rate it got


def _serve(stream: Any, fill: Fill) -> None:
    """Runs a miniaudio stream, which wants its callback as a started generator."""
    errors: SimpleQueue[Exception] = SimpleQueue()  # on miniaudio's thread, they would only be printed

    def exchange() -> Generator[bytes, int, None]:
        count = yield b""
        try:
            while True:
                count = yield fill(count).tobytes()
        except Exception as error:
            errors.put(error)

    generator = exchange()
    next(generator)
    stream.start(generator)
    raise errors.get()


def open_backend(name: str | None) -> Backend:
    """PyAudio wherever it is installed, unless `name` asks for one of the two."""
    if name:
        return PyAudio() if name == "pyaudio" else Miniaudio()
    try:
        return PyAudio()
    except ImportError:
        return Miniaudio()
