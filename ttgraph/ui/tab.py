"""What the tabs have in common."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import gradio as gr

from ttgraph.ui.rendering import VIEWS, render
from ttgraph.ui.site import Site
from ttgraph.ui.visit import View

Redrawn = Iterator[Sequence[str]]
"""As an action goes on: the names of the panels to draw again."""


class Sent(dict[str, str]):
    """A button's `data-*`, and the fields of its form. One that is not there is empty."""

    def __missing__(self, _: str) -> str:
        return ""

    @classmethod
    def by(cls, event: gr.EventData) -> "Sent":
        data = event._data if isinstance(event._data, Mapping) else {}
        return cls({name: value for name, value in data.items() if isinstance(value, str)})

    def number(self, name: str) -> int:
        return int(self[name]) if self[name].isdecimal() and len(self[name]) < 10 else -1


class Tab:
    """Panels of HTML, each drawn from a `View` by the method `draw_<panel>`.

    A button with `data-act="<tab>.<name>"` calls `on_<name>`. That changes the view or the desk,
    and may yield the panels to draw while it goes on. At its end the whole tab is drawn.
    """

    name: ClassVar[str]
    quiet: ClassVar[tuple[str, ...]] = ()
    """The actions that nobody clicked for, which leave the last one's message in place."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.panels: dict[str, gr.HTML] = {}
        self.lay_out()

    def lay_out(self) -> None:
        self.add(self.name)

    def add(self, *names: str) -> None:
        self.panels |= {name: panel(name) for name in names}

    def on_open(self, view: View, sent: Sent) -> Redrawn | None:
        """The tab comes into view, by a click or as the page loads."""
        return None

    def on_dismiss(self, view: View, sent: Sent) -> None:
        """Any action takes the last one's message away."""

    def render(self, view: View, part: str, *values: Any) -> str:
        return render(view.labels, self.name, part, view, *values)


def panel(name: str) -> gr.HTML:
    """A place for HTML, which `panel.js` keeps up to date and listens to."""
    script = (VIEWS / "panel.js").read_text(encoding="utf-8")
    return gr.HTML(
        "",
        html_template="",
        elem_id=name,
        elem_classes="tt",
        js_on_load=script,
        apply_default_css=False,
    )
