"""The page's HTML. Every value is escaped, and Markdown gives no picture, link or tag."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from ttgraph.logs import redact
from ttgraph.ui.labels import Labels

VIEWS = Path(__file__).parent / "views"
_BREAK = "<br>"


def render(labels: Labels, view: str, part: str, *values: Any) -> str:
    """The HTML of the macro `part` in `views/<view>.html`, where `t` gives a label."""
    html = str(getattr(_environment(labels).get_template(f"{view}.html").module, part)(*values))
    return html.encode(errors="replace").decode()


@cache
def _environment(labels: Labels) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(VIEWS),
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
    environment.globals["t"] = labels
    environment.filters.update(
        markdown=lambda text: Markup(parser.render(text)),
        redact=redact,
        place=labels.place,
        file_name=lambda path: Path(path).name,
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
