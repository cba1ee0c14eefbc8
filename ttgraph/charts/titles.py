"""A chart's title: what is shown and for when, unless the author gave one."""

import re
from collections.abc import Sequence

from ttgraph.charts.grid import Columns
from ttgraph.language import Formatter, Period, capital, find_periods, load
from ttgraph.reading import Presentation


def inline(label: str) -> str:
    """A heading as it reads inside a sentence."""
    plain = label[1:2].islower() and label[1:] == label[1:].lower()
    return label[:1].lower() + label[1:] if plain else label


def by_columns(columns: Columns, measures: Sequence[int], formatter: Formatter) -> str:
    """What is shown, where no words say: "Revenue and units by country"."""
    words, fields = formatter.phrases("charts"), columns.fields
    labels = [fields[column].label for column in measures]
    measure: str = words["and"].join([labels[0], *map(inline, labels[1:])])
    key = words["and"].join(inline(fields[key].label) for key in columns.keys)
    return str(words["title"].format(measure=measure, key=key)) if key else measure


def title_of(
    asked: Presentation,
    otherwise: str,
    columns: Columns,
    period: Period | None,
    formatter: Formatter,
) -> str:
    if asked.title:
        return asked.title
    title = asked.subject or otherwise
    if asked.lines and len(parts := re.split(r"[,，]\s*", title)) == 2 and all(parts):
        # What is left of "sales as bars, margin as a line". In "…, by month" no measure follows.
        named = [field.label for field in columns.fields if field.role == "measure"]
        if any(name.lower() in parts[1].lower() for name in (*named, *asked.lines)):
            title = formatter.phrases("charts")["and"].join(parts)
    if period is None:
        return title
    when = formatter.period(period, short=True)
    if when in title or formatter.period(period) in title:
        return title
    title = _undated(title, columns, period) if asked.subject else title
    dated: str = formatter.phrases("charts")["dated"]
    return dated.format(title=capital(title), period=when)


def _undated(subject: str, columns: Columns, period: Period) -> str:
    """Without its words for the period: "last month" means nothing once the chart is passed on."""
    mentions = [m for m in find_periods(subject, period.end) if not m.bare or m.period == period]
    # Beside a comparison, the words may name what the period is compared with.
    roles = {field.role for field in columns.fields}
    compares = "previous" in roles or ("change" in roles and "target" not in roles)
    if len(mentions) != 1 or compares:
        return subject
    start, end = mentions[0].start, mentions[0].end
    if any(subject[start:end].lower() in field.label.lower() for field in columns.fields):
        return subject
    words = load("charts")
    before = re.sub(words["period_before"], "", subject[:start], flags=re.IGNORECASE)
    after = re.sub(f"^(?:{words['period_after']})", "", subject[end:])
    return " ".join((before + after).split()).strip(" ,，") or subject
