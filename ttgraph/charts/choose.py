"""Choose a chart from the wording and the shape of a result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from ttgraph.charts.axes import text_width
from ttgraph.charts.categories import MOST_BARE_MONTHS, in_own_order, own_order, time_labels
from ttgraph.charts.fields import says
from ttgraph.charts.finish import LETTERS_ACROSS, finish
from ttgraph.charts.grid import (
    Columns,
    Grid,
    next_bucket,
    part_notes,
    pivot,
    read_columns,
    timeline,
    too_many,
    total,
)
from ttgraph.charts.measures import choose_measures
from ttgraph.charts.scatter import scatter
from ttgraph.charts.spec import BAD, INK, MUTED, PALE, PALETTE, ChartKind, ChartSpec, Mark, Series
from ttgraph.charts.titles import by_columns, title_of
from ttgraph.charts.waterfall import waterfall, waterfall_steps
from ttgraph.errors import RunError
from ttgraph.language import Formatter, Period, find_periods
from ttgraph.reading import Presentation, read_presentation
from ttgraph.settings import ChartSettings
from ttgraph.sources import Field, Result

_SMALL_SLICE = 0.03
# The cells of a chart that gathers its smallest series may outnumber its points by this much.
_MOST_CELLS_PER_POINT = 25
_FEW_FOR_A_LINE = 4


def choose_chart(
    wording: str | Presentation,
    result: Result,
    fields: Sequence[Field],
    formatter: Formatter,
    settings: ChartSettings | None = None,
    period: Period | None = None,
    last_day: date | None = None,
) -> ChartSpec:
    """The chart for a result of `period`, which stays on the axis. The data end on `last_day`."""
    settings = settings or ChartSettings()
    if not result.rows:
        raise RunError("There are no rows to draw.", "Check the period and the filters.")
    if len(result.rows) > settings.max_points:
        raise too_many(settings.max_points)
    asked = read_presentation(wording) if isinstance(wording, str) else wording
    columns = read_columns(result, fields, wording if isinstance(wording, str) else asked.subject)
    if not columns.numbers:
        raise RunError("The result has no numbers to draw.", "Ask for a count or a sum by group.")
    return _Chooser(asked, result, columns, formatter, settings, period, last_day).choose()


class _Chooser:
    def __init__(
        self,
        asked: Presentation,
        result: Result,
        columns: Columns,
        formatter: Formatter,
        settings: ChartSettings,
        period: Period | None,
        last_day: date | None,
    ) -> None:
        self.result, self.formatter, self.settings = result, formatter, settings
        self.period, self.last_day = period, last_day
        self.words = formatter.phrases("charts")
        self.notes: list[str] = []
        self.advice: list[str] = []
        self.gathered = False
        # Two columns of numbers and no names: the first stands for the categories, if asked.
        bare = not columns.keys and len(columns.rows) > 1 and len(columns.numbers) > 1
        if bare and asked.chart not in (None, "scatter"):
            columns = replace(columns, keys=columns.numbers[:1], numbers=columns.numbers[1:])
        elif bare:
            asked = replace(asked, chart="scatter")
        self.asked, self.columns = asked, columns
        self.crossed = len(columns.keys) > 1 and (
            asked.chart == "stacked" or columns.crossed(formatter)
        )
        self.measures = choose_measures(columns, asked, self._has_room_for_a_second_axis())
        if self.crossed or (asked.chart == "pie" and columns.keys):
            self.measures = self.measures.alone()
        elif not columns.keys:
            left_out = [*self.measures.second, *self.measures.left_out]
            self.measures = replace(self.measures, lines=[], left_out=left_out)
        self.drawn = [*self.measures.first, *self.measures.second]
        self.field = columns.fields[self.drawn[0]]
        self.timed = columns.timed and (len(columns.keys) > 1 or not self._ranked_dates())
        # The name of the row that gathers what is not among the top few.
        self.other = self.words["other"] if columns.other else None

    def choose(self) -> ChartSpec:
        columns, formatter = self.columns, self.formatter
        if self.result.truncated:
            key = "truncated" if self.result.row_count else "truncated_unknown"
            self._note(key, shown=len(self.result.rows), count=self.result.row_count)
        if self.asked.chart == "scatter":
            return scatter(self._outline("scatter"), columns, self.asked, self.period, formatter)
        if self.asked.chart == "waterfall":
            if steps := waterfall_steps(columns, formatter, not self.result.truncated):
                return waterfall(self._outline("waterfall"), steps, columns, formatter)
            self.advice.append(self.words["no_waterfall"])
        if left := [columns.fields[column].label for column in self.measures.left_out]:
            self.advice.append(self.words["left_out"].format(names=self.words["list"].join(left)))
        if self.asked.chart == "combo" and not self.measures.lines:
            self.advice.append(self.words["no_line"])
        grid = self._grid()
        kind = self._kind(grid)
        if kind == "pie":
            grid = self._slices(grid)
        else:
            grid = self._fewer_series(grid)
            grid = grid if self.timed else self._sorted(grid, by_size=kind != "line")
        ordered = self.timed or in_own_order(grid.categories)
        slices = list(PALETTE[: len(grid.categories)]) if kind == "pie" else []
        gathers = self.gathered or grid.categories[-1] == self.other
        spec = replace(
            self._outline(kind),
            categories=tuple(grid.categories),
            series=tuple(self._series(grid, kind, ordered)),
            slice_colours=(*slices[:-1], MUTED) if slices and gathers else tuple(slices),
            horizontal=self.asked.horizontal,
        )
        second = [one for one in spec.series if one.second]
        axes = [self.field, *(columns.fields[n] for n in self.measures.second[: len(second)][:1])]
        return finish(spec, axes, formatter, ordered)

    def _outline(self, kind: ChartKind) -> ChartSpec:
        """A chart with its words, and no data yet."""
        columns = self.columns
        shown = by_columns(columns, self.drawn, self.formatter)
        return ChartSpec(
            kind,
            title_of(self.asked, shown, columns, self.period, self.formatter),
            (),
            (),
            category_title=columns.fields[columns.keys[0]].label if columns.keys else "",
            note=self.words["space"].join(self.notes),
            advice=tuple(self.advice),
            font=self.settings.font,
        )

    def _series(self, grid: Grid, kind: ChartKind, ordered: bool) -> Iterator[Series]:
        fields = self.columns.fields
        by_name = {self._name(column): column for column in self.drawn}
        columns = [by_name.get(name) if len(self.drawn) > 1 else None for name, _ in grid.series]
        marks: list[Mark] = []
        for column in columns:
            if column in self.measures.lines:
                marks.append("line" if ordered or self.asked.chart == "combo" else "dots")
            else:
                marks.append("target" if column in self._targets(kind) else "")
        under = kind != "line" and any(marks) and marks.count("") == 1
        for at, ((name, values), column, mark) in enumerate(
            zip(grid.series, columns, marks, strict=True)
        ):
            role = fields[column].role if column is not None else ""
            rest = name == self.other or (self.gathered and at == len(marks) - 1)
            if mark == "target" or (mark and role == "target"):
                colour = INK
            elif (rest and kind != "pie") or (at and role in ("previous", "target")):
                colour = MUTED
            elif under:
                colour = PALE if not mark else (BAD, *PALETTE)[sum(map(bool, marks[:at]))]
            else:
                colour = PALETTE[at]
            second = column in self.measures.second
            name = self.words["right_axis"].format(name=name) if second else name
            yield Series(name, tuple(values), (), colour, mark, second)

    def _name(self, column: int) -> str:
        """Of one measure in two periods, each is called by its period."""
        fields = self.columns.fields
        dated = [fields[n].when for n in self.drawn]
        same = all(
            fields[n].role == "previous" and fields[n].of == self.drawn[0] for n in self.drawn[1:]
        )
        if same and all(dated) and len(set(dated)) == len(dated) > 1:
            return fields[column].when
        return fields[column].label

    def _targets(self, kind: ChartKind) -> list[int]:
        """The target that is marked on the one measure beside it."""
        plain = [n for n in self.measures.first if n not in self.measures.lines]
        fits = len(plain) == 2 and self.columns.keys and kind in ("bar", "line", "combo")
        return [n for n in plain[1:] if fits and self.columns.fields[n].role == "target"]

    def _note(self, key: str, **values: Any) -> None:
        shown = {name: self.formatter.value(value) for name, value in values.items()}
        self.notes.append(self.words[key].format(**shown))

    def _has_room_for_a_second_axis(self) -> bool:
        """It needs upright bars, under which only dates and a few short names fit."""
        columns = self.columns
        if self.asked.horizontal or not columns.keys or len(columns.numbers) < 2:
            return False
        names = [] if columns.timed else columns.names(columns.keys, self.formatter)
        return len(names) * (max(map(text_width, names), default=0) + 2) <= LETTERS_ACROSS * 0.9

    def _ranked_dates(self) -> bool:
        """Whether these are "the best three months", which have no place on a time line."""
        values = [value or 0 for value in self.columns.values(self.drawn[0])]
        by_value = values in (sorted(values), sorted(values, reverse=True))
        days = [day or date.min for day in self.columns.days()]
        in_time = len(days) > 3 and days in (sorted(days), sorted(days, reverse=True))
        return by_value and not in_time and self.asked.chart != "line" and self.asked.ranking

    def _grid(self) -> Grid:
        columns, fields = self.columns, self.columns.fields
        if not columns.keys:
            if len(columns.rows) > 1:
                raise RunError(
                    "The result has one column of numbers and nothing to label them with.",
                    "Group it by a date or a category.",
                )
            values = [columns.values(measure)[0] for measure in self.drawn]
            return Grid([fields[m].label for m in self.drawn], [(self.field.label, values)])
        first = columns.names(columns.keys[:1], self.formatter)
        rest = columns.names(columns.keys[1:], self.formatter) if self.crossed else []
        if self.timed:
            return self._over_time(rest)
        if self.crossed:
            self._within_limit(len(set(first)) * len(set(rest)) // self.settings.max_series)
            return pivot(first, rest, columns.values(self.drawn[0]), self.field)
        series = [(self._name(measure), columns.values(measure)) for measure in self.drawn]
        return Grid(columns.names(columns.keys, self.formatter), series)

    def _within_limit(self, points: int) -> None:
        if points > self.settings.max_points * _MOST_CELLS_PER_POINT:
            raise too_many(self.settings.max_points)

    def _over_time(self, names: list[str]) -> Grid:
        columns, key = self.columns, self.columns.keys[0]
        grain = columns.fields[key].grain or "day"
        days = columns.days()
        self._within_limit(len(set(days)) * len(set(names)))
        series = []
        for measure in self.drawn:
            field = columns.fields[measure]
            grid = pivot(
                days, names or [self._name(measure)] * len(days), columns.values(measure), field
            )
            series += grid.series
        if None in days:
            self._note("undated")
        places = {day: at for at, day in enumerate(grid.categories)}
        period = None if self.result.truncated else self.period
        line = timeline([day for day in days if day], grain, period, self.settings.max_points)
        self._within_limit(len(line) * len(series))
        self.notes += part_notes(days, columns.fields[key], period, self.last_day, self.formatter)
        if period is None and not find_periods(self.asked.subject, line[-1]):
            self.period = Period(line[0], next_bucket(line[-1], grain))
        if self.asked.chart == "pie":
            line = [day for day in line if day in places]
        elif any(day not in places for day in line):
            self._note("gaps")
        return Grid(
            time_labels(line, columns.fields[key], self.formatter),
            [
                (name, [v[places[day]] if day in places else None for day in line])
                for name, v in series
            ],
        )

    def _kind(self, grid: Grid) -> ChartKind:
        several, values = len(grid.series) > 1, grid.series[0][1]
        if self.measures.lines:
            return "line" if self.asked.chart == "line" else "combo"
        aimed = bool(self._targets("bar")) and self.asked.chart != "grouped"
        bars: ChartKind = "grouped" if several and not aimed else "bar"
        additive = all(self.columns.fields[measure].additive for measure in self.drawn)
        parts = self.asked.of_whole and not self.timed and not several
        if self.asked.chart == "pie" or (parts and self.asked.chart is None and additive):
            obstacle = self._pie_obstacle(grid)
            if obstacle is None:
                return "pie"
            if self.asked.chart:
                self.advice.append(self.words[obstacle])
            return bars
        compared = any(self.columns.fields[m].role in ("previous", "target") for m in self.drawn)
        if self.asked.chart == "stacked" and several:
            if (additive or self.field.role == "share") and not compared:
                return "stacked"
            self.advice.append(self.words["no_stack"])
        crowded = len(grid.series) * len(values) > self.settings.max_bars
        stackable = several and additive and len(self.drawn) == 1
        if (
            crowded
            and stackable
            and (self.asked.chart == "bar" or not (self.asked.chart or self.timed))
        ):
            return "stacked"
        if self.asked.chart:
            return "line" if self.asked.chart == "line" else bars
        if aimed and self.field.additive and len(values) <= MOST_BARE_MONTHS * 2:
            return bars
        known = sum(any(v[at] is not None for _, v in grid.series) for at in range(len(values)))
        # A line through mostly missing days is a scatter of dots.
        if self.timed and known > _FEW_FOR_A_LINE and (several or known > len(values) * 0.7):
            return "line"
        return bars

    def _pie_obstacle(self, grid: Grid) -> str | None:
        values = [value for value in grid.series[0][1] if value is not None]
        if min(values, default=0) < 0:
            return "no_pie_negative"
        if len(grid.series) > 1 or not any(values):
            return "no_pie"
        if self.result.truncated:
            return None if self.field.additive and self._whole() else "no_pie"
        if self.field.additive or self.field.role == "share":
            return None
        averaged = says(self.field.label, "not_additive") and self.field.format != "integer"
        return "no_pie" if averaged or len(values) > len(PALETTE) else None

    def _whole(self) -> float | None:
        """The sum of the measure over all rows, those cut off too."""
        totals, measure = self.result.totals, self.drawn[0]
        return totals[measure] if measure < len(totals) else None

    def _slices(self, grid: Grid) -> Grid:
        name, values = grid.series[0]
        rows = [
            (value, label) for value, label in zip(values, grid.categories, strict=True) if value
        ]
        rows.sort(key=lambda row: (row[1] == self.other, -row[0]))
        shown = total([value for value, _ in rows]) or 0.0
        whole = (self._whole() or shown) if self.result.truncated else shown
        most = self.settings.max_slices
        large = sum(value >= whole * _SMALL_SLICE for value, _ in rows)
        keep = min(most - 1, max(large, 3))
        can_add = self.field.additive or self.field.role == "share"
        if can_add and (self.result.truncated or len(rows) > keep + 1):
            rest = whole - (total([value for value, _ in rows[:keep]]) or 0.0)
            count = self.formatter.value(len(rows) - keep)
            uncounted = self.result.truncated or self.other
            other = self.words["other" if uncounted else "others"].format(count=count)
            rows, self.gathered = [*rows[:keep], (rest, other)], True
        return Grid([label for _, label in rows], [(name, [value for value, _ in rows])])

    def _fewer_series(self, grid: Grid) -> Grid:
        most, series = self.settings.max_series, grid.series
        crossed = len(self.drawn) == 1
        names = [name for name, _ in series]
        by_size = sorted(
            series, key=lambda one: (one[0] == self.other, -_size(one[1], self.field.additive))
        )
        if crossed:
            series = [series[at] for at in own_order(names)] if in_own_order(names) else by_size
        if len(series) <= most:
            return replace(grid, series=series)
        series = by_size if crossed else series
        if not (crossed and self.field.additive):
            self._note("largest_series", shown=most, count=len(series))
            return replace(grid, series=series[:most])
        rest = [values for _, values in series[most - 1 :]]
        other = self.other or self.words["others"].format(count=self.formatter.value(len(rest)))
        self.gathered = True
        summed = [total(cell) for cell in zip(*rest, strict=True)]
        return replace(grid, series=[*series[: most - 1], (other, summed)])

    def _sorted(self, grid: Grid, by_size: bool) -> Grid:
        if not self.columns.keys:
            return grid
        if not (by_size and self.asked.ranking) and in_own_order(grid.categories):
            return grid.pick(own_order(grid.categories))
        if not by_size:
            return grid
        counted = grid.series if len(self.drawn) == 1 else grid.series[:1]
        sizes = [total(cell) for cell in zip(*(values for _, values in counted), strict=True)]
        rising = self.asked.lowest_first
        order = sorted(
            range(len(sizes)),
            key=lambda i: (
                grid.categories[i] == self.other,
                sizes[i] is None,
                (sizes[i] or 0) * (1 if rising else -1),
            ),
        )
        if len(order) > self.settings.max_bars:
            key = "smallest" if rising else "largest"
            self._note(key, shown=self.settings.max_bars, count=len(order))
        return grid.pick(order[: self.settings.max_bars])


def _size(values: Sequence[float | None], additive: bool) -> float:
    known = [abs(value) for value in values if value is not None]
    return sum(known) / (1 if additive else len(known) or 1)
