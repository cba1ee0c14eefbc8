"""The page's HTML. Every value is escaped, and Markdown gives no picture, link or tag."""

import json
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import gradio as gr
import jinja2
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from ttgraph.logs import redact

_VIEWS = Path(__file__).parent / "views"
_BREAK = "<br>"

Updates = dict[Any, Any]
"""New values, by component."""


def render(view: str, part: str, *values: Any) -> str:
    """The HTML of the macro `part` in `views/<view>.html`."""
    html = str(getattr(_environment().get_template(f"{view}.html").module, part)(*values))
    return html.encode(errors="replace").decode()


def problem(text: object) -> str:
    return render("parts", "problem", redact(str(text)))


def panel(name: str, value: str = "") -> gr.HTML:
    """A place for HTML. A button in it with `data-act` sends its `data-*` as a `submit` event."""
    script = (_VIEWS / "panel.js").read_text(encoding="utf-8")
    return gr.HTML(
        value, elem_id=name, elem_classes="tt", js_on_load=script, apply_default_css=False
    )


def action(event: gr.EventData) -> dict[str, str]:
    """What a panel's button sent."""
    sent = event._data if isinstance(event._data, dict) else {}
    return {name: str(sent.get(name, "")) for name in ("act", "on", "value", "sql")}


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_VIEWS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    parser.disable(["image", "link", "autolink", "reference"])
    parser.inline.ruler.push("line_break", _line_break)
    # The parser builds its tables of rules at first use, which threads must not race for.
    parser.parse("> - *a*\n\nb\nc")
    environment.filters.update(
        markdown=lambda text: Markup(parser.render(text)),
        cell=_cell,
        redact=redact,
        json=lambda value: json.dumps(value, ensure_ascii=False, indent=2, default=str),
    )
    return environment


def _line_break(state: StateInline, silent: bool) -> bool:
    """The one tag of an answer, which a value of several lines needs in a table."""
    if not state.src.startswith(_BREAK, state.pos):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos += len(_BREAK)
    return True


def _cell(value: object) -> str:
    if isinstance(value, float | Decimal):
        # Fourteen digits drop the noise of binary sums and keep every cent.
        return f"{value:.14g}" if isinstance(value, float) else f"{value:f}"
    return "NULL" if value is None else str(value)
