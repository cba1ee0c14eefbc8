"""Figures that build on a placeholder whose query a person or a model wrote."""

from dataclasses import replace

from ttgraph.language import language_of, say
from ttgraph.plans import Query
from ttgraph.queries.lock_walk import Walk
from ttgraph.reading import Request


def built_on(planned: Query, walk: Walk) -> Query:
    """A query that was just planned, given where those that it leans on came from."""
    leaned_on = [walk.outcomes.get(key) for key in planned.leans_on]
    if any(isinstance(other, Query) and other.unreviewed for other in leaned_on):
        return replace(planned, source="model", unreviewed=True)
    return planned


def with_warning(query: Query, request: Request, walk: Walk) -> Query:
    """`query`, and a warning if it follows the words of a placeholder whose SQL is not theirs."""
    for key in query.leans_on if query.plan else ():
        other, given = walk.requests[key], walk.outcomes.get(key)
        if isinstance(given, Query) and not given.plan and not walk.planning.is_sql(other):
            language = language_of(request.text)
            said = say(language, "builds_on_words", question=request.text, other=other.text)
            query = replace(query, warnings=tuple(dict.fromkeys([*query.warnings, said])))
    return query
