"""The night: choose first, resolve once, tell afterwards. One that was cut goes on from where it was."""

from narrator.conductor import looks, panels
from narrator.conductor.calls import play_calls
from narrator.conductor.match import Match
from narrator.engine.moves import DrawVictim, Pass
from narrator.engine.rules import Mode
from narrator.script import plan
from narrator.script.track import Cue, Track
from narrator.views.scene import View


def run_night(match: Match) -> None:
    public, script, resumed = match.public, match.script, match.mid_night
    rules, cast, mode = public.rules, public.cast, public.mode
    hands_free = mode is Mode.HANDS_FREE
    # Their lines are rendered while eyes are open, so that the night never waits for the voice.
    script.night(mode)
    script.after_looks()
    if not resumed:
        match.move(Pass("dusk"))
    match.set_scene(View.DARK, "night")
    if resumed:
        match.stage.run(Track(script.close_eyes("night_resumes"), night=True))
    if public.night == 1 and (calls := plan.first_night(rules, cast, mode)):
        play_calls(match, calls, opening="" if resumed else "night_first")
    play_calls(
        match, plan.every_night(rules, cast, mode), opening="" if resumed else "night", morning=not hands_free
    )
    if hands_free:
        _choose(match)
        if public.night == 1 and plan.has_lovers(rules, cast):
            _tell_lovers(match)
        play_calls(match, plan.after_looks(rules, cast), morning=True)


def _choose(match: Match) -> None:
    public = match.public
    for number in range(plan.count_rounds(public.rules, public.cast, public.night)):
        if (step := f"round {number}") in match.public.passed:
            continue
        if number:
            match.stage.run(Track(match.script.close_eyes("look_round"), night=True))
        looks.run_round(match, number)
        if not number:
            match.move(DrawVictim(match.chance.secret.random()))
        match.move(Pass(step))


def _tell_lovers(match: Match) -> None:
    """Nobody can wake the lovers alone without knowing who they are, so everyone has a look."""
    stage, script = match.stage, match.script
    steps = {name: f"love {name}" for name in match.public.living}
    if waiting := [name for name in steps if steps[name] not in match.public.passed]:
        stage.run(Track(script.close_eyes("lovers_looks"), night=True))
    for name in waiting:
        stage.focus_on(name)
        for beat in stage.perform(script.card(name, match.timings.nod)):
            if beat.cue is Cue.CARD:
                stage.reveal(panels.love_card(name, match.new_lovers()))
            list(stage.entries())
        looks.end_look(match, "look_end", steps[name])
