"""From a result to a table. Its totals are rows of the result, and none is added up here."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ttgraph.charts import cycle_order, total_row
from ttgraph.documents.tables.columns import (
    GROUPS,
    WAYS,
    Options,
    column_cells,
    describe_columns,
    heading,
    headings,
)
from ttgraph.documents.tables.model import COVERED, Cell, Column, Grid, Row, RowKind
from ttgraph.documents.words import say
from ttgraph.language import EMPTY_CELL, Formatter, as_decimal, bucket_start, parse_format
from ttgraph.sources import Field, Result

MAX_ACROSS = 200
"""The most values that go across a table."""
# A result with the totals of both its groups is pivoted unasked, if no more than these go across.
_ACROSS_UNASKED = 8
# Rows add up to their total if they come within this part of it.
_CLOSE = 1e-4


class NoTable(Exception):
    """The rows cannot be laid out as asked. The text says why, then the fix."""


def shortened(result: Result, shown: int, formatter: Formatter, language: str) -> str:
    """The remark under a table that shows only `shown` rows of `result`, or nothing."""
    return _cut(
        result.row_count if result.truncated else len(result.rows), shown, formatter, language
    )


def _cut(total: int | None, shown: int, formatter: Formatter, language: str) -> str:
    if total is not None and total <= shown:
        return ""
    count = formatter.value(shown, "integer")
    if total is None:
        return say(language, "shortened_uncounted", shown=count)
    return say(language, "shortened", shown=count, total=formatter.value(total, "integer"))


def build_grid(
    key: str,
    result: Result,
    fields: Sequence[Field],
    formatter: Formatter,
    max_rows: int,
    options: Options | None = None,
) -> Grid:
    """The table of at most `max_rows` plain rows, and of the totals that go with them."""
    table = _Table(result, fields, formatter, options or Options())
    across = table.across()
    grid = table.listed(max_rows) if across is None else table.pivoted(across, max_rows)
    return replace(grid, key=key)


def _mask(level: int) -> int:
    return level if level >= 0 else ~level


class _Table:
    def __init__(
        self, result: Result, fields: Sequence[Field], formatter: Formatter, options: Options
    ) -> None:
        self.result, self.fields, self.formatter, self.options = result, fields, formatter, options
        self.words, self.rows = formatter.phrases("table_words"), result.rows
        self.keys = [at for at, one in enumerate(fields) if one.role in GROUPS]
        self.values = [at for at in range(len(fields)) if at not in self.keys]
        self.grand = 2 ** len(self.keys) - 1
        self.levels = result.levels or [0] * len(self.rows)
        own = None if result.levels else total_row(self.rows, self.keys, self.values)
        if own is not None and not result.truncated:
            self.levels[own] = self.grand
        self.plain = [at for at, level in enumerate(self.levels) if not _mask(level)]

    def across(self) -> int | None:
        if self.options.across is not None:
            return self.options.across
        if len(self.keys) != 2 or len(self.values) != 1 or not {1, 2} <= set(self.levels):
            return None
        counts = {key: len({self.rows[at][key] for at in self.plain}) for key in self.keys}
        if max(counts.values()) == len(self.plain):
            return None
        fitting = [key for key in reversed(self.keys) if counts[key] <= _ACROSS_UNASKED]
        return min(fitting, key=lambda key: self.fields[key].role != "time", default=None)

    def listed(self, max_rows: int) -> Grid:
        shown = self.plain[:max_rows]
        totals = [at for at, level in enumerate(self.levels) if _mask(level)]
        if any(self._totalled(at, self.keys) == self.keys[-1:] for at in totals):
            # Those of an inner group over all outer ones belong under a pivot's columns.
            totals = [at for at in totals if self._totalled(at, self.keys[-1:])]
        order = self._arranged(shown, totals, self.keys) if any(self.levels) else shown
        columns, cells = self._cells(order, shown)
        body = []
        for at, row in zip(order, cells, strict=True):
            kind = self._kind(at, self.keys)
            body.append(Row(self._labelled(row, at, self.keys, self.keys), kind))
        if self.options.steps and len(body) == len(self.rows) > 2:
            body = self._as_steps(body, columns[-1])
        names = next(
            (n for n, one in enumerate(self.fields) if one.role not in (*GROUPS, "rank")), 1
        )
        count = self.result.row_count if self.result.truncated else len(self.plain)
        remark = _cut(count, len(shown), self.formatter, self.formatter.language)
        head = headings(self.fields, self.words)
        return Grid("", head, body, columns, names, self._with_coverage(remark, shown))

    def _as_steps(self, body: list[Row], levels: Column) -> list[Row]:
        field, (name, _) = self.fields[-1], parse_format(levels.format)
        format = "points" if name == "percent" else levels.format
        look = replace(levels, format=format, signed=True, better=WAYS[field.better])
        values = [row.cells[-1].value for row in body[1:-1]]
        moves = column_cells(values, field, look, self.formatter, raw=self.options.raw)
        steps = (
            Row([*r.cells[:-1], move], look=look) for r, move in zip(body[1:], moves, strict=False)
        )
        return [body[0]._replace(kind="subtotal"), *steps, body[-1]._replace(kind="total")]

    def pivoted(self, across: int, max_rows: int) -> Grid:
        down = [key for key in self.keys if key != across]
        if self.result.truncated:
            raise NoTable("The row limit cut its rows, so cells would be missing. Narrow it.")
        places: dict[tuple[Any, ...], dict[tuple[Any, ...], int]] = {}
        for at in range(len(self.rows)):
            line = places.setdefault(self._place(at, down), {})
            if line.setdefault(self._place(at, [across]), at) != at:
                raise NoTable("Several rows fall into one cell. Group it so that each has one.")
        tops = self._tops(across, places)
        firsts = {
            min(line.values(), key=lambda at: _mask(self.levels[at])): line
            for line in places.values()
        }
        plain = [at for at in firsts if not self._totalled(at, down)]
        totals = [at for at in firsts if self._totalled(at, down)]
        shown = self._in_pivot_order(plain, across, firsts)[:max_rows]
        columns, cells = self._cells(range(len(self.rows)), self.plain)
        labels = [self._labelled(cells[at], at, [across], [across])[across] for at in tops.values()]
        if not down:
            return self._turned(across, labels, list(tops.values()), columns, cells)
        body = []
        for at in self._arranged(shown, totals, down):
            row = self._labelled([cells[at][key] for key in down], at, down, range(len(down)))
            for top in tops:
                found = firsts[at].get(top)
                row += [Cell(EMPTY_CELL) if found is None else cells[found][n] for n in self.values]
            body.append(Row(row, self._kind(at, down)))
        remark = _cut(len(plain), len(shown), self.formatter, self.formatter.language)
        columns = [columns[n] for n in (*down, *self.values * len(tops))]
        head = self._pivot_head(down, labels)
        return Grid("", head, body, columns, len(down), self._with_coverage(remark, self.plain))

    def _in_pivot_order(
        self, plain: list[int], across: int, lines: dict[int, dict[tuple[Any, ...], int]]
    ) -> list[int]:
        """By their totals, if the result has those and was not sorted by the groups down."""
        down = [key for key in self.keys if key != across]
        totals = {at: found for at in plain if (found := lines[at].get((True, None))) is not None}
        if not down or self.fields[down[0]].role == "time" or len(totals) < len(plain):
            return plain
        if order := cycle_order([str(self.rows[at][down[0]]) for at in plain]):
            return [plain[at] for at in order]
        size = [as_decimal(row[self.values[0]]) or 0 for row in self.rows]
        sizes = [size[at] for at in self.plain]
        tops = [str(self.rows[at][across]) for at in self.plain]
        by_time = self.fields[across].role == "time" and tops == sorted(tops)
        if by_time or sizes == sorted(sizes, reverse=True):
            return sorted(plain, key=lambda at: -size[totals[at]])
        return plain

    def _tops(
        self, across: int, places: dict[tuple[Any, ...], dict[tuple[Any, ...], int]]
    ) -> dict[tuple[Any, ...], int]:
        """Each heading across, in order, with a row that has it."""
        tops = {top: at for line in places.values() for top, at in line.items()}
        if len(tops) > MAX_ACROSS:
            raise NoTable(f"It would have over {MAX_ACROSS} columns. Put a coarser group across.")
        if not self.values:
            raise NoTable("It has no figures to put under the headings. Name a measure.")
        last = [top for top in tops if top[0] or top[1] in (None, self.words["other"])]
        known = [top for top in tops if top not in last]
        if self.fields[across].role == "time" and all(bucket_start(top[1]) for top in known):
            known.sort(key=lambda top: str(bucket_start(top[1])))
        elif order := cycle_order([str(top[1]) for top in known]):
            known = [known[at] for at in order]
        else:
            known.sort(key=lambda top: (as_decimal(top[1]) or 0, str(top[1])))
        return {top: tops[top] for top in (*known, *sorted(last, key=lambda top: top[0]))}

    def _pivot_head(self, down: list[int], labels: list[Cell]) -> list[list[Cell]]:
        names = [Cell(self.fields[key].label) for key in down]
        measures = [self._heading(n) for n in self.values]
        if len(measures) == 1:
            above = [measures[0]._replace(span=len(labels)), *[COVERED] * (len(labels) - 1)]
            below = [Cell(label.text) for label in labels]
        else:
            rest = [COVERED] * (len(measures) - 1)
            above = [c for label in labels for c in (Cell(label.text, span=len(measures)), *rest)]
            below = measures * len(labels)
        return [[Cell("")] * len(down) + above, names + below]

    def _heading(self, column: int) -> Cell:
        return Cell(heading(self.fields[column], self.fields, self.words))

    def _turned(
        self,
        across: int,
        labels: list[Cell],
        order: list[int],
        columns: list[Column],
        cells: list[list[Cell]],
    ) -> Grid:
        """With no other group, each measure is a row."""
        body = [
            Row([self._heading(n), *(cells[at][n] for at in order)], look=columns[n])
            for n in self.values
        ]
        head = [Cell(self.fields[across].label), *(Cell(label.text) for label in labels)]
        return Grid("", [head], body, [Column(), *[Column(numeric=True)] * len(order)], 1)

    def _cells(
        self, order: Sequence[int], judged: list[int]
    ) -> tuple[list[Column], list[list[Cell]]]:
        """Each column's look, to suit the rows `judged`, and the cells of the rows in `order`."""
        plain = [self.rows[at] for at in judged or order]
        columns = describe_columns(plain, self.fields, self.options, self.formatter)
        by_column = [
            column_cells(
                [self.rows[at][n] for at in order],
                one,
                column,
                self.formatter,
                raw=self.options.raw,
            )
            for n, (one, column) in enumerate(zip(self.fields, columns, strict=True))
        ]
        return columns, [list(row) for row in zip(*by_column, strict=True)]

    def _totalled(self, at: int, keys: Sequence[int]) -> list[int]:
        """Those of `keys` that the row is a total over."""
        mask = _mask(self.levels[at])
        return [key for key in keys if mask >> self.keys.index(key) & 1] if mask else []

    def _place(self, at: int, keys: Sequence[int]) -> tuple[Any, ...]:
        """What tells the row apart in these columns. A total differs from a group with no name."""
        totalled = self._totalled(at, keys)
        parts = ((True, None) if key in totalled else (False, self.rows[at][key]) for key in keys)
        return tuple(each for part in parts for each in part)

    def _is_other(self, at: int, key: int) -> bool:
        return self.levels[at] < 0 and self.rows[at][key] == self.words["other"]

    def _kind(self, at: int, keys: list[int]) -> RowKind:
        if totalled := self._totalled(at, keys):
            return "total" if len(totalled) == len(keys) else "subtotal"
        return (
            "other" if self.levels[at] < 0 and any(self._is_other(at, k) for k in keys) else "data"
        )

    def _arranged(self, plain: list[int], totals: list[int], keys: list[int]) -> list[int]:
        """Each group's rows together and before its total, and `Other` after the rest."""
        grouped = any(len(self._totalled(at, keys)) < len(keys) for at in totals)
        if not grouped:
            others = {at for at in plain if self._kind(at, keys) == "other"}
            if len(keys) == 1 or not others:
                return [*sorted(plain, key=others.__contains__), *totals]
        firsts: dict[tuple[Any, ...], int] = {}
        for at in plain:
            for depth in range(1, len(keys) + 1):
                firsts.setdefault(self._place(at, keys[:depth]), len(firsts))

        def position(at: int) -> list[tuple[int, int]]:
            totalled = self._totalled(at, keys)
            return [
                (
                    2 if key in totalled else self._is_other(at, key),
                    firsts.get(self._place(at, keys[:depth]), at),
                )
                for depth, key in enumerate(keys, 1)
            ]

        # A subtotal goes with the rows of its group, and is cut off with them.
        kept = [
            at
            for at in totals
            if self._totalled(at, keys[:1]) or self._place(at, keys[:1]) in firsts
        ]
        return sorted([*plain, *kept], key=position)

    def _labelled(
        self, cells: list[Cell], at: int, keys: list[int], places: Sequence[int]
    ) -> list[Cell]:
        """The cells of a row, in which `keys` stand at `places`, with the word for a total."""
        if not (totalled := self._totalled(at, keys)):
            return cells
        named = {place for key, place in zip(keys, places, strict=True) if key not in totalled}
        cells = [Cell("") if c.value is None and n not in named else c for n, c in enumerate(cells)]
        word = "total" if totalled[0] == keys[0] else "subtotal"
        for key, place in zip(keys, places, strict=True):
            if key == totalled[0] and self.rows[at][key] is None:
                cells[place] = Cell(self.words[word])
        return cells

    def _with_coverage(self, remark: str, shown: list[int]) -> str:
        """A total that is more than the rows above it must say so."""
        grand = next((at for at, level in enumerate(self.levels) if level == self.grand), None)
        # A reader adds up counts too, though a customer may be counted in several rows.
        counts = [n for n in self.values if self.fields[n].format == "integer"]
        column = next(iter([n for n in self.values if self.fields[n].additive] or counts), None)
        if grand is None or not self.grand:
            return remark
        more = bool(remark)
        if column is not None and (whole := as_decimal(self.rows[grand][column])) is not None:
            parts = [float(as_decimal(self.rows[at][column]) or 0) for at in shown]
            # The query may have rounded each row.
            close = max(_CLOSE * sum(map(abs, parts)), 0.005 * len(parts))
            more = more or not math.isclose(math.fsum(parts), whole, abs_tol=close)
        return str(self.words["space"]).join(
            filter(None, [remark, self.words["covers_more"] * more])
        )
