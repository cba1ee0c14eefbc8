"""Showing that a figure is of the rows that `within` allows."""

from dataclasses import replace

from ttgraph.documents import Filled
from ttgraph.language import say
from ttgraph.nodes.state import Job
from ttgraph.queries import Ladder


def as_limited(filled: Filled, job: Job, ladder: Ladder) -> Filled:
    """`filled` with the SQL that really ran, and with the limit in its reading.

    The lock file keeps the query without the limit, so one entry serves every `within`.
    """
    if not job.occasion.within or filled.query is None:
        return filled
    from ttgraph.semantics import LimitedSource

    source = ladder.source
    assert isinstance(source, LimitedSource)
    sql = source.as_run(filled.query.sql)
    if sql == filled.query.sql:
        return filled
    limit = say(job.language, "within", limits=source.limits)
    return replace(
        filled,
        query=replace(filled.query, sql=sql),
        params=filled.params | source.limits.params,
        reading=f"{filled.reading} {limit}".strip(),
    )
