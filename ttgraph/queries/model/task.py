"""All that code knows about a request before a model sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from ttgraph.language import Period, find_periods, normalise, parse_period, stop_words
from ttgraph.plans import Aggregate, Binding, Exists, Metric, Occasion, Span, walk
from ttgraph.queries.fingerprint import Wording
from ttgraph.queries.model.dialect import TODAY
from ttgraph.queries.model.keys import Keys
from ttgraph.queries.model.words import name_words, says
from ttgraph.queries.scoping import scope_of
from ttgraph.reading import Request, Resolved
from ttgraph.semantics import ColumnName, Definitions, Formula
from ttgraph.semantics import Metric as Defined

if TYPE_CHECKING:
    from ttgraph.reading import Planner

Shift = Literal["year", "previous"]


@dataclass(frozen=True)
class Window:
    """A period that the SQL may use, through the parameters `<name>_start` and `<name>_end`."""

    name: str
    period: Period
    phrase: str | None
    """As in a `Binding`, or None for dates that are the same in every run."""
    bound: str = "in"
    shift: Literal[""] | Shift = ""
    asked: bool = True
    """Whether the request needs it, as against only allowing it."""

    @property
    def lower(self) -> date | None:
        """The first day that counts."""
        return {"in": self.period.start, "since": self.period.start, "after": self.period.end}.get(
            self.bound
        )

    @property
    def upper(self) -> date | None:
        """The first day that no longer counts."""
        return {"in": self.period.end, "until": self.period.end, "before": self.period.start}.get(
            self.bound
        )

    def parameter(self, day: date) -> str:
        return f"{self.name}_{'start' if day == self.period.start else 'end'}"


class Task:
    def __init__(
        self,
        request: Request,
        resolved: Resolved,
        occasion: Occasion,
        planner: "Planner",
        keys: Keys,
    ) -> None:
        self.request = request
        self.scope = scope_of(request, occasion)
        """The parameters that limit each report of a batch."""
        limits = [f"(only where the {name} is :{name})" for name in self.scope]
        self.text = " ".join(filter(None, [request.hint.replace("_", " "), resolved.text, *limits]))
        self.resolved = resolved
        self.occasion = occasion
        self.planner = planner
        self.source = planner.source
        self.definitions: Definitions = planner.definitions
        self.keys = keys
        # What it follows is told to the model, but need not be in its query.
        own = ", ".join([request.text, *resolved.terms])
        self.links = planner.link(own, occasion)
        self.all_links = (
            self.links if own == resolved.text else planner.link(resolved.text, occasion)
        )
        self.wording = Wording(self.text)
        self.said = planner.read(own, occasion)
        """As much as the reader made of the words."""
        self.kind = request.kind or self.said.kind
        self.folds = [part for part in walk(self.said.measures) if isinstance(part, Aggregate)]
        self.tested = list(walk(self.said.conditions))
        """Each part of the conditions that were understood, down to their values."""

    @cached_property
    def unplaced(self) -> tuple[str, ...]:
        """The words that carry meaning, and that nothing in the data or the grammar explains."""
        skipped = stop_words() | set(self.resolved.bindings)
        return tuple(word for word in self.all_links.unplaced if word not in skipped)

    @cached_property
    def formulas(self) -> list[Formula]:
        """The definitions that the words name."""
        given, links = self.definitions, self.links
        return [
            *(given.metrics[name] for name in self._metrics),
            *(given.dimensions[name] for name in links.dimensions),
            *(given.filters[name] for name in links.filters),
            *self.always(links.tables),
        ]

    def always(self, tables: Sequence[str]) -> list[Formula]:
        """The conditions that the definitions put on all rows of these tables."""
        return [
            entry.where
            for name, entry in self.definitions.tables.items()
            if entry.where
            and any(t == name or self.planner.joins.is_above(name, t) for t in tables)
        ]

    def is_plain(self, formula: Formula) -> bool:
        """Whether its SQL is all there is to it. A balance or a formula takes the compiler."""
        if not isinstance(formula, Defined):
            return True
        rules = (formula.formula, formula.where, formula.time, formula.snapshot, formula.active)
        parts = (self.definitions.metrics[name] for name in formula.parts)
        return not any(rules) and not formula.dbt and all(map(self.is_plain, parts))

    @cached_property
    def numbers(self) -> list[float]:
        """Those of the request that are not a period's year."""
        years = {w.period.start.year for w in self.windows} if self.spans else set()
        return [number for number in self.links.numbers if number not in years]

    @property
    def limit(self) -> int | None:
        """The number of rows that is asked for in so many words."""
        return self.request.limit or (self.said.limit if self.said.limit in self.numbers else None)

    @cached_property
    def _metrics(self) -> list[str]:
        # A plan tells "billed to Norway", where nothing is summed, from "how much did we make".
        planned = [part.name for part in walk(self.said.measures) if isinstance(part, Metric)]
        names = dict.fromkeys(planned if self.said.measures else self.links.metrics)
        if not says("counting", name_words(self.request.text)):
            return list(names)
        # "How many bills" is no sum, though "billed" may be a metric's name.
        text, metrics = normalise(self.text), self.definitions.metrics
        return [n for n in names if any(normalise(a) in text for a in (n, *metrics[n].aliases))]

    @cached_property
    def columns(self) -> set[ColumnName]:
        """The columns that the words name, by themselves, by a value or by a definition."""
        return {
            *self.links.columns,
            *((value.table, value.column) for value in self.links.values),
            *(column for formula in self.formulas for column in formula.columns),
        }

    @cached_property
    def event_time(self) -> ColumnName | None:
        """The date that a period would apply to, judging by the words alone."""
        measured = [table for name in self._metrics for table in self._tables_of(name)]
        related = [each.table for each in self.tested if isinstance(each, Exists)]
        tables = (*measured, *self.links.tables, *related)
        return next(filter(None, map(self.date_of, tables)), None)

    def date_of(self, table: str) -> ColumnName | None:
        """The date of a table's events, unless that is a mere year or the like."""
        time = self.planner.event_time(table)
        owner = self.source.catalog.table(time[0]) if time else None
        column = owner.column(time[1]) if owner and time else None
        return time if column and column.kind in ("date", "timestamp") else None

    @cached_property
    def windows(self) -> list[Window]:
        """Each period that the request is about, followed by the earlier ones that go with it."""
        spans = self.spans or [Span()]
        figure = self.said.figure
        back = figure.back or (figure.show and (figure.base or "previous"))
        wanted = back if len(spans) == 1 else ""
        found = []
        for number, span in enumerate(spans, 1):
            period = self._period(span)
            if period is None:
                continue
            suffix = str(number) if number > 1 else ""
            phrase = None if span.start else span.phrase
            only_earlier = bool(wanted) and not figure.show
            found.append(
                Window(f"period{suffix}", period, phrase, span.bound, "", not only_earlier)
            )
            shifts: list[tuple[str, Shift]] = [("last_year", "year"), ("previous", "previous")]
            found += [
                Window(
                    name + suffix, period.shifted(shift), phrase, span.bound, shift, shift == wanted
                )
                for name, shift in sorted(shifts, key=lambda pair: pair[1] != wanted)
            ]
        return found

    @property
    def parameters(self) -> list[str]:
        """Those that the SQL must use."""
        return list(dict.fromkeys([*self.resolved.bindings, *self.scope]))

    @property
    def names_no_period(self) -> bool:
        return not self.spans

    @cached_property
    def bindings(self) -> dict[str, Binding]:
        """Every parameter that the finished SQL may have."""
        found = {name: Binding("param", name) for name in (*self.occasion.params, TODAY)}
        for window in self.windows:
            if window.phrase is not None:
                for edge in ("start", "end"):
                    found[f"{window.name}_{edge}"] = Binding(
                        "period", window.phrase, edge, window.shift
                    )
        return {**found, **self.resolved.bindings}

    @cached_property
    def spans(self) -> list[Span]:
        """The periods that the words name. A lone "2024" is one unless it is a filter's number."""
        spans = list(self.all_links.periods)
        when = self.occasion
        for found in find_periods(self.resolved.text, when.as_of, when.fiscal_year_start):
            period, year = found.period, found.period.start.year
            span = Span(start=period.start, end=period.end, grain=period.grain, bound=found.bound)
            # A round number is a quantity, unless the planner read it as a year.
            is_year = span == self.said.period or (year not in self.tested and year % 100 != 0)
            if year in self.all_links.numbers and is_year and span not in spans:
                spans.append(span)
        return spans

    def _period(self, span: Span) -> Period | None:
        occasion = self.occasion
        if span.bound == "ever":
            return None
        if span.start and span.end:
            return Period(span.start, span.end, span.grain)
        if not span.phrase:
            return occasion.period
        return parse_period(
            span.phrase, occasion.as_of, occasion.fiscal_year_start, within=occasion.period
        )

    def _tables_of(self, metric: str) -> tuple[str, ...]:
        entry = self.definitions.metrics[metric]
        return self._tables_of(entry.parts[0]) if entry.parts else entry.tables
