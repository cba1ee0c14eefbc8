"""One description of a chart, which every renderer draws."""

from dataclasses import asdict, dataclass, replace
from itertools import accumulate, pairwise
from typing import Any, Literal

ChartKind = Literal["bar", "line", "pie", "grouped", "stacked", "scatter", "combo", "waterfall"]
Mark = Literal["", "line", "dots", "target"]

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
PALETTE = ("0072B2", "E69F00", "009E73", "CC79A7", "56B4E9", "D55E00", "F0E442", "333333")
MUTED = "A6ADB4"
INK = "262B30"
SOFT_INK = "5F676E"
GRID = "E3E6E9"
# Bars behind a line or a target are pale, so that those and their labels can be read.
PALE = "9CC7E4"
GOOD = "009E73"
BAD = "D55E00"
# As a part of the plot's height.
_LABEL_HEIGHT = 0.1


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]
    """One for each category. None is a gap, never a zero."""
    labels: tuple[str, ...] = ()
    """The values as a reader sees them."""
    colour: str = PALETTE[0]
    mark: Mark = ""
    """How it is drawn over the others, if not as they are. A target is a dash across each bar, or
    a dashed line beside lines."""
    second: bool = False
    """Whether it is measured on the second axis."""


@dataclass(frozen=True)
class Axis:
    """A scale of numbers."""

    title: str = ""
    ticks: tuple[float, ...] = ()
    """Evenly spaced, from the axis's lowest value to its highest."""
    labels: tuple[str, ...] = ()
    code: str = "General"
    """The ticks' format, as a spreadsheet's format code."""


@dataclass(frozen=True)
class ChartSpec:
    kind: ChartKind
    title: str
    categories: tuple[str, ...]
    """The bars, slices or points in time; of a scatter chart, the points' names."""
    series: tuple[Series, ...]
    """A scatter chart has two: across, then up. A waterfall has one: a level, the changes to it,
    and the level that they lead to."""
    category_title: str = ""
    axis: Axis = Axis()
    across: Axis | None = None
    """A scatter chart's horizontal axis."""
    second: Axis | None = None
    """The axis on the right. It has as many ticks as the first, and its zero is level with it."""
    second_code: str = "General"
    """The format of the values on the second axis, or of a waterfall's steps."""
    value_code: str = "General"
    """The values' format, as a spreadsheet's format code."""
    slice_colours: tuple[str, ...] = ()
    """Of a pie's slices, or a waterfall's steps."""
    shares: tuple[str, ...] = ()
    """Each slice's part of the whole, if the values add up to a whole."""
    horizontal: bool = False
    labelled: bool = False
    """Whether there is room to write each value at its bar or point."""
    label_step: int = 1
    """Every how many categories the axis has room for a label."""
    note: str = ""
    """What a reader must know that the chart leaves out. It is drawn too."""
    advice: tuple[str, ...] = ()
    """Where the chart differs from the request, and why. It is for the author, and not drawn."""
    alt: str = ""
    """The chart in words, for a reader who cannot see it."""
    width: float = 6.3
    height: float = 3.4
    """In inches, as is the width."""
    font: str | None = None

    def titled(self, title: str) -> "ChartSpec":
        return replace(self, title=title, alt=self.alt.replace(self.title, title, 1))

    def is_labelled(self, series: Series) -> bool:
        """Of bars with a line, only the line has labels, which would run into the bars' own."""
        return self.labelled and series.mark != "target" and (series.second or not self.second)

    def labelled_points(self, series: Series) -> list[int]:
        """Of a line: all of them if there is room, or else the latest, if it is the only line."""
        known = [at for at, value in enumerate(series.values) if value is not None]
        if self.is_labelled(series):
            return known
        return known[-1:] if self.kind == "line" and len(self.series) == 1 else []

    def is_dip(self, series: Series, at: int) -> bool:
        """Whether a point's label goes below it, clear of the line and of the axis's own labels."""
        value, ticks = series.values[at] or 0, ((series.second and self.second) or self.axis).ticks
        around = [each for each in series.values[max(at - 1, 0) : at + 2] if each is not None]
        label = (ticks[-1] - ticks[0]) * _LABEL_HEIGHT
        is_deep = sum(around) / len(around) - value > label / 4
        return series.mark != "dots" and is_deep and value - ticks[0] > label

    def steps(self) -> list[tuple[float, float]]:
        """Where each bar of a waterfall starts and ends."""
        values = [value or 0.0 for value in self.series[0].values]
        return [(0.0, values[0]), *pairwise(accumulate(values[:-1])), (0.0, values[-1])]

    def as_data(self) -> dict[str, Any]:
        """The spec as JSON data."""
        data: dict[str, Any] = _listed(asdict(self))
        return data


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _listed(item) for key, item in value.items()}
    return [_listed(item) for item in value] if isinstance(value, list | tuple) else value
