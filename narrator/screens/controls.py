"""The label and the key of each command, for the page and the console alike."""

from dataclasses import dataclass

from narrator.commands import Command, Verb
from narrator.engine.public import Phase
from narrator.hearing.question import question
from narrator.views.scene import Scene, View

# One key a seat, so that keying a choice sounds the same whoever it is. Y, N and R are taken.
SEAT_KEYS = "123456789abcdefghijklmopqstuvwxz,./;'[]-"
KEYS = {
    Verb.NOBODY: "0",
    Verb.YES: "y",
    Verb.NO: "n",
    Verb.REPEAT: "r",
    Verb.START_VOTE: "Enter",
    Verb.SKIP: "Enter",
    Verb.REMATCH: "Enter",
    Verb.PAUSE: "Space",
    Verb.RESUME: "Space",
    Verb.UNDO: "Backspace",
    Verb.MORE_TIME: "+",
    Verb.WHO_IS_ALIVE: "?",
    Verb.QUIT: "Escape",
}
LABELS = {Verb.MODE: "Nights: {}", Verb.LEAVE: "{}", Verb.ADMIT: "Approve {}'s new phone", Verb.NAME: "{}"}


@dataclass(frozen=True)
class Control:
    command: Command
    label: str
    key: str


def controls(scene: Scene) -> list[Control]:
    """What may be keyed or clicked now. Where two share a key, the first has it."""
    found: list[Control] = []
    for command in scene.keyed:
        named = command.verb in (Verb.NAME, Verb.LEAVE)
        key = SEAT_KEYS[scene.public.seats.index(command.value)] if named else KEYS.get(command.verb, "")
        label = LABELS.get(command.verb, command.verb.capitalize()).format(command.value)
        if command.verb is Verb.QUIT:
            label = "New table" if scene.view is View.END else "Stop for now"
        found.append(Control(command, label, "" if any(key == other.key for other in found) else key))
    return found


def sayable(scene: Scene) -> list[str]:
    """The phrases that are listened for, with one standing in for all the names."""
    commands = [Command(c.verb, "…") if c.verb in (Verb.NAME, Verb.LEAVE) else c for c in scene.spoken]
    if not scene.public.rules.abstain or scene.public.phase is Phase.TALLY:
        commands = [command for command in commands if command.verb is not Verb.NOBODY]
    phrases = question(commands, open_floor=scene.open_floor).phrases
    # At the tally, a name says whose ballot is wrong.
    bare = scene.public.phase is Phase.TALLY
    return [
        "(a name)" if bare and command.verb is Verb.NAME else said[0] for command, said in phrases.items()
    ]


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
