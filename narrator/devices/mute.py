"""The system's own mute switches, where they can be read."""

import logging
import re
import subprocess
import sys
import threading
from collections.abc import Callable

from narrator.devices.device import Device
from narrator.devices.messages import Kind

log = logging.getLogger(__name__)


class MuteSwitches:
    """Watches from a thread of its own, as a sound server that has stalled never answers."""

    def __init__(self, devices: Callable[[], tuple[Device, Device]]) -> None:
        """`devices` gives the speakers and the microphone that are in use."""
        self.muted: set[Kind] = set()
        self._devices = devices
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="mute", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            self.muted = muted(*self._devices())


def muted(speakers: Device, microphone: Device) -> set[Kind]:
    """Those of the two that the system has muted, or turned down to zero."""
    try:
        return _muted(speakers, microphone)
    except Exception:  # The system does not say, which leaves the echo to tell.
        log.debug("The mute switches could not be read", exc_info=True)
        return set()


if sys.platform == "win32":
    POLL_SECONDS = 1.0

    def _muted(speakers: Device, microphone: Device) -> set[Kind]:
        import comtypes
        from pycaw.utils import AudioUtilities

        if speakers.device:  # Only the default device's switch is read.
            return set()
        comtypes.CoInitialize()
        volume = AudioUtilities.GetSpeakers().EndpointVolume
        return {"speakers"} if volume.GetMute() or not volume.GetMasterVolumeLevelScalar() else set()

elif sys.platform == "darwin":
    POLL_SECONDS = 2.0  # Each look starts a program.

    def _muted(speakers: Device, microphone: Device) -> set[Kind]:
        if speakers.device:  # Only the default device's switch is read.
            return set()
        settings = subprocess.check_output(["osascript", "-e", "get volume settings"], text=True, timeout=5)
        return {"speakers"} if re.search(r"output (volume:0,|muted:true)", settings) else set()

else:
    POLL_SECONDS = 0.5

    def _muted(speakers: Device, microphone: Device) -> set[Kind]:
        """PulseAudio and PipeWire have a switch on each device, and one on each program's stream."""
        import pulsectl

        switches = {}
        with pulsectl.Pulse("narrator", connect=False) as pulse:
            pulse.connect(autospawn=False)
            for stream in pulse.sink_input_list():
                if stream.proplist.get("application.process.id") == str(speakers.pid):
                    switches[speakers.kind] = stream, pulse.sink_info(stream.sink)
            for stream in pulse.source_output_list():
                if stream.proplist.get("application.process.id") == str(microphone.pid):
                    switches[microphone.kind] = stream, pulse.source_info(stream.source)
        return {
            kind
            for kind, pair in switches.items()
            if any(switch.mute or not any(switch.volume.values) for switch in pair)
        }
