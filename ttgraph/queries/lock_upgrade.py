"""Takes over the entries of version 1, whose ids and plans came from another reader.

Each is matched to its placeholder, and the words are read again. Whether both readings agree is
settled by running both queries, for two plans can differ and mean the same.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ttgraph.errors import QueryError
from ttgraph.execution import Execution
from ttgraph.language import language_of, normalise, say
from ttgraph.plans import Declined, Query, bind
from ttgraph.plans import upgrade as upgrade_plan
from ttgraph.queries.comparing import comparable
from ttgraph.queries.lock_entry import Entry, digest, sql_digest
from ttgraph.queries.lock_walk import Walk, plain_words
from ttgraph.queries.lockfile import Contents
from ttgraph.queries.scoping import scope_of
from ttgraph.reading import Request
from ttgraph.settings import SqlSettings
from ttgraph.sources import Result

_SURROUNDINGS = "before after headings row_label column_label paragraph following"


@dataclass
class Upgrade:
    made: dict[str, Entry] = field(default_factory=dict)
    """The entries that were taken over, by their new ids."""
    done: set[str] = field(default_factory=set)
    """The old ids that have been dealt with."""
    gaps: dict[str, Entry] = field(default_factory=dict)
    """By a request's key, its old entry if that has lapsed or is now read otherwise."""


def upgraded(walk: Walk, older: Contents, *, locked: bool) -> Upgrade:
    """What `older` gives to the requests of a new walk. A `locked` run keeps the old SQL."""
    upgrade, keys = Upgrade(), dict[str, str]()
    requests = list(walk.requests.values())
    listed = _listed(requests, older)
    for place, request in enumerate(requests):
        outcome: Query | Declined | None
        if walk.planning.is_sql(request):
            keys[_old_id(request, (), (), walk.occasion.period is not None)] = request.key
            outcome = _own_sql(request, walk)
        elif entry := walk.entry(request):
            keys |= {ids[place]: request.key for ids in listed}
            outcome = walk.query(entry)
        else:
            outcome = walk.planning.plan(request, walk.earlier(request), walk.occasion)
            names = [ids[place] for ids in listed] or _by_words(request, older)
            names = _fitting(names, request, walk, older, keys)
            for name in names if listed else _likeliest(names, request, outcome, walk, older, keys):
                kept = _taken_over(request, older, name, outcome, walk, keys, upgrade, locked)
                if kept:
                    outcome = kept
                    break
        walk.settle(request, outcome)
    return upgrade


def same_result(old: Query, new: Query, walk: Walk) -> bool | None:
    """Whether two queries give the same rows. None if that proves nothing, as with no data."""
    try:
        first, second = (comparable(_run(query, walk)) for query in (old, new))
        if first != second:
            return None if _is_spoilt(old, walk) else False
    except QueryError:
        return None
    return True if any(map(any, first)) or old.plan == new.plan else None


def _taken_over(
    request: Request,
    older: Contents,
    name: str,
    planned: Query | Declined,
    walk: Walk,
    keys: dict[str, str],
    upgrade: Upgrade,
    locked: bool,
) -> Query | None:
    """The query that the old entry `name` leaves to `request`, which is noted in `upgrade`."""
    entry = older.entries[name]
    if not keys.keys() >= set(entry.antecedents):
        upgrade.gaps[request.key] = entry
        return None
    old = _query(entry, keys)
    author, holds = entry.source, _holds(entry, older, walk, keys)
    if entry.edited or not entry.fingerprint:
        given = walk.planning.given(entry.sql, walk.occasion, old)
        old = replace(given, source="locked", kind=entry.kind)
        author, holds = "model" if author == "model" else "person", True
    is_unreviewed = author == "model" and not old.approved_by
    is_read_again = author == "planner" or (is_unreviewed and not locked)
    new = planned if isinstance(planned, Query) and is_read_again else None
    same = same_result(old, new, walk) if new else None
    if not (holds or same) or (same is False and locked and not old.approved_by):
        upgrade.gaps[request.key] = entry
        return None
    keys[name] = request.key
    upgrade.done.add(name)
    upgrade.gaps.pop(request.key, None)
    if is_read_again and not (old.approved_by or locked) and (new or not is_unreviewed):
        if not (new and same):
            return None
        old, author = replace(new, source="locked"), "planner"
    elif new and same:
        old = replace(old, plan=new.plan, leans_on=new.leans_on)
    elif author == "planner":
        old = replace(old, warnings=(_doubt(request, planned),))
    if not walk.knows([*old.leans_on, *(keys[each] for each in entry.antecedents)]):
        old = replace(old, leans_on=())
        if any(b.kind == "answer" and not walk.knows([b.name]) for b in old.bindings.values()):
            upgrade.done.discard(name)
            return None
    twin = upgrade.made.get(walk.id(request))
    if twin is None or (old.approved_by and not twin.approved_by):
        twin = upgrade.made[walk.id(request)] = walk.sealed(request, old, author)
    return walk.query(twin)


def _doubt(request: Request, planned: Query | Declined) -> str:
    language = language_of(request.text)
    if isinstance(planned, Declined):
        return say(language, "now_unread", question=request.text, reason=planned.reason)
    reading = re.sub(r"\{\w+\}", "…", planned.reading)
    return say(language, "now_read_otherwise", question=request.text, reading=reading)


def _own_sql(request: Request, walk: Walk) -> Query | None:
    try:
        return walk.planning.given(request.text, walk.occasion)
    except QueryError:
        return None


def _listed(requests: Sequence[Request], older: Contents) -> list[tuple[str, ...]]:
    """Each request's old id in earlier runs, newest first, if the template is as it was then."""
    around = [
        r.surroundings and {name: getattr(r.surroundings, name) for name in _SURROUNDINGS.split()}
        for r in requests
    ]
    layout = digest([(r.text, r.kind, r.hint, r.limit, r.company_wide) for r in requests], around)
    return [
        ids
        for name, ids in reversed(older.shortcuts.items())
        if name.startswith(layout) and len(ids) == len(requests)
    ]


def _by_words(request: Request, older: Contents) -> list[str]:
    """In a template that has changed: the entries with these words, if their context is there."""
    near = request.surroundings
    texts = (
        [near.before, near.after, *near.headings, near.row_label, near.column_label] if near else []
    )
    around = normalise(" ".join([request.text, *texts]))
    found: dict[str, int] = {}
    for name, entry in older.entries.items():
        if plain_words(entry.placeholder) == plain_words(request.text):
            # A term ends in what it was read from, as in "country is Norway".
            parts = [normalise(term).rpartition(" is ") for term in entry.context]
            if all(end in around for _, is_, end in parts if is_ and end[:1] not in ":{"):
                found[name] = sum(end in around for _, _, end in parts)
    return sorted(found, key=lambda name: -found[name])


def _likeliest(
    names: Sequence[str],
    request: Request,
    planned: Query | Declined,
    walk: Walk,
    older: Contents,
    keys: dict[str, str],
) -> list[str]:
    """Of entries found by their words: those that agree with `planned`, or else all."""

    def agrees(entry: Entry) -> bool:
        if isinstance(planned, Declined) or not keys.keys() >= set(entry.antecedents):
            return False
        return entry.source != "planner" or bool(same_result(_query(entry, keys), planned, walk))

    if agreeing := [name for name in names if agrees(older.entries[name])]:
        return agreeing
    # Where the words now stand more often than they did, this placeholder may be a new one.
    before = [name for name, entry in older.entries.items() if entry.placeholder == request.text]
    then = max([len(before), *(sum(map(ids.count, before)) for ids in older.shortcuts.values())])
    now = sum(other.text == request.text for other in walk.requests.values())
    return [name for name in names if now <= then or older.entries[name].source != "planner"]


def _query(entry: Entry, keys: dict[str, str]) -> Query:
    return replace(entry, plan=upgrade_plan(entry.plan)).query("locked", keys)


def _fitting(
    names: Sequence[str], request: Request, walk: Walk, older: Contents, keys: dict[str, str]
) -> list[str]:
    """Those of `names` made by a run like this: with a period, and for a batch, or not."""
    scope = {f"for each {name}" for name in scope_of(request, walk.occasion)}
    has_period = walk.occasion.period is not None
    params = {name.casefold() for name in walk.occasion.params} | {"as_of"}

    def fits(name: str) -> bool:
        entry = older.entries[name]
        # A person's SQL does not record what its words leaned on, though that is in its id.
        leanings = [entry.leans_on, *([each] for each in keys if not entry.plan)]
        return (
            {term for term in entry.context if term.startswith("for each ")} == scope
            and all(
                b.name.casefold() in params for b in entry.parameters.values() if b.kind == "param"
            )
            and all(name != _old_id(request, entry.context, b, not has_period) for b in leanings)
        )

    return [name for name in dict.fromkeys(names) if name in older.entries and fits(name)]


def _old_id(
    request: Request, context: Sequence[str], before: Sequence[str], has_period: bool
) -> str:
    words = digest(plain_words(request.text), request.hint, request.limit, sorted(context), before)
    return digest(words, request.kind, has_period)


def _holds(entry: Entry, older: Contents, walk: Walk, keys: dict[str, str]) -> bool:
    before = []
    for name in entry.antecedents:
        now = walk.outcomes.get(keys[name])
        if name in older.entries:
            before.append(older.entries[name].checksum)
        elif isinstance(now, Query):
            before.append(sql_digest(now.sql, now.bindings))
    return entry.fingerprint == digest(walk.fingerprints.of(entry, walk.occasion), sorted(before))


def _run(query: Query, walk: Walk) -> Result:
    return walk.planning.source.run(query.sql, _values(query, walk))


def _values(query: Query, walk: Walk) -> dict[str, Any]:
    answers = {}
    for binding in query.bindings.values():
        if binding.kind == "answer" and isinstance(other := walk.outcomes.get(binding.name), Query):
            answers[binding.name] = _run(other, walk)
    return bind(query, walk.occasion, answers)


def _is_spoilt(query: Query, walk: Walk) -> bool:
    """Whether the data break what it assumes. The run then names that cause."""
    execution = Execution(walk.planning.source, walk.planning.definitions, SqlSettings())
    return execution.run(query, _values(query, walk), "en").result is None
