"""What a newcomer can ask: the data's dates, and questions that are sure to be answered."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.language import Period, has_chinese, load
from ttgraph.plans import Occasion, Query
from ttgraph.queries import Ladder
from ttgraph.reading import Request
from ttgraph.semantics import Entry, Schema, as_date, spoken, table_node

_TABLES_TRIED = 8
_NAMES_TRIED = 3
_FEW_VALUES = range(2, 21)
_SECONDS = 5
_DAY = timedelta(1)
_MONTHS, _QUARTERS, _YEARS = 12, 4, 2


@dataclass(frozen=True)
class Welcome:
    examples: list[str]
    measures: list[str]
    groupings: list[str]
    tables: list[str]
    first_day: date | None = None
    last_day: date | None = None

    def periods(self, as_of: date | None) -> list[str]:
        """The latest months, quarters and years that have data."""
        if not (self.first_day and self.last_day):
            return []
        found = []
        for grain, count in (("month", _MONTHS), ("quarter", _QUARTERS), ("year", _YEARS)):
            latest = Period.around(min(self.last_day, as_of or date.today()), grain)
            periods = (latest.moved(-back) for back in range(count))
            found += [_typed(each) for each in periods if each.end > self.first_day]
        return found


def welcome_to(ladder: Ladder, occasion: Occasion, language: str) -> Welcome:
    definitions, schema = ladder.definitions, ladder.planner.schema
    measures = [_name(entry, language) for entry in definitions.metrics.values()]
    groupings = [_name(entry, language) for entry in definitions.dimensions.values()]
    measured = [table for metric in definitions.metrics.values() for table in metric.tables]
    everything = [table.name for table in ladder.source.catalog.tables]
    tables = list(dict.fromkeys([*measured, *everything]))[:_TABLES_TRIED]
    dated = [table for table in tables if ladder.planner.event_time(table)]
    first, last = _days(ladder, dated[0]) if dated else (None, None)
    wording = load("page")[language]["examples"]
    counts = [wording["count"].format(spoken(table)) for table in dated or tables]
    groups = groupings or list(islice(_few_valued(schema, [*dated, *tables]), _NAMES_TRIED))
    when = {}
    if last:
        # The last month may have only begun, and the data may go on past today.
        day = min(last, occasion.as_of) + _DAY
        day = max(day.replace(day=1) - _DAY, first or day)
        when = {grain: Period.around(day, grain).label(language) for grain in ("month", "year")}
    examples: list[str] = []
    for turn, pattern in enumerate(wording["questions"]):
        candidates = _filled(pattern, measures or counts, groups, when, turn)
        answered = (
            text
            for text in candidates
            if isinstance(ladder.planner.plan(Request("example", text), occasion), Query)
        )
        examples += islice(answered, 1)
    return Welcome(examples, measures, groupings, everything, first, last)


def _typed(period: Period) -> str:
    start = period.start
    part = {"month": f"-{start.month:02}", "quarter": f"-Q{(start.month + 2) // 3}", "year": ""}
    return f"{start.year}{part[period.grain]}"


def _name(entry: Entry, language: str) -> str:
    names = (entry.name, *entry.aliases)
    return next((name for name in names if has_chinese(name) == (language == "zh")), entry.name)


def _filled(
    pattern: str, measures: Sequence[str], groups: Sequence[str], when: dict[str, str], turn: int
) -> Iterator[str]:
    """The ways to fill a pattern. Each turn starts at another group, for variety."""
    start = turn % len(groups) if groups else 0
    for measure in measures[:_NAMES_TRIED]:
        for group in [*groups[start:], *groups[:start]][:_NAMES_TRIED] or [""]:
            with suppress(KeyError):
                yield pattern.format(measure=measure, **when, **({"group": group} if group else {}))


def _few_valued(schema: Schema, tables: Sequence[str]) -> Iterator[str]:
    for table in dict.fromkeys(tables):
        for column in schema.table(table).columns:
            if column.kind == "text" and not schema.times.form(table, column.name):
                sample = schema.sample(table, column.name)
                if len(sample.values) in _FEW_VALUES and not sample.unique:
                    yield spoken(column.name)


def _days(ladder: Ladder, table: str) -> tuple[date, date] | tuple[None, None]:
    """The first and last day of a table's events, if they can be found in good time."""
    schema, dialect = ladder.planner.schema, ladder.source.dialect
    table, column = ladder.planner.event_time(table) or ("", "")
    day = as_date(exp.column(column, quoted=True), schema.times.form(table, column), dialect)
    query = exp.select(exp.Min(this=day), exp.Max(this=day.copy()))
    with suppress(QueryError, ValueError):
        sql = query.from_(table_node(schema.table(table))).sql(dialect)
        [row] = ladder.source.run(sql, timeout=_SECONDS).rows
        first, last = (date.fromisoformat(str(value)[:10]) for value in row)
        return first, last
    return None, None
