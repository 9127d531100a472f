"""Turns a rule set's wording into beats."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from narrator.audio.samples import RATE, Samples, effect, silence
from narrator.engine.roles import Cast
from narrator.engine.rules import Rules
from narrator.language import fill
from narrator.presets.casts import CLASSIC
from narrator.presets.checks import ROLE_LINES
from narrator.script.track import Beat, Cue


class Renderer(Protocol):
    def render(self, text: str) -> Samples: ...

    def prepare(self, texts: Iterable[str]) -> None: ...


@dataclass(frozen=True)
class Captions:
    """The voice of a game with no sound: each line lasts about as long as it takes to say."""

    def render(self, text: str) -> Samples:
        return silence(0.1 + 0.075 * len(text))

    def prepare(self, texts: Iterable[str]) -> None:
        """There is nothing to render ahead."""


@dataclass
class Variety:
    """Chooses among a line's wordings by public lots. None comes again while another has come less often."""

    lots: Random = field(default_factory=Random)
    # Every wording chosen this evening.
    told: list[str] = field(default_factory=list)

    def choose(self, wordings: Sequence[str]) -> str:
        if len(wordings) == 1:
            return wordings[0]
        self.told.append(min(self.lots.sample(wordings, len(wordings)), key=self.told.count))
        return self.told[-1]


class Speech:
    def __init__(
        self,
        rules: Rules,
        cast: Cast,
        spoken: Mapping[str, str],
        voice: Renderer,
        variety: Variety | None = None,
    ) -> None:
        """`spoken` maps each player's name to how it is said."""
        self.rules, self.cast, self.spoken, self.voice = rules, cast, spoken, voice
        self._variety = variety or Variety()
        self._fields = {name: self.called(role) for name, role in CLASSIC.items()} | {"title": rules.title}

    def called(self, role: str) -> str:
        """Grammar follows the starting cast, since the living one is a secret."""
        rules = self.rules
        return rules.called(
            role, rules.killers_in(self.cast) if role == rules.chief_killer else self.cast[role]
        )

    def text(self, key: str, **fields: object) -> str:
        """A line in its first wording."""
        return fill(self.rules.lines[key][0], **self._fields | fields)

    def aloud(self, key: str, name: str = "", **fields: object) -> str:
        return self.text(key, name=self.spoken.get(name, name), **fields)

    def line(self, key: str, name: str = "", cue: Cue = Cue.HOLD, other: str = "", **fields: object) -> Beat:
        wording, values = self._variety.choose(self.rules.lines[key]), self._fields | fields
        names = {"name": name, "other": other}
        said = {slot: self.spoken.get(player, player) for slot, player in names.items()}
        sound = self.voice.render(fill(wording, **values | said))
        return Beat(len(sound) / RATE, cue, sound, fill(wording, **values | names), key)

    def role_line(self, form: str, role: str, cue: Cue = Cue.HOLD) -> Beat:
        """`form` is a line's key with {} for the role, such as "{}_wake"."""
        key = form.format(role) if form.format(role) in self.rules.lines else ROLE_LINES[form]
        return self.line(key, cue=cue, role=self.called(role), card=self.rules.roles[role].card)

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
