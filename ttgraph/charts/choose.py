"""Choose a chart from the wording and the shape of a result."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from ttgraph.charts.axes import make_axis
from ttgraph.charts.fields import is_ranking, says
from ttgraph.charts.finish import finish, scatter_alt
from ttgraph.charts.grid import Columns, Grid, pivot, read_columns, timeline, too_many, total
from ttgraph.charts.spec import MUTED, PALETTE, ChartKind, ChartSpec, Series
from ttgraph.charts.wording import asked_kind, has_cue, subject_of, wants_chart
from ttgraph.errors import RunError
from ttgraph.language import Formatter, Period, bucket_start, load
from ttgraph.settings import ChartSettings
from ttgraph.sources import Field, Result

__all__ = ["choose_chart", "wants_chart"]

_SMALL_SLICE = 0.03
# A series this many times smaller than another is flat on their common axis.
_OTHER_SCALE = 25
_FEW_FOR_A_LINE = 4
_ORDINAL = re.compile(
    r"[<>≤≥]?\s*[$€£¥]?-?\d[\d\WkKmM岁月点时周日号年季度]*"
    r"|Q[1-4].*|(?:周|星期).|.{1,2}月|第.{1,3}[季周].?"
)


def choose_chart(
    wording: str,
    result: Result,
    fields: Sequence[Field],
    formatter: Formatter,
    settings: ChartSettings | None = None,
    period: Period | None = None,
) -> ChartSpec:
    """The chart for a result. `period` is the one its query covers, to keep on the axis."""
    settings = settings or ChartSettings()
    if not result.rows:
        raise RunError("There are no rows to draw.", "Check the period and the filters.")
    if len(result.rows) > settings.max_points:
        raise too_many(settings.max_points)
    columns = read_columns(result, fields, wording)
    if not columns.numbers:
        raise RunError("The result has no numbers to draw.", "Ask for a count or a sum by group.")
    return _Chooser(wording, result, columns, formatter, settings, period).choose()


class _Chooser:
    def __init__(
        self,
        wording: str,
        result: Result,
        columns: Columns,
        formatter: Formatter,
        settings: ChartSettings,
        period: Period | None,
    ) -> None:
        self.wording, self.result, self.formatter = wording, result, formatter
        self.settings, self.period = settings, period
        self.words = formatter.phrases("charts")
        self.asked = asked_kind(wording)
        self.notes: list[str] = []
        self.gathered = False
        # Two columns of numbers and no names: the first stands for the categories, if asked.
        bare = not columns.keys and len(columns.rows) > 1 and len(columns.numbers) > 1
        if bare and self.asked not in (None, "scatter"):
            columns = replace(columns, keys=columns.numbers[:1], numbers=columns.numbers[1:])
        elif bare:
            self.asked = "scatter"
        self.columns = columns
        self.measures = self._measures()
        self.field = columns.fields[self.measures[0]]
        self.timed = columns.timed and (len(columns.keys) > 1 or not self._ranked_dates())

    def choose(self) -> ChartSpec:
        if self.result.truncated:
            key = "truncated" if self.result.row_count else "truncated_unknown"
            self._note(key, shown=len(self.result.rows), count=self.result.row_count)
        if self.asked == "scatter":
            return self._scatter()
        grid = self._grid()
        kind = self._kind(grid)
        if kind == "pie":
            grid = self._slices(grid)
        else:
            grid = self._fewer_series(grid)
            grid = grid if self.timed or kind == "line" else self._sorted_bars(grid)
        previous = [f.label for f in self.columns.fields if f.role == "previous"]
        series = []
        for at, (name, values) in enumerate(grid.series):
            rest = self.gathered and kind != "pie" and at == len(grid.series) - 1
            colour = MUTED if rest or (at and name in previous) else PALETTE[at]
            series.append(Series(name, tuple(values), (), colour))
        slices = list(PALETTE[: len(grid.categories)]) if kind == "pie" else []
        keys = [self.columns.fields[key].label for key in self.columns.keys]
        spec = ChartSpec(
            kind,
            self._title(),
            tuple(grid.categories),
            tuple(series),
            category_title=keys[0] if keys else "",
            slice_colours=(*slices[:-1], MUTED) if slices and self.gathered else tuple(slices),
            note=self.words["space"].join(self.notes),
            font=self.settings.font,
        )
        ordered = self.timed or _in_own_order(grid.categories)
        return finish(spec, self.field, self.formatter, self.wording, ordered)

    def _note(self, key: str, **values: Any) -> None:
        shown = {name: self.formatter.value(value) for name, value in values.items()}
        self.notes.append(self.words[key].format(**shown))

    def _title(self) -> str:
        if subject := subject_of(self.wording):
            return subject
        fields, joint = self.columns.fields, self.words["and"]
        measure = joint.join(
            _inline(fields[m].label) if at else fields[m].label
            for at, m in enumerate(self.measures)
        )
        key = joint.join(_inline(fields[key].label) for key in self.columns.keys)
        return str(self.words["title"].format(measure=measure, key=key)) if key else str(measure)

    def _measures(self) -> list[int]:
        """The columns that can share one axis with the one that the wording is about."""
        columns = self.columns
        change = columns.role("change")
        if change is not None and has_cue(self.wording, "growth"):
            return [change]
        first = columns.numbers[0]
        plain = [i for i in columns.numbers if columns.fields[i].role in ("measure", "previous")]

        def size(column: int) -> float:
            return max(abs(value) for value in columns.values(column) if value is not None)

        def unit(column: int) -> str | None:
            format = columns.fields[column].format
            return format if format in ("currency", "percent") else None

        kept = [
            i
            for i in plain
            if unit(i) == unit(first)
            and (unit(i) or size(first) / _OTHER_SCALE <= size(i) <= size(first) * _OTHER_SCALE)
        ] or [first]
        kept = kept[:1] if self.asked == "pie" and columns.keys else kept
        left = [columns.fields[i].label for i in plain if i not in kept]
        if left and self.asked != "scatter":
            self._note("left_out", names=self.words["list"].join(left))
        return kept

    def _ranked_dates(self) -> bool:
        """Whether these are "the best three months", which have no place on a time line."""
        values = [value or 0 for value in self.columns.values(self.measures[0])]
        by_value = values in (sorted(values), sorted(values, reverse=True))
        days = [bucket_start(row[self.columns.keys[0]]) or date.min for row in self.columns.rows]
        in_time = len(days) > 3 and days in (sorted(days), sorted(days, reverse=True))
        return by_value and not in_time and self.asked != "line" and is_ranking(self.wording)

    def _grid(self) -> Grid:
        columns, fields = self.columns, self.columns.fields
        if not columns.keys:
            if len(columns.rows) > 1:
                raise RunError(
                    "The result has one column of numbers and nothing to label them with.",
                    "Group it by a date or a category.",
                )
            values = [columns.values(measure)[0] for measure in self.measures]
            return Grid([fields[m].label for m in self.measures], [(self.field.label, values)])
        first = columns.names(columns.keys[:1], self.formatter)
        crossed = columns.crossed(self.formatter) or (
            len(columns.keys) > 1 and self.asked == "stacked"
        )
        rest = columns.names(columns.keys[1:], self.formatter) if crossed else []
        if crossed and len(self.measures) > 1:
            self._note(
                "left_out",
                names=self.words["list"].join(fields[m].label for m in self.measures[1:]),
            )
            self.measures = self.measures[:1]
        if self.timed:
            return self._over_time(rest)
        if crossed:
            self._within_limit(len(set(first)) * len(set(rest)) // self.settings.max_series)
            return pivot(first, rest, columns.values(self.measures[0]), self.field)
        series = [(fields[measure].label, columns.values(measure)) for measure in self.measures]
        return Grid(columns.names(columns.keys, self.formatter), series)

    def _within_limit(self, points: int) -> None:
        if points > self.settings.max_points * _OTHER_SCALE:
            raise too_many(self.settings.max_points)

    def _over_time(self, names: list[str]) -> Grid:
        columns, key = self.columns, self.columns.keys[0]
        grain = columns.fields[key].grain or "day"
        days = [bucket_start(row[key]) for row in columns.rows]
        self._within_limit(len(set(days)) * len(set(names)))
        series = []
        for measure in self.measures:
            field = columns.fields[measure]
            grid = pivot(days, names or [field.label] * len(days), columns.values(measure), field)
            series += grid.series
        if None in days:
            self._note("undated")
        places = {day: at for at, day in enumerate(grid.categories)}
        period = None if self.result.truncated else self.period
        line = timeline([day for day in days if day], grain, period, self.settings.max_points)
        self._within_limit(len(line) * len(series))
        if self.asked == "pie":
            line = [day for day in line if day in places]
        elif any(day not in places for day in line):
            self._note("gaps")
        return Grid(
            _time_labels(line, grain, self.formatter),
            [
                (name, [v[places[day]] if day in places else None for day in line])
                for name, v in series
            ],
        )

    def _kind(self, grid: Grid) -> ChartKind:
        several, values = len(grid.series) > 1, grid.series[0][1]
        bars: ChartKind = "grouped" if several else "bar"
        additive = all(self.columns.fields[measure].additive for measure in self.measures)
        parts = has_cue(self.wording, "parts_of_whole") and not self.timed and not several
        if self.asked == "pie" or (parts and self.asked is None and additive):
            obstacle = self._pie_obstacle(grid)
            if obstacle is None:
                return "pie"
            if self.asked:
                self._note(obstacle)
            return bars
        compared = any(self.columns.fields[m].role == "previous" for m in self.measures)
        if self.asked == "stacked" and several:
            if (additive or self.field.role == "share") and not compared:
                return "stacked"
            self._note("no_stack")
        crowded = len(grid.series) * len(values) > self.settings.max_bars
        stackable = several and additive and len(self.measures) == 1
        if crowded and stackable and (self.asked == "bar" or not (self.asked or self.timed)):
            return "stacked"
        if self.asked:
            return "line" if self.asked == "line" else bars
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
        totals, measure = self.result.totals, self.measures[0]
        return totals[measure] if measure < len(totals) else None

    def _slices(self, grid: Grid) -> Grid:
        name, values = grid.series[0]
        rows = [
            (value, label) for value, label in zip(values, grid.categories, strict=True) if value
        ]
        rows.sort(key=lambda row: -row[0])
        shown = total([value for value, _ in rows]) or 0.0
        whole = (self._whole() or shown) if self.result.truncated else shown
        most = self.settings.max_slices
        large = sum(value >= whole * _SMALL_SLICE for value, _ in rows)
        keep = min(most - 1, max(large, 3))
        can_add = self.field.additive or self.field.role == "share"
        if can_add and (self.result.truncated or len(rows) > keep + 1):
            rest = whole - (total([value for value, _ in rows[:keep]]) or 0.0)
            count = self.formatter.value(len(rows) - keep)
            other = self.words["other" if self.result.truncated else "others"].format(count=count)
            rows, self.gathered = [*rows[:keep], (rest, other)], True
        return Grid([label for _, label in rows], [(name, [value for value, _ in rows])])

    def _fewer_series(self, grid: Grid) -> Grid:
        most, series = self.settings.max_series, grid.series
        crossed = len(self.measures) == 1
        if crossed and not _in_own_order([name for name, _ in series]):
            series = sorted(series, key=lambda one: -_size(one[1], self.field.additive))
        if len(series) <= most:
            return replace(grid, series=series)
        series = sorted(series, key=lambda one: -_size(one[1], self.field.additive))
        if not (crossed and self.field.additive):
            self._note("largest_series", shown=most, count=len(series))
            return replace(grid, series=series[:most])
        rest = [values for _, values in series[most - 1 :]]
        other = self.words["others"].format(count=self.formatter.value(len(rest)))
        self.gathered = True
        summed = [total(cell) for cell in zip(*rest, strict=True)]
        return replace(grid, series=[*series[: most - 1], (other, summed)])

    def _sorted_bars(self, grid: Grid) -> Grid:
        if (
            _in_own_order(grid.categories) and not is_ranking(self.wording)
        ) or not self.columns.keys:
            return grid
        counted = grid.series if len(self.measures) == 1 else grid.series[:1]
        sizes = [total(cell) for cell in zip(*(values for _, values in counted), strict=True)]
        rising = says(self.wording, "lowest_first")
        order = sorted(
            range(len(sizes)),
            key=lambda i: (sizes[i] is None, (sizes[i] or 0) * (1 if rising else -1)),
        )
        if len(order) > self.settings.max_bars:
            key = "smallest" if rising else "largest"
            self._note(key, shown=self.settings.max_bars, count=len(order))
        return grid.pick(order[: self.settings.max_bars])

    def _scatter(self) -> ChartSpec:
        columns = self.columns
        if len(columns.numbers) < 2:
            raise RunError(
                "A scatter chart needs two columns of numbers.",
                "Ask for two measures, or for bars.",
            )
        pair = columns.numbers[:2]
        # "Revenue against units" puts revenue on the vertical axis.
        named = [self.wording.lower().find(columns.fields[i].label.lower()) for i in pair]
        if has_cue(self.wording, "against") and 0 <= named[0] < named[1]:
            pair.reverse()
        names = columns.names(columns.keys, self.formatter) or [""] * len(columns.rows)
        points = [
            (name, x, y)
            for name, x, y in zip(names, *map(columns.values, pair), strict=True)
            if x is not None and y is not None
        ]
        if not points:
            raise RunError("No row has both numbers of the scatter chart.", "Check the query.")
        series, axes = [], []
        for column, values in zip(
            pair, ([p[1] for p in points], [p[2] for p in points]), strict=True
        ):
            field = columns.fields[column]
            labels = self.formatter.column(values, field.format)
            series.append(Series(field.label, tuple(values), tuple(labels)))
            near_zero = min(values) < max(values) / 3
            axes.append(make_axis(values, field, self.formatter, field.label, zero=near_zero))
        title = self.words["against"].format(measure=series[1].name, key=_inline(series[0].name))
        spec = ChartSpec(
            "scatter",
            subject_of(self.wording) or title,
            tuple(point[0] for point in points),
            tuple(series),
            category_title=columns.fields[columns.keys[0]].label if columns.keys else "",
            axis=axes[1],
            across=axes[0],
            note=self.words["space"].join(self.notes),
            height=3.8,
            font=self.settings.font,
        )
        return replace(spec, alt=scatter_alt(spec, self.formatter))


def _inline(label: str) -> str:
    return label[:1].lower() + label[1:] if label[1:2].islower() else label


def _size(values: Sequence[float | None], additive: bool) -> float:
    known = [abs(value) for value in values if value is not None]
    return sum(known) / (1 if additive else len(known) or 1)


def _in_own_order(labels: Sequence[str]) -> bool:
    """Whether the labels are hours, weekdays, age bands or the like, which must not be sorted."""
    named = load("charts")["weekdays_and_months"]
    return all(_ORDINAL.fullmatch(text) or text.lower().split(" ")[0] in named for text in labels)


def _time_labels(days: list[date], grain: str, formatter: Formatter) -> list[str]:
    """Labels for a time axis. Of one year's months, only the first names the year."""
    from babel.dates import format_skeleton

    if grain != "month" or days[0].year != days[-1].year or len(days) < 7:
        return [formatter.bucket(day, grain, short=True) for day in days]
    rest = [str(format_skeleton("MMM", day, locale=formatter.locale)) for day in days[1:]]
    return [formatter.bucket(days[0], grain, short=True), *rest]
