"""Filling the placeholders of a chart that its author has styled, in Word or in PowerPoint."""

from ttgraph.documents.filling import Filling
from ttgraph.documents.layout import words_of
from ttgraph.documents.marks import MARK, printable
from ttgraph.documents.office.charts import ALT, put_data, set_texts
from ttgraph.documents.office.draft import Draft
from ttgraph.documents.office.xml import REL, Element
from ttgraph.documents.pieces import Figure, Piece, Words
from ttgraph.documents.values import Gap
from ttgraph.documents.words import say


def fill_chart(
    filling: Filling, draft: Draft, part: str, link: Element, about: Element, texts: list[str]
) -> Piece | None:
    """Fill the chart that `link` in `part` shows. `texts` are its `chart_texts`, with marks.

    Returns the piece for its data, if it asks for any. If that is `Words`, the chart still holds
    its old data, and the words must take its place.
    """
    relation = draft.relation(part, link.get(REL + "id"))
    assert relation
    pieces = [filling.pieces[int(n)] for text in texts[: len(ALT)] for n in MARK.findall(text)]
    data = next((piece for piece in pieces if _is_data(piece, filling)), None)
    if isinstance(data, Figure):
        try:
            put_data(draft, relation.target, data.spec)
        except Gap as gap:
            return gap_for(filling, data.key, str(gap))
        if data.spec.note:
            filling.warnings.append(f"{filling.used[data.key].place}: {data.spec.note}")
    filled = [MARK.sub(lambda found: _words(filling.pieces[int(found[1])]), t) for t in texts]
    set_texts(draft, relation.target, about, filled)
    return data


def gap_for(filling: Filling, key: str, cause: str) -> Words:
    """Note that an answer could not be shown, and give the words that stand in for it."""
    filling.gaps[key] = cause
    return Words(
        say(filling.language, "failed", question=filling.used[key].question), "failed", key
    )


def _is_data(piece: Piece, filling: Filling) -> bool:
    return piece.key in filling.used and filling.used[piece.key].tag.kind == "chart"


def _words(piece: Piece) -> str:
    # Its alt text would name the kind of chart that we chose, and not the author's.
    return printable(piece.spec.title) if isinstance(piece, Figure) else words_of(piece)
