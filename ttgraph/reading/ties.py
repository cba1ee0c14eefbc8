"""Notices when a ranking's cut falls between equal rows, so that no winner is made up."""

from ttgraph.errors import InputError, QueryError
from ttgraph.plans import Declined, Occasion, Plan, Query, bind, compile_plan
from ttgraph.reading.reasons import say
from ttgraph.semantics import Schema
from ttgraph.sources import Source

MOST_TIED = 1000
SECONDS = 2.0


def unless_tied(
    query: Query, source: Source, schema: Schema, occasion: Occasion, language: str
) -> Query | Declined:
    """The query, or a choice between showing all the tied rows and cutting them by name."""
    plan = Plan.from_json(query.plan)
    column = _ranked_column(plan)
    if column is None or not plan.limit or plan.offset:
        return query
    longer = compile_plan(schema, plan.but(limit=plan.limit + MOST_TIED), occasion, language)
    try:
        rows = source.run(longer.sql, bind(longer, occasion, {}), timeout=SECONDS).rows
    except (QueryError, InputError):
        return query
    beyond = [row for row in rows[plan.limit :] if row[column] == rows[plan.limit - 1][column]]
    if all(row == rows[plan.limit - 1] for row in beyond):
        return query
    every = compile_plan(schema, plan.but(limit=plan.limit + len(beyond)), occasion, language)
    return Declined(
        say(language, "tied", len(beyond), rows[plan.limit - 1][column]),
        readings=(plain_reading(every), plain_reading(query)),
        plans=(every.plan or {}, query.plan or {}),
        final=True,
    )


def plain_reading(query: Query) -> str:
    """Its reading with no parameter's name in it."""
    reading = query.reading
    for name in query.bindings:
        reading = reading.replace(f"{{{name}}}", "…")
    return reading


def _ranked_column(plan: Plan) -> int | None:
    by = plan.order[0].by if len(plan.order) == 1 else None
    return plan.columns.index(by) if by in plan.columns else None
