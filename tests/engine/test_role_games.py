"""Replays logged games, and checks each death, finding and winner.

The logs are from aiwolfdial/aiwolf-nlp-viewer (MIT) and FanLang-9 (MIT), and some are model-written rulings.
"""

import json

import pytest

from narrator.engine import moves
from narrator.engine.day import end_day
from narrator.engine.duties import duties_of
from narrator.engine.events import Dawn, Verdict
from narrator.engine.public import Phase
from narrator.engine.roles import Effect
from narrator.presets import load_rules
from tests.support.engine_play import begun, play, vote_out

ANSWERS = {True: "yes", False: "no", None: "none"}


def test_role_games(outside_data):
    paths = sorted((outside_data / "role-games").glob("*.json"))
    assert paths
    failures = []
    for path in paths:
        try:
            replay(json.loads(path.read_text(encoding="utf-8")))
        except (AssertionError, moves.IllegalMoveError) as error:
            failures.append(f"{path.name}: {error}")
    assert not failures, "\n".join(failures)


def replay(log):
    house = [f"{key}={json.dumps(value)}" for key, value in log["rules"].items()]
    game = begun(load_rules("assassin", house), log["roles"])
    for phase in log["phases"]:
        assert game.public.winner is None, "the game ended early"
        game = night(game, phase) if phase["phase"] == "night" else day(game, phase)
    assert game.public.winner == log["winner"]


def night(game, phase):
    rules, number, dusk = game.public.rules, game.public.night, game

    def is_heal(act):
        return dusk.role_of(act["by"]).abilities[act["act"]].effect is Effect.HEAL

    # A heal needs its victim to be known.
    for act in sorted(phase.get("acts", []), key=is_heal):
        for slot, target in enumerate(act["targets"]):
            game = play(game, moves.Choose(game.roles[act["by"]], act["act"], target, act["by"], slot))
    game = play(game, moves.Wake())
    findings = game.nights[number - 1].outcome.findings
    for name, expected in phase.get("found", {}).items():
        answers = [findings[duty].killer for duty in duties_of(rules, dusk.roles[name]) if duty in findings]
        assert ANSWERS[answers[0] if answers else None] == expected, f"what {name} found on night {number}"
    dawn = next(event for event in reversed(game.public.events) if isinstance(event, Dawn))
    return deaths(game, phase, list(dawn.dead))


def day(game, phase):
    before = len(game.public.out)
    if out := phase.get("out"):
        game = vote_out(game, out)
        assert game.public.out[before] == out
    else:
        game = end_day(game, Verdict(None))
    return deaths(game, phase, list(game.public.out[before + 1 :]))


def deaths(game, phase, dead):
    """Fires the phase's shots. `dead` are those who died before them."""
    logged, shot = phase.get("dead", []), phase.get("shot")
    before = len(game.public.out)
    for target in shot if isinstance(shot, list) else [shot] if shot else []:
        game = play(game, moves.Shoot(target))
        assert target in game.public.out
    while game.public.phase is Phase.SHOT:
        game = play(game, moves.Shoot(None))
    # A log may or may not list those whom a shot took.
    later = game.public.out[before:]
    assert [name for name in logged if name not in later] == dead, "the dead"
    return game


LOG = {
    "roles": {
        "A": "killer",
        "B": "hunter",
        "C": "police",
        "D": "witch",
        "E": "cupid",
        "F": "town",
        "G": "town",
    },
    "rules": {"self_save": False},
    "phases": [
        {
            "phase": "night",
            "acts": [
                {"by": "D", "act": "heal", "targets": ["G"]},
                {"by": "E", "act": "link", "targets": ["B", "F"]},
                {"by": "A", "act": "kill", "targets": ["G"]},
                {"by": "C", "act": "check", "targets": ["A"]},
            ],
            "dead": [],
            "found": {"C": "yes"},
        },
        {"phase": "day", "out": None},
        {"phase": "night", "acts": [], "dead": []},
        {"phase": "day", "out": "F", "dead": ["B"], "shot": "A"},
    ],
    "winner": "town",
}


def test_the_replay_takes_a_true_log():
    replay(LOG)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ('"winner": "town"', '"winner": null'),
        ('"C": "yes"', '"C": "none"'),
        ('"dead": [], "found"', '"dead": ["G"], "found"'),
        ('"dead": ["B"]', '"dead": []'),
        ('"shot": "A"', '"shot": "G"'),
    ],
)
def test_the_replay_refuses_a_false_log(true, false):
    assert true in json.dumps(LOG)
    with pytest.raises(AssertionError):
        replay(json.loads(json.dumps(LOG).replace(true, false)))
