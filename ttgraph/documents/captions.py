"""Captions for tables that nothing else introduces."""

import re
from itertools import groupby

from ttgraph.documents.filling import Filling
from ttgraph.documents.layout import sole_piece
from ttgraph.documents.outline import Block, Paragraph, Span
from ttgraph.documents.pieces import Figure, Grid
from ttgraph.documents.words import vocabulary
from ttgraph.language import find_periods
from ttgraph.reading import read_presentation


def caption_of(grid: Grid, filling: Filling) -> str:
    """What the table shows and for when. SQL has no words to say it in."""
    asked, period = filling.used[grid.key], filling.filled[grid.key].period
    if asked.tag.title or asked.tag.is_sql:
        return asked.tag.title
    words = read_presentation(asked.question).subject
    words = re.sub(vocabulary("with_totals"), "", words)
    if not period or find_periods(words, period.end):
        return words
    dated: str = filling.formatter.phrases("charts")["dated"]
    return dated.format(title=words, period=filling.formatter.period(period, short=True))


def captioned(blocks: list[Block], filling: Filling) -> list[Block]:
    """With a caption on each table among other tables or charts, unless text leads to it."""
    found: list[Block] = []
    for _, run in groupby(blocks, lambda block: _is_text(block, filling)):
        together = list(run)
        is_led = bool(found) and isinstance(found[-1], Paragraph) and not found[-1].heading
        for at, block in enumerate(together):
            grid = _drawing(block, filling)
            needed = len(together) > 1 and not (is_led and not at)
            if isinstance(grid, Grid) and (needed or filling.used[grid.key].tag.title):
                text = caption_of(grid, filling)
                found += [Paragraph([Span(text, bold=True)], is_caption=True)] if text else []
            found.append(block)
    return found


def _is_text(block: Block, filling: Filling) -> bool:
    return isinstance(block, Paragraph) and _drawing(block, filling) is None


def _drawing(block: Block, filling: Filling) -> Grid | Figure | None:
    piece = sole_piece([block], filling.pieces) if isinstance(block, Paragraph) else None
    return piece if isinstance(piece, Grid | Figure) else None
