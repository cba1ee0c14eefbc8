"""What a column of dates really holds, and how a run must therefore read it."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime

from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.execution import zones
from ttgraph.execution.probing import Probe, flag
from ttgraph.execution.statement import Reader, Statement
from ttgraph.semantics import (
    EPOCHS,
    FINEST,
    UNSORTED,
    Dates,
    Use,
    as_date,
    as_text,
    is_in_form,
    iso_text,
    matches,
)

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_COMPARISONS = (exp.GT, exp.GTE, exp.LT, exp.LTE)


@dataclass(frozen=True)
class Holds:
    """What is in a column besides dates of its form."""

    nulls: bool = False
    fillers: bool = False
    """What people write for no date: an empty text, a word, or zeros."""
    other_forms: bool = False
    odd_clocks: bool = False
    """A time with an offset, or one that the engine cannot read."""


def is_undated(column: str, form: str, dialect: str) -> str:
    if form in ("", "native"):
        return f"{column} IS NULL"
    return f"{column} IS NULL OR NOT {_has_digits(column, dialect)}"


def is_in_another_form(column: str, form: str, dialect: str) -> str:
    return f"{_has_digits(column, dialect)} AND NOT {is_in_form(column, form, dialect)}"


def _has_digits(column: str, dialect: str) -> str:
    return f"({matches(as_text(column, dialect), '*[1-9]*', dialect)})"


class DateColumns:
    """A date that is misread can fall in any period, so these looks are at whole columns."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self._dialect = probe.dialect
        self._zone = probe.source.settings.time_zone
        self._holds: dict[tuple[str, str, bool], Holds] = {}

    def holds(self, dates: Dates) -> Holds:
        key = dates.use.name, dates.form, dates.required
        if key not in self._holds:
            self._holds[key] = self._looked_at(dates)
        return self._holds[key]

    def _looked_at(self, dates: Dates) -> Holds:
        (column, table), form, dialect = self._stored(dates.use), dates.form, self._dialect
        if form in ("", "native"):
            sql = f"SELECT 1 FROM {table} WHERE {column} IS NULL LIMIT 1"
            return Holds(nulls=dates.required and bool(self._probe.rows(sql)))
        unusual, odd_clock = f"{column} IS NULL OR NOT {is_in_form(column, form, dialect)}", "1 = 0"
        if form == "iso":
            odd_clock = zones.has_offset(column, dialect)
            if dialect == "sqlite":
                unusual = f"JULIANDAY({column}) IS NULL"
                odd_clock = f"{is_in_form(column, form, dialect)} AND ({odd_clock} OR {unusual})"
            unusual += f" OR LENGTH({column}) NOT IN (10, 19)"
        tests = (
            f"{column} IS NULL",
            f"NOT {_has_digits(column, dialect)}",
            is_in_another_form(column, form, dialect),
            odd_clock,
        )
        flags = ", ".join(f"MAX({flag(test)})" for test in tests)
        [found] = self._probe.rows(f"SELECT {flags} FROM {table} WHERE {unusual}")
        return Holds(*map(bool, found))

    def adapt(self, statement: Statement) -> None:
        """Have each filter and each bucket of the query read the same day from a value."""
        if self._zone and self._dialect == "mysql":
            for use in (use for rows in statement.rows for use in rows.uses):
                if use.column.declared_type.startswith("TIMESTAMP") and not self._engine_has_zone:
                    statement.read_as(use, self._timestamp_reader(use, self._zone))
        if statement.is_the_authors:
            return
        for dates in statement.assumptions:
            if isinstance(dates, Dates) and dates.form not in ("", "native"):
                for reader in self._readers(dates):
                    statement.read_as(dates.use, reader)

    def last_day(self, dates: Dates, statement: Statement) -> date | None:
        """The last day that the column has data for."""
        day, finest = self._latest(dates, statement), FINEST.get(dates.form)
        if day and day.day == 1 and not finest:
            # A table of months, such as a budget, dates each by its first day.
            before = self._latest(dates, statement, but_one=True)
            finest = "month" if before and before < day and before.day == 1 else None
        if day and finest:
            month = day.month if finest == "month" else 12
            return date(day.year, month, monthrange(day.year, month)[1])
        return day

    def _latest(self, dates: Dates, statement: Statement, *, but_one: bool = False) -> date | None:
        (column, table), form, dialect = self._stored(dates.use), dates.form, self._dialect
        read = "latest"
        if form in UNSORTED:
            column = iso_text(column, form, dialect)
        else:
            last = exp.Var(this=statement.reader_of(dates.use)("latest"))
            read = as_text(as_date(last, form or "native", dialect).sql(dialect), dialect)
        latest = f"SELECT MAX({column}) AS latest FROM {table}"
        if but_one:
            latest += f" WHERE {column} < ({latest})"
        with suppress(QueryError, ValueError):
            [[text]] = self._probe.rows(f"SELECT {read} FROM ({latest}) AS q")
            return date.fromisoformat(found[0]) if (found := _DAY.match(str(text))) else None
        return None

    def _readers(self, dates: Dates) -> list[Reader]:
        zone, dialect, use = self._zone, self._dialect, dates.use
        holds, readers = self.holds(dates), list[Reader]()
        # On SQLite, ISO text compares rightly with a day as it stands, and so can use an index.
        is_bare = dates.form == "iso" and isinstance(use.node.parent, _COMPARISONS)
        if holds.fillers and not (is_bare and _has_both_limits(use)):
            readers.append(lambda x: f"CASE WHEN {_has_digits(x, dialect)} THEN {x} END")
        if holds.odd_clocks and zone:
            years = self._years(use)
            readers.append(lambda x: zones.text_in_zone(x, dialect, zone, years))
        elif holds.odd_clocks and not is_bare:
            readers.append(lambda x: zones.as_written(x, dialect))
        elif dates.form in EPOCHS and zone and not self._engine_has_zone:
            ticks = EPOCHS[dates.form]
            years = self._years(use, ticks)
            readers.append(
                lambda x: f"({x} + {ticks} * {zones.shift_at(f'{x} / {ticks}', zone, years)})"
            )
        return readers

    def _timestamp_reader(self, use: Use, zone: str) -> Reader:
        years = self._years(use)
        return lambda column: zones.moment_in_zone(column, zone, years)

    @property
    def _engine_has_zone(self) -> bool:
        if self._dialect == "mysql":
            return bool(self._probe.rows("SELECT @@session.time_zone")[0][0] != "+00:00")
        return self._dialect != "sqlite"

    def _years(self, use: Use, ticks: int = 0) -> zones.Years:
        """The years that a column spans, and the next, so that few offsets are written out."""
        column, table = self._stored(use)
        ends = (
            as_text(f"(SELECT {f}({column}) FROM {table})", self._dialect) for f in ("MIN", "MAX")
        )
        try:
            first, last = (
                datetime.fromtimestamp(float(end) / ticks, UTC).year if ticks else int(end[:4])
                for end in self._probe.rows(f"SELECT {', '.join(ends)}")[0]
            )
        except (TypeError, ValueError, OverflowError, OSError):
            return zones.ALL_YEARS
        least, most = zones.ALL_YEARS
        return min(max(first, least), most), max(min(last + 1, most), least)

    def _stored(self, use: Use) -> tuple[str, str]:
        return self._probe.name(use.column.name, "t"), self._probe.table(use.table, "t")


def _has_both_limits(use: Use) -> bool:
    tests = [each.node.parent for each in use.rows.uses if each.name == use.name]
    return any(isinstance(test, exp.GT | exp.GTE) for test in tests) and any(
        isinstance(test, exp.LT | exp.LTE) for test in tests
    )
