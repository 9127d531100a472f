"""Renders the templates, with escaping on."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from narrator.commands import Verb, pick
from narrator.engine.public import Public
from narrator.language import text
from narrator.screens import controls, layout
from narrator.views import recap
from narrator.views.scene import MARKS, Panel, Scene
from narrator.views.secret import Secret
from narrator.words import picture_name

STATIC = Path(__file__).with_name("static")

_templates = Environment(
    loader=PackageLoader("narrator.screens"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    layout=layout, recap=recap, picture_name=picture_name, pick=pick, MARKS=MARKS, Verb=Verb
)
_templates.globals.update(controls=controls.controls, sayable=controls.sayable, text=text)
_templates.filters.update(clock=controls.clock)
_templates.tests.update(name=lambda part: isinstance(part, recap.Name))


def render(template: str, **context: object) -> Markup:
    return Markup(_templates.get_template(f"{template}.html").render(context))


def stage(scene: Scene, **context: object) -> Markup:
    """The public page. It is given no secret."""
    return render("stage", scene=scene, public=scene.public, **{"joining": None, "door": "", **context})


def secret(scene: Scene, look: Panel | None, until: float | None = None) -> Markup:
    """The page blanks it at `until`, by the wall clock."""
    return render("secret", scene=scene, look=look, until=until) if look else Markup()


def fresh_secret(scene: Scene, shown: Secret | None) -> Markup:
    return secret(scene, shown.panel, shown.until) if shown and shown.fresh else Markup()


def recap_file(public: Public, scores: dict[str, int]) -> str:
    """A whole page that needs no other file."""
    style = Markup((STATIC / "page.css").read_text(encoding="utf-8"))
    return render("recap_file", public=public, scores=tuple(scores.items()), style=style)
