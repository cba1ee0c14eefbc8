"""From a sheet's cells to typed rows: one pass to see what the columns hold, one to convert."""

import csv
import math
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ttgraph.errors import InputError
from ttgraph.settings import SourceSettings
from ttgraph.sources.files.columns import Profile, Reading, readings
from ttgraph.sources.files.layout import Layout, Row, Sheet, data_rows, total_label
from ttgraph.sources.files.values import word

BLOCK_CELLS = 100_000


def _blocks(rows: Iterator[Row], width: int) -> Iterator[list[Row]]:
    while block := list(islice(rows, max(BLOCK_CELLS // width, 1))):
        yield block


def survey(
    sheet: Sheet, layout: Layout, rows: Iterator[Row], settings: SourceSettings
) -> tuple[list[Reading], dict[int, str], int]:
    """How to read each column, the labels of rows that may be totals, and the last row's number."""
    profiles = [Profile(name, sheet.name, sheet.place, settings) for name in layout.names]
    suspects: dict[int, str] = {}
    last = 0
    for block in _blocks(rows, len(profiles)):
        last = block[-1][0]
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
    return readings(profiles, settings, sheet.decimal), suspects, last


def write_plain(sheet: Sheet, layout: Layout, settings: SourceSettings, target: Path) -> list[str]:
    """Write the sheet's data to `target` as plain CSV, and give each column's SQL type."""
    columns, suspects, last = survey(sheet, layout, data_rows(sheet, layout), settings)
    totals = _Totals(sheet, columns, suspects, last)
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL)
        for block in _blocks(data_rows(sheet, layout), len(columns)):
            cells = zip(*(row for _, row in block), strict=True)
            rows = zip(*map(Reading.converted, columns, cells), strict=True)
            if suspects:
                pairs = zip(block, rows, strict=True)
                writer.writerows(row for (n, _), row in pairs if totals.is_data(n, row))
            else:
                writer.writerows(rows)
    totals.finish()
    return [column.sql_type for column in columns]


def _is_called_total(label: str) -> bool:
    return bool(word("total").fullmatch(label.rstrip(":： ")))


class _Totals:
    """Tells totals from data by adding up, since a company can be called Total too."""

    def __init__(
        self, sheet: Sheet, columns: list[Reading], suspects: dict[int, str], last: int
    ) -> None:
        self._place, self._suspects, self._last = sheet.place, suspects, last
        summed = [i for i, column in enumerate(columns) if column.sql_type in ("BIGINT", "DOUBLE")]
        self._whole = dict.fromkeys(summed, 0.0)
        self._section = dict.fromkeys(summed, 0.0)
        self._rows = 0
        self._kept: dict[int, Sequence[str | None]] = {}

    def is_data(self, number: int, row: Sequence[str | None]) -> bool:
        label = self._suspects.get(number)
        if label is not None and self._is_total(number, label, row):
            self._section = dict.fromkeys(self._section, 0.0)
            return False
        if label and _is_called_total(label):
            self._kept[number] = row
        self._rows += 1
        for i in self._whole:
            value = float(row[i] or 0)
            self._whole[i] += value
            self._section[i] += value
        return True

    def finish(self) -> None:
        """A total above its rows shows only now: it was counted, and is half of the whole."""
        for number, row in self._kept.items():
            halves = [math.isclose(2 * float(row[i] or 0), n) for i, n in self._whole.items() if n]
            if self._rows > 2 and any(halves):
                raise InputError(
                    f"In {self._place}, row {number} is the total of the other rows.",
                    "Delete it, or move it below them.",
                )

    def _is_total(self, number: int, label: str, row: Sequence[str | None]) -> bool:
        if None in row:
            return True  # its label stands where a number or a date must be
        if word("surely_total").fullmatch(label.rstrip(":： ")):
            return True
        exact = _is_called_total(label)
        adds_up = [self._adds_up(i, value) for i in self._whole if (value := row[i])]
        if not label:
            return number == self._last and self._rows > 1 and bool(adds_up) and all(adds_up)
        if exact and any(adds_up):
            return True
        if exact and number == self._last and self._rows and adds_up:
            raise InputError(
                f"In {self._place}, row {number} is called {label!r} but is not the sum of "
                "the rows above it.",
                "Delete the row if it is a total; if it is data, move it up.",
            )
        # A row that is only a little like a total must have no text but its label.
        alone = sum(1 for i, value in enumerate(row) if value and i not in self._whole) == 1
        return alone and ((exact and not adds_up and bool(self._whole)) or any(adds_up))

    def _adds_up(self, column: int, value: str) -> bool:
        # Each row may have been rounded as it was saved.
        decimals = len(value.partition(".")[2])
        slack = 0.5 * 10**-decimals * math.sqrt(self._rows) if decimals else 0.5
        return any(
            total and math.isclose(float(value), total, rel_tol=1e-9, abs_tol=slack)
            for total in (self._whole[column], self._section[column])
        )
