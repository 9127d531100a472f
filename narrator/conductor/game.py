"""Conducts a game from wherever it stands to its end."""

from dataclasses import replace

from narrator.commands import QUIT, REMATCH, REPEAT, SKIP, Command, Verb
from narrator.conductor import pauses
from narrator.conductor.day import Day
from narrator.conductor.dusk import run_dusk
from narrator.conductor.farewells import Farewells, last_shot
from narrator.conductor.match import Match
from narrator.conductor.night import run_night
from narrator.conductor.opening import run_opening
from narrator.conductor.room import Prompt
from narrator.conductor.stage import Interruption, Timer
from narrator.conductor.voting import Voting
from narrator.engine.events import Dawn, Event, Left, Verdict
from narrator.engine.moves import Close, DrawLots
from narrator.engine.public import Phase
from narrator.engine.record import Ending
from narrator.engine.rules import Mode
from narrator.script import day, news
from narrator.script.track import Beat
from narrator.table import Table
from narrator.views import recap
from narrator.views.scene import Moment, View


def conduct(match: Match) -> Table | None:
    """Play the game out. Returns the table for the next game, after a rematch or a redeal."""
    conductor = _Conductor(match)
    day.prepare(match.speech)
    try:
        while True:
            try:
                if ending := conductor.step():
                    return _finish(match, ending)
            except Interruption as interruption:
                conductor.paused |= pauses.interrupted(match, interruption.why)
    except pauses.Quit:
        return None
    except pauses.Redeal as redeal:
        return _next_table(match, redeal.leaver)


class _Conductor:
    def __init__(self, match: Match) -> None:
        self.match, self.paused = match, False
        self._new_day()
        self._farewells = Farewells(match)
        self._greeted = not match.resumed
        # How many events the table has heard. A saved game repeats its last news, which it may have missed.
        events = match.public.events
        latest = [place for place, event in enumerate(events) if isinstance(event, Dawn | Verdict)][-1:]
        self._told = len(events) if match.mid_night else min([*latest, len(events)])
        self._news: list[Beat] = []

    def step(self) -> Ending | None:
        """Do the next thing. Returns the ending once that has been told."""
        match, public = self.match, self.match.public
        if not match.mid_night:
            match.refresh_voice()
        untold = public.events[self._told :]
        if self.paused and not (untold and isinstance(untold[0], Left)):
            self.paused = pauses.pause(match)
        elif not self._greeted:
            match.set_scene(View.WELCOME, "welcome")
            match.stage.say([match.line("resumed")])
            self._greeted = True
        elif untold:
            self._tell(untold[0])
            self._told += 1
        elif public.ending:
            self._play(news.victory(match.speech, public, public.ending))
            return public.ending
        elif self._farewells.due and public.phase is not Phase.SHOT:
            self._farewells.say()
        else:
            self._go_on()
        return None

    def _go_on(self) -> None:
        match = self.match
        match match.public.phase:
            case Phase.DEAL:
                run_opening(match)
            case Phase.NIGHT:
                self._new_day()
                if not match.mid_night:
                    run_dusk(match)
                elif match.public.mode is Mode.PHONES and match.stage.scene.view is not View.DARK:
                    pauses.gather_phones(match, SKIP)
                if not match.public.ending:
                    run_night(match)
            case Phase.SHOT:
                last_shot(match)
            case Phase.DISCUSSION:
                self._day.discuss(self._news)
            case Phase.NOMINATIONS:
                self._day.nominate()
            case Phase.VOTE:
                self._voting.vote()
            case Phase.TALLY:
                self._voting.count()
            case Phase.LOTS:
                match.move(DrawLots(match.chance.public.choice(match.public.candidates)))

    def _new_day(self) -> None:
        self._day = Day(self.match)
        self._voting = Voting(self.match, self._day)

    def _tell(self, event: Event) -> None:
        if isinstance(event, Left) and event.was_playing:
            self._new_day()
        telling = news.tell(self.match.speech, self.match.public, event)
        self._play(telling)
        if isinstance(event, Dawn):
            self._news = [beat for beat in telling.news if beat.caption]

    def _play(self, telling: news.Telling) -> None:
        match, moment = self.match, telling.moment
        # News with no moment, such as a tie, leaves the screen as it is, since a verdict may follow.
        before = match.stage.scene.public
        if moment and telling.suspense:
            match.set_scene(View.DAY, moment.kind, moment=Moment(moment.kind), public=before)
            match.stage.say(telling.suspense)
        if telling.news:
            is_last = self._told + 1 >= len(match.public.events)
            public = None if moment or is_last else before
            match.set_scene(View.DAY, moment.kind if moment else "news", moment=moment, public=public)
            match.stage.say(telling.news)


def _finish(match: Match, ending: Ending) -> Table | None:
    stage = match.stage
    beats = [*news.curtain_call(match.speech, match.public, ending), match.line("rematch")]
    command: Command | None = REPEAT
    while command not in (REMATCH, QUIT):
        if command:
            match.set_scene(View.END, "end")
        leavers = [
            Command(Verb.LEAVE, name) for name in match.public.seats if name not in match.public.leavers
        ]
        stage.offer(Prompt((REMATCH, REPEAT, *leavers, QUIT), (REMATCH, REPEAT, *leavers), open_floor=True))
        if not match.public.closed:
            stage.show()
            match.move(Close())
        entry = stage.say_and_listen(beats, Timer(60)) if command == REPEAT else stage.attend(Timer(60))
        command = entry.command if entry and entry.sure else None
        if command and command in leavers and pauses.let_go(match, command.value):
            stage.say([match.line("left", command.value)])
    if command == QUIT:
        return None
    return replace(_next_table(match), scores=recap.scoreboard(match.public, match.table.scores))


def _next_table(match: Match, leaver: str | None = None) -> Table:
    public, table = match.public, match.table
    players = tuple(player for player in table.players if player.name not in {*public.leavers, leaver})
    # A player who took the moderator's chair plays again.
    mode = Mode.HANDS_FREE if public.chair else public.mode
    return replace(table, players=players, mode=mode, briefing=False, practice=False)
