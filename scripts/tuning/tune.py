"""Tunes a speech model for short utterances across a room, and writes the changes to its weights.

    pip install torch transformers peft      # into the bench environment
    python -m scripts.tuning.tune openai/whisper-base.en 1900 FOLDER

FOLDER holds FLAC recordings of people reading. docs/hearing.md has the method.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import soxr
import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from scipy.signal import butter, lfilter
from transformers import WhisperForConditionalGeneration

from narrator.cli.hear import WITH_CHOICES, game_question
from narrator.hearing import prompts, recogniser
from narrator.hearing.convert import tuning_file
from narrator.hearing.endpointer import contrast_db
from narrator.hearing.sound import HEARING_RATE, Sound
from narrator.hearing.whisper import PADDING, Whisper, levelled, log_mel
from scripts.benchmarks import noises, rooms
from scripts.tuning.lessons import Lesson, read_aloud, spoken, value_for

LESSONS, BATCH, RATE = 4600, 12, 5e-4
RANKS = {recogniser.QUICK_MODEL: 16, recogniser.CAREFUL_MODEL: 8}
REAL_SHARE, NOISE_SHARE = 0.2, 0.1
BEHIND = ("babble", "babble", "babble", "babble", "music", "laughter")
LINEARS = ["q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"]


class Examples:
    """Each time that a lesson is drawn, it gets another room, noise, microphone and prompt."""

    def __init__(self, synthetic: list[Lesson], real: list[Lesson], seed: int) -> None:
        self._synthetic, self._real = synthetic, real
        self._whisper = Whisper(recogniser.QUICK_MODEL)
        self._rng, self._chance = np.random.default_rng(seed), Random(seed)
        self._rooms = [self._room() for _ in range(24)]

    def batches(self) -> Iterator[list[tuple[Sound, list[int], int]]]:
        """Sounds of like length, each with its tokens and how many of those are the prompt."""
        while True:
            examples = sorted((self._example() for _ in range(BATCH * 10)), key=lambda each: len(each[0]))
            starts = range(0, len(examples), BATCH)
            yield from (examples[at : at + BATCH] for at in self._chance.sample(starts, len(starts)))

    def _room(self) -> rooms.Room:
        size, rt60 = self._rng.uniform((4.6, 4.4, 2.3), (8, 6.5, 3.2)), self._rng.uniform(0.22, 0.65)
        lessons = self._chance.choice((self._real, self._synthetic))
        talkers = [lesson.sound for lesson in self._chance.choices(lessons, k=40)]
        return rooms.Room(size, rt60, talkers, self._rng.uniform(1, 2.05))

    def _example(self) -> tuple[Sound, list[int], int]:
        chance, draw = self._chance, self._chance.random()
        lesson = chance.choice(self._real if draw < REAL_SHARE else self._synthetic)
        if draw > 1 - NOISE_SHARE:
            sound, said = self._noise(), ()
        else:
            sound, said = self._in_a_room(lesson.sound), self._whisper.tokens(lesson.text)
        if chance.random() < 0.5:
            band = chance.uniform(60, 500), chance.uniform(2000, 7900)
            sound = lfilter(*butter(1, band, "bandpass", fs=HEARING_RATE), sound)
        prompt = self._whisper.opening(self._whisper.tokens(self._prompt(lesson)))
        return levelled(sound.astype(np.float32)), [*prompt, *said, self._whisper.end], len(prompt)

    def _noise(self) -> Sound:
        """A laugh, a cough or a swell of the room. The model must write nothing, and not guess a name."""
        chance, room = self._chance, self._chance.choice(self._rooms)
        if chance.random() < 0.3:
            return self._in_a_room(chance.choice((noises.laugh, noises.cough))(self._rng))
        length, kind = round(chance.uniform(0.6, 1.8) * HEARING_RATE), chance.choice(BEHIND)
        tries = (room.noise(length, 10, self._rng, kind) for _ in range(8))
        return max(tries, key=contrast_db)

    def _prompt(self, lesson: Lesson) -> str:
        """Often it lacks the name that is said, so that the model does not come to rely on it."""
        chance = self._chance
        if "narrator" in lesson.text.lower() and chance.random() < 0.15:
            return prompts.sceptical(lesson.text)
        choices = [value_for(lesson.question, chance) for _ in range(chance.randint(3, 9))]
        choices += [value for value in lesson.values if chance.random() < 0.5]
        choices = [*{choice.lower(): choice for choice in chance.sample(choices, len(choices))}.values()]
        asked = game_question(lesson.question, choices if lesson.question in WITH_CHOICES else [])
        return prompts.expecting(asked, asked.phrases)

    def _in_a_room(self, sound: Sound) -> Sound:
        chance, rng = self._chance, self._rng
        sound = soxr.resample(sound, HEARING_RATE * chance.uniform(0.92, 1.08), HEARING_RATE)
        if chance.random() < 0.03:
            sound = noises.whispered(sound, rng)
        if chance.random() < 0.04:
            laugh = rooms.at_speech_level(noises.laugh(rng))
            sound = np.concatenate(chance.sample([laugh, rooms.at_speech_level(sound)], 2))
        before, after = chance.uniform(0.05, 0.45), chance.uniform(0.08, 0.45)
        if chance.random() < 0.08:
            margins = round(before * HEARING_RATE), round(after * HEARING_RATE)
            return rooms.with_hiss(np.pad(rooms.at_speech_level(sound), margins), rng)
        room = chance.choice(self._rooms)
        return room.record(sound, chance.uniform(7, 34), rng, before, after, chance.choice(BEHIND))


def loss_of(
    model: WhisperForConditionalGeneration, batch: list[tuple[Sound, list[int], int]]
) -> torch.Tensor:
    """The library's encoder insists on 30 s of sound, so its parts are called one by one."""
    length = max(len(sound) for sound, _, _ in batch) + PADDING
    features = np.stack([log_mel(np.pad(sound, (0, length - len(sound)))) for sound, _, _ in batch])
    encoder, gelu = model.model.encoder, torch.nn.functional.gelu
    frames = gelu(encoder.conv2(gelu(encoder.conv1(torch.from_numpy(features))))).transpose(1, 2).contiguous()
    frames = frames + encoder.embed_positions.weight[: frames.shape[1]]
    for layer in encoder.layers:
        frames = layer(frames, None)

    tokens = torch.nn.utils.rnn.pad_sequence([torch.tensor(each) for _, each, _ in batch], batch_first=True)
    scored = torch.zeros_like(tokens, dtype=torch.bool)
    for row, (_, each, prompt) in enumerate(batch):
        scored[row, prompt : len(each)] = True
    states = model.model.decoder(
        tokens[:, :-1], encoder_hidden_states=encoder.layer_norm(frames), use_cache=False
    ).last_hidden_state
    return torch.nn.functional.cross_entropy(model.proj_out(states[scored[:, 1:]]).float(), tokens[scored])


def tune(repo: str, examples: Examples, steps: int, path: Path) -> None:
    """It goes on from the changes in `path`, if there are any."""
    torch.manual_seed(0)
    model = WhisperForConditionalGeneration.from_pretrained(repo, dtype=torch.bfloat16)
    inject_adapter_in_model(LoraConfig(r=RANKS[repo], lora_alpha=RANKS[repo], target_modules=LINEARS), model)
    weights = model.named_parameters()
    changes = {name.removesuffix(".default.weight"): weight for name, weight in weights if "lora_" in name}
    earlier = load_file(path) if path.exists() else {}
    for name, weight in changes.items():
        weight.data = earlier.get(name, weight.data).float()
    optimiser = torch.optim.AdamW(changes.values(), RATE, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, steps, pct_start=0.04, anneal_strategy="linear", cycle_momentum=False
    )
    losses, start = [], time.monotonic()
    for step, batch in zip(range(1, steps + 1), examples.batches(), strict=False):
        with torch.autocast("cpu", torch.bfloat16):
            loss = loss_of(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(changes.values(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 20 == 0:
            print(
                f"step {step}: loss {np.mean(losses[-20:]):.3f}, {time.monotonic() - start:.0f} s", flush=True
            )
            save_file({name: each.half() for name, each in changes.items()}, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=RANKS)
    parser.add_argument("steps", type=int)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    if not (files := sorted(args.folder.glob("*.flac"))):
        parser.error("that folder has no FLAC files")
    real = [lesson for file in files for lesson in read_aloud(file)]
    examples = Examples([*map(spoken, range(LESSONS))], real, seed=args.steps)
    tune(args.model, examples, args.steps, tuning_file(args.model))


if __name__ == "__main__":
    main()
