"""Each placeholder's answer as its document shows it, for a person who reviews it."""

from collections.abc import Mapping

from ttgraph.documents.answers import Filled, kind_of
from ttgraph.documents.fill import render_answer
from ttgraph.documents.filling import Filling
from ttgraph.documents.markdown.text import escape, grid_text
from ttgraph.documents.pieces import Grid, Words
from ttgraph.documents.template import Placeholder, Template
from ttgraph.language import Formatter
from ttgraph.plans import Occasion

_ROWS = 10


def previews_of(
    template: Template, filled: Mapping[str, Filled], occasion: Occasion, formatter: Formatter
) -> tuple[dict[str, str], dict[str, str]]:
    """By key: each answer as Markdown, and why one cannot be shown where it stands."""
    settings = template.settings.model_copy(update={"max_table_rows": _ROWS})
    filling = Filling(template, filled, occasion, formatter, settings)
    pieces = {piece.key: piece for piece in reversed(filling.pieces)}
    shown, gaps = {}, dict(filling.gaps)
    for mark in template.marks:
        answer, piece, request = filled.get(mark.key), pieces.get(mark.key), mark.request
        kind = None
        if answer and answer.result and request and answer.status != "failed":
            kind = kind_of(request, answer.query, answer.result)
        if answer and kind in ("chart", "text") and not (answer.chart or answer.text):
            # A review that runs a query again makes no chart or paragraph. Its rows are judged.
            gaps.pop(mark.key, None)
            piece = None
        if isinstance(piece, Words) and mark.tag.role == "fill":
            shown[mark.key] = _in_its_sentence(piece, mark)
        elif isinstance(piece, Grid):
            shown[mark.key] = grid_text(piece)
        elif answer and kind:
            shown[mark.key] = render_answer(answer, kind, formatter, rows=_ROWS)
    return shown, gaps


def _in_its_sentence(words: Words, mark: Placeholder) -> str:
    if words.state == "prose":
        return escape(words.text, starts_line=True)
    around = mark.surroundings
    before, after = (text.replace("{{}}", "…") for text in (around.before, around.after))
    # As code, a figure stands out whatever punctuation is beside it.
    figure = "?" if words.state == "failed" else " ".join(words.text.split())
    return f"{escape(before, starts_line=True)}``` {figure} ```{escape(after)}"
