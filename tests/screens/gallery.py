"""Every kind of screen at its fullest, for any list of names."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import cycle

from narrator.commands import (
    MORE_TIME,
    NO,
    NOBODY,
    PAUSE,
    QUIT,
    REDEAL,
    REPEAT,
    RESUME,
    START_VOTE,
    UNDO,
    WHO_IS_ALIVE,
    YES,
    Command,
    Verb,
    pick,
)
from narrator.screens import html
from narrator.screens.phone import Frame
from narrator.table import Player
from narrator.views.scene import Cell, Mark, Moment, Panel, PhoneView, Scene, View
from narrator.web.network import Joining
from narrator.words import POOL
from tests.support.rehearsal import rehearse, table_of

FIRST = ["Alexandra", "Bartholomew", "Christopher", "Gwendolyn", "Maximilian", "Mohammed", "Wilhelmina", "Ж"]
LAST = ["", " Featherstone", " Wolowitz", "-Montgomery", " van der Merwe"]
JOINING = Joining("192.168.178.123", 8642, "wmwmwm")
TITLE = "Neighbourhood Watchwomen: Whom do you guard for this night?"
NOTE = "◆ one of you · ● an ally's choice · ◐ saved last night · ♥ your lover · ✚ attacked tonight"
CAPTION = (
    "The sun comes up over a town that has hardly slept, and one door stays shut, however long the "
    "neighbours knock. Those who are out must not speak, or point, for the rest of the game."
)
NOTICE = "The microphone has gone, so use keys or clicks. The game can't be saved, as the disk is full."


def long_names(count):
    """From nine letters to the most that a name may have, in the widest letter."""
    names = [f"{FIRST[at % 8]}{LAST[(at // 8 + at % 8) % 5]}"[:24] for at in range(count)]
    return (*names[:2], "W" * 24, *names[3:])


@cache
def scenes(players):
    """The public scenes, by name."""
    end = rehearse(table_of(map(Player, long_names(players)), mode="moderator")).frames[-1].scene
    start = table_of(map(Player, end.public.seats)).new_game().public
    public = replace(start, out=start.seats[-1:], cast=Counter([*start.rules.roles][:12]))
    names, longest = public.living, public.seats[2]
    picks = tuple(map(pick, names))

    def scene(view, heading, *commands, **details):
        details = {"public": public, "caption": CAPTION, "can_hear": True, "listening": True, **details}
        return Scene(view=view, heading=heading, keyed=commands, spoken=commands, **details)

    def ballots(choices):
        return replace(public, ballots=tuple(zip(names, cycle(choices), strict=False)))

    floor = (START_VOTE, MORE_TIME, WHO_IS_ALIVE, UNDO, REPEAT, PAUSE)
    claims = (Command(Verb.DECLARE, name) for name in names)
    menu = (RESUME, Command(Verb.MODE, "moderator"), Command(Verb.MODE, "phones"), REDEAL, REPEAT, QUIT)
    knocks = [Command(Verb.ADMIT, name) for name in names[1:3]]
    leavers = [Command(Verb.LEAVE, name) for name in public.seats]
    vote = (*picks, NOBODY, UNDO, REPEAT, PAUSE)
    return {
        "discussion": scene(View.DAY, "Discussion", *floor, *claims, clock=3600, open_floor=True),
        "defence": scene(View.DAY, "Defence", *floor, clock=30, focus=longest, notice=NOTICE),
        "vote": scene(View.DAY, "The vote", *vote, public=ballots(names[:4]), focus=names[1]),
        "tie": scene(View.DAY, "The tally", YES, NO, UNDO, public=ballots(names[1:] + names[:1])),
        "chair": scene(View.DAY, "The moderator's chair", YES, NO, focus=longest, hint=CAPTION),
        "night": scene(View.DARK, "Night 12", *picks, NOBODY, NO, REPEAT, PAUSE, clock=15),
        "pause": scene(View.PAUSE, "Paused", *menu, *knocks, *leavers, open_floor=True),
        "lobby": scene(View.LOBBY, "Phones", *menu, *knocks, *leavers),
        "breath": scene(View.DAY, "Dawn", PAUSE, moment=Moment("dawn")),
        "dawn": scene(
            View.DAY, "Dawn", PAUSE, moment=Moment("dawn", f"{names[1]} is dead", "6 remain", names[1:2])
        ),
        "verdict": scene(
            View.DAY, "The verdict", PAUSE, moment=Moment("verdict", f"{longest} is out", TITLE, (longest,))
        ),
        "victory": scene(
            View.DAY, "The end", moment=Moment("victory", "Victory to the Townspeople", TITLE, names)
        ),
        "recap": end,
    }


def panels(public):
    words = sorted(POOL, key=len, reverse=True)
    cells = tuple(
        Cell(name, word, out=name in public.out, barred=at == 1, picked=at == 2, mark=mark)
        for at, (name, word, mark) in enumerate(zip((*public.seats, None), words, cycle(Mark), strict=False))
    )
    name = public.seats[1]
    return {
        "board": Panel(TITLE, NOTE, cells),
        "plain board": Panel(TITLE, NOTE, tuple(replace(cell, word="") for cell in cells)),
        "role": Panel(f"{name}, you are", CAPTION[:90], card="Serial Killer", picture="witch", word=words[0]),
        "answer": Panel("Policeman", CAPTION[:90], card=f"{name} is a killer"),
    }


def role_cards():
    """One for each picture, with notes of many lengths."""
    roles = sorted(file.stem for file in (html.STATIC / "roles").glob("*.svg"))
    return [
        Panel("Ann, you are", CAPTION[: 4 * at + 10], card=role.title(), picture=role, word=POOL[0])
        for at, role in enumerate(roles)
    ]


def laptop_screens(players):
    door = html.render("latecomers", latecomers=[], asked_for=[], remarks={}, full=False)
    by_name = scenes(players)
    for name, scene in by_name.items():
        joinable = scene.view in (View.PAUSE, View.LOBBY, View.END)
        yield name, html.stage(scene, joining=JOINING, door=door if joinable else ""), ""
    night = by_name["night"]
    for name, panel in panels(night.public).items():
        yield name, html.stage(night), html.secret(night, panel)


def phone_screens(players):
    by_name = scenes(players)
    public = by_name["night"].public
    boards = panels(public)
    shown = {name: (scene, None) for name, scene in by_name.items()}
    shown["ballot"] = (by_name["vote"], boards["plain board"])
    shown |= {name: (by_name["night"], boards[name]) for name in ("plain board", "answer")}
    for name, (scene, board) in shown.items():
        message = Frame(scene).message(PhoneView(public.seats[2], boards["role"], board, True))
        yield name, json.loads(message)["stage"], ""
