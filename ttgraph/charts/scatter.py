"""A scatter chart: one measure against another."""

from dataclasses import replace

from ttgraph.charts.axes import make_axis
from ttgraph.charts.grid import Columns
from ttgraph.charts.spec import ChartSpec, Series
from ttgraph.charts.titles import inline, title_of
from ttgraph.errors import RunError
from ttgraph.language import Formatter, Period
from ttgraph.reading import Presentation


def scatter(
    spec: ChartSpec,
    columns: Columns,
    asked: Presentation,
    period: Period | None,
    formatter: Formatter,
) -> ChartSpec:
    if len(columns.numbers) < 2:
        raise RunError(
            "A scatter chart needs two columns of numbers.",
            "Ask for two measures, or for bars.",
        )
    pair = columns.numbers[:2]
    # "Revenue against units" puts revenue on the vertical axis.
    named = [asked.subject.lower().find(columns.fields[i].label.lower()) for i in pair]
    if asked.against and 0 <= named[0] < named[1]:
        pair.reverse()
    names = columns.names(columns.keys, formatter) or [""] * len(columns.rows)
    points = [
        (name, x, y)
        for name, x, y in zip(names, *map(columns.values, pair), strict=True)
        if x is not None and y is not None
    ]
    if not points:
        raise RunError("No row has both numbers of the scatter chart.", "Check the query.")
    series, axes = [], []
    for column, values in zip(pair, ([p[1] for p in points], [p[2] for p in points]), strict=True):
        field = columns.fields[column]
        labels = formatter.column(values, field.format)
        series.append(Series(field.label, tuple(values), tuple(labels)))
        near_zero = min(values) < max(values) / 3
        axes.append(make_axis(values, field, formatter, field.label, zero=near_zero))
    title = formatter.phrases("charts")["against"].format(
        measure=series[1].name, key=inline(series[0].name)
    )
    spec = replace(
        spec,
        title=title_of(asked, title, columns, period, formatter),
        categories=tuple(point[0] for point in points),
        series=tuple(series),
        axis=axes[1],
        across=axes[0],
        height=3.8,
    )
    return replace(spec, alt=_alt(spec, formatter))


def _alt(spec: ChartSpec, formatter: Formatter) -> str:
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
