"""Compiles a plan to one query, with the meaning of each column and a reading in words.

The passes are `resolve` (names and definitions), `blocks` (each measure at its own grain), `cells`
(side by side), `windows` (ranks and running figures) and `output` (totals, order and limit).
"""

from typing import Any

from ttgraph.plans import algebra as a
from ttgraph.plans.cells import Tables
from ttgraph.plans.context import Context
from ttgraph.plans.dating import Dating
from ttgraph.plans.days import Days
from ttgraph.plans.fields import fields_of
from ttgraph.plans.in_words import Reading
from ttgraph.plans.labels import Labels
from ttgraph.plans.leaves import Defined, Leaf, home_of
from ttgraph.plans.metrics_sql.writing import metrics_sql_of
from ttgraph.plans.output import listing, measured
from ttgraph.plans.parts import Part, rewrite, walk
from ttgraph.plans.query import Binding, Occasion, Query
from ttgraph.plans.resolve import resolve
from ttgraph.plans.statement import Statement, named
from ttgraph.plans.terms import Terms
from ttgraph.semantics import Ref, Refusal, Schema

MOST_PARTS = 20_000
"""Of a plan with its definitions opened up. No report needs a tenth of it."""
_LONGEST_HEADING = 40


def compile_plan(schema: Schema, plan: a.Plan, occasion: Occasion, language: str) -> Query:
    stored = plan.to_json()
    resolved = resolve(schema, plan)
    if sum(1 for _ in walk(resolved)) > MOST_PARTS:
        raise Refusal("It is too large, once its formulas are written out. Ask for less at a time.")
    statement = Statement(Terms(schema, occasion), _via(schema, resolved))
    resolved = _on_one_axis(statement, resolved)
    days = Days.of_plan(resolved, occasion)
    tests = tuple((test, None) for test in resolved.where)
    asked = resolved.period is not None and days is not None
    root = Context(days=days, tests=tests, date=resolved.time, asked=asked)
    tables = Tables(statement, root)
    query, nodes = (measured if plan.measures else listing)(tables, resolved, root)
    labels = Labels(schema, language)
    fields = fields_of(labels, plan, occasion)
    for node, name in zip(nodes, _headings([field.label for field in fields]), strict=True):
        query.select(named(node, name), copy=False)
    query = statement.finished(query, recursive=tables.calendars.finish())
    dates = [found for date in statement.dates if (found := schema.plain(date))]
    bindings = statement.terms.bindings.items()
    answers = {b: Binding("param", name) for name, b in bindings if b.kind == "answer"}
    return Query(
        sql=query.sql(schema.dialect, pretty=True, copy=False),
        source="planner",
        reading=Reading(statement, labels, plan, days).text(),
        over_metrics=metrics_sql_of(plan, schema.definitions, schema.catalog, answers) or "",
        bindings=statement.terms.bindings,
        fields=fields,
        plan=stored,
        event_time=".".join(dates[0]) if dates and days else None,
    )


def _headings(labels: list[str]) -> list[str]:
    names: list[str] = []
    for label in (label[:_LONGEST_HEADING] for label in labels):
        taken = sum(name.casefold().startswith(label.casefold()) for name in names)
        repeated = label.casefold() in map(str.casefold, names)
        names.append(f"{label} {taken + 1}" if repeated else label)
    return names


def _via(schema: Schema, plan: a.Plan) -> tuple[str, ...]:
    """The plan's own choice of joins, with those that its dimensions ask for."""
    names = (part.defined for part in walk(plan) if isinstance(part, Ref))
    dimensions = [found for name in names if (found := schema.definitions.dimensions.get(name))]
    for one in (each for each in dimensions if each.via):
        for other in dimensions:
            if other.tables == one.tables and other.via != one.via and not other.also:
                raise Refusal(
                    f"{one.name} and {other.name} reach {one.tables[0]} in two ways. "
                    "Ask for each apart."
                )
    return tuple(dict.fromkeys((*plan.via, *(key for each in dimensions for key in each.via))))


def _on_one_axis(statement: Statement, plan: a.Plan) -> a.Plan:
    """A bucket of the very column that dates every measure is a bucket of the event."""
    schema = statement.schema
    buckets = [g for g in plan.groups if isinstance(g, Ref) and g.grain and schema.plain(g)]
    if not buckets or not plan.measures:
        return plan
    try:
        dates = set(_dates(Dating(statement), schema, plan.measures, Context(date=plan.time)))
    except Refusal:
        return plan
    same = [bucket for bucket in buckets if dates == {schema.plain(bucket)}]
    if any(Ref(grain=bucket.grain) in plan.groups for bucket in same):
        return plan
    return rewrite(plan, lambda part: Ref(grain=part.grain) if _is_in(part, same) else part)


def _is_in(part: object, refs: list[Ref]) -> bool:
    return isinstance(part, Ref) and part in refs


def _dates(dating: Dating, schema: Schema, part: Any, context: Context) -> list[object]:
    if isinstance(part, Leaf):
        date = dating.date(context, home_of(schema, part), asked=False)
        return [date and schema.plain(date)]
    if isinstance(part, Defined):
        context = context.but(metrics=(*context.metrics, part.name))
    elif isinstance(part, a.Dated):
        context = context.but(date=part.date)
    elif isinstance(part, a.Condition) or not isinstance(part, Part | tuple):
        return []
    inside = part if isinstance(part, tuple) else vars(part).values()
    return [date for each in inside for date in _dates(dating, schema, each, context)]
