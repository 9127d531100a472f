"""Games that people played, from niveck/LLMafia (Niv Eckhaus; MIT)."""

import json

from narrator.engine import moves
from narrator.engine.public import Phase
from narrator.presets import load_rules
from tests.support.engine_play import begun, open_vote, play, sleep

HOUSE_RULES = ["opening=day", "tie=lots", "reveal_on_death=true", "parity_win=true"]


def test_recorded_games(outside_data):
    paths = sorted((outside_data / "games").glob("*.json"))
    assert paths
    for path in paths:
        record = json.loads(path.read_text(encoding="utf-8"))
        roles = record["roles"]
        game, out = begun(load_rules("assassin", HOUSE_RULES), roles), []
        for phase in record["phases"]:
            if phase["phase"] == "night":
                game = sleep(game, kill=phase["killed"])
                out.append(phase["killed"])
            else:
                game = _play_day(game, phase)
                out.append(phase["out"])
            assert list(game.public.out) == out, path.name
            assert game.public.revealed[out[-1]] == roles[out[-1]], path.name
        assert game.public.winner == record["winner"], path.name


def _play_day(game, day):
    ballots = [moves.Vote(voter, day["ballots"][voter]) for voter in game.public.living]
    game = play(open_vote(game), *ballots, moves.ConfirmTally())
    assert (game.public.phase is Phase.LOTS) == day["tie"]
    # That table's own tie-break stands in for the lots.
    return play(game, moves.DrawLots(day["out"])) if day["tie"] else game
