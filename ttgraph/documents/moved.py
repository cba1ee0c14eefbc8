"""Figures about the past that differ from what the last record holds for them."""

import math
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from ttgraph.documents.answers import Filled
from ttgraph.documents.filling import Filling
from ttgraph.documents.record import Record
from ttgraph.documents.words import say
from ttgraph.errors import InputError
from ttgraph.language import is_number, parse_period

_PARAMETER = re.compile(r"(?<![:\w]):(\w+)")
_DAY = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")

Change = tuple[int, list[Any], list[Any]]
"""A column, and its row as it was and as it is."""


def moved_figures(filling: Filling, record: Record, earlier: Record) -> list[str]:
    try:
        return list(_warnings(filling, record, earlier))
    except (KeyError, TypeError, ValueError, IndexError, AttributeError):
        # A record that was edited by hand is no reason to lose this report.
        return []


def _warnings(filling: Filling, record: Record, earlier: Record) -> Iterator[str]:
    comparable = [e for e in earlier["placeholders"] if e["sql"] and not e["error"]]
    by_statement = {_statement(entry): entry for entry in comparable}
    by_sql = {_statement(entry, days=False): entry for entry in comparable}
    answers = [f for p in filling.template.placeholders if (f := filling.filled.get(p.key))]
    known = min(earlier["as_of"], earlier["written_at"][:10])
    for entry, filled in zip(record["placeholders"], answers, strict=True):
        if not entry["sql"] or entry["error"]:
            continue
        if old := by_statement.get(_statement(entry)):
            period = record["period"] if record["period"] == earlier["period"] else None
            end = max(_DAY.findall(_statement(entry)), default=period and period["end"])
            changes = _changes(old, entry) if end and end <= known else None
        else:
            old = by_sql.get(_statement(entry, days=False))
            changes = _changed_buckets(old, entry, filled, known, filling) if old else None
        if changes is not None:
            yield _warning(filling, filled, entry, earlier, changes)


def _statement(entry: Record, *, days: bool = True) -> str:
    """The SQL with its values written in, or with all but its dates."""

    def value(name: re.Match[str]) -> str:
        text = repr(entry["parameters"].get(name[1], name[0]))
        return text if days or not _DAY.search(text) else name[0]

    return _PARAMETER.sub(value, entry["sql"])


def _differ(was: Any, now: Any) -> bool:
    if is_number(was) and is_number(now):
        return not math.isclose(was, now, rel_tol=1e-9, abs_tol=1e-9)
    return bool(was != now)


def _changes(old: Record, new: Record) -> list[Change] | None:
    """None if the rows are the same in any order; an empty list if only their number differs."""
    if old["row_count"] != new["row_count"]:
        return []
    if old["truncated"] or new["truncated"]:
        return None

    def ordered(rows: list[list[Any]]) -> list[list[Any]]:
        return sorted(rows, key=lambda row: [f"{v:.9g}" if is_number(v) else str(v) for v in row])

    for before, after in zip(ordered(old["rows"]), ordered(new["rows"]), strict=True):
        pairs = enumerate(zip(before, after, strict=True))
        if changes := [(n, before, after) for n, (was, now) in pairs if _differ(was, now)]:
            return changes
    return None


def _changed_buckets(
    old: Record, new: Record, filled: Filled, known: str, filling: Filling
) -> list[Change] | None:
    """Of a series whose window has moved: a change in a month, say, that both hold whole."""
    fields = filled.query.fields if filled.query else ()
    sums = [n for n, field in enumerate(fields) if field.role == "measure" and field.additive]
    if not fields or not fields[0].grain or any(f.role == "dimension" for f in fields):
        return None
    windows = [sorted(_DAY.findall(_statement(entry))) for entry in (old, new)]
    if any(len(set(days)) != 2 for days in windows):
        return None
    start, end = max(days[0] for days in windows), min(known, *(days[-1] for days in windows))
    before = {str(row[0]): row for row in old["rows"]}
    for row in new["rows"]:
        span = _span(str(row[0]), fields[0].grain, filling) if str(row[0]) in before else None
        if span and start <= str(span[0]) and str(span[1]) <= end:
            was = before[str(row[0])]
            if changes := [(n, was, row) for n in sums if _differ(was[n], row[n])]:
                return changes
    return None


def _span(bucket: str, grain: str, filling: Filling) -> tuple[date, date] | None:
    if grain != "month" and filling.occasion.fiscal_year_start != 1:
        return None
    try:
        period = parse_period(bucket, filling.occasion.as_of)
    except InputError:
        return None
    return period.start, period.start + timedelta(7) if grain == "week" else period.end


def _warning(
    filling: Filling, filled: Filled, entry: Record, earlier: Record, changes: list[Change]
) -> str:
    formatter, language = filling.formatter, filling.language
    when = formatter.value(date.fromisoformat(earlier["written_at"][:10]))
    question = entry["question"]
    column, before, after = changes[0] if changes else (0, [], [])
    named = [at for at, field in enumerate(filled.fields) if field.role in ("dimension", "time")]
    if not changes or (column in named and entry["row_count"] != 1):
        return say(language, "moved_rows", when=when, question=question)
    if names := [str(after[at]) for at in named if at < column and after[at] is not None]:
        question = say(language, "aside", name=question, detail=say(language, "comma").join(names))
    values = before[column], after[column]
    format = filled.fields[column].format if column < len(filled.fields) else None
    format = format if format in ("currency", "percent") else None
    was, now = (formatter.value(value, format) for value in values)
    if was == now:
        was, now = (f"{value:.10g}" if is_number(value) else value for value in values)
    return say(language, "moved", when=when, question=question, was=was, now=now)
