"""A whole finished report: its sentences, and the labels of each cell of its tables and charts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import zip_longest

from ttgraph.analysis.finished.amounts import unit_in
from ttgraph.analysis.finished.sentences import Reader, Sentence, Word, chart_value, only
from ttgraph.analysis.finished.spots import Amount, Name, Spot, Turn
from ttgraph.documents import Finished, Passage, Sheet
from ttgraph.errors import InputError

MOST_FIGURES = 5_000
_EXCEL_DAYS = range(20_000, 80_000)
_EXCEL_START = date(1899, 12, 30)
_NUMBER = re.compile(r"\d[\d,.]*")
_NO_DATA = re.compile(r"[\s–—/.-]*|n/?a", re.IGNORECASE)
_MOST_UNIT_LETTERS = 8


@dataclass(eq=False)
class Cell:
    """A cell of a table or a chart that is not in its header."""

    sheet: Sheet
    row: int
    column: int
    left: list[Passage] = field(default_factory=list)
    above: list[Passage] = field(default_factory=list)


class Report:
    def __init__(self, finished: Finished, reader: Reader) -> None:
        self.finished, self.reader = finished, reader
        self.sentences: dict[Passage, list[Sentence]] = {}
        self.cells: dict[Passage, Cell] = {}
        self.depths: dict[Sheet, int] = {}
        """How many rows head each sheet."""
        charted = [p for s in finished.sheets if s.chart is not None for p in passages_of(s)]
        self.passages = [*finished.passages, *charted]
        if sum(len(_NUMBER.findall(passage.text)) for passage in self.passages) > MOST_FIGURES:
            raise InputError(f"The report has over {MOST_FIGURES:,} figures.", "Split it.")
        for sheet in finished.sheets:
            self._read_sheet(sheet)
        for passage in finished.passages:
            self._read(passage)
        self.figures = [a for passage in self.passages for a in self.figures_in([passage])]
        for amount in self.figures:
            self._give_unit(amount)

    def words(self, passages: list[Passage]) -> list[Word]:
        found = (self.sentences.get(passage, ()) for passage in passages)
        return [word for sentences in found for each in sentences for word in each.words]

    def figures_in(self, passages: list[Passage]) -> list[Amount]:
        return [a for p in passages for s in self.sentences.get(p, ()) for a in s.figures]

    def spots(self, passages: list[Passage] | None = None) -> list[Spot]:
        return only(Spot, self.words(self.passages if passages is None else passages))

    def sentence_of(self, spot: Spot) -> Sentence:
        return next(s for s in self.sentences[spot.passage] if s.start <= spot.start < s.end)

    def body(self, sheet: Sheet) -> list[list[list[Passage]]]:
        return sheet.rows[self.depths[sheet] :]

    def _read(self, passage: Passage, *, holds_data: bool = False) -> None:
        if passage not in self.sentences:
            self.sentences[passage] = self.reader.sentences(passage, holds_data=holds_data)

    def _read_sheet(self, sheet: Sheet) -> None:
        if sheet.chart is not None:
            _as_dates([row[0][0] for row in sheet.rows[1:]])
        for down, row in enumerate(sheet.rows):
            for across, cell in enumerate(row):
                for passage in cell:
                    if sheet.chart is not None and down and across:
                        self.sentences[passage] = chart_value(passage)
                    self._read(passage, holds_data=bool(down and across))
        self._leave_numbering(sheet)
        is_data = [[self._is_data(cell) for cell in row] for row in sheet.rows]
        depth = next((at for at, row in enumerate(is_data) if any(row)), len(is_data) > 1)
        # A row with only a name starts a group of rows.
        while depth > 1 and not any(p.text.strip() for c in sheet.rows[depth - 1][1:] for p in c):
            depth -= 1
        self.depths[sheet] = depth
        self._label(sheet, is_data)
        for turn in only(Turn, self.words([p for r in sheet.rows[:depth] for c in r for p in c])):
            turn.status = "fixed"

    def _leave_numbering(self, sheet: Sheet) -> None:
        """A first column of 1, 2, 3 numbers the rows."""
        numbers = only(Amount, self.words([p for row in sheet.rows if row for p in row[0]]))
        if len(numbers) > 1 and [a.number for a in numbers] == list(range(1, len(numbers) + 1)):
            for amount in numbers:
                amount.status, self.sentence_of(amount).figures = "fixed", []

    def _is_data(self, cell: list[Passage]) -> bool:
        """Whether it is a figure with little else, and so labels nothing."""
        for passage in cell:
            figures = [a for a in self.figures_in([passage]) if not a.may_be_fixed]
            letters = sum(map(str.isalpha, passage.text))
            own = sum(character.isalpha() for a in figures for character in a.written)
            if (
                figures
                and letters - own <= _MOST_UNIT_LETTERS
                and not passage.text.endswith(")" * 2)
            ):
                return any(a.number or len(passage.text) <= len(a.written) + 2 for a in figures)
        return False

    def _label(self, sheet: Sheet, is_data: list[list[bool]]) -> None:
        depth, group = self.depths[sheet], list[Passage]()
        above: dict[int, list[Passage]] = {}
        for down, (row, data) in enumerate(zip(sheet.rows, is_data, strict=True)):
            texts = [[p for p in cell if not _NO_DATA.fullmatch(p.text)] for cell in row]
            if down < depth or (not any(data) and all(texts) and len(row) > 1 and not depth):
                above = above if down < depth else {}
                for across, cell in enumerate(texts):
                    for at in range(across, across + sheet.spans.get((down, across), 1)):
                        above[at] = [*above.get(at, ()), *cell]
                if down < depth:
                    continue
            if len(row) > 1 and not any(texts[1:]) and not any(data):
                group = texts[0]
            below = sheet.rows[down + 1] if not depth and down + 1 < len(sheet.rows) else []
            left: list[Passage] = []
            for across, (cell, under) in enumerate(zip_longest(row, below)):
                # Tiles may have their labels under their figures.
                tile = under if all(data) and under and not is_data[down + 1][across] else None
                for passage in cell or ():
                    heads = tile or above.get(across, [])
                    self.cells.setdefault(
                        passage, Cell(sheet, down, across, [*group, *left], heads)
                    )
                if cell and texts[across] and not data[across]:
                    # In "Revenue | 5 | Orders | 7" each label serves the cell after it.
                    left = texts[across] if across and data[across - 1] else left + texts[across]

    def _give_unit(self, amount: Amount) -> None:
        if (cell := self.cells.get(amount.passage)) is None:
            return
        amount.may_be_fixed = False
        for label in (*reversed(cell.above), *reversed(cell.left)):
            if label in cell.left and only(Name, self.words([label])):
                # A product may be called "Cable (5m)" or "100% Cotton".
                continue
            power, unit = unit_in(label.text)
            amount.unit = amount.unit or unit
            if amount.unit in ("", "money"):
                amount.power = amount.power or power
        amount.may_be_fixed = amount.unit == "percent" and amount.number == 100


def passages_of(sheet: Sheet) -> Iterator[Passage]:
    return (passage for row in sheet.rows for cell in row for passage in cell)


def _as_dates(categories: list[Passage]) -> None:
    """A chart keeps dates as Excel's numbers of days."""
    numbers = [p.text.removesuffix(".0") for p in categories]
    if all(text.isdecimal() and int(text) in _EXCEL_DAYS for text in numbers):
        days = [_EXCEL_START + timedelta(int(text)) for text in numbers]
        form = "%Y-%m" if all(day.day == 1 for day in days) else "%Y-%m-%d"
        for passage, day in zip(categories, days, strict=True):
            passage.text = day.strftime(form)
