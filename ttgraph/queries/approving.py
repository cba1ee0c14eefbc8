"""Approvals: which entries a run or a review writes, and where an approval holds besides."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from ttgraph.errors import InputError, QueryError
from ttgraph.plans import Declined, Occasion, Query, upgrade
from ttgraph.queries.approved import ApprovedQueries, PeriodUse, plan_key
from ttgraph.queries.lock_dates import dates_written_in
from ttgraph.queries.lock_entry import Author, Entry, antecedents
from ttgraph.queries.lock_keeper import Made
from ttgraph.queries.lock_upgrade import same_result
from ttgraph.queries.lock_walk import Walk, plain_words
from ttgraph.queries.lockfile import Contents, LockFile, id_of
from ttgraph.queries.scoping import check_scope
from ttgraph.queries.standing import lapse_of
from ttgraph.reading import Request

NOTHING: Made = ()


def marked(
    keys: Collection[str],
    by: str,
    requests: Sequence[Request],
    queries: Mapping[str, Query],
    occasion: Occasion,
) -> dict[str, Query]:
    """The queries under `keys`, marked as approved. If one cannot be, none is."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    approved = {}
    for request in (request for request in requests if request.key in keys):
        query = queries[request.key]
        if dates := dates_written_in(query, request, occasion):
            raise InputError(
                f"The SQL for {request.text!r} has this period's dates written in "
                f"({', '.join(dates)}), so it would be wrong in the next.",
                "Use :period_start and :period_end (exclusive).",
            )
        try:
            check_scope(query, request, occasion)
        except QueryError as error:
            raise InputError(error.cause, error.fix) from None
        approved[request.key] = replace(
            query, unreviewed=False, warnings=(), approved_by=by, approved_at=now
        )
    return approved


def entries_for(
    queries: Mapping[str, Query | Declined],
    walk: Walk,
    store: ApprovedQueries | None,
    shown: Mapping[str, str | None] = {},
) -> Made:
    """The entries that `queries` lack, and those of the ones that were `shown` and approved."""
    made: dict[str, Entry] = {}
    for key, request in walk.requests.items():
        query = queries.get(key)
        if isinstance(query, Query) and not walk.planning.is_sql(request):
            entry = walk.entry(request)
            if key in shown:
                _check_up_to_date(request, query, shown[key], entry, walk)
            if key in shown or _lacks_entry(request, query, entry, walk):
                sealed = walk.sealed(request, query, _author(request, query, entry, walk, store))
                if not sealed.approved_by:
                    sealed = replace(sealed, last_approval=lapse_of(request, walk))
                if key in shown or walk.id(request) not in made:
                    made[walk.id(request)] = sealed
        walk.settle(request, query)
    return list(made.items())


def remember(
    keys: Collection[str], made: Made, walk: Walk, store: ApprovedQueries, *, everywhere: bool
) -> None:
    """Let approvals hold in other templates and in questions."""
    entries = dict(made)
    for request in (walk.requests[key] for key in keys):
        entry = entries.get(walk.id(request))
        # What refers to another placeholder means nothing outside its template.
        if entry is None or entry.antecedents or (entry.source == "person" and not everywhere):
            continue
        needed = any(b.kind == "period" and not b.name for b in entry.parameters.values())
        period: PeriodUse = "needed" if needed else "any" if walk.occasion.period else "absent"
        store.add(walk.meaning(request).words, period, entry)


def by_words(request: Request, walk: Walk, store: ApprovedQueries | None) -> Query | None:
    """A person's or a model's SQL that was approved for the same words."""
    if store is None or store.is_empty():
        return None
    for kept in store.by_words(walk.meaning(request).words, walk.occasion.period is not None):
        if kept.source != "planner" and walk.holds(kept):
            return walk.query(kept, verified=True)
    return None


def verified(query: Query, text: str, walk: Walk, store: ApprovedQueries | None) -> Query:
    """`query` with the approval of its plan, if that has one."""
    if store is None or query.plan is None or store.is_empty():
        return query
    for entry in store.by_plan(plan_key(query.plan, query.bindings)):
        if walk.holds(entry):
            return _with_approval(replace(query, sql=entry.sql), entry)
    for entry in store.of_version_1():
        plan = upgrade(entry.plan)
        alike = plan == query.plan or plain_words(entry.placeholder) == plain_words(text)
        if alike and not entry.antecedents:
            old = replace(entry, plan=plan).query("verified", {})
            if same_result(old, query, walk) and (plan == query.plan or not entry.context):
                return _with_approval(query, entry)
    return query


def withdraw(
    request: Request, walk: Walk, lock: LockFile | None, store: ApprovedQueries | None
) -> None:
    """Take back a request's approval and keep its query, once the walk has settled all of them."""
    _remove_approval(request, walk, store)

    def unapproved(now: Contents) -> Contents:
        changed = {
            name: replace(e, approved_by=None, approved_at=None, unreviewed=e.source == "model")
            for name, e in now.entries.items()
            if _is_for(request, name, e, walk)
        }
        return replace(now, entries=now.entries | changed)

    if lock:
        lock.update(unapproved)


def forget(request: Request, walk: Walk, lock: LockFile, store: ApprovedQueries | None) -> None:
    """Drop what is kept for a request, once the walk has settled all of them."""
    _remove_approval(request, walk, store)

    def without(now: Contents) -> Contents:
        entries = {
            n: entry for n, entry in now.entries.items() if not _is_for(request, n, entry, walk)
        }
        if now.older is None:
            return Contents(entries, now.shortcuts)
        left = {name: e for name, e in now.older.entries.items() if e.placeholder != request.text}
        return Contents(entries, now.shortcuts, replace(now.older, entries=left) if left else None)

    lock.update(without)


def _remove_approval(request: Request, walk: Walk, store: ApprovedQueries | None) -> None:
    query, words = walk.outcomes[request.key], walk.meaning(request).words
    if store:
        plan = plan_key(query.plan, query.bindings) if isinstance(query, Query) else None
        store.remove(words, walk.occasion.period is not None, plan, request.text)


def _is_for(request: Request, name: str, entry: Entry, walk: Walk) -> bool:
    return id_of(name) == walk.id(request) and (walk.is_ours(entry) or walk.holds(entry))


def _with_approval(query: Query, entry: Entry) -> Query:
    return replace(
        query,
        source="verified",
        unreviewed=False,
        approved_by=entry.approved_by,
        approved_at=entry.approved_at,
    )


def _check_up_to_date(
    request: Request, query: Query, shown: str | None, entry: Entry | None, walk: Walk
) -> None:
    changed = walk.query(entry).sql not in (query.sql, shown) if entry else False
    dropped = query.source == "locked" and not (entry or walk.lapsed(request))
    if changed or dropped or not walk.knows(antecedents(query)):
        who = f" by {entry.approved_by}" if entry and entry.approved_by else ""
        raise InputError(
            f"This review is out of date: the query for {request.text!r} has been changed{who} "
            "since it was opened. Nothing was approved.",
            "Open the review again.",
        )


def _lacks_entry(request: Request, query: Query, entry: Entry | None, walk: Walk) -> bool:
    if query.source == "explicit" or not walk.knows(antecedents(query)):
        return False
    if query.source == "locked":
        # A person's edit is sealed once it has run.
        is_edit = entry is not None and (entry.edited or not entry.fingerprint)
        if not (entry and is_edit and walk.query(entry).sql == query.sql):
            return False
    elif entry:
        return False
    return not dates_written_in(query, request, walk.occasion)


def _author(
    request: Request, query: Query, entry: Entry | None, walk: Walk, store: ApprovedQueries | None
) -> Author:
    if query.source == "explicit":
        return "person"
    if query.source in ("planner", "model"):
        return "model" if query.source == "model" else "planner"
    kept = [entry] if entry and query.source == "locked" else []
    if query.source == "verified" and store:
        kept += store.by_words(walk.meaning(request).words, walk.occasion.period is not None)
    for each in kept:
        if each.edited:
            return "model" if each.source == "model" else "person"
        if each.sql == query.sql:
            return each.source
    return "planner" if query.plan else "person"
