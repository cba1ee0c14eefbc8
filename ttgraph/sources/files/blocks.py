"""Cuts a sheet into blocks: rows of one shape, with the header above them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from ttgraph.sources.files.shapes import EMPTY, MARK, NUMBER, VALUES, WORDS, YEAR, Line, Shape
from ttgraph.sources.files.values import word

LOOK_AHEAD = 6
"""The rows under a line that show whether it is their header."""
MUCH_WIDER = 1.5


@dataclass(frozen=True)
class Block:
    header: list[Line]
    """One line or more, the last of which has the finest names. Empty if the rows have none."""
    above_rows: int
    """The number of the last line that is a header, units or details of the columns."""
    rows: list[Line]
    shape: Shape


def blocks_of(lines: Sequence[Line]) -> Iterator[Block]:
    """Each block of the sheet, from the top. Every line is in one."""
    counts = sorted(len(line.filled) for line in lines)
    one_column = counts[-2 if len(counts) > 2 else -1] == 1
    run = _Run(lines[0], one_column=one_column)
    starts = [0]
    for at, line in enumerate(lines[1:], 1):
        if run.is_ended_by(line, lines[at + 1 : at + 1 + LOOK_AHEAD]):
            run = _Run(line, one_column=one_column)
            starts.append(at)
        else:
            run.add(line)
    for start, end in pairwise([*starts, len(lines)]):
        if _may_head(lines[start], one_column=one_column):
            yield under_header(lines[start:end], _groups_above(lines, start))
        else:
            yield Block([], 0, list(lines[start:end]), Shape.of(lines[start:end]))


def _may_head(line: Line, *, one_column: bool) -> bool:
    # The first column may go unnamed, but one name alone at the left is a title.
    return line.is_names and (one_column or len(line.filled) > 1 or line.filled == [1])


class _Run:
    """The lines of a block so far."""

    def __init__(self, first: Line, *, one_column: bool) -> None:
        self._one_column = one_column
        self._header = first if _may_head(first, one_column=one_column) else None
        self._last = first
        self._most, self._reach = len(first.filled), len(first.kinds)
        self._patterns: Counter[str] = Counter()
        """Of its lines that have values."""
        if not self._header:
            self.add(first)

    def add(self, line: Line) -> None:
        self._last = line
        self._most, self._reach = (
            max(self._most, len(line.filled)),
            max(self._reach, len(line.kinds)),
        )
        if line.has_values and not line.is_remark and (self._one_column or len(line.filled) > 1):
            self._patterns[line.kinds] += 1

    def is_ended_by(self, line: Line, ahead: Sequence[Line]) -> bool:
        """Whether `line` is the header of other rows, and not just a row of words."""
        if not _may_head(line, one_column=self._one_column):
            return False
        if self._header is None and not self._patterns:
            return True
        if self._header and line.texts == self._header.texts:
            return False
        below = [*ahead[:1], *takewhile(lambda row: not (row.apart and row.is_names), ahead[1:])]
        if self._is_outgrown_by(line, below):
            return True
        if not any(row.has_values for row in below):
            like = sum(row.kinds == line.kinds for row in below)
            return line.apart and (self._header is None or (bool(self._patterns) and like > 2))
        shape = Shape.of(below)
        if not shape.is_named_by(line) or is_units(line) or _has_odd_years(line):
            return False
        if self._header and shape.is_dated and word("detail").fullmatch(line.texts[0]):
            return False
        if not self._patterns:
            # Under a header, these may be more lines of it.
            return line.apart and len(set(line.texts)) == len(line.texts) >= self._most
        after_title = len(self._last.filled) == 1 and not self._one_column
        if line.apart or self._header is None:
            return True
        # Details of a series, such as the day that it starts, may have values too.
        is_detail = shape.is_dated and not self._header.text(shape.key)
        return not is_detail and (after_title or self._differs_from(shape))

    def _is_outgrown_by(self, line: Line, below: Sequence[Line]) -> bool:
        def is_wider(row: Line) -> bool:
            return len(row.kinds) > self._reach or len(row.filled) > self._most * MUCH_WIDER

        if not is_wider(line) or (
            line.has_values and not Shape.of(below).is_named_by(line) and below
        ):
            return False
        if not below:
            return line.apart or self._most == 1
        # One row with a comma too many is wider too, but the next rows are not.
        rows = [row for row in below if len(row.filled) > 1]
        return sum(map(is_wider, rows)) * 2 > len(rows) or len(line.filled) >= self._most * 2

    def _differs_from(self, shape: Shape) -> bool:
        for column in shape.used:
            kinds = {pattern[column : column + 1] for pattern in self._patterns}
            had_values = not kinds.isdisjoint(VALUES)
            if column in shape.kinds and WORDS in kinds and not had_values:
                return True
            if column not in shape.kinds and had_values and WORDS not in kinds:
                return True
        return False


def _has_odd_years(line: Line) -> bool:
    """Whether numbers that look like years are only amounts, since they do not go in steps."""
    years = [int(line.text(column)) for column in line.filled if line.kinds[column] == YEAR]
    only_years = not any(line.kinds[column] not in (YEAR, EMPTY) for column in line.filled[1:])
    steps = {abs(later - earlier) for earlier, later in pairwise(years)}
    return bool(years) and only_years and (not steps or max(steps) > 10)


def _groups_above(lines: Sequence[Line], at: int) -> list[Line]:
    """The lines just above a header that name groups of its columns."""
    start = at
    while start > max(at - 2, 0) and not lines[start].apart:
        line = lines[start - 1]
        if not line.is_names or line.filled == [0]:
            break
        start -= 1
    return list(lines[start:at])


def under_header(lines: Sequence[Line], groups: Sequence[Line] = ()) -> Block:
    """The block whose header begins with the first of `lines`."""
    header, rest = [lines[0]], list(lines[1:])
    shape = Shape.of(rest)
    while len(rest) > 1 and _completes(header[-1], rest[0], later := Shape.of(rest[1:])):
        header.append(rest.pop(0))
        shape = later
    details = _details(rest, shape)
    above_rows = (details or header)[-1].number
    for line in details:
        # Dates are headed "Date" or "Month", and what stands above that is about the file.
        is_better = _heads_dates(line, shape) and not _heads_dates(header[-1], shape)
        if is_better and header[0].text(shape.key):
            header, groups = [line], ()
    rows = rest[len(details) :]
    return Block([*groups, *header], above_rows, rows, Shape.of(rows) if details else shape)


def _completes(upper: Line, line: Line, shape: Shape) -> bool:
    """Whether `upper` only names groups, as a year over two columns does, and `line` each."""
    repeats = any(
        upper.text(c) == upper.text(c + 1) and line.text(c) != line.text(c + 1)
        for c in upper.filled
    )
    if not shape.kinds:
        return repeats and line.is_names and len(set(line.texts)) == len(line.texts)
    gaps = any(upper.kind(c) == EMPTY and c != shape.key and c in shape.used for c in line.filled)
    names_all = len(set(line.texts)) >= len(shape.used) > 2 and not shape.is_dated
    is_wrapped = names_all and not upper.text(shape.key) and not word("detail").match(line.texts[0])
    return (repeats or gaps or is_wrapped) and shape.is_named_by(line)


def _heads_dates(line: Line, shape: Shape) -> bool:
    is_whole = len(set(line.texts)) >= len(shape.used) and not line.has_values
    return shape.is_dated and is_whole and bool(word("time_name").search(line.text(shape.key)))


def _details(lines: list[Line], shape: Shape) -> list[Line]:
    """The first lines, if they describe the columns: their units, codes, sources and so on."""
    if _numbers_the_columns(lines[0] if lines else None):
        return [lines[0], *_details(lines[1:], shape)]
    leading = list(takewhile(lambda line: not shape.fits(line), lines))
    if len(leading) == len(lines):
        return []
    count = max((n for n, line in enumerate(leading, 1) if _is_detail(line, shape)), default=0)
    if count and shape.is_dated:
        count += len(list(takewhile(lambda line: line.kind(shape.key) == WORDS, leading[count:])))
    return leading[:count]


def _is_detail(line: Line, shape: Shape) -> bool:
    """A row can have words for its values too, so more than that must set it apart."""
    over_values = {line.kind(column) for column in shape.kinds.keys() - {shape.key}}
    if shape.has_figures(line) or WORDS not in over_values:
        return MARK in over_values and is_units(line)
    key = line.text(shape.key)
    is_undated = shape.is_dated and line.kind(shape.key) == WORDS
    return not key or is_undated or is_units(line) or bool(word("detail").fullmatch(key))


def is_units(line: Line) -> bool:
    def is_unit(text: str) -> bool:
        bracketed = re.fullmatch(r"[(\[（]\D*[)\]）]|-", text)
        return bool(bracketed or word("unit").fullmatch(text) or word("currency").fullmatch(text))

    return all(map(is_unit, line.texts))


def _numbers_the_columns(line: Line | None) -> bool:
    """Official forms number their columns under the names: A, 1, 2, 3."""
    if line is None or NUMBER not in line.kinds or not line.is_names:
        return False
    labels = [line.text(column) for column in line.filled if line.kinds[column] == WORDS]
    return bool(labels) and all(map(word("column_letter").fullmatch, labels))


def side_by_side(lines: Sequence[Line]) -> list[range]:
    """The columns of each table, if empty columns part tables of different lengths."""
    rows = [line for line in lines if len(line.filled) > 1]
    used = {column for line in rows for column in line.filled}
    runs = groupby(range(max(used, default=0) + 1), used.__contains__)
    parts = [list(columns) for is_used, columns in runs if is_used]
    tables = [range(0)]
    for part in parts:
        own = [line for line in rows if sum(line.kind(column) != EMPTY for column in part) > 1]
        shape = Shape.of(own[1:])
        # Columns of numbers alone are more figures for the rows at their left.
        has_key = shape.kinds.get(part[0]) != NUMBER and any(c in shape.kinds for c in part[1:])
        left = tables[-1]
        ends = [line.number for line in rows if sum(line.kind(c) != EMPTY for c in left) > 1]
        if ends and own and has_key and own[-1].number != ends[-1]:
            tables.append(range(part[0], part[-1] + 1))
        else:
            tables[-1] = range(left.start, part[-1] + 1)
    return tables if len(tables) > 1 else []
