"""Conducts a game from wherever it stands to its end."""

from dataclasses import replace

from narrator.commands import QUIT, REMATCH, REPEAT, Command
from narrator.conductor import pauses
from narrator.conductor.day import Day
from narrator.conductor.match import Match
from narrator.conductor.night import run_night
from narrator.conductor.opening import run_opening
from narrator.conductor.room import Prompt
from narrator.conductor.stage import Interruption, Timer
from narrator.engine.events import Dawn, Left
from narrator.engine.public import Phase
from narrator.engine.roles import Winner
from narrator.engine.rules import Mode
from narrator.script import day as script
from narrator.table import Table
from narrator.views import recap
from narrator.views.scene import View

HEADINGS = {Dawn: "Dawn", Left: "Farewell"}


def conduct(match: Match) -> Table | None:
    """Play the game out. Returns the table for a rematch, if one is wanted."""
    conductor = _Conductor(match)
    script.prepare(match.speech)
    try:
        while not (match.public.winner and conductor.told == len(match.public.events)):
            try:
                conductor.step()
            except Interruption as interruption:
                pauses.interrupted(match, interruption.why)
    except pauses.Quit:
        return None
    return _finish(match, match.public.winner)


class _Conductor:
    def __init__(self, match: Match) -> None:
        self.match, self.day = match, Day(match)
        # A game that is taken up again repeats its last news, which may never have been heard.
        self.told = max(0, len(match.public.events) - 1)
        self._greeted = not match.resumed

    def step(self) -> None:
        match, public = self.match, self.match.public
        if not self._greeted:
            match.set_scene(View.WELCOME, public.rules.title)
            match.stage.say([match.line("resumed")])
            self._greeted = True
        if news := public.events[self.told :]:
            match.set_scene(View.DAY, HEADINGS.get(type(news[-1]), "The verdict"))
            if beats := [beat for event in news for beat in script.news(match.speech, public, event)]:
                match.stage.say(beats)
            self.told = len(public.events)
            return
        match public.phase:
            case Phase.DEAL:
                run_opening(match)
            case Phase.NIGHT:
                self.day = Day(match)
                pauses.dusk(match)
                if not match.public.winner:
                    run_night(match)
            case Phase.DISCUSSION:
                self.day.discuss()
            case Phase.NOMINATIONS:
                self.day.nominate()
            case Phase.VOTE:
                self.day.vote()
            case Phase.TALLY:
                self.day.count()
            case Phase.LOTS:
                self.day.draw_lots()


def _finish(match: Match, winner: Winner) -> Table | None:
    public, stage = match.public, match.stage
    scores = recap.scoreboard(public, match.table.scores)
    match.set_scene(View.END, recap.headline(public), scores=tuple(scores.items()))
    stage.offer(Prompt((REMATCH, REPEAT, QUIT), (REMATCH, REPEAT), open_floor=True))
    beats = [*script.ending(match.speech, public, winner), match.line("rematch")]
    command: Command | None = REPEAT
    while command not in (REMATCH, QUIT):
        entry = stage.say_and_listen(beats, Timer(60)) if command == REPEAT else stage.attend(Timer(60))
        command = entry.command if entry and entry.sure else None
    if command == QUIT:
        return None
    players = tuple(player for player in match.table.players if player.name not in public.leavers)
    # A player who took the moderator's chair plays again.
    mode = match.table.mode if public.mode is Mode.MODERATOR else public.mode
    return replace(match.table, players=players, mode=mode, briefing=False, practice=False, scores=scores)
