"""Keeps each report of a batch to its own rows: one region's report shows no other's figures."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ttgraph.errors import QueryError
from ttgraph.language import language_of
from ttgraph.plans import Declined, Occasion, Query
from ttgraph.reading import Request

if TYPE_CHECKING:
    from ttgraph.plans import Plan
    from ttgraph.reading import Planner


def scope_of(request: Request, occasion: Occasion) -> list[str]:
    """The parameters that the request's query must be limited by."""
    return [] if request.company_wide else sorted(occasion.each)


def check_scope(query: Query, request: Request, occasion: Occasion) -> None:
    for name in _missing(query, request, occasion):
        raise QueryError(f"The query is not limited to one {name}.", _fix(name))


def restricted(
    query: Query, request: Request, occasion: Occasion, planner: "Planner"
) -> Query | Declined:
    """A planned query within the report's scope.

    Its `plan` stays as it was, so that what leans on it is limited in its own turn, or not at all.
    """
    from ttgraph.plans import Plan

    missing = _missing(query, request, occasion)
    if not missing or query.plan is None:
        return query
    plan = Plan.from_json(query.plan)
    for name in missing:
        narrowed = planner.restrict(plan, name, occasion)
        if isinstance(narrowed, Declined):
            return Declined(f"{narrowed.reason} {_fix(name)}", final=True)
        plan = narrowed
    compiled = planner.compile(plan, occasion, language_of(request.text))
    if isinstance(compiled, Declined):
        return Declined(f"{compiled.reason} {_fix(missing[0])}", final=True)
    return replace(compiled, kind=query.kind, plan=query.plan, leans_on=query.leans_on)


def scoped_plan(
    query: Query, request: Request, occasion: Occasion, planner: "Planner"
) -> "Plan | None":
    """The plan of a query, with the report's scope that `restricted` leaves out of it."""
    from ttgraph.plans import Plan, upgrade

    if query.plan is None:
        return None
    plan = Plan.from_json(upgrade(query.plan))
    for name in scope_of(request, occasion):
        narrowed = planner.restrict(plan, name, occasion)
        if isinstance(narrowed, Declined):
            raise QueryError(narrowed.reason, _fix(name))
        plan = narrowed
    return plan


def _missing(query: Query, request: Request, occasion: Occasion) -> list[str]:
    bound = {b.name.casefold() for b in query.bindings.values() if b.kind == "param"}
    return [name for name in scope_of(request, occasion) if name.casefold() not in bound]


def _fix(name: str) -> str:
    return f"Use :{name} in its SQL, or mark the placeholder `| company-wide`."
