"""From the welcome to the moment when everyone knows their role."""

from itertools import chain

from narrator import questions
from narrator.commands import REPEAT, SKIP, Command, Verb, pick
from narrator.conductor import deal, panels, pauses
from narrator.conductor.calls import play_calls
from narrator.conductor.codes import CodeBook
from narrator.conductor.match import Match
from narrator.conductor.room import Prompt
from narrator.conductor.stage import Interruption, Timer, Why
from narrator.engine.moves import Begin, Pass
from narrator.engine.rules import Mode
from narrator.language import text
from narrator.script import day, plan
from narrator.views.scene import Panel, View

PRACTICE_TRIES = 3


def run_opening(match: Match) -> None:
    table, stage, status = match.table, match.stage, match.room.status()
    if "welcome" not in match.public.passed and not match.public.dealt:
        match.set_scene(View.WELCOME, "welcome")
        rules = (
            day.briefing(match.speech, match.public.mode, can_hear=status.can_hear) if table.briefing else []
        )
        # Line by line, so that a voice that is slow to render keeps nobody waiting for the first.
        for line in chain([match.line("welcome")], rules):
            if stage.say([line], cut_by=(SKIP,)):
                break
        match.move(Pass("welcome"))
    can_practise = table.practice and status.can_hear and match.public.mode is Mode.HANDS_FREE
    if can_practise and "practice" not in match.public.passed and not match.public.dealt:
        _practise(match)
        match.move(Pass("practice"))
    if match.public.mode is Mode.PHONES:
        pauses.gather_phones(match)
    if "dealt" not in match.public.passed:
        _make_sure_of_sound(match)
        deal.run_deal(match)
        match.move(Pass("dealt"))
    public = match.public
    if public.rules.opening == "day" and (calls := plan.introductions(public.rules, public.cast)):
        match.set_scene(View.DARK, "deal")
        play_calls(match, calls, opening="night_first")
        stage.say([match.line("deal_open")])
    match.move(Begin())


def _make_sure_of_sound(match: Match) -> None:
    """A muted laptop would deal to open eyes. If the narrator can't hear itself, it asks the table."""
    status, on_phones = match.room.status(), match.public.mode is Mode.PHONES and not match.table.own_cards
    if on_phones or status.hears_itself or match.stage.by_captions:
        return
    match.set_scene(View.WELCOME, "deal", hint="can_you_hear")
    if not status.audible:
        raise Interruption(Why.NO_SOUND)
    if not match.asking.confirm(match.line("can_you_hear")):
        raise Interruption(Why.AGAIN if match.room.status().audible else Why.NO_SOUND)


def _practise(match: Match) -> None:
    """With eyes open, the first seat makes the night's move for all to see: the word under another's name."""
    stage, seats = match.stage, match.public.seats
    name, other = seats[0], seats[len(seats) // 2]
    code = CodeBook(match.pool, match.chance.public).draw(seats)
    title, note = (text(f"game.board.practice_{part}", name=name, other=other) for part in ("title", "note"))
    match.set_scene(
        View.WELCOME,
        "practice",
        focus=name,
        board=Panel(title, note, panels.cells(match.public, code, other)),
    )
    stage.offer(Prompt((pick(other), REPEAT), questions.choice(code)).also(SKIP))
    right = next(Command(Verb.WORD, word) for word in code if code[word] == other)
    spoke = False
    for key in ("practise", *["practise_again"] * (PRACTICE_TRIES - 1)):
        timer = Timer(match.timings.look)
        entry = stage.say_and_listen([match.line(key, name, other=other)], timer)
        spoke |= bool(entry)
        while entry and not entry.command:
            entry = stage.attend(timer)
        entry = entry or next(stage.overtime(), None)
        if entry and entry.command == SKIP and entry.sure:
            return
        if entry and entry.command in (right, pick(other)):
            stage.say([match.line("practise_done")])
            return
    stage.say([match.line("practise_later" if spoke else "practice_deaf")])
