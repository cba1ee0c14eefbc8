"""Notices when a ranking's cut falls between equal rows, so that no winner is made up."""

from ttgraph.errors import InputError, QueryError
from ttgraph.plans import Declined, Labels, Occasion, Query, bind, compile_plan
from ttgraph.plans.plan import Plan
from ttgraph.semantics import Schema
from ttgraph.sources import Source

MOST_TIED = 1000
SECONDS = 2.0


def unless_tied(
    query: Query, source: Source, schema: Schema, occasion: Occasion, language: str
) -> Query | Declined:
    """The query, or a choice between showing all the tied rows and cutting them by name."""
    plan = Plan.model_validate(query.plan)
    column = _ranked_column(plan)
    if column is None or not plan.limit:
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
        Labels(schema, language).say("tied", len(beyond), rows[plan.limit - 1][column]),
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
    if len(plan.order) != 1 or plan.comparison or plan.share:
        return None
    columns = (*plan.groups, *plan.measures)
    by = plan.order[0].by or next(iter(plan.measures), None)
    return columns.index(by) if by in columns else None
