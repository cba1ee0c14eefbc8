"""Tells totals from data by adding up, since a company can be called Total too."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from ttgraph.errors import InputError
from ttgraph.sources.files.values import as_number, tidy, word

LABEL_CELLS = 4
"""A total's label is in one of the first cells of its row, or else is the first that is filled."""
SURE_ROWS = 3
"""Fewer rows than this add up to their neighbour by chance now and then."""
SURE_DIGITS = 4
"""A row with no word for a total is one only if a sum of so many digits is in it."""
MOST_GROUPS = 1_000
"""How many earlier totals may lie between a total and the first of its rows."""

Plain = Sequence[str | None]
"""A row in plain spelling. None is a cell that does not fit its column."""


@cache
def total_pattern() -> re.Pattern[str]:
    """What the label of a total may look like. DuckDB reads this pattern too."""
    return re.compile(word("total_label").pattern.replace("{total}", word("total").pattern), re.I)


def is_called_total(label: str) -> bool:
    return bool(word("total").fullmatch(label.rstrip(":： ")))


def total_label(cells: Sequence[str]) -> str | None:
    """The label of a row that may be a total: `Total`, `East total`, or empty if it has none."""
    first = cells[0] or next((cell for cell in cells if cell), "")
    for cell in (first, *cells[1:LABEL_CELLS]):
        if _hint().search(cell) and total_pattern().fullmatch(cell):
            return cell.strip()
    unlabelled = not cells[0] and all(as_number(tidy(cell)) for cell in cells if cell.strip())
    return "" if unlabelled and first else None


@cache
def _hint() -> re.Pattern[str]:
    return re.compile(f"{word('total').pattern}|{word('summary').pattern}", re.I)


@dataclass
class _Suspect:
    number: int
    label: str | None
    """None if only its place or a missing label suggests a total."""
    row: Plain
    sums: list[float]
    """Of the other rows between the suspect before it and this one, with their count last."""
    is_total: bool = False
    is_doubtful: bool = False
    """Whether it is the sum of so few and so small numbers that this may be chance."""


class Totals:
    """Takes every row of a table, and then says which are totals of others."""

    def __init__(self, place: str, types: Sequence[str]) -> None:
        self._place = place
        self._summed = [i for i, kind in enumerate(types) if kind in ("BIGINT", "DOUBLE")]
        self._dated = [i for i, kind in enumerate(types) if kind in ("DATE", "TIMESTAMP")]
        self._suspects: list[_Suspect] = []
        self._since = self._zeros()

    @property
    def _last(self) -> _Suspect | None:
        """The table's last row, if it is a suspect."""
        return self._suspects[-1] if self._suspects and not self._since[-1] else None

    def _zeros(self) -> list[float]:
        return [0.0] * (len(self._summed) + 1)

    def _sums(self, rows: Sequence[Plain]) -> list[float]:
        return [*(sum(float(row[i] or 0) for row in rows) for i in self._summed), len(rows)]

    def add(self, rows: Sequence[Plain]) -> None:
        self._since = _plus(self._since, self._sums(rows))

    def suspect(self, number: int, label: str | None, row: Plain) -> None:
        self._suspects.append(_Suspect(number, label, row, self._since))
        self._since = self._zeros()

    def found(self) -> list[int]:
        """The numbers of the rows that are totals."""
        suspects, between = self._suspects, [*(s.sums for s in self._suspects), self._since]
        kinds: dict[object, list[_Suspect]] = {}
        for suspect in suspects:
            suspect.is_total = self._is_surely_one(suspect)
            kind = suspect.number if suspect.label is None else suspect.label
            kinds.setdefault(kind, []).append(suspect)
        # A total on top shows only once the subtotals below it are known, hence the second round.
        for _ in range(2):
            below = self._add_up(zip(suspects, between, strict=False))
            above = self._add_up(zip(suspects[::-1], between[::-1], strict=False))
            for alike in kinds.values():
                self._decide(alike, below, above)
        self._check(kinds.values())
        return [suspect.number for suspect in suspects if suspect.is_total]

    def _decide(self, alike: list[_Suspect], below: dict[int, int], above: dict[int, int]) -> None:
        """Totals of one label all stand on one side of their rows. If few add up, it is chance."""
        found = [[s for s in alike if s.number in side] for side in (below, above)]
        totals = max(found, key=len)
        if not totals or (len(totals) + sum(s.is_total for s in alike)) * 2 < len(alike):
            return
        [only, *others] = alike
        if not others and (above if totals is found[1] else below)[only.number] < SURE_ROWS:
            is_short = all(_digits(value) < SURE_DIGITS - 1 for _, value in self._figures(only.row))
            is_vague = word("whole").fullmatch(only.label or "") or only is not self._last
            has_word = bool(only.label) and not word("whole").fullmatch(only.label or "")
            only.is_doubtful = is_short and (totals is found[1] if has_word else bool(is_vague))
            if only.is_doubtful:
                return
        for suspect in totals:
            suspect.is_total = True

    def _is_surely_one(self, suspect: _Suspect) -> bool:
        label, row = (suspect.label or "").rstrip(":： "), suspect.row
        if None in row or word("surely_total").fullmatch(label):
            return True  # None is its label, standing where a number or a date must be
        if is_called_total(label):
            return bool(self._summed) and self._is_alone(row) and not self._figures(row)
        is_undated = bool(self._dated) and not any(row[i] for i in self._dated)
        return is_undated and self._is_alone(row) and bool(word("summary").search(label))

    def _figures(self, row: Plain) -> list[tuple[int, str]]:
        return [(at, value) for at, i in enumerate(self._summed) if (value := row[i])]

    def _is_alone(self, row: Plain) -> bool:
        return sum(1 for i, value in enumerate(row) if value and i not in self._summed) == 1

    def _add_up(self, walk: Iterable[tuple[_Suspect, list[float]]]) -> dict[int, int]:
        """Go through the table one way, trying each suspect on the rows since any earlier total.

        Gives the number of each that adds up, with how many rows it covers.
        """
        whole = self._zeros()
        marks, found = [whole], {}
        for suspect, sums in walk:
            whole = _plus(whole, sums)
            for mark in () if suspect.is_total else (*marks[:-MOST_GROUPS:-1], marks[0]):
                run = [a - b for a, b in zip(whole, mark, strict=True)]
                if run[-1] and self._is_total_of(suspect, run):
                    found[suspect.number] = int(run[-1])
                    break
            if suspect.is_total or suspect.number in found:
                marks.append(whole)
            else:
                whole = _plus(whole, self._sums([suspect.row]))
        return found

    def _is_total_of(self, suspect: _Suspect, run: list[float]) -> bool:
        figures, rows = self._figures(suspect.row), int(run[-1])
        equal = [value for at, value in figures if _adds_up(value, run[at], rows)]
        every = all(not float(value) or value in equal for _, value in figures)
        if suspect.label and word("average").search(suspect.label):
            return rows > 1 and any(_adds_up(v, run[at] / rows, 1) for at, v in figures)
        if suspect.label and word("count").search(suspect.label):
            return rows > 1 and all(float(value) == rows for _, value in figures) and bool(figures)
        if not equal:
            return False
        is_dated = any(suspect.row[i] for i in self._dated)
        if suspect.label is None:
            digits = max(map(_digits, equal))
            least = 2 if "" in suspect.row else SURE_ROWS
            return rows >= least and digits >= SURE_DIGITS and not is_dated
        if not suspect.label:
            return rows > 1 and (every or len(equal) > 1 or rows >= SURE_ROWS)
        if word("whole").fullmatch(suspect.label):
            return rows > 1
        if is_called_total(suspect.label) or self._is_alone(suspect.row):
            return True
        return every if is_dated or rows == 1 else True

    def _check(self, kinds: Iterable[list[_Suspect]]) -> None:
        """Stop where a row can be neither counted nor left out."""
        for alike in kinds:
            label, kept = alike[0].label, [s for s in alike if not s.is_total]
            is_usually_one = len(kept) * 2 <= len(alike)
            for suspect in kept if label else ():
                is_called_one = is_called_total(label or "")
                if suspect.is_doubtful and is_called_one:
                    raise InputError(
                        f"In {self._place}, row {suspect.number} is the total of the other rows.",
                        "Delete it, or move it below them.",
                    )
                has_rows = len(self._suspects) > 1 or suspect.sums[-1]
                must_be = is_usually_one or (is_called_one and suspect is self._last and has_rows)
                if must_be and any(float(value) for _, value in self._figures(suspect.row)):
                    raise InputError(
                        f"In {self._place}, row {suspect.number} is called {label!r} but is not "
                        "the sum of the rows above it.",
                        "If it is a total, delete it, or leave it out of a range in the setting "
                        "source.ranges. If it is data, move it up or rename it.",
                    )


def _digits(value: str) -> int:
    return len(re.sub(r"\D", "", value).strip("0"))


def _plus(a: list[float], b: list[float]) -> list[float]:
    return [x + y for x, y in zip(a, b, strict=True)]


def _adds_up(value: str, total: float, rows: int) -> bool:
    # Each row may have been rounded as it was saved.
    decimals = len(value.partition(".")[2])
    slack = 0.5 * 10**-decimals * math.sqrt(rows) if decimals else 0.5
    if not decimals and abs(total) >= 10**SURE_DIGITS:
        slack = max(1, 0.5 * math.sqrt(rows))
    return bool(total) and math.isclose(float(value), total, rel_tol=1e-9, abs_tol=slack)
