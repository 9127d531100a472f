"""Turns what one audience knows into what its screen shows."""

from collections.abc import Collection, Mapping

from narrator.conductor.codes import Code
from narrator.engine.duties import Duty
from narrator.engine.knowledge import Knowledge
from narrator.engine.public import Public
from narrator.engine.record import Finding
from narrator.engine.roles import Effect
from narrator.engine.rules import Rules
from narrator.language import page, text
from narrator.views.scene import Cell, Mark, Panel

# A choice of nobody is None, so having no choice yet needs a value of its own.
UNPICKED = ""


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


def marks(known: Knowledge, effect: Effect | None = None) -> dict[str, Mark]:
    """A name has room for one mark. Each here outranks those before it."""
    marked: dict[str | None, Mark] = dict.fromkeys(known.allies, Mark.ALLY)
    marked |= dict.fromkeys(known.lovers, Mark.LOVER)
    if effect is Effect.SAVE:
        marked[known.last_target] = Mark.BEFORE
    marked |= {
        f.about: Mark.GUILTY if f.killer else Mark.CLEARED for f in known.findings if f.killer is not None
    }
    marked[known.victim] = Mark.ATTACKED
    if known.choice and known.choice.target != known.victim:
        marked[known.choice.target] = Mark.CHOSEN
    return {name: mark for name, mark in marked.items() if name}


def legend(effect: Effect | None) -> str:
    return text(
        f"game.legend.{effect if effect in page('game')['legend'] else 'plain' if effect else 'suspect'}"
    )


def role_card(rules: Rules, name: str, known: Knowledge, word: str = "") -> Panel:
    """The role, whom it knows, and the last thing that it learned."""
    role, notes = rules.roles[known.role], []
    if allies := [other for other in known.allies if other != name]:
        notes.append(text("game.card.allies", names=", ".join(allies)))
    notes += [text("game.card.lover", name=other) for other in known.lovers if other != name]
    notes += [f"{_answer(finding)}." for finding in known.findings[-1:]]
    title = text("game.card.title", name=name)
    return Panel(title, " ".join([role.card, *notes]), card=role.one, picture=role.picture, word=word)


def love_card(name: str, lovers: tuple[str, ...]) -> Panel:
    others = [other for other in lovers if other != name] if name in lovers else []
    card = text("game.card.in_love", name=others[0]) if others else text("game.card.not_in_love")
    return Panel(name, text("game.card.love_note"), card=card)


def lovers_card(lovers: tuple[str, ...]) -> Panel:
    """For the moderator."""
    card = (
        text("game.card.lovers", name=lovers[0], other=lovers[1]) if lovers else text("game.card.no_lovers")
    )
    return Panel(text("game.card.lovers_title"), text("game.card.lovers_note"), card=card)


def learned(rules: Rules, duty: Duty | None, known: Knowledge) -> str:
    """What a role learns tonight. A dead role gets the words for having learned nothing."""
    if not duty:
        return text("game.card.turned" if known.turned else "game.card.not_turned")
    if (effect := duty.effect(rules)) is Effect.SAVE:
        saved = known.choice and known.choice.target
        return text("game.card.saved", name=saved) if saved else text("game.card.no_save")
    return _answer(known.answer) if known.answer else text(f"game.card.no_{effect}")


def learned_note(known: Knowledge) -> str:
    """A choice is shared, so those who did not make it are told who did."""
    if len(known.holders) > 1 and known.choice and known.choice.by:
        return text("game.card.chosen_by", name=known.choice.by)
    return text("game.card.remember")


def sign(duty: Duty | None, known: Knowledge, *, earlier: bool) -> str:
    """What the moderator shows the role. `earlier`: it chose before this turn was cut and began again."""
    if not known.holders:
        return text("game.sign.pretend")
    answer = known.answer.killer if known.answer else None if duty else known.turned
    shown = text(f"game.sign.{'none' if answer is None else 'yes' if answer else 'no'}")
    return (
        text("game.sign.earlier", name=known.answer.about, sign=shown) if earlier and known.answer else shown
    )


def _answer(finding: Finding) -> str:
    key = "no_result" if finding.killer is None else "killer" if finding.killer else "innocent"
    return text(f"game.card.{key}", name=finding.about)
