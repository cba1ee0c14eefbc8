"""Finds SQL that is right only for this run, because the period's dates are written into it."""

import re
from collections.abc import Iterable

from ttgraph.language import Period, find_periods
from ttgraph.plans import Occasion, Query
from ttgraph.reading import Request

_LITERAL = re.compile(r"(?<![\w.:])((?:19|20)\d\d)(?:[-/]?(\d\d)(?:[-/]?(\d\d))?)?(?![\d.])")


def dates_written_in(query: Query, request: Request, occasion: Occasion) -> list[str]:
    """The dates in the SQL that come from a period which moves, and not from the words."""
    found = [] if query.plan else list(_LITERAL.finditer(query.sql))
    if not found:
        return []
    mentions = [
        mention
        for text in _texts(request)
        for mention in find_periods(text, occasion.as_of, occasion.fiscal_year_start)
    ]
    fixed = _with_earlier(m.period for m in mentions if not m.phrase)
    moving = _with_earlier([occasion.period, *(m.period for m in mentions if m.phrase)])
    edges = [str(day) for p in fixed for day in (p.start, p.last_day, p.end)]
    written = []
    for literal in found:
        text = "-".join(part for part in literal.groups() if part)
        named = literal[0] in request.text or any(edge.startswith(text) for edge in edges)
        cut = len(text)
        inside = any(str(p.start)[:cut] <= text <= str(p.end)[:cut] for p in moving)
        if not named and (inside or text == str(occasion.as_of)):
            written.append(literal[0])
    return list(dict.fromkeys(written))


def _texts(request: Request) -> list[str]:
    around = request.surroundings
    if around is None:
        return [request.text]
    labels = [around.row_label, around.column_label]
    return [request.text, around.before, around.after, *around.headings, *labels]


def _with_earlier(periods: Iterable[Period | None]) -> list[Period]:
    return [q for p in periods if p for q in (p, p.shifted("year"), p.shifted("previous"))]
