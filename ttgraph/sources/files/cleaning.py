"""From a sheet's cells to typed rows: one pass to see what the columns hold, one to convert."""

import csv
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from ttgraph.settings import SourceSettings
from ttgraph.sources.files.columns import Profile, Reading, readings
from ttgraph.sources.files.layout import Layout
from ttgraph.sources.files.rows import data_rows
from ttgraph.sources.files.sheet import Row
from ttgraph.sources.files.totals import LABEL_CELLS, Plain, Totals, total_label
from ttgraph.sources.files.values import word

BLOCK_CELLS = 100_000

Suspects = dict[int, str | None]
"""The rows that may be totals, by number, with their labels."""


class Cleaned(NamedTuple):
    types: list[str]
    """Each column's SQL type."""
    totals: list[int] | None
    """The rows to leave out. Unless it is None, each row has its number in one more column."""


def _blocks(rows: Iterator[Row], width: int) -> Iterator[list[Row]]:
    while block := list(islice(rows, max(BLOCK_CELLS // width, 1))):
        yield block


def survey(
    layout: Layout, rows: Iterator[Row], settings: SourceSettings
) -> tuple[list[Reading], Suspects]:
    """How to read each column, and the rows that may be totals."""
    sheet = layout.sheet
    profiles = [Profile(name, sheet.name, sheet.place, settings) for name in layout.names]
    suspects: Suspects = {}
    for block in _blocks(rows, len(profiles)):
        labels = {n: label for n, cells in block if (label := total_label(cells)) is not None}
        suspects |= labels
        # A total's label is no evidence about its column, but its numbers are.
        cells = [
            ["" if cell.strip() == labels[n] or cell[:1] == "=" else cell for cell in row]
            if n in labels
            else row
            for n, row in block
        ]
        numbers = [n for n, _ in block]
        for profile, column in zip(profiles, zip(*cells, strict=True), strict=True):
            profile.add(column, numbers)
    if layout.is_short:
        suspects = _unlabelled(list(data_rows(layout))) | suspects
    return readings(profiles, settings, sheet.decimal), suspects


def _unlabelled(rows: list[Row]) -> Suspects:
    """In a summary, the whole may go by its own name, as a country does above its regions."""
    suspects: Suspects = {number: None for number, _ in rows[:1] + rows[-1:]}
    for (number, cells), (_, above) in zip(rows[1:], rows, strict=False):
        labels = list(zip(cells, above, strict=True))[:LABEL_CELLS]
        if any(not cell and upper for cell, upper in labels[1:]):
            suspects[number] = None
    for number, cells in rows:
        if label := next(filter(word("whole").fullmatch, cells[:LABEL_CELLS]), None):
            suspects[number] = label
    return suspects


def converted(
    layout: Layout, columns: list[Reading], suspects: Suspects, totals: Totals
) -> Iterator[tuple[list[int], Sequence[Plain]]]:
    """The numbers and the plain spelling of the rows, a block at a time. `totals` sees them all."""
    for block in _blocks(data_rows(layout), len(columns)):
        numbers = [number for number, _ in block]
        cells = zip(*(row for _, row in block), strict=True)
        rows = list(zip(*map(Reading.converted, columns, cells), strict=True))
        pairs = zip(numbers, rows, strict=True) if suspects else ()
        for is_suspect, run in groupby(pairs, lambda pair: pair[0] in suspects):
            if is_suspect:
                for number, row in run:
                    totals.suspect(number, suspects[number], row)
            else:
                totals.add([row for _, row in run])
        yield numbers, rows


def write_plain(layout: Layout, settings: SourceSettings, target: Path) -> Cleaned:
    """Write the table's rows to `target` as plain CSV."""
    columns, suspects = survey(layout, data_rows(layout), settings)
    types = [column.sql_type for column in columns]
    totals = Totals(layout.sheet.place, types)
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL)
        for numbers, rows in converted(layout, columns, suspects, totals):
            numbered = ((*row, number) for number, row in zip(numbers, rows, strict=True))
            writer.writerows(numbered if suspects else rows)
    return Cleaned(types, totals.found() if suspects else None)
