"""Lay out a chosen chart: its direction, size, labels, axis and alt text."""

import math
from dataclasses import replace

from ttgraph.charts.axes import format_code, make_axis, text_width
from ttgraph.charts.spec import ChartSpec
from ttgraph.charts.wording import has_cue
from ttgraph.language import Formatter
from ttgraph.sources import Field

# How many letters of a label fit across the plot.
_LETTERS_ACROSS = 80
_MOST_LABELLED_ROWS = 36
_MOST_LABELLED_POINTS = 13


def finish(
    spec: ChartSpec, field: Field, formatter: Formatter, wording: str, ordered: bool
) -> ChartSpec:
    """`ordered` categories, such as months, run from left to right."""
    count = len(spec.categories)
    values = [value for series in spec.series for value in series.values]
    digits = formatter.decimals(values, field.format)
    # Cents say nothing on a chart of thousands.
    if max(abs(value or 0) for value in values) >= 1000 and all(abs(v) >= 10 for v in values if v):
        digits = 0
    format = f"{field.format or 'number'}:{digits}"
    labels = formatter.column(values, format)
    series = [
        replace(one, labels=tuple(labels[at * count : (at + 1) * count]))
        for at, one in enumerate(spec.series)
    ]
    spec = replace(spec, series=(*series,), value_code=format_code(field.format, digits, formatter))
    if spec.kind == "pie":
        whole = sum(value or 0 for value in values)
        shares = formatter.column([(value or 0) / whole * 100 for value in values], "percent")
        spec = replace(spec, labelled=True, shares=tuple(shares) if field.additive else ())
    else:
        spec = _laid_out(spec, wording, ordered, max(map(text_width, labels)))
        spec = replace(spec, axis=make_axis(_extents(spec), field, formatter))
    return replace(spec, alt=_alt(spec, formatter, ordered))


def _laid_out(spec: ChartSpec, wording: str, ordered: bool, value_width: int) -> ChartSpec:
    count, widest = len(spec.categories), max(map(text_width, spec.categories)) + 2
    bars = count * (len(spec.series) if spec.kind == "grouped" else 1)
    cramped = widest * count > _LETTERS_ACROSS or (value_width + 1) * bars > _LETTERS_ACROSS
    sideways = has_cue(wording, "horizontal") or (cramped and not ordered)
    if spec.kind != "line" and sideways and count <= _MOST_LABELLED_ROWS * 2:
        height = min(8.5, max(2.4, 1.2 + 0.1 * count + 0.13 * bars))
        labelled = spec.kind != "stacked" and bars <= _MOST_LABELLED_ROWS
        return replace(spec, horizontal=True, height=round(height, 2), labelled=labelled)
    if count > 2:
        # The first label may carry the year, and has the margin to spread into.
        widest = max(map(text_width, spec.categories[1:])) + 2
    step = math.ceil(widest * count / _LETTERS_ACROSS)
    step = next((even for even in (1, 2, 3, 4, 6, 12) if even >= step), step)
    fits = (value_width + 1) * bars <= _LETTERS_ACROSS * 1.1
    if spec.kind == "line":
        fits = fits and len(spec.series) == 1 and count <= _MOST_LABELLED_POINTS
    return replace(spec, label_step=step, labelled=fits and spec.kind != "stacked")


def _extents(spec: ChartSpec) -> list[float]:
    cells = [
        [value for value in cell if value is not None]
        for cell in zip(*(series.values for series in spec.series), strict=True)
    ]
    if spec.kind == "stacked":
        return [sum(v for v in cell if v * sign > 0) for cell in cells for sign in (1, -1)]
    values = [value for cell in cells for value in cell] or [0.0]
    if spec.labelled:
        # Room for the label at the end of the longest bar, on each side of zero.
        room = (max(*values, 0) - min(*values, 0)) * (0.1 if spec.horizontal else 0.04)
        room = math.ceil(room) if all(value == int(value) for value in values) else room
        values += [max(values) + room] * (max(values) > 0) + [min(values) - room] * (
            min(values) < 0
        )
    return values


def _alt(spec: ChartSpec, formatter: Formatter, ordered: bool) -> str:
    words = formatter.phrases("charts")
    parts = [words["alt"].format(kind=words["kinds"][spec.kind], title=spec.title)]
    if ordered and len(spec.categories) > 1:
        parts.append(words["alt_span"].format(first=spec.categories[0], last=spec.categories[-1]))
    several = len(spec.series) > 1
    if several:
        names = words["list"].join(series.name for series in spec.series)
        parts.append(words["alt_series"].format(names=names))
    points = [
        (value, f"{series.name}{words['list']}{name}" if several else name, label)
        for series in spec.series
        for name, value, label in zip(spec.categories, series.values, series.labels, strict=True)
        if value is not None
    ]
    if spec.kind == "pie":
        shown = spec.shares or spec.series[0].labels
        slices = [f"{name} {text}" for name, text in zip(spec.categories, shown, strict=True)]
        parts.append(words["alt_slices"].format(slices=words["list"].join(slices)))
    elif points:
        high, low = max(points), min(points)
        sentence = words["alt_range" if len(points) > 1 else "alt_one"]
        parts.append(
            sentence.format(high=high[1], high_value=high[2], low=low[1], low_value=low[2])
        )
    return str(words["space"].join([*parts, spec.note])).strip()


def scatter_alt(spec: ChartSpec, formatter: Formatter) -> str:
    words = formatter.phrases("charts")
    across, up = (sorted(zip(one.values, one.labels, strict=True)) for one in spec.series)
    points = words["alt_points"].format(
        count=formatter.value(len(up)),
        across=spec.series[0].name,
        left=across[0][1],
        right=across[-1][1],
        up=spec.series[1].name,
        low=up[0][1],
        high=up[-1][1],
    )
    opening = words["alt"].format(kind=words["kinds"]["scatter"], title=spec.title)
    return str(words["space"].join([opening, points, spec.note])).strip()
