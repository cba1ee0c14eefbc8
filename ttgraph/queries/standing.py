"""Where a placeholder stands in a review: its entry, and what has changed since an approval."""

from collections.abc import Mapping
from dataclasses import dataclass

from ttgraph.language import say
from ttgraph.plans import Declined, Query
from ttgraph.queries.lock_entry import Entry, Lapse
from ttgraph.queries.lock_walk import Walk
from ttgraph.queries.lockfile import id_of
from ttgraph.reading import Request


@dataclass(frozen=True)
class Standing:
    entry: str
    """The same for placeholders that share one query."""
    changed: str = ""
    """Why an earlier approval no longer holds."""
    approved_sql: str | None = None
    """What was approved then, if it is known and differs."""


def standings(
    outcomes: Mapping[str, Query | Declined | None], walk: Walk, language: str
) -> dict[str, Standing]:
    lapses = {}
    for key, request in walk.requests.items():
        lapses[key] = None if walk.planning.is_sql(request) else lapse_of(request, walk)
        walk.settle(request, outcomes.get(key))
    ids = {key: walk.id(request) for key, request in walk.requests.items()}
    used = set(ids.values())
    unused = [e for name, e in walk.contents.entries.items() if id_of(name) not in used]
    found = {}
    for key, request in walk.requests.items():
        outcome, lapse = outcomes.get(key), lapses[key] or _moved(request, unused, walk)
        query = outcome if isinstance(outcome, Query) else None
        found[key] = Standing(ids[key])
        if lapse and not (query and query.approved_by):
            said = say(language, f"changed_{lapse.cause}", by=lapse.by, day=lapse.at[:10])
            found[key] = Standing(
                ids[key], said, None if query and query.sql == lapse.sql else lapse.sql
            )
    return found


def lapse_of(request: Request, walk: Walk) -> Lapse | None:
    """The last approval of the request's entry, if it has stopped holding."""
    found = []
    for entry in walk.lapsed(request):
        if entry.approved_by and entry.edited:
            found.append(Lapse(entry.approved_by, entry.approved_at or "", "edited"))
        elif entry.approved_by and not walk.holds(entry):
            is_fiscal = entry.fiscal_year_start not in (None, walk.occasion.fiscal_year_start)
            if is_fiscal or walk.is_ours(entry):
                found.append(Lapse.of(entry, "fiscal_year" if is_fiscal else "definitions"))
        elif entry.last_approval and walk.is_ours(entry):
            found.append(entry.last_approval)
    return max(found, key=lambda lapse: lapse.at, default=None)


def _moved(request: Request, unused: list[Entry], walk: Walk) -> Lapse | None:
    """The approval of the same words under a heading or label that has left the template."""
    for entry in unused:
        is_alike = entry.approved_by and entry.placeholder == request.text and walk.is_ours(entry)
        if is_alike and entry.context != walk.meaning(request).context:
            return Lapse.of(entry, "surroundings")
    return None
