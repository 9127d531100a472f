"""A room of bots. Like people, they learn their words from the screens, and answer through the prompts."""

from collections.abc import Callable, Mapping
from random import Random

from narrator.commands import NO, NOBODY, QUIT, SKIP, START_VOTE, YES, Command, Verb, pick
from narrator.conductor.room import Entry, Prompt, Status
from narrator.engine.day import options
from narrator.engine.public import Phase
from narrator.rooms.playback import Playback
from narrator.script.track import Track
from narrator.views.scene import Cell, Mark, Panel, PhoneView, Scene, View

REACTION, TALK = 0.7, 3.0
# How often a ballot follows the day's rumour. Without one, few tables would ever reach a majority.
HERD = 0.7


class BotRoom:
    def __init__(
        self, playback: Playback, chance: Random, on_caption: Callable[[str], None] | None = None
    ) -> None:
        self.playback, self.chance, self._on_caption = playback, chance, on_caption
        self.phones: frozenset[str] = frozenset()
        self.scene: Scene
        self.look: Panel | None = None
        self._due: list[tuple[float, Entry]] = []
        self._unanswered: Prompt | None = None
        self._tapped: set[tuple[str, int]] = set()
        self._caption = ""
        self._rumours: dict[tuple[str, ...], str] = {}

    def status(self) -> Status:
        return Status(seated=self.phones, online=self.phones)

    def play(self, track: Track) -> None:
        self._due.clear()
        self.playback.play(track)

    def wait(self, until: float) -> Entry | None:
        if prompt := self._unanswered:
            self._unanswered = None
            self.respond(prompt)
        if self._due and self._due[0][0] <= until:
            when, entry = self._due.pop(0)
            self.playback.sleep_until(when)
            return entry
        self.playback.sleep_until(until)
        return None

    def listen(self, prompt: Prompt | None) -> None:
        self._unanswered = prompt

    def hearing(self) -> bool:
        return False

    def show(self, scene: Scene, look: Panel | None) -> None:
        self.scene, self.look = scene, look
        if self._on_caption and scene.caption != self._caption:
            self._on_caption(scene.caption)
        self._caption = scene.caption

    def show_phones(self, scene: Scene, pads: Mapping[str, PhoneView]) -> None:
        for name, pad in pads.items():
            if (
                pad.may_tap
                and pad.board
                and scene.view is View.DARK
                and (name, scene.prompt) not in self._tapped
            ):
                self._tapped.add((name, scene.prompt))
                self.enter(Entry(pick(self.choose(pad.board).name), scene.prompt, phone=name), REACTION)

    def admit(self, name: str) -> None:
        self.phones |= {name}

    def enter(self, entry: Entry, after: float) -> None:
        self._due.append((self.playback.position() + after, entry))
        self._due.sort(key=lambda due: due[0])

    def respond(self, prompt: Prompt) -> None:
        """The narrator has started to listen."""
        if command := self.answer(prompt):
            delay = TALK if prompt.open_floor and self.scene.view is View.DAY else REACTION
            self.enter(Entry(command, prompt.number, heard=command in prompt.spoken), delay)

    def answer(self, prompt: Prompt) -> Command | None:
        scene, public = self.scene, self.scene.public
        if scene.view is View.END:
            return QUIT
        if board := self.look or scene.board:
            says_word = any(command.verb is Verb.WORD for command in prompt.spoken)
            return Command(Verb.WORD, self.choose(board).word) if says_word else None
        if YES in prompt.spoken:
            # At dusk the offers are the moderator's chair and a draw, and bots want neither.
            return NO if public.phase is Phase.NIGHT else YES
        rumour = self._rumours.setdefault(public.living, self.chance.choice(public.living))
        if public.phase is Phase.NOMINATIONS and not public.candidates:
            return pick(rumour)
        if NOBODY in prompt.spoken and scene.focus:
            allowed = options(public, scene.focus)
            return pick(
                rumour if rumour in allowed and self.chance.random() < HERD else self.chance.choice(allowed)
            )
        return next((command for command in (START_VOTE, SKIP) if command in prompt.spoken), None)

    def choose(self, board: Panel) -> Cell:
        """What the screen or an ally has already picked, or else anyone who may be chosen."""
        if picked := [cell for cell in board.cells if cell.picked]:
            return picked[0]
        free = [cell for cell in board.cells if cell.name and not (cell.out or cell.barred)]
        unknown = [cell for cell in free if cell.mark not in (Mark.GUILTY, Mark.CLEARED)]
        return self.chance.choice(unknown or free or board.cells[-1:])
