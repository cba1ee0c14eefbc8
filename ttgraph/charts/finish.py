"""Lay out a chosen chart: its direction, size, labels, axis and alt text."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ttgraph.charts.axes import format_code, levelled, make_axis, text_width
from ttgraph.charts.spec import MUTED, PALETTE, ChartSpec
from ttgraph.language import Formatter
from ttgraph.sources import Field

# How many letters of a label fit across the plot.
LETTERS_ACROSS = 80
_MOST_LABELLED_ROWS = 36
_MOST_LABELLED_POINTS = 13


def label_format(
    values: Sequence[float | None], field: Field, formatter: Formatter
) -> tuple[str, int]:
    """The format of these values' labels, and its decimals."""
    digits = formatter.decimals(values, field.format)
    sizes = sorted(abs(value) for value in values if value)
    # Cents say nothing on a chart of thousands.
    if sizes and sizes[-1] >= 1000 and sizes[len(sizes) // 2] >= 10:
        digits = 0
    return f"{field.format or 'number'}:{digits}", digits


def finish(
    spec: ChartSpec, fields: Sequence[Field], formatter: Formatter, ordered: bool
) -> ChartSpec:
    """`fields` are those of the axes. `ordered` categories, such as months, run left to right."""
    series, codes = list(spec.series), []
    for second, field in enumerate(fields):
        own = [at for at, one in enumerate(series) if one.second == second]
        values = [value for at in own for value in series[at].values]
        format, digits = label_format(values, field, formatter)
        codes.append(format_code(field.format, digits, formatter))
        for at in own:
            series[at] = replace(series[at], labels=(*formatter.column(series[at].values, format),))
    spec = replace(spec, series=(*series,), value_code=codes[0], second_code=codes[-1])
    if spec.kind == "pie":
        parts = [value or 0 for value in series[0].values]
        shares = formatter.column([part / sum(parts) * 100 for part in parts], "percent")
        spec = replace(spec, labelled=True, shares=tuple(shares) if fields[0].additive else ())
    else:
        spec = _laid_out(spec, ordered)
        axes = [make_axis(_extents(spec, bool(n)), f, formatter) for n, f in enumerate(fields)]
        axes = levelled(axes, fields, formatter) if len(axes) > 1 else axes
        spec = replace(spec, axis=axes[0], second=axes[1] if len(axes) > 1 else None)
    return replace(spec, alt=_alt(spec, formatter, ordered))


def _laid_out(spec: ChartSpec, ordered: bool) -> ChartSpec:
    count, widest = len(spec.categories), max(map(text_width, spec.categories)) + 2
    lined = any(one.mark in ("line", "dots") for one in spec.series)
    labelled = [one for one in spec.series if one.second] or spec.series
    value_width = max(text_width(label) for one in labelled for label in one.labels) + 1
    bars = count * (len(spec.series) if spec.kind == "grouped" else 1)
    cramped = widest * count > LETTERS_ACROSS or value_width * bars > LETTERS_ACROSS
    sideways = (spec.horizontal or (cramped and not ordered)) and not lined
    if spec.kind != "line" and sideways and count <= _MOST_LABELLED_ROWS * 2:
        if any(one.mark for one in spec.series):
            # Office cannot draw a dash across a horizontal bar, so a target stands beside it.
            series = [
                replace(one, mark="", colour=MUTED if one.mark else PALETTE[at])
                for at, one in enumerate(spec.series)
            ]
            spec, bars = replace(spec, kind="grouped", series=(*series,)), count * len(series)
        height = min(8.5, max(2.4, 1.2 + 0.1 * count + 0.13 * bars))
        fits = spec.kind != "stacked" and bars <= _MOST_LABELLED_ROWS
        return replace(spec, horizontal=True, height=round(height, 2), labelled=fits)
    if count > 2:
        # The first label may carry the year, and has the margin to spread into.
        widest = max(map(text_width, spec.categories[1:])) + 2
    # A month that is skipped can be guessed from its neighbours, and a name cannot.
    step = math.ceil(widest * count / LETTERS_ACROSS) if ordered or not lined else 1
    step = next((even for even in (1, 2, 3, 4, 6, 12) if even >= step), step)
    # Bars in a group touch, so a label cannot spread past its own.
    fits = value_width * bars <= LETTERS_ACROSS * (0.8 if spec.kind == "grouped" else 1.1)
    if spec.kind == "line" or lined:
        lone = sum(one.mark != "target" for one in labelled) == 1
        fits = fits and lone and count <= _MOST_LABELLED_POINTS
        fits = fits and not (spec.kind == "line" and len(spec.series) > 1)
    return replace(
        spec, horizontal=False, label_step=step, labelled=fits and spec.kind != "stacked"
    )


def _extents(spec: ChartSpec, second: bool) -> list[float]:
    cells = [
        [value for value in cell if value is not None]
        for cell in zip(*(one.values for one in spec.series if one.second == second), strict=True)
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
        if value is not None and not series.mark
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
