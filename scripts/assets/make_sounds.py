"""Synthesises the night ambience and the sound effects, the same on every run."""

import argparse
from pathlib import Path

import numpy as np

from narrator.audio.samples import RATE, Signal, to_samples, write_wav

LOOP_SECONDS = 24
NIGHT_RMS = 0.022  # -33 dBFS, some 15 dB under the voice


def clock(seconds: float) -> Signal:
    return np.arange(round(seconds * RATE)) / RATE


def sine(hertz: float, time: Signal, phase: float = 0) -> Signal:
    return np.sin(2 * np.pi * (hertz * time + phase))


def noise(rng: np.random.Generator, seconds: float, centre: float, octaves: float) -> Signal:
    """A band of noise with an RMS of 1. It is shaped as a spectrum, so its end runs into its start."""
    length = round(seconds * RATE)
    hertz = np.fft.rfftfreq(length, 1 / RATE).clip(1)
    shape = np.exp(-0.5 * (np.log2(hertz / centre) / octaves) ** 2) / np.sqrt(hertz)
    band = np.fft.irfft(shape * np.exp(2j * np.pi * rng.random(len(hertz))), length)
    return band / band.std()


def finish(signal: Signal, peak: float, fade: float) -> Signal:
    """Scales to `peak`, and fades to true silence over the last `fade` seconds."""
    remaining = np.arange(len(signal))[::-1] / RATE
    signal = signal * np.sin(np.pi / 2 * (remaining / fade).clip(max=1)) ** 2
    return signal * peak / np.abs(signal).max()


def struck(time: Signal, partials: list[tuple[float, float, float]], attack: float) -> Signal:
    """Something struck at time 0. Each partial is a pitch, a strength and a time to decay."""
    time = time.clip(0)
    ring = sum(strength * sine(hertz, time) * np.exp(-time / decay) for hertz, strength, decay in partials)
    return ring * (time / attack).clip(max=1)


def cricket(rng: np.random.Generator, time: Signal, hertz: int, chirps: int, pulses: int) -> Signal:
    """Chirps a whole number of times in the loop, drifting a little in pace and strength."""
    turn = time / LOOP_SECONDS
    beat = chirps * turn + rng.random() + 0.3 * sine(3, turn, rng.random())
    pulse = (beat % 1) * LOOP_SECONDS / chirps * 32  # 32 wing strokes a second
    strokes = np.sin(np.pi * pulse) ** 4 * (pulse < pulses)
    return strokes * sine(hertz, time) * (0.8 + 0.2 * sine(2, turn, rng.random()))


def night(rng: np.random.Generator) -> Signal:
    time = clock(LOOP_SECONDS)
    turn = time / LOOP_SECONDS
    # Wind in three bands, then leaves, which cover the band where clothes rustle. The bands swell out
    # of step, so that the colour moves while the level holds.
    bands = [(170, 0.7, 1.0, 2), (420, 0.5, 0.8, 3), (900, 0.5, 0.5, 5), (3200, 1.1, 0.42, 4)]
    air = sum(
        strength * noise(rng, LOOP_SECONDS, centre, octaves) * (1 + 0.22 * sine(gusts, turn, rng.random()))
        for centre, octaves, strength, gusts in bands
    )
    crickets = [(4300, 41, 4, 1.0), (4750, 53, 3, 0.6), (3900, 31, 5, 0.45), (5200, 67, 3, 0.3)]
    song = sum(strength * cricket(rng, time, *voice) for *voice, strength in crickets)
    mix = air + song
    return mix * NIGHT_RMS / mix.std()


def tone() -> Signal:
    partials = [(880, 1, 0.06), (1760, 0.25, 0.04), (2640, 0.08, 0.025)]
    return finish(struck(clock(0.24), partials, attack=0.005), peak=0.4, fade=0.1)


def dawn() -> Signal:
    """A rising major chord on bells, and a bird."""
    time = clock(2.4)
    bells = sum(
        struck(time - 0.2 * step, [(hertz, 1, 0.7), (2 * hertz, 0.3, 0.4), (3 * hertz, 0.1, 0.2)], 0.01)
        for step, hertz in enumerate([392.0, 493.9, 587.3, 784.0])
    )
    bird = np.zeros_like(time)
    for start, low, high in [(1.1, 2800, 3900), (1.27, 2900, 4100), (1.55, 4200, 3100), (1.7, 4100, 3000)]:
        part = ((time - start) / 0.09).clip(0, 1)
        bird += np.sin(np.pi * part) ** 2 * sine(low + (high - low) * part / 2, part * 0.09)
    return finish(bells + 0.2 * bird, peak=0.45, fade=0.7)


def gavel(rng: np.random.Generator) -> Signal:
    """Two knocks on a wooden block."""
    time = clock(0.7)
    wood = [(210, 0.8, 0.045), (470, 1, 0.03), (830, 0.8, 0.02), (1370, 0.5, 0.012), (2250, 0.3, 0.008)]
    knocks = np.zeros_like(time)
    for start, strength in [(0, 0.8), (0.26, 1)]:
        since = (time - start).clip(0)
        crack = 0.5 * np.exp(-since / 0.004) + 0.04 * np.exp(-since / 0.09)  # the blow, then the room
        blow = struck(since, wood, attack=0.0005) + noise(rng, 0.7, 1400, 1.2) * crack * (since > 0)
        knocks += strength * blow
    return finish(knocks, peak=0.75, fade=0.15)


def death() -> Signal:
    """One low bell. Its minor third is what makes a bell mournful."""
    partials = [
        (147, 0.7, 0.9),
        (294, 1, 0.6),
        (350, 0.8, 0.5),
        (441, 0.4, 0.35),
        (588, 0.5, 0.25),
        (882, 0.2, 0.1),
    ]
    return finish(struck(clock(1.1), partials, attack=0.003), peak=0.6, fade=0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parents[2] / "sounds")
    folder = parser.parse_args().folder
    rng = np.random.default_rng(1)
    sounds = {"night": night(rng), "tone": tone(), "dawn": dawn(), "gavel": gavel(rng), "death": death()}
    for name, signal in sounds.items():
        write_wav(folder / f"{name}.wav", to_samples(signal))


if __name__ == "__main__":
    main()
