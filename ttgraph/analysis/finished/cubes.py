"""The values of claims, from a few grouped queries that each serve many of them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import Any

from ttgraph.analysis.finished.claims import Claim, Ranking, Term, When, shared_picks, tests_of
from ttgraph.errors import InputError, QueryError, QueryTimeout
from ttgraph.execution import Execution
from ttgraph.language import Period, bucket_start
from ttgraph.plans import (
    Condition,
    Group,
    IsNull,
    Measure,
    Not,
    Occasion,
    Order,
    Plan,
    Span,
    ToDate,
    bind,
    compile_plan,
    home_of,
    traits_of,
)
from ttgraph.queries import Ladder
from ttgraph.semantics import Ref, Refusal
from ttgraph.sources import Result

MOST_VALUES = 2_000
"""A column with more is asked for one value at a time."""
MOST_PLACES = 1_000
MOST_RIDERS = 24
_FEW_BUCKETS = 3

Cells = dict[tuple[Any, ...], float | None]
_Shape = tuple[tuple[Group, ...], tuple[Condition, ...], When | str]
"""A query's groups, its conditions, and its window or the grain of its buckets."""


class Cubes:
    """One source in one period. Nothing is asked of it twice."""

    def __init__(self, ladder: Ladder, occasion: Occasion) -> None:
        self.schema, self.occasion = ladder.planner.schema, occasion
        # Most of these queries test a guess. What is kept is checked when it is filled.
        unchecked = ladder.settings.model_copy(update={"checks": "none"})
        self._execution = Execution(ladder.source, ladder.definitions, unchecked)
        self.riders: list[Measure] = []
        """Measures that are likely to be wanted, and so join any query on their table."""
        self.spares: list[Measure] = []
        """Measures that are tried together, where the words name none."""
        self._spans: dict[str, Span] = {}
        self._cells: dict[tuple[_Shape, Measure], Cells | None] = {}
        self._too_wide: set[tuple[Group, ...]] = set()
        self.traits = cache(lambda measure: traits_of(self.schema, measure))
        self.home = cache(self._home)
        self.term = cache(self._term)
        self.ranked = cache(self._ranked)
        self._is_wide = cache(self._has_many_values)

    def expect(self, periods: Iterable[Period]) -> None:
        """Periods that the report names. Many of one length are read by one query."""
        periods = set(periods)
        for grain in ("day", "week", "month"):
            own = [period for period in periods if period.grain == grain]
            if len(own) > _FEW_BUCKETS:
                start, end = min(p.start for p in own), max(p.end for p in own)
                if (end - start).days <= 2 * sum((p.end - p.start).days for p in own):
                    self._spans[grain] = Span(start=start, end=end)

    def value(self, claim: Claim) -> float | None:
        view = claim.view
        if view.change:
            value = self.value(claim.level)
            base = self.value(claim.base) if value is not None and claim.base else 0.0
            if value is None or base is None or (view.change == "percent" and not base):
                return None
            value = (value - base) * (100 / abs(base) if view.change == "percent" else 1)
        elif (value := self.term(claim.term)) is None:
            return None
        elif view.divided:
            if not (whole := self.term(claim.divisor)):
                return None
            value *= (100 if view.divided == "share" else 1) / whole
        return float(value * 10**view.factor * (-1 if claim.is_negated else 1))

    def _term(self, term: Term) -> float | None:
        narrow = [p for p in term.picks if p.group and not self._is_wide(p.group)]
        narrow.sort(key=lambda pick: repr(pick.group))
        groups = tuple(pick.group for pick in narrow if pick.group)
        if groups in self._too_wide:
            narrow, groups = [], ()
        others = (pick.unranked for pick in term.picks if pick not in narrow)
        key, days = tuple(pick.value for pick in narrow), term.when.days
        window: When | str = term.when
        span = self._spans.get(days.grain) if days else None
        if days and span and span.start and span.end and span.start <= days.start < span.end:
            key, window = (*key, days.start), days.grain
        cells = self._cube((groups, tests_of(others, term.measure), window), term.measure)
        if cells is None:
            return self._term(term) if groups and groups in self._too_wide else None
        found = cells.get(key)
        return 0.0 if found is None and self.traits(term.measure).sums else found

    def _cube(self, shape: _Shape, measure: Measure) -> Cells | None:
        if (shape, measure) not in self._cells:
            home, steps = self.home(measure), getattr(shape[2], "steps", ())
            # All of history is too much to read for a measure that may not be wanted.
            is_long = any(isinstance(step, ToDate) and step.since == "ever" for step in steps)
            is_guess = measure in self.spares and measure not in self.riders
            others = self.riders + self.spares * is_guess
            riders = [
                each
                for each in dict.fromkeys(others * (not is_long and not shape[1]))
                if each != measure and self.home(each) == home and (shape, each) not in self._cells
            ]
            if not (riders and self._read(shape, [measure, *riders[:MOST_RIDERS]])):
                self._read(shape, [measure])
        return self._cells.setdefault((shape, measure), None)

    def _read(self, shape: _Shape, measures: Sequence[Measure]) -> bool:
        groups, tests, window = shape
        if isinstance(window, When):
            plan = Plan(tuple(map(window.of, measures)), groups, tests)
        else:
            bucket: Any = window
            plan = Plan(tuple(measures), (*groups, Ref(grain=bucket)), tests, self._spans[window])
        result = self.run(plan)
        if result and result.truncated:
            self._too_wide.add(groups)
        if result is None or result.truncated:
            return False
        # Of two rows with one name, the first is the larger, and stays.
        rows = {_key(plan.groups, row): row for row in reversed(result.rows)}
        for at, measure in enumerate(measures, len(plan.groups)):
            self._cells[shape, measure] = {key: _number(row[at]) for key, row in rows.items()}
        return True

    def _ranked(self, ranking: Ranking) -> list[tuple[Any, float]]:
        """The values of a group in order, each with its figure."""
        claim = replace(ranking.by, picks=tuple(pick.unranked for pick in ranking.by.picks))
        shared = shared_picks([claim], ())
        by = claim.whole(shared)
        plan = Plan(
            (by,),
            (ranking.of,),
            tests_of(shared, claim.measure),
            keep=(Not(IsNull(by)),),
            order=(Order(by, ranking.descending),),
            limit=MOST_PLACES,
        )
        result = self.run(plan)
        rows = [(*_key(plan.groups, row), _number(row[1])) for row in result.rows] if result else []
        return [(name, value) for name, value in rows if value is not None]

    def run(self, plan: Plan) -> Result | None:
        """None for a plan that the data cannot answer, as many guesses are."""
        try:
            query = compile_plan(self.schema, plan, self.occasion, "en")
            return self._execution.run(query, bind(query, self.occasion, {}), "en").result
        except QueryTimeout:
            raise
        except (Refusal, QueryError, InputError):
            return None

    def _home(self, measure: Measure) -> str:
        with suppress(Refusal):
            return home_of(self.schema, measure)
        return ""

    def _has_many_values(self, group: Group) -> bool:
        if not isinstance(group, Ref) or group.grain:
            return False
        column = self.schema.plain(group)
        if column is None and not group.defined:
            column = (
                group.table,
                (self.schema.key(group.table) or self.schema.label(group.table))[0],
            )
        return column is not None and len(self.schema.sample(*column).values) > MOST_VALUES


def _key(groups: Sequence[Group], row: Sequence[Any]) -> tuple[Any, ...]:
    """A row's groups, with each bucket as its first day."""
    pairs = zip(groups, row, strict=False)
    return tuple(bucket_start(v) if getattr(group, "grain", None) else v for group, v in pairs)


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float | Decimal) else None
