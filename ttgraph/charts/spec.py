"""One description of a chart, which every renderer draws."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

ChartKind = Literal["bar", "line", "pie", "grouped", "stacked", "scatter"]

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
PALETTE = ("0072B2", "E69F00", "009E73", "CC79A7", "56B4E9", "D55E00", "F0E442", "333333")
MUTED = "A6ADB4"
INK = "262B30"
SOFT_INK = "5F676E"
GRID = "E3E6E9"


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]
    """One for each category. None is a gap, never a zero."""
    labels: tuple[str, ...] = ()
    """The values as a reader sees them."""
    colour: str = PALETTE[0]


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
    """A scatter chart has two: across, then up."""
    category_title: str = ""
    axis: Axis = Axis()
    across: Axis | None = None
    """A scatter chart's horizontal axis."""
    value_code: str = "General"
    """The values' format, as a spreadsheet's format code."""
    slice_colours: tuple[str, ...] = ()
    shares: tuple[str, ...] = ()
    """Each slice's part of the whole, if the values add up to a whole."""
    horizontal: bool = False
    labelled: bool = False
    """Whether there is room to write each value at its bar or point."""
    label_step: int = 1
    """Every how many categories the axis has room for a label."""
    note: str = ""
    """What the chart leaves out or does differently from the request. It is drawn too."""
    alt: str = ""
    """The chart in words, for a reader who cannot see it."""
    width: float = 6.3
    height: float = 3.4
    """In inches, as is the width."""
    font: str | None = None

    def as_data(self) -> dict[str, Any]:
        """The spec as JSON data."""
        data: dict[str, Any] = _listed(asdict(self))
        return data


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _listed(item) for key, item in value.items()}
    return [_listed(item) for item in value] if isinstance(value, list | tuple) else value
