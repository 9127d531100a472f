"""Gives each player their role: on the screen, on their phone, or from the table's own cards."""

from narrator import questions
from narrator.commands import NO, REPEAT, SKIP, UNDO, YES, Command, Verb, pick
from narrator.conductor import looks, panels
from narrator.conductor.asking import YES_OR_NO
from narrator.conductor.looks import Outcome
from narrator.conductor.match import Match
from narrator.conductor.room import Entry, Prompt
from narrator.engine.moves import Deal, Pass
from narrator.engine.rules import Mode
from narrator.language import text
from narrator.presets.casts import PLAIN
from narrator.script.night import LULL
from narrator.script.track import Beat, Cue, Track
from narrator.views.scene import Mark, Panel, View


def run_deal(match: Match) -> None:
    public, own_cards = match.public, match.table.own_cards
    if not (public.dealt or own_cards):
        cards = match.chance.secret.sample([*public.cast.elements()], len(public.seats))
        match.move(Deal(dict(zip(public.seats, cards, strict=True))))
    while True:
        attempt, question = match.public.passed.count("missed"), "deal_phones"
        if own_cards:
            _enter_cards(match, attempt)
            question = "deal_cards_check"
        elif match.public.mode is not Mode.PHONES:
            _show_cards(match, attempt)
            question = "deal_check"
        match.set_scene(View.WELCOME, "deal")
        if _all_is_well(match, question):
            return
        # If anyone missed theirs, everyone looks again, so that nobody stands out.
        match.move(Pass("missed"))


def _all_is_well(match: Match, question: str) -> bool:
    """A short "yeah" can pass for "no", so a spoken no is checked before it shuts eyes for a minute."""
    entry = match.asking.ask(match.line(question), YES_OR_NO)
    assert entry
    if entry.command == NO and entry.heard and question != "deal_phones":
        # No must mean the same again, as whoever missed their role may well say it twice.
        return match.asking.confirm(match.line("deal_recheck"))
    return entry.command == YES


def _show_cards(match: Match, attempt: int) -> None:
    """Saying the card's word shows that a seat can read the screen, and be heard."""
    steps = {name: f"card {attempt} {name}" for name in match.public.seats}

    def waiting() -> list[str]:
        return [name for name in steps if steps[name] not in match.public.passed]

    for last_try in (False, True):
        if not waiting():
            return
        if last_try:
            match.set_scene(View.WELCOME, "deal")
            lead = [match.line("deal_open"), match.line("deal_unheard"), *match.speech.names(waiting())]
            match.asking.choose(match.line("deal_move"), Prompt().also(YES, REPEAT), lead, tries=4)
        match.set_scene(View.DARK, "deal")
        by_word = match.room.status().can_hear
        match.stage.run(Track(match.script.close_eyes("deal_words" if by_word else "deal"), night=True))
        for call in ("look",) if last_try else ("look", "look_again"):
            for name in waiting():
                seen = _show_card(match, name, call, by_word)
                looks.end_look(match, "deal_end", steps[name] if seen or last_try else "")


class _Card:
    def __init__(self, match: Match, name: str) -> None:
        self._match, self._name, self._word = match, name, ""

    def panel(self) -> Panel:
        return panels.role_card(
            self._match.public.rules, self._name, self._match.known_to(self._name), self._word
        )

    def show(self) -> None:
        # The other words are there so that not just any sound passes for this one.
        words = [*self._match.codes.draw(self._match.public.seats[:9])]
        self._word = words[0]
        self._match.stage.offer(Prompt((SKIP, REPEAT), questions.choice(words)))
        self._match.stage.reveal(self.panel())

    def take(self, entry: Entry) -> Outcome:
        if entry.command in (Command(Verb.WORD, self._word), SKIP):
            return Outcome.TAKEN
        return Outcome.REFUSED if entry.command in (NO, REPEAT) and entry.sure else Outcome.UNCLEAR


def _show_card(match: Match, name: str, call: str, by_word: bool) -> bool:
    stage, card = match.stage, _Card(match, name)
    stage.focus_on(name)
    if by_word:
        return looks.await_word(match, match.script.look(call, name), card) is Outcome.TAKEN
    for beat in stage.perform(match.script.card(name, match.timings.deal)):
        if beat.cue is Cue.CARD:
            stage.reveal(card.panel())
        list(stage.entries())
    return True


def _enter_cards(match: Match, attempt: int) -> None:
    """A table that deals its own cards shows them to a moderator, who keys them in."""
    if (step := f"cards {attempt}") in match.public.passed:
        return
    match.set_scene(View.WELCOME, "deal")
    match.asking.choose(match.line("deal_cards_ready"), Prompt().also(YES, REPEAT))
    match.set_scene(View.DARK, "deal")
    match.stage.run(Track(match.script.close_eyes("deal_cards"), night=True))
    roles = dict.fromkeys(match.public.seats, PLAIN)
    for role in match.public.cast:
        if role != PLAIN:
            free = [name for name in roles if roles[name] == PLAIN]
            roles |= dict.fromkeys(_enter_role(match, role, free), role)
    match.move(Deal(roles))
    match.move(Pass(step))


def _enter_role(match: Match, role: str, free: list[str]) -> list[str]:
    stage, public = match.stage, match.public
    wanted = public.cast[role]
    title = public.rules.called(role, wanted)
    names: list[str] = []
    call = Track([match.line("deal_cards_role", role=title), Beat(match.timings.walk)], night=True)
    stage.offer(Prompt(keyed=(*map(pick, public.seats), UNDO)))

    def board() -> Panel:
        # Earlier roles are not marked, since this role's holders can see the screen.
        cells = panels.cells(public, marks=dict.fromkeys(names, Mark.ALLY))
        note = text("game.board.own_cards_note", count=wanted - len(names))
        return Panel(text("game.board.own_cards", role=title), note, cells)

    stage.reveal(board())
    while len(names) < wanted:
        for entry in stage.play(call):
            if entry.command == UNDO:
                names = names[:-1]
            elif entry.command and entry.command.value in free and entry.command.value not in names:
                names.append(entry.command.value)
            stage.reveal(board())
            if len(names) == wanted:
                break
    stage.offer()
    sleep = match.line("role_sleep", cue=Cue.DARK, role=title)
    stage.run(Track([Beat(LULL), sleep, Beat(LULL)], night=True))
    return names
