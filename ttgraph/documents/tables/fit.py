"""Fitting a table to a width: its columns' shares, its type size, and parts if it is too wide."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ttgraph.documents.tables.model import COVERED, Cell, Grid

_BREAKS = re.compile("[ \n]|(?<=[\u4e00-\u9fff]{2})")
# In ems: the room beside a cell's text, the longest word kept whole, and the widest column.
_PADDING = 1.6
_LONGEST_WORD = 14
_WIDEST = 40
# In ems: a heading as short as "Nov 2018" stays on one line.
_SHORT_HEADING = 5
_MOST_NAMES = 4
# In points: the smallest type of all, and the smallest before a table is split into parts.
_SMALLEST = 6.0
_SMALLEST_WHOLE = 7.0


class Part(NamedTuple):
    """Columns that fit side by side."""

    grid: Grid
    shares: list[float]
    size: float


def text_width(text: str) -> float:
    """Roughly, in ems."""
    if text.isascii():
        return 0.6 * len(text)
    return sum(1.0 if ord(character) >= 0x2500 else 0.6 for character in text)


def column_shares(rows: list[list[str]], points: float, size: float) -> tuple[list[float], float]:
    """Each column's share of a table that is `points` wide, and a type size up to `size` that fits.

    A column gets room for its longest word first, so that no number is broken over two lines.
    """
    return _shares([_needs(set(column)) for column in zip(*rows, strict=False)], points, size)


def fitted(
    grid: Grid, points: float, size: float, smallest: float = _SMALLEST_WHOLE, most_columns: int = 0
) -> list[Part]:
    """The table in type of `smallest` to `size` points: whole, or else in parts to stack.

    Each part repeats the columns that name the rows, and only the last has the remark.
    """
    needs = _grid_needs(grid)
    if (
        sum(least for least, _ in needs[: grid.names]) > points / size / 2
        or grid.names > _MOST_NAMES
    ):
        # So many names would leave no room beside them.
        grid = replace(grid, names=1)
    ems = points / min(smallest, size)
    narrowest = ems / most_columns if most_columns else 0
    runs = _runs(grid, [max(least, narrowest) for least, _ in needs], ems)
    if len(runs) < 2:
        return [Part(grid, *_shares(needs, points, size))]
    chosen = [[*range(grid.names), *run] for run in runs]
    size = min(_shares([needs[n] for n in columns], points, size)[1] for columns in chosen)
    return [
        Part(
            _only(grid, columns, last=columns is chosen[-1]),
            *_shares([needs[n] for n in columns], points, size),
        )
        for columns in chosen
    ]


def _needs(texts: set[str], unbroken: Iterable[str] = ()) -> tuple[float, float]:
    """The least width of a column, and the width at which none of its texts wraps."""
    words = [word for text in texts for word in _BREAKS.split(text[:200])]
    least = max([min(max(map(text_width, words)), _LONGEST_WORD), *map(text_width, unbroken)])
    most = min(max(text_width(text[:80]) for text in texts), _WIDEST)
    return least + _PADDING, max(most, least) + _PADDING


def _grid_needs(grid: Grid) -> list[tuple[float, float]]:
    needs = []
    for at, column in enumerate(grid.columns):
        texts = {row.cells[at].text for row in grid.body if row.cells[at].span == 1}
        headings = {row[at].text for row in grid.head if row[at].span == 1}
        figures = {max(texts, key=len)[:_WIDEST]} if column.numeric and texts else set()
        # The space is room for their bold type.
        figures |= {f"{text} " for text in headings if text_width(text) <= _SHORT_HEADING}
        needs.append(_needs(texts | headings | {""}, figures))
    return needs


def _shares(
    needs: list[tuple[float, float]], points: float, size: float
) -> tuple[list[float], float]:
    least, most = sum(low for low, _ in needs), sum(high for _, high in needs)
    size = max(min(_SMALLEST, size), min(size, int(2 * points / (least or 1)) / 2))
    spare, wanted = points / size - least, most - least
    if spare >= wanted:
        widths = [high + (spare - wanted) / len(needs) for _, high in needs]
    else:
        part = max(spare, 0) / wanted if wanted else 0
        widths = [low + (high - low) * part for low, high in needs]
    whole = sum(widths)
    return [width / whole for width in widths], size


def _runs(grid: Grid, least: list[float], ems: float) -> list[list[int]]:
    """The columns after the names, in the fewest and most even runs that each fit `ems`."""
    room = ems - sum(least[: grid.names])
    if sum(least) <= ems:
        return []
    # The columns under one grouped heading stay together, if they fit.
    blocks: list[list[int]] = []
    for at in range(grid.names, len(least)):
        joins = blocks and not grid.head[0][at].span
        if joins and sum(least[n] for n in blocks[-1]) + least[at] <= room:
            blocks[-1].append(at)
        else:
            blocks.append([at])

    def packed(limit: float) -> list[list[int]]:
        runs, used = list[list[int]](), limit
        for block in blocks:
            width = sum(least[n] for n in block)
            if used + width > limit:
                runs.append([])
                used = 0
            runs[-1] += block
            used += width
        return runs

    fewest = len(packed(room))
    tighter = (packed(room * percent / 100) for percent in range(50, 101, 5))
    return next(runs for runs in tighter if len(runs) <= fewest)


def _only(grid: Grid, columns: list[int], *, last: bool) -> Grid:
    return replace(
        grid,
        head=[_picked(row, columns) for row in grid.head],
        body=[row._replace(cells=_picked(row.cells, columns)) for row in grid.body],
        columns=[grid.columns[n] for n in columns],
        remark=grid.remark if last else "",
    )


def _picked(cells: list[Cell], columns: list[int]) -> list[Cell]:
    """These columns of a row. A merged cell covers those of its columns that are left."""
    picked, start, previous = list[Cell](), 0, -1
    for column in columns:
        owner = next(at for at in range(column, -1, -1) if cells[at].span)
        if owner == previous:
            picked[start] = picked[start]._replace(span=picked[start].span + 1)
            picked.append(COVERED)
        else:
            start, previous = len(picked), owner
            picked.append(cells[owner]._replace(span=1))
    return picked
