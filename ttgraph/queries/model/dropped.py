"""Finds a model's query that passes over the very words for which the model was asked."""

import re
from collections.abc import Callable
from dataclasses import replace

from ttgraph.errors import QueryError
from ttgraph.language import has_chinese
from ttgraph.plans import Declined, Query, bind
from ttgraph.queries.comparing import comparable
from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.task import Task
from ttgraph.reading import Request

Read = Callable[[Request], Query | Declined]
"""The reader, with what stands before the request."""


def check_nothing_dropped(query: Query, task: Task, read: Read) -> None:
    """ "Sales to loyal customers" must not come out as the sales to all customers."""
    text = task.request.text
    for word in task.all_links.unplaced if task.unplaced else ():
        edge = "" if has_chinese(word) else r"\b"
        text = re.sub(f"{edge}{re.escape(word)}{edge}", " ", text, flags=re.IGNORECASE)
    if text == task.request.text:
        return
    without = read(replace(task.request, text=" ".join(text.split())))
    if isinstance(without, Query) and _agree(query, without, task):
        words = " ".join(task.unplaced)
        raise Fault(f'The query takes no account of "{words}": it gives the same without.')


def _agree(one: Query, other: Query, task: Task) -> bool:
    if one.plan == other.plan:
        return True
    if any(b.kind == "answer" for query in (one, other) for b in query.bindings.values()):
        return False
    try:
        first, second = (task.source.run(q.sql, bind(q, task.occasion, {})) for q in (one, other))
    except QueryError:
        return False
    return comparable(first) == comparable(second)
