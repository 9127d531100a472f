"""Turns a rule set's wording into beats."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from narrator.audio.samples import RATE, Samples, effect, silence
from narrator.engine.roles import Cast, Role
from narrator.engine.rules import Rules
from narrator.presets import CAST_FIELDS, FIELD
from narrator.script.track import Beat, Cue


class Renderer(Protocol):
    def render(self, text: str) -> Samples: ...

    def prepare(self, texts: Iterable[str]) -> None: ...


class Captions:
    """The voice of a game with no sound: each line lasts about as long as it takes to say."""

    def render(self, text: str) -> Samples:
        return silence(0.1 + 0.075 * len(text))

    def prepare(self, texts: Iterable[str]) -> None:
        """There is nothing to render ahead."""


class Speech:
    def __init__(self, rules: Rules, cast: Cast, spoken: Mapping[str, str], voice: Renderer) -> None:
        """`spoken` maps each player's name to how it is said."""
        self.rules, self.cast, self.spoken, self.voice = rules, cast, spoken, voice
        # Grammar follows the starting cast, since the living one is a secret.
        self._fields = {
            field: rules.called(role, cast.count(role)) for field, role in zip(CAST_FIELDS, Role, strict=True)
        } | {"title": rules.title}

    def text(self, key: str, **fields: object) -> str:
        # One pass, so that a name such as "{victim}" stays a name.
        values = {**self._fields, **fields}
        return FIELD.sub(lambda field: str(values[field[1]]), self.rules.lines[key])

    def aloud(self, key: str, name: str = "", **fields: object) -> str:
        return self.text(key, name=self.spoken.get(name, name), **fields)

    def line(self, key: str, name: str = "", cue: Cue = Cue.HOLD, **fields: object) -> Beat:
        sound = self.voice.render(self.aloud(key, name, **fields))
        return Beat(len(sound) / RATE, cue, sound, self.text(key, name=name, **fields))

    def names(self, names: Iterable[str]) -> list[Beat]:
        return [self.line("name", name) for name in names]

    def time(self, seconds: float) -> str:
        """In round figures, as a person would say it."""
        step = 30 if seconds > 90 else 5
        count = max(step, round(seconds / step) * step)
        minutes, odd = divmod(count, 60)
        if odd and minutes > 1:
            return self.text("and_a_half", count=minutes)
        if odd:
            return self.text("seconds", count=count)
        return self.text("minute" if minutes == 1 else "minutes", count=minutes)


def sound(name: str, cue: Cue = Cue.HOLD) -> Beat:
    return Beat(len(effect(name)) / RATE, cue, effect(name))
