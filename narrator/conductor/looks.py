"""What each role may see of the secrets, and nothing more."""

from collections.abc import Collection, Mapping

from narrator.conductor.codes import Code
from narrator.engine import night
from narrator.engine.public import Public
from narrator.engine.roles import Role
from narrator.engine.state import Game
from narrator.script.speech import Speech
from narrator.views.scene import Cell, Mark, Panel

# A choice of nobody is None, so having no choice yet needs a value of its own.
UNPICKED = ""
RESULTS = {Role.KILLER: "marked", Role.MEDIC: "guarded", Role.TOWN: "noted"}
LEGENDS = {
    Role.KILLER: "◆ one of you · ● an ally's choice",
    Role.MEDIC: "◆ one of you · ● saved before",
    Role.POLICE: "◆ one of you · ✔ yes · ✘ no",
    Role.TOWN: "The recap scores your suspicions",
}


def cells(
    public: Public,
    code: Code | None = None,
    picked: str | None = UNPICKED,
    barred: Collection[str] = (),
    marks: Mapping[str, Mark] | None = None,
) -> tuple[Cell, ...]:
    """Every seat in its own place, then "nobody"."""
    words = {name: word for word, name in (code or {}).items()}
    return tuple(
        Cell(
            name,
            words.get(name, ""),
            out=name in public.out,
            barred=name in barred,
            picked=name == picked,
            mark=(marks or {}).get(name or "", Mark.NONE),
        )
        for name in (*public.seats, None)
    )


def knowledge(game: Game, role: Role, chosen: Collection[str | None] = ()) -> dict[str, Mark]:
    """What `role` knows: its own members, their choices tonight, and what it has learned."""
    if role is Role.TOWN or not game.holders(role):
        return {}
    marks = dict.fromkeys(game.holders(role), Mark.ALLY)
    if role is Role.POLICE:
        marks |= {name: Mark.GUILTY if yes else Mark.CLEARED for name, yes in night.checks(game).items()}
    earlier = [name for by, name in game.tonight.picks.items() if game.roles[by] is role]
    earlier += [game.tonight.targets.get(role), night.last_saved(game) if role is Role.MEDIC else None]
    return dict.fromkeys(filter(None, [*earlier, *chosen]), Mark.CHOSEN) | marks


def role_card(game: Game, speech: Speech, name: str) -> Panel:
    role = game.roles[name]
    return Panel(f"{name}, you are", speech.text(f"aim_{role}"), card=speech.rules.called(role))


def result(game: Game, role: Role, picked: str | None) -> str:
    """One shape for all. The police share the night's one answer."""
    if role is not Role.POLICE:
        return f"{picked or 'Nobody'}: {RESULTS[role]}"
    checked, guilty = _answer(game)
    return f"{checked or 'Nobody'}: {'yes' if guilty else 'no'}"


def sign(game: Game, *, earlier: bool) -> str:
    """What the moderator shows the police. `earlier`: the check was made before the night started again."""
    checked, guilty = _answer(game)
    if not checked:
        # Living police would take a nod for a yes.
        return "No check was entered: shrug" if game.holders(Role.POLICE) else "Nod anyway, as always"
    answer = "Nod your head, for yes" if guilty else "Shake your head, for no"
    return f"Point at {checked}, checked earlier. {answer}" if earlier else answer


def _answer(game: Game) -> tuple[str | None, bool]:
    checked = game.tonight.targets.get(Role.POLICE)
    return checked, bool(checked and night.checks(game)[checked])
