"""From the welcome to the moment when everyone knows their role."""

from narrator.commands import REPEAT, SKIP, UNDO, YES, Command, Verb, pick
from narrator.conductor import looks, pauses
from narrator.conductor.codes import Code, CodeBook
from narrator.conductor.match import TRIES, Match
from narrator.conductor.room import Prompt
from narrator.engine.moves import Begin, Deal
from narrator.engine.roles import Role
from narrator.engine.rules import Mode
from narrator.script import day
from narrator.script.night import LULL
from narrator.script.track import Beat, Cue, Track
from narrator.views.scene import Mark, Panel, View


def run_opening(match: Match) -> None:
    table, public, done = match.table, match.public, match.done
    if not match.game.roles:
        can_hear = match.room.status().can_hear
        if not done.briefing:
            match.set_scene(View.WELCOME, table.rules.title)
            rules = day.briefing(match.speech, public.mode, can_hear=can_hear) if table.briefing else []
            match.stage.say([match.line("welcome"), *rules], cut_by=(SKIP,))
            done.briefing = True
        if (
            table.practice
            and can_hear
            and public.mode is Mode.HANDS_FREE
            and done.practised < {*public.seats}
        ):
            _practise(match)
            done.practised.update(public.seats)
    if match.public.mode is Mode.PHONES:
        pauses.gather_phones(match)
    if not match.game.roles:
        cards = match.chance.secret.sample(public.cast.cards, len(public.seats))
        roles = _enter_cards(match) if table.own_cards else dict(zip(public.seats, cards, strict=True))
        match.move(Deal(roles))
    if not table.own_cards:
        _show_roles(match)
    match.move(Begin())


def _practise(match: Match) -> None:
    """Checks that each seat can read the screen and be heard."""
    stage, unheard = match.stage, 0
    match.set_scene(View.WELCOME, "Practice")
    if stage.say([match.line("practice")], cut_by=(SKIP,)):
        return
    codes = CodeBook(match.pool, match.chance.public)
    for name in (name for name in match.public.seats if name not in match.done.practised):
        if (said := _practise_seat(match, name, codes.draw(match.public.seats))) == SKIP:
            return
        unheard = 0 if said else unheard + 1
        if unheard > 1:
            stage.say([match.line("practice_deaf")])
            return
        stage.say([match.line("practice_unheard" if unheard else "practice_heard")])
        match.done.practised.add(name)


def _practise_seat(match: Match, name: str, code: Code) -> Command | None:
    """Their own word or key, or SKIP. None if they could not be heard."""
    stage, script = match.stage, match.script
    board = Panel(f"{name}: say your word", "Wait for the tone", looks.cells(match.public, code, name))
    match.set_scene(View.WELCOME, "Practice", focus=name, board=board)
    words = {owner: Command(Verb.WORD, word) for word, owner in code.items()}
    stage.offer(Prompt((pick(name),), tuple(words.values())).also(SKIP, REPEAT))
    track = call = script.call("practice_turn", name, len(match.public.seats))
    misses = 0
    while misses < TRIES:
        entry = stage.run(track) or next((late for late in stage.overtime() if late.sure), None)
        said = entry.command if entry else None
        if said in (words[name], pick(name), SKIP):
            return said
        misses += said != REPEAT
        track = call if said == REPEAT else script.call_again(name, night=False)
    return None


def _show_roles(match: Match) -> None:
    """If anyone missed theirs, everyone looks again, so that nobody stands out."""
    stage, phones = match.stage, match.public.mode is Mode.PHONES
    while True:
        if not (phones or match.done.looks):
            match.set_scene(View.DARK, "The deal")
            stage.run(Track(match.script.close_eyes("deal"), night=True))
            for name in match.public.seats:
                stage.update(focus=name)
                for beat in stage.perform(match.script.role_look(name)):
                    if beat.cue is Cue.CARD:
                        stage.look = looks.role_card(match.game, match.speech, name)
                    list(stage.entries())
            match.done.looks = True
        match.set_scene(View.WELCOME, "The deal")
        if match.confirm(match.line("deal_phones" if phones else "deal_check")):
            return
        match.done.looks = False


def _enter_cards(match: Match) -> dict[str, Role]:
    """A table that deals its own cards shows them to a moderator, who keys them in."""
    while True:
        if not match.done.cards:
            match.set_scene(View.WELCOME, "The deal")
            match.ask([], match.line("deal_cards_ready"), Prompt().also(YES))
            match.set_scene(View.DARK, "The deal")
            match.stage.run(Track(match.script.close_eyes("deal_cards"), night=True))
            roles = dict.fromkeys(match.public.seats, Role.TOWN)
            for role in match.public.cast.wakers:
                free = [name for name in roles if roles[name] is Role.TOWN]
                roles |= dict.fromkeys(_enter_role(match, role, free), role)
            match.done.cards = roles
        match.set_scene(View.WELCOME, "The deal")
        if match.confirm(match.line("deal_cards_check")):
            return match.done.cards
        match.done.cards = {}


def _enter_role(match: Match, role: Role, free: list[str]) -> list[str]:
    stage, public = match.stage, match.public
    wanted = public.cast.count(role)
    title = public.rules.called(role, wanted)
    names: list[str] = []
    call = Track([match.line("deal_cards_role", role=title), Beat(match.timings.walk)], night=True)
    stage.offer(Prompt(keyed=(*map(pick, public.seats), UNDO)))

    def board() -> Panel:
        # Earlier roles are not marked, since this role's holders can see the screen.
        cells = looks.cells(public, marks=dict.fromkeys(names, Mark.ALLY))
        return Panel(f"{title}: who are they?", f"Moderator: click {wanted - len(names)} more", cells)

    stage.look = board()
    while len(names) < wanted:
        for entry in (entry for _ in stage.perform(call) for entry in stage.entries()):
            if entry.command == UNDO:
                names = names[:-1]
            elif entry.command and entry.command.value in free and entry.command.value not in names:
                names.append(entry.command.value)
            stage.look = board()
            if len(names) == wanted:
                break
    stage.offer()
    stage.run(Track([Beat(LULL), match.line(f"{role}_sleep", cue=Cue.DARK), Beat(LULL)], night=True))
    return names
