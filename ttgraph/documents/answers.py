"""What the stages found for one placeholder, and the form that it takes in a document."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal

from ttgraph.charts import ChartSpec, infer_fields
from ttgraph.language import Period
from ttgraph.plans import Kind, Query, over_metrics
from ttgraph.reading import Request, read_presentation
from ttgraph.sources import Field, Result

MAX_LISTED = 10
"""The most rows that are written out as a list within a sentence."""

_OTHERS = re.compile(r"\{\{\}\}|\{[^{}]+\}")


@dataclass(frozen=True)
class Driver:
    """A slice that explains a change."""

    where: dict[str, Any]
    """Each dimension's name, with its stored value."""
    change: float
    """Its part of the change, in the figure's unit. Of a percentage, that is points."""
    value: float | None
    """The figure for this slice alone."""
    base: float | None
    """The same in the earlier period, or its target."""


@dataclass(frozen=True)
class Sourced:
    """One figure of a paragraph."""

    shown: str
    value: float
    about: str
    sql: str
    """The query whose rows it is worked out from, with its values written in."""


@dataclass(frozen=True)
class Filled:
    """The outcome of one request."""

    key: str
    status: Literal["filled", "failed"]
    query: Query | None = None
    params: dict[str, Any] = field(default_factory=dict)
    """The values that the query's parameters had."""
    reading: str = ""
    result: Result | None = None
    fields: tuple[Field, ...] = ()
    error: str = ""
    breakdown: Literal["", "query", "outage"] = ""
    """Why it failed, if the engine turned its query down or the data or model were not there."""
    chart: ChartSpec | None = None
    text: str | None = None
    """The paragraph, for a `text` placeholder."""
    warnings: tuple[str, ...] = ()
    ran_at: str = ""
    """When the data were read, in ISO form."""
    dated: str = ""
    """The same as a sentence, if the document is to say so."""
    advice: tuple[str, ...] = ()
    """Warnings for the author, which the document's readers have no use for."""
    period: Period | None = None
    """The one that a table, a chart or a paragraph is for."""
    drivers: tuple[Driver, ...] = ()
    figures: tuple[Sourced, ...] = ()
    """Of a paragraph that rests on several queries."""
    last_day: date | None = None
    """Where the data stop, if the query has a period or is by time."""
    by_row: "dict[str, Filled] | None" = None
    """Inside a section: the answer for each row, by a path such as `/0/2`, the third row inside
    the first. `result` then holds all of them. Read one with `of_row`."""
    row_fields: tuple[Field, ...] = ()

    def of_row(self, path: str) -> "Filled":
        """The answer for the row at `path`, or for the row that it lies in."""
        if self.by_row is None or self.status == "failed":
            return self
        while path and path not in self.by_row:
            path = path.rpartition("/")[0]
        own = self.by_row.get(path) or Filled(self.key, "filled", result=Result([], []))
        return replace(
            own,
            query=self.query,
            params=self.params,
            reading=self.reading,
            fields=own.fields or self.row_fields,
        )

    def with_rows(self, rows: Mapping[str, "Filled"]) -> "Filled":
        """With these as `by_row`. What they have in common is kept once."""

        def own(row: Filled) -> Filled:
            fields = () if row.fields == self.row_fields else row.fields
            return replace(row, query=None, params={}, reading="", fields=fields, warnings=())

        return replace(self, by_row={path: own(row) for path, row in rows.items()})

    def changed(self, change: Callable[["Filled", str], "Filled"]) -> "Filled":
        """With `change` made to the answer, or to each row's. It is also given the row's path."""
        if self.by_row is None or self.status == "failed":
            return change(self, "")
        rows = {path: self.of_row(path) for path in self.by_row}
        new = {path: change(row, path) for path, row in rows.items()}
        return self if all(new[path] is row for path, row in rows.items()) else self.with_rows(new)

    @property
    def over_metrics(self) -> str:
        return over_metrics(self.query, self.params) if self.query else ""


def advice_of(filled: Filled) -> tuple[str, ...]:
    return (*filled.advice, *(filled.chart.advice if filled.chart else ()))


def is_empty(result: Result) -> bool:
    """Whether there is nothing to show. A sum over no rows is one row of nulls."""
    return all(value is None for row in result.rows for value in row)


def fields_of(filled: Filled, result: Result) -> tuple[Field, ...]:
    return filled.fields if len(filled.fields) == len(result.columns) else infer_fields(result)


def within_limit(request: Request, result: Result) -> Result:
    """`result` cut to the placeholder's `limit` option, which the author's SQL knows nothing of."""
    if request.limit is None or len(result.rows) < request.limit:
        return result
    rows, levels = result.rows[: request.limit], []
    if result.levels:
        # Of the totals only the grand one stays: a group's would stand over rows that are cut.
        plain = [at for at, level in enumerate(result.levels) if level in (0, -1)]
        if len(plain) <= request.limit and not result.truncated:
            return result
        grand = [at for at, level in enumerate(result.levels) if level == max(result.levels) > 0]
        kept = plain[: request.limit] + grand[: len(grand) == 1]
        rows, levels = [result.rows[at] for at in kept], [result.levels[at] for at in kept]
    return replace(result, rows=rows, truncated=False, row_count=None, totals=[], levels=levels)


def kind_of(request: Request, query: Query | None, result: Result | None) -> Kind:
    """A value, a table or a chart, by the wording, the place and the shape of the result."""
    if request.kind:
        return request.kind
    asked = query.kind if query else None
    if asked in ("chart", "text"):
        return asked
    if not (query and query.source == "explicit") and read_presentation(request.text).drawn:
        return "chart"
    if result is None:
        return asked or "value"
    result = within_limit(request, result)
    # Words that go on after it leave no room for a table, so too many rows make a gap.
    runs_on = query and query.plan and _goes_on(request) and len(result.rows) > 1 and not asked
    if _in_a_sentence(request) and (runs_on or _reads_as_words(result)):
        return "value"
    if len(result.rows) > 1 or result.truncated:
        return "table"
    return "value" if len(result.columns) == 1 else asked or "table"


def _in_a_sentence(request: Request) -> bool:
    around = request.surroundings
    if around is None:
        return False
    before, after = (_OTHERS.sub("", text).strip() for text in (around.before, around.after))
    introduced = not before or before.endswith((":", "："))
    return bool(around.row_label or around.column_label or after) or not introduced


def _goes_on(request: Request) -> bool:
    around = request.surroundings
    return bool(around and re.search(r"\w", _OTHERS.sub("", around.after)))


def _reads_as_words(result: Result) -> bool:
    if len(result.rows) <= 1:
        return not result.truncated
    short = len(result.rows) <= MAX_LISTED and len(result.columns) <= 2 and not result.truncated
    return short and all(isinstance(row[0], str) for row in result.rows)
