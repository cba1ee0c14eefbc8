"""Requests inside `each`: what the current row stands for, and the query that serves every row."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import sqlglot
from sqlglot import exp

from ttgraph import plans as a
from ttgraph.language import Period, language_of, say
from ttgraph.plans import Binding, Declined, Group, Occasion, Plan, Query, Span, rewrite, walk
from ttgraph.queries.row_plans import Freed, OnlyRowByRow, Ties, for_all_rows, freed
from ttgraph.queries.scoping import restricted
from ttgraph.reading import TO_DATE, Request
from ttgraph.semantics import Ref, Refusal, Schema

if TYPE_CHECKING:
    from ttgraph.queries.planning import Earlier
    from ttgraph.reading import Planner


@dataclass(frozen=True)
class Section:
    """What a row of one `each` stands for."""

    plan: Plan
    """Its conditions and its period hold inside it too."""
    ties: Ties
    keys: dict[Binding, tuple[a.In, ...]]
    """For the name of a thing, the tests of its key: two customers may share a name."""

    @property
    def bucket(self) -> Ref | None:
        return next((g for g in self.ties if isinstance(g, Ref) and g.grain), None)


class Sections:
    """The sections around one request, outermost first."""

    def __init__(self, request: Request, earlier: "Earlier", planner: "Planner") -> None:
        """Raises `Refusal` if it is not known what their rows are."""
        self.request, self.planner, self.language = request, planner, language_of(request.text)
        known = {other.key: (other, outcome) for other, outcome in earlier}
        self.varying = {key for key, (other, _) in known.items() if other.inside or other.encloses}
        self.around: list[Section] = []
        key = request.inside if not request.company_wide else None
        while key:
            other, outcome = known.get(key, (request, None))
            section = _section(key, outcome, planner.schema) if isinstance(outcome, Query) else None
            if section is None:
                why = "unknown_rows" if isinstance(outcome, Query) else "leans_on_failure"
                reason = say(self.language, why, question=other.text)
                raise Refusal(reason, final=outcome is not None)
            self.around.insert(0, section)
            key = other.inside if not other.company_wide else None

    def to_read(self, occasion: Occasion) -> tuple[Request, Occasion]:
        """The request with its rows' conditions. In a row that is a month, that is the period."""
        rows: list[Plan] = []
        for section in self.around:
            plan, own = section.plan, set(section.ties)
            # "More than 20 orders" picks the customers, and says nothing of their other figures.
            where = [test for test in plan.where if getattr(test, "each", None) not in own]
            where += [a.In(group, (to,)) for group, to in section.ties.items() if _is_stored(group)]
            period = None if section is self._timed() else plan.period
            row = Plan((), tuple(section.ties), tuple(where), period, plan.time, via=plan.via)
            rows = [*(_timeless(each) if section is self._timed() else each for each in rows), row]
            if section.bucket and section.bucket.grain:
                start = occasion.fiscal_year_start
                day = occasion.period.start if occasion.period else occasion.as_of
                occasion = replace(occasion, period=Period.around(day, section.bucket.grain, start))
        given = (*self.request.rows, *(row.to_json() for row in rows))
        return replace(self.request, rows=given), occasion

    def freed(self, plan: Plan, *, with_buckets: bool = True) -> Freed:
        """`plan`, as it was read for one row, without the tests of that row.

        Unless `with_buckets`, it stays a plan for one of the rows' periods.
        """
        ties = (tie for section in self.around for tie in section.ties.items())
        untested = {g: to for g, to in ties if not isinstance(g, Ref) or (g.grain and with_buckets)}
        plan = self._with_keys(plan)
        plan = self._in_the_rows_period(plan) if with_buckets else plan
        free = freed(self.planner.schema, plan, self.varying, untested)
        if free.parts and self.around and not all(map(_is_stored, self.around[-1].ties)):
            raise OnlyRowByRow("It is a share of something else than its row.")
        return free

    def of_one(
        self, occasion: Occasion, value: Callable[[Binding], Any]
    ) -> tuple[tuple[dict[str, Any], ...], Occasion]:
        """`Request.rows` and the occasion for one row, whose values `value` gives."""

        def written_in(part: Any) -> Any:
            match part:
                case a.In(of, (Binding("answer") as to,)):
                    return among(of, [value(to)])
            return part

        rows = map(Plan.from_json, self.to_read(occasion)[0].rows)
        for group, to in (tie for s in self.around for tie in s.ties.items()):
            if not isinstance(group, Ref) or (group.grain and value(to) is None):
                raise Refusal(say(self.language, "not_for_a_stage"))
            if group.grain:
                occasion = replace(
                    occasion, period=a.bucket_period(value(to), group.grain, occasion)
                )
        return tuple(rewrite(self._with_keys(row), written_in).to_json() for row in rows), occasion

    def served(self, query: Query, occasion: Occasion) -> Query | Declined:
        """The query for all rows, or else the one to run for each. Its `plan` stays as it was."""
        if query.plan is None:
            is_ours = self.around or self.request.rows
            return (
                Declined(say(self.language, "not_for_each_row"), final=True) if is_ours else query
            )
        schema, plan = self.planner.schema, Plan.from_json(query.plan)
        plan = _told_apart(schema, plan) if self.request.encloses else plan
        try:
            free = self.freed(plan)
            whole, bindings = for_all_rows(schema, free) if free.ties or free.parts else (plan, [])
            made = a.compile_plan(schema, whole, occasion, self.language)
        except Refusal as refusal:
            if not all(_is_stored(group) for section in self.around for group in section.ties):
                reason = say(self.language, "not_by_row", cause=refusal.reason)
                return Declined(reason, final=True)
            made, bindings = (
                a.compile_plan(schema, self._with_keys(plan), occasion, self.language),
                [],
            )
        fields = [field for field in query.fields if field.role != "level"]
        fields += made.fields[len(fields) :]
        for at, column in enumerate(plan.columns):
            if isinstance(column, a.Measure) and not any(
                isinstance(p, a.Total | a.Overall) for p in walk(column)
            ):
                fields[at] = replace(fields[at], counts=a.traits_of(schema, column).counts)
        limited = restricted(made, self.request, occasion, self.planner)
        if isinstance(limited, Declined):
            return limited
        untested = [each for each in bindings if each not in limited.bindings.values()]
        return replace(
            query,
            sql=limited.sql,
            reading=limited.reading,
            over_metrics=limited.over_metrics,
            bindings=limited.bindings | {f"row_{n}": to for n, to in enumerate(untested, 1)},
            fields=tuple(fields),
            event_time=limited.event_time,
        )

    def _timed(self) -> Section | None:
        """The outermost section whose rows are periods."""
        return next((section for section in self.around if section.bucket), None)

    def _with_keys(self, plan: Plan) -> Plan:
        keys = {name: tests for section in self.around for name, tests in section.keys.items()}

        def keyed(tests: tuple[a.Condition, ...]) -> tuple[a.Condition, ...]:
            named = (test.values[0] for test in tests if isinstance(test, a.In))
            return (
                *tests,
                *(t for to in named if isinstance(to, Binding) for t in keys.get(to, ())),
            )

        def change(part: Any) -> Any:
            if isinstance(part, a.Where):
                return part.but(conditions=keyed(part.conditions))
            return part.but(where=keyed(part.where)) if isinstance(part, Plan) else part

        return rewrite(plan, change)

    def _in_the_rows_period(self, plan: Plan) -> Plan:
        """`plan` for the section's whole period, with each figure placed against its own bucket."""
        if (timed := self._timed()) is None:
            return plan
        own = plan.period or Span()
        since = TO_DATE.get(own.phrase)
        is_the_rows = own.but(shift="", phrase="" if since else own.phrase) == Span()
        can_move = own == Span() or (plan.measures and not (plan.keep or plan.headings))
        if not (is_the_rows and can_move) or any(isinstance(p, a.During) for p in walk(plan)):
            raise OnlyRowByRow(say(self.language, "row_is_a_period"))

        def moved(measure: a.Measure) -> a.Measure:
            measure = a.ToDate(measure, since) if since else measure
            return a.Shift(measure, own.shift) if own.shift else measure

        order = (o.but(by=moved(o.by)) if isinstance(o.by, a.Measure) else o for o in plan.order)
        plan = plan.but(measures=tuple(map(moved, plan.measures)), order=tuple(order))
        return plan.but(period=timed.plan.period, first_days=timed.plan.first_days)


def with_rows(query: Query, request: Request) -> Query:
    """A query that no words gave, with its plan limited to the current rows."""
    plan = Plan.from_json(query.plan)
    for row in map(Plan.from_json, reversed(request.rows)):
        more = [test for test in row.where if test not in plan.where]
        plan = plan.filtered(*more).but(period=plan.period or row.period)
    return replace(query, plan=plan.to_json())


def among(of: a.Operand, values: Iterable[Any]) -> a.Condition:
    """The test for some values of a result, of which one may be null."""
    given = dict.fromkeys(v if isinstance(v, int | float | None) else str(v) for v in values)
    if not (stored := tuple(v for v in given if v is not None)):
        return a.IsNull(of)
    return a.Or((a.In(of, stored), a.IsNull(of))) if None in given else a.In(of, stored)


def _is_stored(group: Group) -> bool:
    """Whether a row can be tested for its value. A bucket or a weekday can only be grouped by."""
    return isinstance(group, Ref) and not group.grain


def _timeless(row: Plan) -> Plan:
    return row.but(period=None)


def _things(schema: Schema, plan: Plan) -> list[Ref]:
    """The groups of `plan` that stand for a table's rows, and are shown by a name."""
    refs = [g for g in plan.groups if isinstance(g, Ref) and g.table and g == Ref(table=g.table)]
    return [] if plan.distinct else [ref for ref in refs if schema.label(ref.table)]


def _told_apart(schema: Schema, plan: Plan) -> Plan:
    """`plan` with the keys of the things that it lists as its last columns."""
    keys = [
        Ref(table=t.table, column=c) for t in _things(schema, plan) for c in schema.key(t.table)
    ]
    if not (keys := [key for key in keys if key not in plan.groups]):
        return plan
    titles = {heading.of: heading for heading in plan.headings}
    shown = [titles.pop(each, a.Heading(each)) for each in plan.columns]
    headings = (*shown, *titles.values()) if plan.measures else plan.headings
    return plan.but(groups=(*plan.groups, *keys), headings=headings)


def _section(key: str, query: Query, schema: Schema) -> Section | None:
    # SQL that stands in for words has their plan, for others to lean on, but no fields.
    if not (query.plan and query.fields):
        columns = _plain_columns(query.sql, schema)
        ties: Ties = {ref: Binding("answer", key, column=at) for at, ref in columns.items()}
        return Section(Plan(groups=tuple(ties)), ties, {}) if ties else None
    plan = Plan.from_json(query.plan)
    at = {
        c: Binding("answer", key, column=n) for n, c in enumerate(_told_apart(schema, plan).columns)
    }
    if not plan.groups or not at.keys() >= set(plan.groups):
        return None
    keys = {}
    for thing in _things(schema, plan):
        refs = [Ref(table=thing.table, column=name) for name in schema.key(thing.table)]
        keys[at[thing]] = tuple(a.In(ref, (at[ref],)) for ref in refs if ref in at)
    things = {thing.table for thing in _things(schema, plan) if keys[at[thing]]}
    # A product's price tells nothing apart that its key does not.
    own = [
        g
        for g in plan.groups
        if not (isinstance(g, Ref) and g.column and not g.grain and g.table in things)
    ]
    return Section(plan, {g.each if isinstance(g, a.Top) else g: at[g] for g in own}, keys)


def _plain_columns(sql: str, schema: Schema) -> dict[int, Ref]:
    """By position, the stored columns of a person's SQL. None, if it groups by anything else."""
    try:
        select = sqlglot.parse_one(sql, read=schema.dialect)
        if not isinstance(select, exp.Select) or select.ctes or select.is_star:
            return {}
        sources = [
            select.args["from_"].this,
            *(join.this for join in select.args.get("joins") or ()),
        ]
        tables = {s.alias_or_name.casefold(): schema.table(s.name) for s in sources}
    except (sqlglot.errors.SqlglotError, KeyError, Refusal):
        return {}
    found = {}
    for at, each in enumerate(column.unalias() for column in select.selects):
        if each.find(exp.AggFunc, exp.Window, exp.Subquery):
            continue
        holders = [
            Ref(table=table.name, column=column.name)
            for alias, table in tables.items()
            for column in table.columns
            if isinstance(each, exp.Column)
            and each.table.casefold() in ("", alias)
            and column.name.casefold() == each.name.casefold()
        ]
        if not holders:
            return {}
        found[at] = holders[0]
    return found
