"""The label and the key of each command, for the page and the console alike."""

from dataclasses import dataclass

from narrator.commands import Command, Verb
from narrator.engine.public import Phase
from narrator.hearing.question import question
from narrator.language import page, text
from narrator.views.scene import Scene, View

# One key a seat, so that keying a choice sounds the same whoever it is. Y, N and R are taken.
SEAT_KEYS = "123456789abcdefghijklmopqstuvwxz,./;'[]-"
# Verbs whose value is a player, and whose key is that player's seat's.
BY_SEAT = (Verb.NAME, Verb.LEAVE)
# These are understood, but left off the line of what can be said, which must be read at a glance.
UNLISTED = (
    Verb.WHO_IS_ALIVE,
    Verb.TIME_LEFT,
    Verb.WHO_DIED,
    Verb.VOTES,
    Verb.CAST,
    Verb.EXPLAIN,
    Verb.UNCLEAR,
    Verb.DECLARE,
    Verb.REDEAL,
)


@dataclass(frozen=True)
class Control:
    command: Command
    label: str
    key: str


def controls(scene: Scene) -> list[Control]:
    """What may be keyed or clicked now. Where two share a key, the first has it."""
    found: list[Control] = []
    for command in scene.keyed:
        verb = command.verb.name.lower()
        if command.verb in BY_SEAT:
            key = SEAT_KEYS[scene.public.seats.index(command.value)]
        else:
            key = page("screens")["keys"].get(verb, "")
        if command.verb is Verb.QUIT and scene.view is View.END:
            verb = "quit_at_end"
        elif command.verb is Verb.SKIP and scene.view is View.DARK and scene.step == "deal":
            verb = "seen"
        label = text(f"screens.labels.{verb}", value=command.value)
        found.append(Control(command, label, "" if any(key == other.key for other in found) else key))
    return found


def sayable(scene: Scene) -> list[str]:
    """The phrases that are listened for, with one standing in for all the names."""
    listed = (command for command in scene.spoken if command.verb not in UNLISTED)
    commands = [Command(command.verb, "…") if command.verb in BY_SEAT else command for command in listed]
    if not scene.public.rules.abstain or scene.public.phase is Phase.TALLY:
        commands = [command for command in commands if command.verb is not Verb.NOBODY]
    phrases = question(commands, open_floor=scene.open_floor).phrases
    # At the tally, a name says whose ballot is wrong.
    bare = scene.public.phase is Phase.TALLY
    return [
        text("screens.ear.a_name") if bare and command.verb is Verb.NAME else said[0]
        for command, said in phrases.items()
    ]


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
