"""What follows a death: a last shot, last words, and silence."""

from narrator.commands import MORE_TIME, SKIP
from narrator.conductor.floor import hold_floor
from narrator.conductor.match import Match
from narrator.conductor.stage import Timer
from narrator.conductor.voting import offer_names
from narrator.engine.moves import Shoot
from narrator.views.scene import View


def last_shot(match: Match) -> None:
    """It can't be undone, so it is read back and confirmed."""
    public, line = match.public, match.line
    shooter = public.shooters[0]
    lead = [line("last_shot", shooter, role=public.role_on_show(shooter))]
    while True:
        match.set_scene(View.DAY, "shot", focus=shooter)
        prompt = offer_names(match, shooter, [*public.living, None], "shot")
        command = match.asking.choose(line("shot_ask", shooter), prompt, lead)
        if not command or command not in prompt.tapped:
            lead = [line("not_allowed")]
        elif match.asking.confirm(
            line("shot_check" if command.value else "shot_check_nobody", command.value)
        ):
            return match.move(Shoot(command.value or None))
        else:
            lead = []


class Farewells:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._silenced = {*match.public.out}
        self._clocks: dict[str, Timer] = {}

    @property
    def due(self) -> list[str]:
        public = self._match.public
        return [name for name in public.out if name not in self._silenced and name not in public.leavers]

    def say(self) -> None:
        match, seconds = self._match, self._match.timings.last_words
        for name in self.due if match.public.rules.last_words else ():
            if (timer := self._clocks.setdefault(name, Timer(seconds, shown=True))).left:
                match.set_scene(View.DAY, "last_words", focus=name)
                hold_floor(match, (SKIP, MORE_TIME), [match.line("last_words", name)], timer, more=seconds)
                timer.left = 0
        match.stage.say([match.line("silence")])
        self._silenced.update(match.public.out)
