"""Which microphone to open when the host has chosen none.

A Bluetooth speaker often makes its own microphone the default. Opening that one drops the speaker to
telephone quality, so the laptop's own microphone is taken in its place.
"""

import re
import sys
from collections.abc import Collection
from contextlib import suppress

# Windows names such a microphone so. macOS gives it the very name that the speaker has.
HEADSET = re.compile(r"headset|hands-?free|bluetooth|airpods", re.IGNORECASE)
BUILT_IN = re.compile(r"built-?in|internal|macbook|imac|array|realtek|intel", re.IGNORECASE)
# These record what is played, and not the room.
LOOPBACK = re.compile(r"monitor|stereo ?mix", re.IGNORECASE)


def in_place_of(default: str, microphones: Collection[str], speakers: Collection[str]) -> str | None:
    """The built-in microphone, if the default one seems by its name to be a speaker's or a headset's."""
    if BUILT_IN.search(default) or not (HEADSET.search(default) or default in speakers):
        return None
    own = (name for name in microphones if BUILT_IN.search(name) and not LOOPBACK.search(name))
    return next(own, None)


def pulse_source() -> str | None:
    """The same for PulseAudio and PipeWire, which tell how each device is connected."""
    if sys.platform != "linux":
        return None
    with suppress(Exception):  # There is no such server, so the default stands.
        import pulsectl

        with pulsectl.Pulse("narrator", connect=False) as pulse:
            pulse.connect(autospawn=False)
            default = pulse.server_info().default_source_name
            buses = {
                source.name: source.proplist.get("device.bus")
                for source in pulse.source_list()
                if source.proplist.get("device.class") != "monitor"
            }
        if buses.get(default) == "bluetooth":
            return next((name for name in buses if buses[name] not in ("bluetooth", "usb")), None)
    return None
