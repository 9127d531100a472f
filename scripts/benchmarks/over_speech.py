"""Listening while it speaks, live in a virtual room whose speakers clip, drift and reverberate. Linux only.

`ballots` plays a real game, in which guests begin each ballot over its question. `itself` has the narrator
read names and commands while it listens for just those.
"""

import argparse
import os
import tempfile
import time
from collections import Counter
from contextlib import closing

import numpy as np

from narrator import questions
from narrator.audio.samples import RATE
from narrator.commands import START_VOTE, UNDO, pick
from narrator.conductor.room import Prompt
from narrator.devices.laptop import Devices
from narrator.hearing import recogniser
from narrator.hearing.ear import hear_recording
from narrator.hearing.question import question
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.rooms.live import LiveRoom
from narrator.script.track import Beat, Track
from narrator.storage.settings import Settings
from scripts.benchmarks import rooms
from tests.support.echo import Acoustics
from tests.support.live_evening import live_evening
from tests.support.rehearsal import table_of
from tests.support.room import VirtualRoom

PLAYERS = 10
GUESTS = ("piper:en_US-ljspeech-medium", "piper:en_US-kristin-medium", "flite:awb", "flite:rms", "flite:slt")
BALLOTS = ("{}.", "I vote for {}.")
OWN_LINES = (
    *BALLOTS,
    "{}, your vote?",
    "Yes.",
    "No.",
    "Nobody.",
    "Narrator, pause.",
    "Narrator, start the vote.",
    "Narrator, undo.",
)
# The narrator's voice is played at this level.
VOICE_RMS = 0.125


def ballots(count: int, room_options: dict, music: float, rng: np.random.Generator) -> None:
    names = [player.name for player in table_of(PLAYERS).players]
    seats = rooms.Room(*rooms.SHAPES[1], rooms.talk(GUESTS[2:]))
    plan = []
    for turn in range(count):
        # Two names are made ready, as nobody votes for themselves.
        wording, voice = BALLOTS[turn % 2], GUESTS[turn % len(GUESTS)]
        choices = rng.choice(names, 2, replace=False)
        plan.append({n: seats.reverberate(rooms.speak(wording.format(n), voice), rng) for n in choices})

    results, waits, said = Counter(), [], []
    with live_evening("opening=day", players=PLAYERS, **room_options) as game:
        if music:
            game.room.play_music(music)
        game.deal()
        game.key(START_VOTE)
        for ready in plan:
            game.until(lambda scene: scene.line == "ballot" and scene.focus == scene.public.voter)
            asked, cast = game.frames[-1], len(game.scene.public.ballots)
            choice = next(name for name in ready if name != asked.scene.focus)
            length = len(game.devices.voice.render(asked.scene.caption)) / RATE
            start = asked.time + room_options["echo_ms"] / 1000 + rng.uniform(0.1, length - 0.3)
            time.sleep(max(start - time.monotonic(), 0))
            game.room.say(ready[choice], HEARING_RATE, wait=False)
            game.until(lambda scene, was=asked.scene: (scene.line, scene.prompt) != (was.line, was.prompt))
            scene = game.scene
            if len(scene.public.ballots) > cast:
                result = "taken" if scene.public.ballots[-1][1] == choice else "wrong"
                waits.append(time.monotonic() - start)
            else:
                result = "asked again"
                print(f"  {asked.scene.focus} said {choice}: {scene.caption!r}", flush=True)
                game.key(pick(choice))
            results[result] += 1
            said.append((choice, ready[choice]))
            game.until(lambda scene: scene.line == "ballot_for")
            if len(game.scene.public.ballots) == PLAYERS - 1:
                while game.scene.public.ballots:
                    game.key(UNDO)
                game.until(lambda scene: scene.line == "undone")
        leak = game.devices.sound.remover.leak
    print(f"{count} ballots begun over the question: {dict(results)}")
    print(f"median from first sound to ballot {np.median(waits):.1f} s; echo left {_decibels(leak)}")
    print(f"the same ballots with no narrator at all: {taken_alone(said, names, rng)} taken")


def taken_alone(said: list[tuple[str, Sound]], names: list[str], rng: np.random.Generator) -> int:
    """What the recogniser itself misses is no fault of the echo's."""
    hearing, asked, taken = recogniser.load(), question((*questions.ballot(names), *questions.ALWAYS)), 0
    for name, sound in said:
        heard = hear_recording(hearing, rooms.with_hiss(np.pad(sound, HEARING_RATE), rng), asked)
        taken += any(verdict.sure and verdict.command == pick(name) for verdict in heard)
    return taken


def itself(minutes: float, room_options: dict, music: float, rng: np.random.Generator) -> None:
    names = [player.name for player in table_of(PLAYERS).players]
    commands = (*questions.ballot(names), *questions.CONFIRM, *questions.discussion(), *questions.ALWAYS)
    heard, lines, listening, leaks = [], 0, 0, []
    with VirtualRoom(**room_options) as card, card.as_default(), closing(Devices(Settings())) as devices:
        devices.loaded.wait()
        if music:
            card.play_music(music)
        room = LiveRoom(devices, {}, print)
        room.listen(Prompt(spoken=tuple(dict.fromkeys(commands)), number=1))
        end = time.monotonic() + 60 * minutes
        while time.monotonic() < end:
            line = str(rng.choice(OWN_LINES)).format(rng.choice(names))
            sound = devices.voice.render(line)
            track = Track([Beat(len(sound) / RATE, sound=sound), Beat(rng.uniform(0.3, 1.5))])
            room.play(track)
            while entry := room.wait(track.seconds):
                if entry.heard:
                    heard.append(entry)
                    print(f"  after {line!r}: {entry}", flush=True)
            lines += 1
            listening += room.status().hears_over_speech
            leaks.append(devices.sound.remover.leak)
        delay = devices.sound.remover.delay
    answers = sum(entry.command is not None for entry in heard)
    print(f"{lines} lines in {minutes:g} minutes: {answers} answers, {len(heard) - answers} other sounds")
    print(f"hears over speech after {listening} of them; echo {delay * 1000:.0f} ms late", end="; ")
    print(f"echo left {_decibels(np.median(leaks))}")


def _decibels(share: float) -> str:
    return f"{10 * np.log10(share + 1e-9):.0f} dB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["ballots", "itself"])
    parser.add_argument("--echo-ms", type=int, default=40)
    parser.add_argument("--louder-db", type=float, default=12, help="of the echo than a guest")
    parser.add_argument("--drift-ppm", type=float, default=Acoustics.drift_ppm)
    parser.add_argument("--clip", type=float, default=Acoustics.clip, help="the voice's peaks reach 0.85")
    parser.add_argument("--music-db", type=float, help="music, this far below a guest")
    parser.add_argument("--ballots", type=int, default=40)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=100)
    args = parser.parse_args()
    gain = rooms.SPEECH_RMS / VOICE_RMS * 10 ** (args.louder_db / 20)
    acoustics = Acoustics(gain=gain, drift_ppm=args.drift_ppm, clip=args.clip, seed=args.seed)
    room_options = {"echo_ms": args.echo_ms, "acoustics": acoustics}
    music = rooms.SPEECH_RMS * 10 ** (-args.music_db / 20) if args.music_db else 0
    with tempfile.TemporaryDirectory() as home:
        os.environ["NARRATOR_HOME"] = home
        if args.part == "ballots":
            ballots(args.ballots, room_options, music, np.random.default_rng(args.seed))
        else:
            itself(args.minutes, room_options, music, np.random.default_rng(args.seed))
    print(f"load average {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
