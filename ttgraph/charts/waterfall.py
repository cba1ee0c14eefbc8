"""A waterfall: a level, the steps that change it, and the level that they lead to."""

import math
from dataclasses import replace

from ttgraph.charts.axes import format_code, make_axis, text_width
from ttgraph.charts.finish import LETTERS_ACROSS, label_format
from ttgraph.charts.grid import Columns, total
from ttgraph.charts.spec import BAD, GOOD, PALETTE, ChartSpec, Series
from ttgraph.language import Formatter

_MOST_STEPS = 12
# The room past the highest bar for its label, as a part of the axis.
_LABEL_ROOM = 0.1
# The axis is cut if the steps span less than this part of the highest level.
_SMALL_STEPS = 0.2

Step = tuple[str, float]


def waterfall_steps(columns: Columns, formatter: Formatter, whole: bool) -> list[Step] | None:
    """None if the rows are no such steps. `whole` says that no row was cut off."""
    if not columns.keys or not whole:
        return None
    measure, words = columns.numbers[0], formatter.phrases("charts")
    field, names = columns.fields[measure], columns.names(columns.keys, formatter)
    values = [value or 0.0 for value in columns.values(measure)]
    steps = list(zip(names, values, strict=True))
    bases = (n for n in columns.numbers[1:] if columns.fields[n].role in ("previous", "target"))
    base = next(bases, None)
    close = 1e-6 * max(map(abs, values))
    if (
        base is None
        and values[1:]
        and math.isclose(math.fsum(values[:-1]), values[-1], abs_tol=close)
    ):
        return steps
    if not field.additive:
        return None
    if base is None:
        return [*_fewer(steps, formatter), (words["total"], math.fsum(values))]
    earlier, before = columns.fields[base], columns.values(base)
    moves = [(name, now - (was or 0.0)) for (name, now), was in zip(steps, before, strict=True)]
    moves = moves if columns.timed else sorted(moves, key=lambda step: -step[1])
    dated = earlier.when and earlier.when != field.when
    return [
        (earlier.when if dated else earlier.label, total(before) or 0.0),
        *_fewer(moves, formatter),
        (field.when if dated and field.when else field.label, math.fsum(values)),
    ]


def _fewer(steps: list[Step], formatter: Formatter) -> list[Step]:
    if len(steps) <= _MOST_STEPS:
        return steps
    by_size = sorted(range(len(steps)), key=lambda at: -abs(steps[at][1]))
    kept, rest = sorted(by_size[: _MOST_STEPS - 1]), by_size[_MOST_STEPS - 1 :]
    name = formatter.phrases("charts")["others"].format(count=formatter.value(len(rest)))
    return [*(steps[at] for at in kept), (name, math.fsum(steps[at][1] for at in rest))]


def waterfall(
    spec: ChartSpec, steps: list[Step], columns: Columns, formatter: Formatter
) -> ChartSpec:
    """`spec`, which has its title, with the steps laid out."""
    field, words = columns.fields[columns.numbers[0]], formatter.phrases("charts")
    names, values = (tuple(part) for part in zip(*steps, strict=True))
    format, digits = label_format(values, field, formatter)
    labels = formatter.column(values, format)
    # A step between two rates is in points.
    unit = "points" if field.format == "percent" else field.format
    labels[1:-1] = formatter.column(values[1:-1], f"{unit or 'number'}:{digits}")
    rise, fall = (GOOD, BAD) if field.better != "lower" else (BAD, GOOD)
    colours = [PALETTE[0], *(rise if value >= 0 else fall for value in values[1:-1]), PALETTE[0]]
    for at, value in enumerate(values[1:-1], 1):
        labels[at] = "+" * (value >= 0) + labels[at]
    words_in = [word for name in names for word in name.split()]
    widest = max(*map(text_width, [*labels, *words_in]), max(map(text_width, names)) / 3) + 1
    horizontal = widest * len(names) > LETTERS_ACROSS
    spec = replace(
        spec,
        categories=names,
        series=(Series(field.label, values, tuple(labels)),),
        value_code=format_code(field.format, digits, formatter),
        second_code=format_code(unit, digits, formatter),
        slice_colours=tuple(colours),
        horizontal=horizontal,
        labelled=True,
        height=max(spec.height, 1.2 + 0.23 * len(names)) if horizontal else spec.height,
    )
    ends = [end for _, end in spec.steps()]
    # From zero, small steps between high levels would be hairlines.
    is_cut = 0 < max(ends) - min(ends) < max(ends) * _SMALL_STEPS
    ends.append(2 * min(ends) - max(ends) if is_cut else 0)
    room = (max(ends) - min(ends)) * (_LABEL_ROOM if horizontal else _LABEL_ROOM / 2)
    told = words["list"].join(f"{name} {label}" for name, label in zip(names, labels, strict=True))
    alt = [
        words["alt"].format(kind=words["kinds"]["waterfall"], title=spec.title),
        words["alt_slices"].format(slices=told),
    ]
    axis = make_axis([*ends, max(ends) + room], field, formatter, zero=not is_cut)
    note = words["space"].join(filter(None, [spec.note, words["cut_axis"] * (axis.ticks[0] > 0)]))
    return replace(spec, axis=axis, note=note, alt=words["space"].join(alt))
