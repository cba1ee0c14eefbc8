"""Where the table is in a sheet: its header, its rows, and the lines that are not data."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from ttgraph.errors import InputError
from ttgraph.sources.files.names import unique
from ttgraph.sources.files.values import as_moment, as_number, tidy, word

MAX_COLUMNS = 2_000
HEAD_ROWS = 60

Row = tuple[int, list[str]]
"""A row's number as its author sees it, and its cells."""


@dataclass(frozen=True)
class Sheet:
    """The cells of a text file or of one worksheet."""

    name: str
    place: str
    """Its name in messages."""
    rows: Callable[[], Iterator[Row]]
    """Reads it from the top, each time that it is called."""
    decimal: str | None = None
    """The decimal mark to assume when nothing else decides it."""


class NoTable(InputError):
    """The sheet holds no row of column names."""


@dataclass(frozen=True)
class Layout:
    names: list[str]
    header: list[str]
    """The header's cells as they are written."""
    last_header_row: int


def find_layout(sheet: Sheet) -> Layout:
    """Find the column names, below any titles and export details."""
    head = [(n, cells) for n, cells in islice(sheet.rows(), HEAD_ROWS * 5) if _filled(cells)]
    head = head[:HEAD_ROWS]
    at = _header_index(head)
    if at is None:
        raise NoTable(f"{sheet.place} has no row of column names.", "Put one above the data.")
    number, header = head[at]
    width = max(_width(cells) for _, cells in head[at:] if len(cells) <= len(header))
    if width > MAX_COLUMNS:
        raise InputError(f"{sheet.place} has over {MAX_COLUMNS:,} columns.", "Remove some.")
    above = head[at - 1][1] if at and head[at - 1][0] == number - 1 else []
    if at + 2 < len(head) and _is_units(head[at + 1][1], head[at + 2][1]):
        number = head[at + 1][0]
    return Layout(_names(header[:width], above), header, number)


def _filled(cells: Sequence[str]) -> list[str]:
    return [text for cell in cells if (text := tidy(cell))]


def _width(cells: Sequence[str]) -> int:
    return max((i + 1 for i, cell in enumerate(cells) if cell.strip()), default=0)


def _header_index(head: list[Row]) -> int | None:
    counts = [len(_filled(cells)) for _, cells in head]
    # The widest that is not a one-off, so that one broken row does not hide the header.
    usual = sorted(counts)[-2 if len(counts) > 2 else -1] if counts else 0
    needed = min(usual, max(2, usual * 2 // 3 + 1))
    for i, (_, cells) in enumerate(head):
        unnamed_first = counts[i] == usual - 1 == len(cells) - 1 and not cells[0].strip()
        if (counts[i] < needed and not unnamed_first) or _is_preamble(head, i):
            continue
        if not _is_labels(cells):
            return None
        below = head[i + 1][1] if i + 1 < len(head) else []
        distinct, under = len(set(_filled(cells))), _filled(below)
        if distinct < counts[i] and distinct < len(set(under)) == len(under) and _is_words(under):
            continue  # names of groups, repeated over their columns
        return i
    return None


def _is_preamble(head: list[Row], i: int) -> bool:
    """Whether row `i` is a title or an export detail, in a table too narrow to tell by width."""
    first = _filled(head[i][1])
    if i + 1 == len(head) or len(first) > 2:
        return False
    if first[0].endswith((":", "：")) or first[0].startswith(("```", "# ")):
        return True
    gap = next(
        (k for k in range(i + 1, min(i + 8, len(head))) if head[k][0] > head[k - 1][0] + 1), 0
    )
    if not gap or gap + 1 == len(head):
        return False
    # After an empty row, words over values are a header. Words over words may be just more rows.
    return (
        _is_words(_filled(head[gap][1]))
        and not _is_words(_filled(head[gap + 1][1]))
        and (
            len(_filled(head[gap][1])) >= max(len(_filled(cells)) for _, cells in head[i:])
            and all(
                _is_words(_filled(cells)) or as_moment(_filled(cells)[-1])
                for _, cells in head[i:gap]
            )
        )
    )


def _is_words(cells: Sequence[str]) -> bool:
    return not any(as_number(cell) or as_moment(cell) for cell in cells)


def _is_labels(cells: Sequence[str]) -> bool:
    """Whether these can be column names. A cross table has years, days or 1, 2, 3 among them."""
    filled = _filled(cells)
    values = [cell for cell in filled if not _is_words([cell])]
    if not values:
        return True
    if len(values) == len(filled) and cells[0].strip():
        return False
    return (
        all(re.fullmatch(r"(19|20)\d\d", value) for value in values)
        or (len(values) > 2 and all(map(as_moment, values)))
        or (len(values) > 2 and values == [str(i + 1) for i in range(len(values))])
    )


def _is_units(cells: Sequence[str], below: Sequence[str]) -> bool:
    def is_unit(text: str) -> bool:
        bracketed = re.fullmatch(r"[(\[（]\D*[)\]）]|-", text)
        return bool(bracketed or word("unit").fullmatch(text) or word("currency").fullmatch(text))

    over_numbers = [
        tidy(cell) for cell, value in zip(cells, below, strict=False) if as_number(tidy(value))
    ]
    return any(over_numbers) and all(map(is_unit, _filled(cells)))


def _names(header: list[str], above: list[str]) -> list[str]:
    names = [" ".join(tidy(cell).split()) for cell in header]
    repeats = Counter(name.casefold() for name in names)
    taken: set[str] = set()
    group = ""
    for i, name in enumerate(names):
        over = " ".join(above[i].split()) if i < len(above) and len(_filled(above)) > 1 else ""
        group = over or group
        if name and repeats[name.casefold()] > 1:
            name = f"{group} {name}".strip()
        names[i] = unique(name or over or f"column{i + 1}", taken)
    return names


def data_rows(sheet: Sheet, layout: Layout) -> Iterator[Row]:
    """The rows under the header, all of one width, without empty ones and closing notes."""
    width = len(layout.names)
    notes: list[Row] = []
    apart = False
    for number, cells in sheet.rows():
        if number <= layout.last_header_row or cells == layout.header:
            continue
        whole = "".join(cells).strip()
        if not whole:
            apart = True
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise InputError(
                    f"In {sheet.place}, row {number} has more values than the header has names.",
                    "Name every column, and quote values that hold the separator.",
                )
            cells = cells[:width] + [""] * (width - len(cells))
        alone = len(whole) <= len(cells[0]) or not cells[0]
        if alone and width > 1 and _is_note(cells, apart or bool(notes)):
            notes.append((number, cells))
            continue
        if notes:
            yield from notes
            notes = []
        apart = False
        yield number, cells


def _is_note(cells: list[str], apart: bool) -> bool:
    filled = _filled(cells)
    return len(filled) == 1 and bool(word("note").match(filled[0]) or (apart and _is_words(filled)))


@cache
def total_pattern() -> re.Pattern[str]:
    """What the label of a total may look like. DuckDB reads this pattern too."""
    total = word("total").pattern
    return re.compile(
        rf"\s*(?:(?:{total})(?:[\s:：(（].*)?|.{{1,40}}(?:\stotal|[合小总][计]))\s*", re.I
    )


def total_label(cells: Sequence[str]) -> str | None:
    """The label of a row that may be a total: `Total`, `East total`, or empty if it has none."""
    first = next((cell for cell in cells if cell), "")
    if total_pattern().fullmatch(first):
        return first.strip()
    if len(cells) > 2 and total_pattern().fullmatch(cells[1]):
        return cells[1].strip()
    unlabelled = not cells[0] and all(as_number(cell) for cell in cells if cell)
    return "" if unlabelled else None
