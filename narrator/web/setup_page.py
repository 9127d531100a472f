"""The set-up page: the guests, the rules, the sound check, and what stands in the way of starting."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from narrator.audio.samples import Samples
from narrator.devices.laptop import Devices
from narrator.engine.rules import MIN_PLAYERS, Mode, Rules
from narrator.language import text
from narrator.schema.hosting import PACES
from narrator.screens import html
from narrator.script.speech import Captions, Speech
from narrator.setup.guests import Guest
from narrator.setup.horseshoe import horseshoe
from narrator.setup.nights import recommended_mode
from narrator.setup.party import Party
from narrator.setup.roster import MAX_BYTES
from narrator.table import Table
from narrator.web.cast_form import CastForm
from narrator.web.guest_list import GuestList
from narrator.web.rules_form import RulesForm
from narrator.web.seats import Seats
from narrator.web.sockets import Message
from narrator.web.sound_check import SoundCheck
from narrator.web.workers import in_background

TABS = ("tonight", "cast", "rules", "sound")


@dataclass(frozen=True)
class Obstacle:
    """Why the game can't start, and the tab on which that is mended. The guests show beside every tab."""

    id: str
    message: str
    tab: str = ""


class SetUpPage:
    def __init__(
        self,
        devices: Devices,
        party: Party,
        guest_list: GuestList,
        seats: Seats,
        on_change: Callable[[], None],
    ) -> None:
        self._devices, self._party, self._seats, self._on_change = devices, party, seats, on_change
        self._list, self._form, self._cast = guest_list, RulesForm(party), CastForm(party, on_change)
        self.check = SoundCheck(devices, on_change)
        self._tab = TABS[0]
        # Start was pressed, and waits for the names to be judged or for the sound check to stop.
        self._starting = self._rematch = False
        # How often Start was refused. At each, the page brings the cause into view.
        self._refused_starts = 0

    def take(self, message: Message) -> None:
        guest = self._party.guests.get(message.item)
        match message.action:
            case "start":
                self.start()
            case "tab" if message.value in TABS:
                self._tab = message.value
                if self._tab == "sound":
                    self.check.list_devices()
            case "check":
                self.check.test()
            case "device":
                self.check.choose(message.item, message.value)
            case "approve" if guest and guest.id in self._seats.requests:
                self._say("phone_admitted", guest)
                self._seats.approve(guest.id)
                self._seats.admit(guest.id)
            case "refuse":
                self._seats.refuse(message.item)
            case "hear" if guest:
                self._say("name", guest)
            case _:
                self._list.take(message)
                self._form.take(message)
                self._cast.take(message, self.rules()[0])
                if message.action == "say" and (guest := self._party.guests.get(message.item)):
                    self._say("name", guest)

    def start(self, *, rematch: bool = False) -> None:
        self._starting, self._rematch = True, rematch
        self.check.cancel()

    def ready_table(self) -> Table | None:
        """The table, once Start has been pressed and nothing stands in its way."""
        if not self._starting or not self._list.judged:
            return None
        self._starting = False
        if obstacle := self._obstacle():
            self._tab = obstacle.tab or self._tab
            self._refused_starts += 1
            self._on_change()
            return None
        self._list.unseated.clear()
        self._tab, self._refused_starts = TABS[0], 0
        table = self._party.draft.table()
        return replace(table, briefing=False, practice=False) if self._rematch else table

    def rules(self) -> tuple[Rules, str]:
        return self._form.rules()

    def render(self, **context: object) -> str:
        draft, (rules, rules_fault) = self._party.draft, self.rules()
        return html.render(
            "setup",
            draft=draft,
            guests=draft.guests,
            judged=self._list.judged,
            remarks=self._list.remarks,
            unseated=self._list.unseated,
            requests=self._seats.requests,
            most_text=MAX_BYTES,
            form=self._form,
            rules=rules,
            rules_fault=rules_fault,
            cast=self._cast.view(rules),
            paces=PACES,
            recommended=recommended_mode(draft.size),
            places=horseshoe(draft.size),
            check=self.check,
            downloads=self._devices.downloads,
            tabs=TABS,
            tab=self._tab,
            obstacle=self._obstacle(),
            refused_starts=self._refused_starts,
            **context,
        )

    def _obstacle(self) -> Obstacle | None:
        def because(reason: str, tab: str = "", **fields: object) -> Obstacle:
            return Obstacle(reason, text(f"setup.obstacle.{reason}", **fields), tab)

        draft, form, remarks = self._party.draft, self._form, self._list.remarks
        seated = draft.guests.seated
        if self.check.stopping:
            return because("sound_check")
        if any(line.unsettled for line in self._list.unseated):
            return because("unsettled")
        for seat, guest in enumerate(seated, 1):
            if guest.id in remarks and remarks[guest.id].fault:
                return because("name", seat=seat, fault=remarks[guest.id].message)
        if len(seated) < MIN_PLAYERS:
            return because("too_few", least=MIN_PLAYERS, more=MIN_PLAYERS - len(seated))
        if form.rules()[1]:
            return because("rules_file", "tonight")
        if form.refusals:
            return because("house_rule", "rules")
        if self._cast.cast(form.rules()[0])[1]:
            return because("cast", "cast")
        if draft.mode is Mode.PHONES and (absent := [guest.name for guest in seated if not guest.phone]):
            return because("phones", "tonight", names=", ".join(absent))
        return None

    def _say(self, key: str, guest: Guest) -> None:
        rules, voice = self.rules()[0], self._devices.voice
        if not voice:
            return
        speech = Speech(rules, self._cast.cast(rules)[0], {guest.name: guest.player.spoken}, Captions())
        words = speech.aloud(key, guest.name)

        def play(sound: Samples | None) -> None:
            # By now a game or the sound check may have the speakers.
            if sound is not None and not self._party.playing and not self.check.running:
                self._devices.speakers.play(sound)

        in_background(lambda: voice.render(words), play)
