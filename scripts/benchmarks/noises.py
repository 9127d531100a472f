"""Synthetic party noises: music, laughter and coughs, and speech turned into a whisper."""

import numpy as np
from scipy.linalg import solve_toeplitz
from scipy.signal import butter, lfilter, sawtooth

from narrator.hearing.sound import HEARING_RATE, Sound

BEAT = HEARING_RATE // 2
# Semitones above the A below middle C, a chord to a bar.
CHORDS = ((0, 3, 7), (-4, 0, 3), (3, 7, 10), (-2, 2, 5))
# The resonances of "ah", "eh" and "oh", in Hz.
VOWELS = ((800, 1200, 2600), (550, 1850, 2600), (500, 850, 2500))


def music(bars: int, rng: np.random.Generator) -> Sound:
    """Chords, a tune, a bass drum and a snare, at 120 beats a minute. Nobody sings."""
    time = np.arange(BEAT) / HEARING_RATE

    def note(semitones: int, decay: float) -> np.ndarray:
        return sawtooth(2 * np.pi * 220 * 2 ** (semitones / 12) * time) * np.exp(-decay * time)

    beats = []
    for beat in range(4 * bars):
        chord = CHORDS[beat // 4 % len(CHORDS)]
        snare = rng.normal(0, 1.5, BEAT) * np.exp(-25 * time)
        bass_drum = 3 * np.sin(2 * np.pi * 60 * time) * np.exp(-15 * time)
        tune = note(12 + rng.choice(chord), 4)
        beats.append(sum(note(pitch, 1.5) for pitch in chord) / 2 + tune + (snare if beat % 2 else bass_drum))
    return lfilter(*butter(1, 3000, fs=HEARING_RATE), np.concatenate(beats)).astype(np.float32)


def laugh(rng: np.random.Generator) -> Sound:
    """Three to seven breathy calls on one vowel, falling in pitch and strength."""
    pitch, vowel = rng.uniform(160, 380), VOWELS[rng.integers(len(VOWELS))]
    calls = []
    for call in range(rng.integers(3, 8)):
        time = np.arange(round(rng.uniform(0.17, 0.24) * HEARING_RATE)) / HEARING_RATE
        voice = sawtooth(2 * np.pi * pitch * 0.95**call * (time - time**2))
        breath = rng.normal(0, 0.25, len(time)) * np.hanning(len(time))
        calls.append(0.88**call * (breath + voice * np.exp(-(((time - 0.1) / 0.035) ** 2))))
    return _through_mouth(np.concatenate(calls), vowel)


def cough(rng: np.random.Generator) -> Sound:
    time = np.arange(round(0.3 * HEARING_RATE)) / HEARING_RATE
    rasp = sawtooth(2 * np.pi * rng.uniform(120, 260) * time) * np.exp(-(((time - 0.15) / 0.04) ** 2))
    bursts = [rng.normal(0, 1, len(time)) * np.exp(-14 * time) + rasp / 2 for _ in range(rng.integers(1, 4))]
    return _through_mouth(np.concatenate(bursts), VOWELS[rng.integers(len(VOWELS))])


def whispered(speech: Sound, rng: np.random.Generator) -> Sound:
    """The same movements of the mouth, by linear prediction, with breath in place of the voice."""
    size, order = 400, 18
    window, bright = np.hanning(size), lfilter([1, -0.9], 1, speech)
    whisper = np.zeros(len(speech))
    for start in range(0, len(speech) - size, size // 2):
        frame = bright[start : start + size] * window
        lags = np.correlate(frame, frame, "full")[size - 1 :][: order + 1]
        lags[0] = lags[0] * 1.001 + 1e-9
        mouth = solve_toeplitz(lags[:-1], lags[1:])
        breath = rng.normal(0, np.sqrt(lags[0] - mouth @ lags[1:]), size)
        whisper[start : start + size] += lfilter([1], [1, *-mouth], breath) * np.sqrt(window)
    return whisper.astype(np.float32)


def _through_mouth(source: np.ndarray, vowel: tuple[int, ...]) -> Sound:
    bands = (butter(1, (hz - 70, hz + 70), "bandpass", fs=HEARING_RATE) for hz in vowel)
    return sum(lfilter(*band, source) for band in bands).astype(np.float32)
