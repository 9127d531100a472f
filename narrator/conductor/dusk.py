"""What is settled, with eyes open, before a night."""

from narrator.commands import REPEAT, SKIP, YES
from narrator.conductor.match import Match
from narrator.conductor.pauses import gather_phones
from narrator.conductor.room import Prompt
from narrator.engine.events import Dawn
from narrator.engine.moves import AgreeDraw, Pass
from narrator.engine.rules import Mode
from narrator.script.track import Beat
from narrator.views.scene import View

# For the table to take in the news, before it is told to close its eyes.
DUSK = 1.5


def run_dusk(match: Match) -> None:
    public = match.public
    match.set_scene(View.DAY, "dusk")
    if public.events:
        match.stage.say([Beat(DUSK)])
    if public.stalemate and match.asking.confirm(match.line("draw_offer"), tries=2):
        match.move(AgreeDraw())
        return
    _offer_chair(match)
    match.codes.new_night()
    if match.public.mode is Mode.PHONES:
        gather_phones(match, SKIP)
    if public.truce:
        match.stage.say([match.line("truce")])


def _offer_chair(match: Match) -> None:
    """Once, to the first night's victim. Whoever was voted out may be a killer with a living partner."""
    public = match.public
    dawns = [event.dead for event in public.events if isinstance(event, Dawn)]
    if public.mode is not Mode.HANDS_FREE or "chair" in public.passed or any(dawns[:-1]):
        return
    if not (name := next((name for dead in dawns for name in dead if name not in public.leavers), None)):
        return
    match.set_scene(View.DAY, "chair", focus=name, hint="chair")
    taken = match.asking.confirm(match.line("chair", name), tries=2)
    if taken and match.asking.choose(match.line("chair_taken"), Prompt().also(YES, REPEAT), tries=4):
        news = match.change_mode(Mode.MODERATOR, chair=name)
    else:
        news = [match.line("chair_declined")]
    match.move(Pass("chair"))
    match.stage.say(news)
