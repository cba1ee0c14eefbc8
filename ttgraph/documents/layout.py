"""Putting pieces into an outline: what the writers that lay out their own pages share."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from ttgraph.documents.marks import MARK, mark
from ttgraph.documents.outline import Block, Paragraph, Rule, Span, Table, Verbatim, text_of, walk
from ttgraph.documents.pieces import Figure, Grid, Piece, Words

_HIDDEN = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
_LINE_END = re.compile(r"<br\s*/?>|</(?:p|div|tr|li|h\d)>", re.IGNORECASE)
_PAGE_BREAK = re.compile(r"page-break-(?:before|after):\s*always|break-(?:before|after):\s*page")
_SAFE_ADDRESS = re.compile(r"https?:|mailto:|tel:|[^:]*\Z", re.IGNORECASE)


def runs(span: Span, pieces: Sequence[Piece]) -> Iterator[tuple[Span, Piece | None]]:
    """`span` cut at its marks. A part that is a mark comes with its piece."""
    if span.picture or span.html:
        yield span, None
        return
    for at, part in enumerate(MARK.split(span.text)):
        if at % 2:
            yield replace(span, text=mark(int(part))), pieces[int(part)]
        elif part:
            yield replace(span, text=part), None


def lifted(paragraph: Paragraph, pieces: Sequence[Piece]) -> Iterator[Paragraph | Grid | Figure]:
    """The paragraph, broken where a table or a chart stands in it."""
    spans: list[Span] = []
    for whole in paragraph.spans:
        for span, piece in runs(whole, pieces):
            if isinstance(piece, Grid | Figure):
                yield from _unless_blank(replace(paragraph, spans=spans))
                yield piece
                spans = []
            else:
                spans.append(span if spans else replace(span, text=span.text.lstrip(" ")))
    yield from _unless_blank(replace(paragraph, spans=spans))


def _unless_blank(paragraph: Paragraph) -> Iterator[Paragraph]:
    if any(span.text.strip() or span.picture for span in paragraph.spans):
        yield paragraph


def plain(text: str, pieces: Sequence[Piece]) -> str:
    """`text` with the bare words of each piece in place of its mark."""
    return MARK.sub(lambda found: words_of(pieces[int(found[1])]), text)


def words_of(piece: Piece) -> str:
    if isinstance(piece, Grid):
        return "\n".join(" · ".join(row) for row in (piece.header, *piece.rows, [piece.remark]))
    return piece.spec.alt if isinstance(piece, Figure) else piece.text


def address(link: str, pieces: Sequence[Piece]) -> str:
    """A link's address with its values filled in, or nothing if it would run a script."""
    filled = MARK.sub(lambda found: quote(words_of(pieces[int(found[1])])), link)
    return filled if _SAFE_ADDRESS.match(filled) else ""


def title_of(blocks: list[Block], pieces: Sequence[Piece], otherwise: str) -> str:
    headings = (b.text for b in walk(blocks) if isinstance(b, Paragraph) and b.heading)
    return " ".join(plain(next(headings, otherwise), pieces).split())


def sole_piece(cell: list[Block], pieces: Sequence[Piece]) -> Piece | None:
    found = MARK.fullmatch(text_of(cell))
    return pieces[int(found[1])] if found else None


def alignments(table: Table, pieces: Sequence[Piece]) -> list[str]:
    """Each column's alignment: the author's, or to the right where it is filled with numbers."""
    found = []
    for column in zip(*table.rows, strict=False):
        first = column[-1][0] if column[-1] else None
        given = first.align if isinstance(first, Paragraph) else ""
        held = [sole_piece(cell, pieces) for cell in column[1:] if text_of(cell)]
        words = [piece for piece in held if isinstance(piece, Words)]
        numeric = len(words) == len(held) and any(piece.number is not None for piece in words)
        found.append(given or ("right" if numeric else "left"))
    return found


def without_html(block: Verbatim) -> list[Block]:
    """What other formats keep of a block of HTML: its text, and a page break."""
    text = " ".join(_HIDDEN.sub("", block.text).split())
    lines = [html.unescape(re.sub("<[^<>]*>", " ", line)) for line in _LINE_END.split(text)]
    blocks: list[Block] = [Paragraph([Span(" ".join(t.split()))]) for t in lines if t.strip()]
    return [*blocks, Rule(new_page=True)] if _PAGE_BREAK.search(text) else blocks
