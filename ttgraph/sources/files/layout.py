"""Where the table is in a sheet: the largest block of rows of one shape, and the header above."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ttgraph.errors import InputError
from ttgraph.settings import SourceSettings
from ttgraph.sources.files.blocks import Block, blocks_of, side_by_side, under_header
from ttgraph.sources.files.names import column_names
from ttgraph.sources.files.shapes import DATE, NUMBER, PERIOD, WORDS, YEAR, Line, Shape
from ttgraph.sources.files.sheet import Range, Sheet

MAX_COLUMNS = 2_000
HEAD_ROWS = 2_000
"""Blocks are looked for in so many rows. The last one is taken to go on to the end."""
HEAD_CELLS = 100_000
MOST_DETAILS = 40
"""A list of an account's or an export's details is no longer than this."""
RIVAL_SHARE = 0.5
"""A second table of this share of the largest one's size leaves it unclear which is meant."""

_FAMILIES = (WORDS, NUMBER + YEAR, DATE + PERIOD)


class NoTable(InputError):
    """The sheet holds no row of column names, or is to be left out."""


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    """Without what is beside the table, or another table under it."""
    names: list[str]
    header: list[str]
    """The cells of the header's last line, as they are written."""
    above_rows: int
    """The number of the last line above the table's rows."""
    shape: Shape
    headings: frozenset[tuple[str, ...]]
    """The texts of each line above the rows, which a printed list repeats on every page."""
    is_short: bool
    """Whether all of its rows were among those that were looked at."""
    is_whole_sheet: bool


@dataclass(frozen=True)
class _Candidate:
    block: Block
    part: Range
    """The most that it may cover of the sheet."""
    above: Sequence[Line]
    is_short: bool

    @property
    def rows(self) -> list[Line]:
        return [line for line in self.block.rows if self.block.shape.fits(line)]

    @property
    def size(self) -> float:
        """Its cells, less the first column's, which a list of details has too."""
        cells = sum(max(len(line.filled) - 1, 1) for line in self.rows)
        return cells if self.block.shape.kinds else cells / 2

    @property
    def has_names(self) -> bool:
        named = {column for line in self.block.header for column in line.filled}
        return bool(named) and len(named) * 2 >= len(self.block.shape.usual)

    @property
    def is_details(self) -> bool:
        """Whether it is a few lines about the file, each with a value of its own kind."""
        rows = [line for line in self.block.rows if len(line.filled) > 1]
        mixed = [
            column
            for column in self.block.shape.used
            if sum(any(line.kind(column) in kinds for line in rows) for kinds in _FAMILIES) > 1
        ]
        is_uneven = bool(mixed) and len(mixed) * 2 >= len(self.block.shape.used)
        return len(rows) <= MOST_DETAILS and (is_uneven or not self.has_names)


def find_layout(sheet: Sheet, settings: SourceSettings) -> Layout:
    """The sheet's table. The setting source.ranges may name it."""
    named = sheet.range_in(settings)
    if named == "none":
        raise NoTable(f"The setting source.ranges leaves out {sheet.place}.", "Give it a range.")
    part = Range.read(named) if named else Range()
    lines, is_short = _head(sheet.within(part) if named else sheet)
    if named and not lines:
        raise InputError(f"{sheet.place} has nothing in {named}.", "Correct source.ranges.")
    if named:
        found = _Candidate(under_header(lines), part, (), is_short)
    else:
        found = _largest(list(_candidates(sheet, lines, is_short=is_short)), sheet)
    block = found.block
    written = block.header[-1].cells
    # In a text file, a row with more cells than the header is a mistake, not one more column.
    fitting = (line for line in block.rows if len(line.cells) <= len(written))
    width = max(len(line.kinds) for line in (*block.header, *fitting))
    if width > MAX_COLUMNS:
        raise InputError(f"{sheet.place} has over {MAX_COLUMNS:,} columns.", "Remove some.")
    is_whole_sheet = found.part == Range()
    return Layout(
        sheet if is_whole_sheet else sheet.within(found.part),
        column_names(block.header, width),
        written,
        block.above_rows,
        block.shape,
        frozenset(line.texts for line in (*found.above, *block.header)),
        found.is_short,
        is_whole_sheet,
    )


def _head(sheet: Sheet) -> tuple[list[Line], bool]:
    """The first lines, and whether they are all."""
    lines: list[Line] = []
    apart, count = False, 0
    for number, cells in sheet.rows():
        line = Line.of(number, cells, apart=apart) if "".join(cells).strip() else None
        apart = line is None or line.is_rule
        if line and not apart:
            lines.append(line)
            count += len(line.filled)
        if len(lines) >= HEAD_ROWS or (count > HEAD_CELLS and len(lines) > 4 * MOST_DETAILS):
            return lines, False
    return lines, True


def _candidates(sheet: Sheet, lines: list[Line], *, is_short: bool) -> Iterator[_Candidate]:
    strips = [Range(1, None, sheet.left + c[0], sheet.left + c[-1]) for c in side_by_side(lines)]
    for strip in strips or [Range()]:
        own, is_all = _head(sheet.within(strip)) if strips else (lines, is_short)
        blocks = list(blocks_of(own)) if own else []
        for block, below in zip(blocks, [*blocks[1:], None], strict=False):
            part = strip
            if below:
                part = strip._replace(bottom=[*below.header, *below.rows][0].number - 1)
            above = [line for line in islice(own, MOST_DETAILS) if line.number <= block.above_rows]
            yield _Candidate(block, part, above, is_all or below is not None)


def _largest(candidates: list[_Candidate], sheet: Sheet) -> _Candidate:
    # Details give way to a table under them, unless it is narrower and so perhaps only notes.
    tables: list[_Candidate] = []
    widest = 0
    for each in reversed(candidates):
        width = max((len(line.filled) for line in each.block.header), default=0)
        if not each.is_details or (each.has_names and width > widest):
            tables.insert(0, each)
            widest = max(widest, width if each.block.shape.kinds or not each.rows else 0)
    # Of blocks with no rows, the last is the header of an empty export.
    best = max(tables[::-1], key=lambda c: (len(c.rows) > 1, c.size), default=None)
    if best is None or not best.has_names:
        raise NoTable(
            f"{sheet.place} has no row of column names.",
            f"Put one above the data. If there is one, name the table's range: {_setting(sheet)}.",
        )
    rivals = [each for each in tables if each is best or _is_rival(each, best)]
    if len(rivals) > 1:
        ranges = [_range_of(each, sheet) for each in rivals]
        shown = "; ".join(
            f"{part} ({', '.join(each.block.header[-1].texts[:4])[:80]})"
            for part, each in zip(ranges[:6], rivals, strict=False)
        )
        skip = ", or `none` to leave the sheet out" if sheet.in_workbook else ""
        raise InputError(
            f"{sheet.place} holds {len(rivals)} tables, and it is unclear which is meant: {shown}.",
            f"Name its range, as in {_setting(sheet, ranges[rivals.index(best)])}{skip}.",
        )
    return best


def _is_rival(other: _Candidate, best: _Candidate) -> bool:
    shape, chosen = other.block.shape, best.block.shape
    if not other.has_names or not other.rows or not shape.kinds:
        return False
    # Rows of the same shape may be more of the same, however few they are.
    if (shape.used, shape.kinds) == (chosen.used, chosen.kinds):
        return True
    is_summary = len(shape.usual) <= 2 < len(chosen.usual)
    return len(other.rows) > 1 and other.size >= best.size * (1 if is_summary else RIVAL_SHARE)


def _range_of(candidate: _Candidate, sheet: Sheet) -> Range:
    left = max(candidate.part.left, sheet.left)
    lines = [*candidate.block.header, *candidate.rows]
    return Range(
        lines[0].number,
        lines[-1].number if candidate.is_short else None,
        left + min(line.filled[0] for line in lines),
        left + max(line.filled[-1] for line in lines),
    )


def _setting(sheet: Sheet, part: object = "A5:F40") -> str:
    return f'source.ranges: {{"{sheet.key}": "{part}"}}'
