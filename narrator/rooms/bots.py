"""A room of bots. Like people, they learn their words from the screens, and answer through the prompts."""

from collections.abc import Callable, Mapping
from random import Random

from narrator.commands import NO, NOBODY, QUIT, SKIP, START_VOTE, YES, Command, Verb, pick
from narrator.conductor.room import Entry, Prompt, Status
from narrator.engine.day import options
from narrator.rooms.playback import Playback
from narrator.script.track import Track
from narrator.views.scene import Cell, Mark, Panel, PhoneView, Scene, View

# Seconds to read a screen, to say a word, and to talk on an open floor.
READING, SAYING, TALK = 2.5, 1.0, 3.0
# How often a ballot follows the day's rumour. Without one, few tables would ever reach a majority.
HERD = 0.7
# Bots want neither the moderator's chair nor a draw.
DECLINED = ("chair", "draw_offer")


class BotRoom:
    def __init__(
        self, playback: Playback, chance: Random, on_scene: Callable[[Scene], None] | None = None
    ) -> None:
        self.playback, self.chance, self._on_scene = playback, chance, on_scene
        self.phones: frozenset[str] = frozenset()
        self.scene: Scene
        self.panel: Panel | None = None
        self._due: list[tuple[float, Entry]] = []
        self._unanswered: Prompt | None = None
        self._tapped: set[tuple[str, int]] = set()
        self._rumours: dict[tuple[str, ...], str] = {}
        self._played = self._reading_since = 0.0
        self._started = False

    @property
    def now(self) -> float:
        """Seconds since the first track began."""
        return self._played + (self.playback.position() if self._started else 0)

    def status(self) -> Status:
        return Status(hears_itself=True, seated=self.phones, online=self.phones)

    def refresh(self) -> None:
        """Bots' voice never changes."""

    def play(self, track: Track) -> None:
        self._due.clear()
        self._played, self._started = self.now, True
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

    def show(self, scene: Scene, panel: Panel | None) -> None:
        if panel and not self.panel:
            self._reading_since = self.now
        self.scene, self.panel = scene, panel
        if self._on_scene:
            self._on_scene(scene)

    def show_phones(self, scene: Scene, views: Mapping[str, PhoneView]) -> None:
        for name, view in views.items():
            if (
                view.may_tap
                and view.board
                and scene.view is View.DARK
                and (name, scene.prompt) not in self._tapped
            ):
                self._tapped.add((name, scene.prompt))
                self.enter(Entry(pick(self.choose(view.board).name), scene.prompt, phone=name), READING)

    def admit(self, name: str) -> None:
        self.phones |= {name}

    def enter(self, entry: Entry, after: float) -> None:
        self._due.append((self.playback.position() + after, entry))
        self._due.sort(key=lambda due: due[0])

    def respond(self, prompt: Prompt) -> None:
        """The narrator has started to listen."""
        if command := self.answer(prompt):
            delay = TALK if prompt.open_floor and self.scene.view is View.DAY else SAYING
            if self.panel:
                delay += max(0, self._reading_since + READING - self.now)
            self.enter(Entry(command, prompt.number, heard=command in prompt.spoken), delay)

    def answer(self, prompt: Prompt) -> Command | None:
        scene, public = self.scene, self.scene.public
        if scene.view is View.END:
            return QUIT
        if board := self.panel or scene.board:
            if self.panel and scene.focus and any(cell.picked for cell in board.cells):
                return None
            return (
                Command(Verb.WORD, board.word or self.choose(board).word)
                if board.word or board.cells
                else None
            )
        if YES in prompt.spoken:
            return NO if scene.line in DECLINED else YES
        rumour = self._rumours.setdefault(public.living, self.chance.choice(public.living))
        if scene.step == "nominations" and not public.candidates:
            return pick(rumour)
        if scene.step == "shot":
            return pick(rumour)
        if NOBODY in prompt.spoken and scene.focus:
            allowed = options(public, scene.focus)
            return pick(
                rumour if rumour in allowed and self.chance.random() < HERD else self.chance.choice(allowed)
            )
        return next((command for command in (START_VOTE, SKIP) if command in prompt.spoken), None)

    def choose(self, board: Panel) -> Cell:
        """What the screen or an ally has already picked, or else anyone who may be chosen."""
        if picked := [cell for cell in board.cells if cell.picked or cell.mark is Mark.CHOSEN]:
            return picked[0]
        free = [cell for cell in board.cells if cell.name and not (cell.out or cell.barred)]
        unknown = [cell for cell in free if cell.mark not in (Mark.GUILTY, Mark.CLEARED)]
        return self.chance.choice(unknown or free or board.cells[-1:])
