"""Show a report's queries to a person through an interrupt, and record what they approve."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from langgraph.types import interrupt
from pydantic_core import to_jsonable_python

from ttgraph.errors import InputError
from ttgraph.language import say
from ttgraph.nodes.clarify import can_interrupt
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Data, Item, Job, State, items_of, plain, typed, updates
from ttgraph.plans import Declined, Query
from ttgraph.queries import Ladder, LockFile, antecedents
from ttgraph.semantics import Meaning

SHOWN_ROWS = 10


def review(state: State, services: Services) -> State:
    # The queries come from the state, so when this runs again on resume they are the ones shown.
    job, items = typed(Job, state["job"]), items_of(state)
    open_items = [item for item in items.values() if _needs_review(item)]
    done: State = {"job": plain(replace(job, review=False))}
    if not open_items:
        return done
    if not can_interrupt():
        raise InputError("A review needs a checkpointer.", "Compile the graph with one.")
    reply = interrupt(
        {
            "kind": "review",
            "question": say(job.language, "review"),
            "placeholders": [_shown(item) for item in open_items],
        }
    )
    if not isinstance(reply, Mapping):
        reply = {"approve": reply is True or reply in ("yes", "all")}
    if chosen := reply.get("define"):
        for meaning in [_chosen(item_under(items, key), place) for key, place in chosen.items()]:
            services.define_in(state, meaning)
        read_again(items, job, services.ladder_of(state))
        return {"placeholders": updates(*items.values())}
    ladder = services.ladder_of(state)
    given = reply.get("sql") or {}
    keys = reply.get("approve") or []
    if keys is True or keys == "all":
        keys = [i.request.key for i in open_items if not i.failed and i.request.key not in given]
    by = str(reply.get("by") or state["run"]["user"])
    approve(items, keys, by, job, ladder, everywhere=reply.get("everywhere") is True)
    for key, sql in given.items():
        give_sql(items, key, sql, job, ladder)
    # A person's SQL is run and shown in its turn, before it can be approved.
    return {"placeholders": updates(*items.values()), **({} if given else done)}


def _chosen(item: Item, place: object) -> Meaning:
    meanings = meanings_of(item)
    if not isinstance(place, int) or not 0 <= place < len(meanings):
        raise InputError(
            f"{item.request.text!r} has no meaning {place!r}.", "Give its place in `meanings`."
        )
    return meanings[place]


def approve(
    items: dict[str, Item],
    keys: Iterable[str],
    by: str,
    job: Job,
    ladder: Ladder,
    *,
    everywhere: bool = False,
) -> None:
    """Record that `by` approved the queries that `items` hold under `keys`: all, or none."""
    shown = {}
    for key in keys:
        item = item_under(items, key)
        if item.query is None or item.filled is None or item.failed:
            raise InputError(
                f"{item.request.text!r} has no working query to approve.", "Give your own SQL."
            )
        shown[key] = item.replaces
    if not shown:
        return
    requests = [item.request for item in items.values()]
    ran = {k: i.query for k, i in items.items() if i.query and not i.failed}
    approved = ladder.approve(
        shown, by, requests, ran, job.occasion, _lock_of(job), everywhere=everywhere
    )
    for key, query in approved.items():
        filled = items[key].filled
        filled = filled and replace(filled, query=query)
        items[key] = replace(items[key], query=query, filled=filled, replaces=None)


def give_sql(items: dict[str, Item], key: str, sql: str, job: Job, ladder: Ladder) -> None:
    """Put a person's SQL in place of a query. It, and all that builds on it, must run again."""
    item = item_under(items, key)
    query = ladder.given(sql, job.occasion, item.query)
    _resolve_again(items, {key}, job, ladder, {key: query})


def read_again(items: dict[str, Item], job: Job, ladder: Ladder) -> None:
    """Make the queries anew that changed definitions have ended, or have made possible."""
    requests = [item.request for item in items.values()]
    now = ladder.resolve(requests, job.occasion, _lock_of(job))
    changed = {
        key
        for key, item in items.items()
        if not (item.given or item.stage)
        and (item.failed or not item.query or _standing(item.query) != _standing(now[key]))
    }
    _resolve_again(items, changed, job, ladder)


def _standing(outcome: Query | Declined) -> object:
    return isinstance(outcome, Query) and (outcome.sql, outcome.approved_by, outcome.unreviewed)


def _resolve_again(
    items: dict[str, Item],
    keys: set[str],
    job: Job,
    ladder: Ladder,
    given: Mapping[str, Query] = {},
) -> None:
    again = set(keys)
    for key, item in items.items():
        if again.intersection(item.waits_for):
            again.add(key)
    known = {
        key: outcome
        for key, outcome in outcomes_of(items).items()
        if key not in again or items[key].given
    }
    requests = [each.request for each in items.values()]
    outcomes = ladder.resolve(requests, job.occasion, _lock_of(job), known={**known, **given})
    for each in again:
        old, outcome = items[each], outcomes[each]
        new = outcome if isinstance(outcome, Query) else None
        items[each] = Item(
            old.request,
            new,
            declined=outcome if isinstance(outcome, Declined) else None,
            waits_for=antecedents(new) if new else old.waits_for,
            given=old.given or each in given,
            replaces=old.replaces or (old.query.sql if old.query else None),
            stage=old.stage if new else "",
            said=old.said,
        )


def withdraw(items: dict[str, Item], keys: Iterable[str], job: Job, ladder: Ladder) -> None:
    """Take back the approvals of the queries under `keys`, which stay."""
    requests = [item.request for item in items.values()]
    for key in keys:
        item = item_under(items, key)
        if item.query is None:
            raise InputError(f"{item.request.text!r} has no query, and so no approval.")
        ladder.withdraw(key, requests, outcomes_of(items), job.occasion, _lock_of(job))
        by_model = "model" in (item.query.source, item.query.kept_from)
        query = replace(item.query, approved_by=None, approved_at=None, unreviewed=by_model)
        items[key] = replace(
            item, query=query, filled=item.filled and replace(item.filled, query=query)
        )


def outcomes_of(items: Mapping[str, Item]) -> dict[str, Query | Declined]:
    return {key: found for key, item in items.items() if (found := item.query or item.declined)}


def _lock_of(job: Job) -> LockFile | None:
    return LockFile.beside(Path(job.template)) if job.template else None


def item_under(items: Mapping[str, Item], key: str) -> Item:
    if key not in items:
        raise InputError(f"There is no placeholder {key!r}.", f"Name one of: {', '.join(items)}.")
    return items[key]


def meanings_of(item: Item) -> tuple[Meaning, ...]:
    """What a model took its unknown words to mean, or without a query, what they may mean."""
    found = item.query or item.declined
    return found.meanings if found else ()


def _needs_review(item: Item) -> bool:
    if item.query is None:
        return not item.stage
    return not item.query.approved_by and (item.given or item.query.source != "explicit")


def _shown(item: Item) -> Data:
    filled, query = item.filled, item.query
    result = filled.result if filled else None
    shown: dict[str, Any] = {
        "key": item.request.key,
        "question": item.request.text,
        "reading": filled.reading if filled else "",
        "query": filled.over_metrics or None if filled else None,
        "sql": query.sql if query else None,
        "source": query.source if query else None,
        "error": filled.error if filled else "",
        "meanings": meanings_of(item),
        "columns": result.columns if result else [],
        "rows": result.rows[:SHOWN_ROWS] if result else [],
    }
    return dict(to_jsonable_python(shown, bytes_mode="base64", inf_nan_mode="null"))
