"""A host's own roles: what they can do, and that every mistake in one is named."""

import json
import random

import pytest

from narrator.cli.options import stand_ins
from narrator.engine import knowledge, moves
from narrator.engine.game import new_game
from narrator.engine.roles import Ability, Effect, Role
from narrator.engine.rules import Mode, RulesError
from narrator.presets import load_rules, saved_rules
from narrator.presets.casts import cast_for
from narrator.table import Table
from tests.support.engine_play import allowed, dealt, play, random_deal, random_game, sleep, vote_out
from tests.support.rehearsal import Rehearsal, rehearse

WORDS = [
    *Effect,
    *(
        "town",
        "killers",
        "alone",
        "killer",
        "innocent",
        "fellows",
        "self",
        "allies",
        "repeat",
        "first",
        "later",
    ),
    *(
        "every",
        "last_standing",
        "voted_out",
        "witch",
        "own",
        "",
        " ",
        "{name}",
        "é",
        "a.b",
        "\x00",
        "x" * 300,
    ),
]
KEYS = [*Role.model_fields, *Ability.model_fields, *WORDS, "roles", "lines", "cast", "own_wake", "timings"]


def test_a_role_needs_no_text(own):
    role = own('[roles.night_owl]\nabilities.peek = { effect = "Check" }\nlast_shot = true').roles[
        "night_owl"
    ]
    assert (role.one, role.many, role.picture) == ("Night Owl", "Night Owls", "unknown")
    assert role.card == "Check a suspect by night. You have a last shot. Help the town win."


def test_uses_nights_and_who_is_barred(own):
    rules = own(
        '[roles.nun]\nknows = "killers"\n'
        'abilities.pray = { effect = "save", uses = 2, nights = "later", barred = ["allies", "repeat"] }'
    )
    game = dealt("K nun T1 T2 T3 T4 T5 T6", rules=rules)
    assert not allowed(game, "pray")
    game = vote_out(sleep(game), "T6")
    assert allowed(game, "pray") == ["T1", "T2", "T3", "T4", "T5"]
    game = vote_out(sleep(game, kill="T1", pray="T1"), "T5")
    assert allowed(game, "pray") == ["T2", "T3", "T4"]
    assert not allowed(vote_out(sleep(game, pray="T2"), "T4"), "pray")


def test_a_killer_with_a_second_ability_shares_only_the_kill(own):
    rules = own('[roles.thug]\nside = "killers"\nabilities = { hit.effect = "kill", hold.effect = "block" }')
    game = dealt("K thug M T1 T2 T3", rules=rules)
    assert knowledge.of_player(game, "thug").allies == ("K", "thug")
    with pytest.raises(moves.IllegalMoveError):
        play(game, moves.Choose("thug", "hold", "M", "K"))
    game = play(game, moves.Choose("thug", "hit", "T1", "thug"))
    assert sleep(game, save="T1", hold="M").public.out == ("T1",)


def test_a_healer_may_block_instead(own):
    rules = own('[roles.nurse]\nabilities = { mend.effect = "heal", drug.effect = "block" }')
    assert sleep(dealt("K nurse T1 T2 T3 T4", rules=rules), kill="T1", drug="K").public.out == ()


def test_a_shipped_role_is_changed_key_by_key(own):
    witch = own("[roles.witch]\nabilities.poison.uses = 2").roles["witch"]
    assert (witch.one, witch.abilities["heal"].uses, witch.abilities["poison"].uses) == ("Witch", 1, 2)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ('spy.sid = "town"', "Did you mean roles.spy.side"),
        ('spy.side = "mafia"', "roles.spy.side can't be 'mafia'.*'town', 'killers' or 'alone'"),
        ('spy.effect = "check"', "Did you mean roles.spy.abilities.NAME.effect"),
        ('spy.abilities = "check"', "such as roles.spy.abilities.NAME.effect"),
        ('spy.abilities = [{ effect = "check" }]', "such as roles.spy.abilities.NAME.effect"),
        ('spy.abilities.peek = "check"', "such as roles.spy.abilities.peek.effect"),
        ('spy.abilities.peek.efect = "check"', "Did you mean roles.spy.abilities.peek.effect"),
        ('spy.abilities.peek.effect = "look"', "peek.effect can't be 'look'.*'check'"),
        ("spy.abilities.peek.uses = 1", "roles.spy.abilities.peek.effect is missing"),
        ('spy.abilities.peek = { effect = "check", uses = 0 }', "uses can't be 0"),
        ('spy.abilities.peek = { effect = "check", uses = true }', "must be a number"),
        ('spy.abilities.peek = { effect = "check", nights = 2 }', "'every', 'first' or 'later'"),
        ('spy.abilities.peek = { effect = "check", barred = "me" }', "'self', 'allies' or 'repeat'"),
        ('spy.abilities."pe.ek" = 1', "'pe.ek' can't be the id"),
        ('spy.abilities = { a.effect = "check", b.effect = "check" }', "two abilities with one effect"),
        ('spy.abilities.hit.effect = "kill"', 'side must be "killers"'),
        ('spy = { side = "killers", abilities.hit = { effect = "kill", uses = 1 } }', "takes no uses"),
        ('spy.abilities = { a.effect = "heal", b.effect = "check" }', "one other ability"),
        ('spy.abilities.wed.effect = "link"', 'nights = "first"'),
        ('spy.abilities.ask = { effect = "inquest", uses = 1 }', "every night"),
        ('spy.side = "alone"', "or neither"),
        ('spy.wins = "voted_out"', "or neither"),
        ('spy.becomes = "witch"', "one of the killers' roles"),
        ('spy.becomes = "ghost"', "one of the killers' roles"),
        ('spy.picture = "spy.png"', "roles.spy.picture"),
        ('spy.picture = "spy"', "built-in role"),
        ('spy.knows = "everyone"', "'fellows' or 'killers'"),
        ("spy.outlives = -1", "outlives can't be -1"),
        ('spy.card = ""', "nothing that can be said"),
        ('"señor".outlives = 1', "can't be the id"),
        ("lovers.outlives = 1", "the game itself uses"),
        ("secret.outlives = 1", "the game itself uses"),
        ('wich.one = "Hag"', "Did you mean roles.witch"),
        ('policeman.one = "Cop"', "roles.police"),
        ('coroner.one = "Doc"', "write roles.medium"),
        ('killer.abilities.peek.effect = "check"', "no other ability"),
        ('killer.abilities.kill.effect = "attack"', "must have its kill"),
        ('town.side = "killers"', "stay on the town's side"),
        ("parity_win = true", "above the first"),
    ],
)
def test_a_mistake_is_named(own, written, cause):
    with pytest.raises(RulesError, match=cause):
        own(f"[roles]\n{written}")


@pytest.mark.parametrize("line", ["spy_wake", "spy_told", "spy_meet", "spy_sleep", "brief_spy", "ask_spy"])
@pytest.mark.parametrize("field", ["name", "count", "victim"])
def test_a_roles_lines_cannot_refer_to_a_secret(own, line, field):
    with pytest.raises(RulesError, match="can't use"):
        own(f'roles.spy.outlives = 1\nlines.{line} = "It is {{{field}}}."')


def junk(rng, depth):
    """A TOML value."""
    kind = rng.choice(["word", "word", "other", "list", "table", "table"][: 6 if depth else 3])
    if kind == "list":
        return "[" + ", ".join(junk(rng, depth - 1) for _ in range(rng.randint(0, 2))) + "]"
    if kind == "table":
        keys = rng.sample(KEYS, rng.randint(0, 2))
        return "{" + ", ".join(f"{json.dumps(key)} = {junk(rng, depth - 1)}" for key in keys) + "}"
    others = ["0", "1", "-1", "2.5", "true", "nan", "inf", "9" * 30, "2001-01-01", "07:30:00"]
    return json.dumps(rng.choice(WORDS)) if kind == "word" else rng.choice(others)


def junk_rule(rng):
    role, act = rng.choice(["own", "own", "witch", "killer", "town"]), rng.choice(["heal", "kill", "act"])
    key = rng.choice(
        [
            f"roles.{role}.{rng.choice([*Role.model_fields])}",
            f"roles.{role}.abilities.{act}.{rng.choice([*Ability.model_fields])}",
            rng.choice(
                [f"roles.{role}", "roles", "cast", "lines", f"lines.{role}_wake", "killers", "extends"]
            ),
        ]
    )
    return f"{key} = {junk(rng, 3)}"


def test_junk_is_taken_or_refused_in_one_printable_line(own):
    rng, refusals = random.Random(0), []
    for _ in range(400):
        rules = [junk_rule(rng) for _ in range(rng.choice([1, 1, 2]))]
        try:
            own("\n".join(rules)) if rng.random() < 0.5 else load_rules("mafia", rules)
        except RulesError as error:
            refusals.append(str(error))
    assert 200 < len(refusals) < 400
    assert [message for message in refusals if not message.isprintable()] == []


def random_role(rng):
    """House rules for a role called "own", which may or may not be a lawful one."""
    side = rng.choice(["town", "town", "killers", "alone"])
    keys = {
        "side": side,
        "wins": rng.choice(["last_standing", "voted_out"]) if side == "alone" else "with_side",
    }
    traits = {"outlives": 2, "becomes": "godfather", "last_shot": "true", "declared_votes": 3}
    traits |= {"knows": rng.choice(["fellows", "killers"]), "checks_as": rng.choice(["killer", "innocent"])}
    keys |= rng.sample(sorted(traits.items()), rng.randint(0, 2))
    for effect in rng.sample([*Effect], rng.randint(0, 3)):
        limits = [
            ("uses", 1),
            ("nights", "first"),
            ("nights", "later"),
            ("barred", "[]"),
            ("barred", "repeat"),
        ]
        for key, value in [("effect", effect), *rng.sample(limits, rng.randint(0, 1))]:
            keys[f"abilities.my_{effect}.{key}"] = value
        if effect is Effect.LINK:
            keys["abilities.my_link.nights"] = "first"
    return [f"roles.own.{key}={value}" for key, value in keys.items()]


def playable_roles(rng, count, players=7):
    """Rules with a random role of the host's own in their cast."""
    while count:
        cast = f"cast=killer,own={rng.choice([1, 1, 2])},{rng.choice(['witch', 'blocker', 'police'])}"
        try:
            rules = load_rules("assassin", [*random_role(rng), cast])
            cast_for(rules, players)
        except RulesError:
            continue
        count -= 1
        yield rules


def test_any_role_that_loads_can_be_saved_and_played_out():
    rng = random.Random(1)
    for rules in playable_roles(rng, 40):
        assert saved_rules(json.loads(rules.model_dump_json())) == rules
        before = new_game(rules, list("ABCDEFG"), cast_for(rules, 7))
        for move, game in random_game(before, rng):
            if isinstance(move, moves.Choose | moves.Tell | moves.Retract):
                assert game.public == before.public
            before = game
        assert before.public.winner in ("town", "killers", "own", "lovers", "draw")


def first_night(rules, mode, seed):
    """When each line was said, from the deal's end to the first morning."""
    room = Rehearsal(0)
    table = Table(stand_ins(rules, 7), rules, mode, briefing=False, practice=False)
    roles = random_deal([player.name for player in table.players], cast_for(rules, 7), random.Random(seed))
    rehearse(table, room, roles=roles)
    beats = [(beat.line, beat.caption, beat.seconds) for _, track in room.tracks for beat in track.beats]
    lines = [line for line, _, _ in beats]
    return beats[: lines.index("morning")]


@pytest.mark.parametrize("mode", Mode)
def test_any_role_that_loads_plays_in_every_mode_and_sounds_the_same_whoever_holds_it(mode):
    for rules in playable_roles(random.Random(mode), 3):
        assert first_night(rules, mode, seed=1) == first_night(rules, mode, seed=2)
