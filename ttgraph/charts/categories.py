"""The order of a chart's categories, and their labels on an axis of time."""

import re
from collections.abc import Sequence
from datetime import date

from ttgraph.charts.fields import cells
from ttgraph.charts.grid import cycle_order, is_weekday
from ttgraph.language import Formatter
from ttgraph.sources import Field

_MONTHS_NAMED_IN_FULL, MOST_BARE_MONTHS = 6, 12
_ORDINAL = re.compile(
    r"[<>≤≥]?\s*[$€£¥]?-?\d[\d\WkKmM岁月点时周日号年季度]*"
    r"|Q[1-4].*|(?:周|星期).|.{1,2}月|第.{1,3}[季周].?"
)


def in_own_order(labels: Sequence[str]) -> bool:
    """Whether the labels are hours, weekdays, age bands or the like, and so not sorted by size."""
    first_words = [text.split(" ")[0] for text in labels]
    return all(map(_ORDINAL.fullmatch, labels)) or cycle_order(first_words) is not None


def own_order(labels: Sequence[str]) -> list[int]:
    """Weekdays from Monday, and plain numbers from the lowest. Months may start in any."""
    places = list(range(len(labels)))
    if all(label.isdecimal() for label in labels):
        return sorted(places, key=lambda at: int(labels[at]))
    order = cycle_order(labels) or places
    rotated = order == [*places[order[0] :], *places[: order[0]]]
    return places if rotated and not is_weekday(labels[0]) else order


def time_labels(days: list[date], field: Field, formatter: Formatter) -> list[str]:
    """Labels for a time axis. Of one year's months, only the first names the year."""
    from babel.dates import format_skeleton

    if field.grain != "month" or not _MONTHS_NAMED_IN_FULL < len(days) <= MOST_BARE_MONTHS:
        return cells(days, field, formatter)
    names = [str(format_skeleton("MMM", day, locale=formatter.locale)) for day in days]
    first = formatter.bucket(days[0], "month", short=True)
    # With no space to break at, as in 2017年12月, it would be cut anywhere. The title has the year.
    return [first, *names[1:]] if " " in first else names
