"""Round ticks for an axis, and the same formats as spreadsheet codes."""

import math
import re
import unicodedata
from collections.abc import Sequence

from ttgraph.charts.spec import Axis
from ttgraph.language import Formatter
from ttgraph.sources import Field

_INTERVALS = 5
_UNITS = ("currency", "percent", "points")
_COMPACT_FROM = 100_000


def text_width(text: str) -> int:
    """In Latin letters: a Chinese character is as wide as two."""
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def make_axis(
    values: Sequence[float], field: Field, formatter: Formatter, title: str = "", zero: bool = True
) -> Axis:
    """An axis that holds `values`, and zero too if `zero`."""
    low, high = min([*values, *[0.0] * zero]), max([*values, *[0.0] * zero])
    if math.isclose(low, high, rel_tol=1e-9):
        low, high = min(low, 0), max(high, 0) or (0 if low else 1)
    rough = high / _INTERVALS - low / _INTERVALS
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough * 0.8)
    if all(value == int(value) for value in values):
        step = max(step, 1)
    # A little room past the longest bar, for its label.
    room = (high - low) * 0.04
    first = math.floor((low - room * (low < 0 or (low > 0 and not zero))) / step)
    last = math.ceil((high + room * (high > 0)) / step)
    return _axis(first, last, step, field, formatter, title)


def levelled(axes: Sequence[Axis], fields: Sequence[Field], formatter: Formatter) -> list[Axis]:
    """The axes with as many ticks above zero and below it, so that they share their lines."""
    first = -max(sum(tick < 0 for tick in axis.ticks) for axis in axes)
    last = max(sum(tick > 0 for tick in axis.ticks) for axis in axes)
    steps = [float(f"{axis.ticks[1] - axis.ticks[0]:.6g}") for axis in axes]
    return [_axis(first, last, step, f, formatter) for step, f in zip(steps, fields, strict=True)]


def _axis(
    first: int, last: int, step: float, field: Field, formatter: Formatter, title: str = ""
) -> Axis:
    ticks = tuple(float(f"{at * step:.12g}") for at in range(first, last + 1))
    digits = min(9, max(0, -math.floor(math.log10(step))))
    name = field.format if field.format in (*_UNITS, "year", "id") else "number"
    labels = formatter.column(ticks, f"{name}:{digits}")
    if max(map(abs, ticks)) >= _COMPACT_FROM and name in ("currency", "number"):
        lead, trail = _affixes(name, formatter)
        short = formatter.column(ticks, "compact:2")
        if len(set(short)) == len(short):
            labels = [re.sub(r"^(-?)", lambda m: m[1] + lead, text) + trail for text in short]
    return Axis(title, ticks, tuple(labels), format_code(name, digits, formatter))


def format_code(format: str | None, digits: int, formatter: Formatter) -> str:
    """A spreadsheet's code for a format. Its separators follow the reader's own system."""
    if format in ("year", "id"):
        return "0"
    if format == "fraction":
        return f"#,##0{'.' * bool(digits)}{'0' * digits}%"
    lead, trail = (f'"{text}"' if text else "" for text in _affixes(format, formatter))
    return f"{lead}#,##0{'.' * bool(digits)}{'0' * digits}{trail}"


def _affixes(format: str | None, formatter: Formatter) -> tuple[str, str]:
    if format not in _UNITS:
        return "", ""
    lead, _, trail = formatter.column([1], f"{format}:0")[0].partition("1")
    return lead, trail
