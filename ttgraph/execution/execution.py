"""The queries of one run on one source."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.execution.checks import Checks, Finding, split_in_result, unchecked
from ttgraph.execution.dates import DateColumns
from ttgraph.execution.probing import Probe
from ttgraph.execution.sharing import run_together
from ttgraph.execution.statement import Statement
from ttgraph.plans import Query
from ttgraph.semantics import Dates, Definitions
from ttgraph.settings import SqlSettings
from ttgraph.sources import Result, Snapshot, Source, current_snapshot, guard

Asked = tuple[Query, Mapping[str, Any]]
"""A query, and the values of its parameters as far as they are known."""

_TRIES = 2


@dataclass(frozen=True)
class Outcome:
    """What came of one query."""

    sql: str
    """As it gives this result by itself, in the run's time zone."""
    result: Result | None = None
    """None if the data break an assumption, so that it would be wrong."""
    warnings: tuple[str, ...] = ()
    last_days: tuple[date, ...] = ()
    """Where the data stop, in each column that the end of the period applies to."""
    assumes: tuple[str, ...] = ()
    """What the query takes for granted, as the lock file states it."""
    state: str = ""
    """The snapshot's, when the rows were read."""
    taken_at: datetime | None = None


class Execution:
    """Any number of threads may share one."""

    def __init__(self, source: Source, definitions: Definitions, settings: SqlSettings) -> None:
        self._source = source
        self._definitions = definitions
        self._strictness = settings.checks
        self._snapshot = current_snapshot() or Snapshot()
        self._expected: dict[str, Asked] = {}
        self._start_afresh()

    @classmethod
    def of(cls, source: Source, definitions: Definitions, settings: SqlSettings) -> "Execution":
        """That of the run under way. Outside a run, each query has a snapshot of its own."""
        kept = snapshot.kept if (snapshot := current_snapshot()) else {}
        found = kept.get(source) or kept.setdefault(source, cls(source, definitions, settings))
        assert isinstance(found, Execution)
        return found

    def expect(self, queries: Iterable[Asked]) -> None:
        """Name queries that will be run, so that they can share their checks and their scans."""
        with self._snapshot.turn:
            self._expected |= {_key(*asked): asked for asked in queries}

    def run(self, query: Query, params: Mapping[str, Any], language: str) -> Outcome:
        guard.check(query.sql, self._source.dialect)
        snapshot = self._snapshot
        with snapshot.turn, ExitStack() as alone:
            if current_snapshot() is not snapshot:
                alone.enter_context(snapshot.entered())
                alone.callback(snapshot.release)
            for _ in range(_TRIES):
                if self._state != snapshot.state:
                    self._start_afresh()
                outcome = self._run(query, params, language)
                # Otherwise the checks and the rows are from different states of the data.
                if self._state == snapshot.state:
                    break
            self._expected.pop(_key(query, params), None)
            return replace(outcome, state=self._state, taken_at=snapshot.taken_at)

    def scan(self, query: Query, params: Mapping[str, Any], max_rows: int) -> tuple[str, Result]:
        """The SQL and many rows of a query, unchecked. The caller adds them up to a checked one."""
        with self._snapshot.turn:
            statement = Statement(query, params, self._probe, self._definitions)
            self._adapted(statement)
            return statement.sql, self._source.run(statement.sql, params, max_rows=max_rows)

    def _start_afresh(self) -> None:
        self._state = self._snapshot.state
        self._probe = Probe(self._source)
        self._dates = DateColumns(self._probe)
        self._checks = Checks(self._probe, self._dates)
        self._statements: dict[str, Statement] = {}
        self._findings: dict[Statement, list[Finding]] = {}
        self._results: dict[str, Result] = {}

    def _run(self, query: Query, params: Mapping[str, Any], language: str) -> Outcome:
        key = _key(query, params)
        if key not in self._statements:
            self._prepare({key: (query, params), **self._expected})
        statement = self._statements[key]
        findings = self._findings.get(statement, [])
        outcome = Outcome(
            statement.sql,
            warnings=tuple(dict.fromkeys(finding.text(language) for finding in findings)),
            assumes=tuple(sorted({*map(str, statement.assumptions), *statement.keys})),
        )
        spoiling = [finding.text(language) for finding in findings if finding.spoils]
        refusal = replace(outcome, warnings=tuple(dict.fromkeys(spoiling)))
        if spoiling and self._is_refused(statement):
            return refusal
        try:
            result = self._result(statement)
        except QueryError:
            # The finding says more than the engine's complaint about one value.
            if spoiling:
                return refusal
            raise
        late = split_in_result(statement, result, findings) * (self._strictness != "none")
        warnings = (*outcome.warnings, *(finding.text(language) for finding in late))
        return replace(outcome, result=result, warnings=warnings, last_days=self._last(statement))

    def _prepare(self, asked: dict[str, Asked]) -> None:
        fresh = {
            key: Statement(query, params, self._probe, self._definitions)
            for key, (query, params) in asked.items()
            if key not in self._statements
        }
        for statement in fresh.values():
            self._findings[statement] = self._adapted(statement)
        if self._strictness != "none":
            for statement, findings in self._checks.findings(list(fresh.values())).items():
                self._findings[statement] += findings
        ready = [each for each in fresh.values() if each.is_bound and not self._is_refused(each)]
        self._results |= run_together([sql for s in ready if (sql := s.comparable)], self._probe)
        self._statements |= fresh

    def _adapted(self, statement: Statement) -> list[Finding]:
        uses = [use for rows in statement.rows for use in rows.uses]
        # PostgreSQL's money has no average, and cannot be compared with a number.
        money = [use for use in uses if use.column.declared_type == "MONEY"]
        if money and self._source.dialect == "postgres" and not _casts_to_money(statement):
            for use in money:
                statement.read_as(use, lambda column: f"CAST({column} AS NUMERIC)")
        try:
            self._dates.adapt(statement)
        except QueryError as error:
            return [unchecked(uses[0].table.name, error)]
        return []

    def _is_refused(self, statement: Statement) -> bool:
        is_strict = self._strictness == "strict" and not statement.is_the_authors
        return is_strict and any(finding.spoils for finding in self._findings[statement])

    def _result(self, statement: Statement) -> Result:
        name = statement.comparable
        if not name or name not in self._results:
            self._results[name] = self._source.run(statement.sql, statement.params)
        return self._results[name]

    def _last(self, statement: Statement) -> tuple[date, ...]:
        query = statement.query
        ends = {name for name, b in query.bindings.items() if (b.kind, b.edge) == ("period", "end")}
        # With no period, the last month or year of a series may still be only a part of one.
        by_time = not ends and any(field.grain not in (None, "day") for field in query.fields)
        days = (
            self._dates.last_day(dates, statement)
            for dates in statement.assumptions
            if isinstance(dates, Dates) and (by_time or dates.limit in ends)
            if query.event_time in (None, dates.use.name)
        )
        return tuple(dict.fromkeys(filter(None, days)))


def _key(query: Query, params: Mapping[str, Any]) -> str:
    return repr((query.sql, query.source, query.kept_from, query.assumes, sorted(params.items())))


def _casts_to_money(statement: Statement) -> bool:
    casts = statement.rows[0].select.root().find_all(exp.Cast)
    return any(cast.to.is_type("money") for cast in casts)
