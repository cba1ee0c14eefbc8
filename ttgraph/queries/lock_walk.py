"""One pass over a run's requests, which gives each its id and matches it with kept entries."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ttgraph.language import normalise
from ttgraph.plans import Declined, Occasion, Query, bindings_for
from ttgraph.queries.fingerprint import Fingerprints
from ttgraph.queries.lock_entry import Author, Entry, antecedents, digest, renamed, sql_digest
from ttgraph.queries.lockfile import Contents
from ttgraph.queries.scoping import scope_of
from ttgraph.reading import Request
from ttgraph.sources import guard

if TYPE_CHECKING:
    from ttgraph.reading import Resolved

Earlier = Sequence[tuple[Request, Query | Declined | None]]


@dataclass(frozen=True)
class Meaning:
    """What a request asks for, apart from how its sentence happens to be worded."""

    id: str
    """Its entry's name in a lock file."""
    words: str
    """Its name among the approved queries, where kind and period are judged apart."""
    context: tuple[str, ...]


def layout(requests: Sequence[Request]) -> str:
    """A digest of the placeholders and all that stands around them."""
    around = [r.surroundings and vars(r.surroundings) for r in requests]
    return digest([(r.text, r.kind, r.hint, r.limit, r.company_wide) for r in requests], around)


def settled(outcome: Query | Declined | None) -> Query | Declined | None:
    """What later placeholders see of an outcome: None while it is left to the model."""
    return None if isinstance(outcome, Declined) and not outcome.final else outcome


class Walk:
    """Call `settle` for each request in order; the other methods are about the next one."""

    def __init__(
        self,
        requests: Sequence[Request],
        occasion: Occasion,
        contents: Contents,
        fingerprints: Fingerprints,
        resolve: Callable[[Request, Earlier], "Resolved"],
    ) -> None:
        self.occasion = occasion
        self.earlier: list[tuple[Request, Query | Declined | None]] = []
        self._contents = contents
        self._fingerprints = fingerprints
        self._resolve = resolve
        self._requests = {request.key: request for request in requests}
        self._places = {request.key: place for place, request in enumerate(requests)}
        self._ids: dict[str, str] = {}
        self._meanings: dict[str, Meaning] = {}
        self._sums: dict[str, str] = {}
        self.layout = layout(requests)
        names = sorted(occasion.params), sorted(occasion.each)
        shape = (occasion.period is not None, names, fingerprints.definitions)
        self.shortcut = f"{self.layout}-{digest(shape)[:6]}"
        known = contents.shortcuts.get(self.shortcut, ())
        if len(known) == len(requests):
            self._ids = dict(zip(self._requests, known, strict=True))

    def settle(self, request: Request, outcome: Query | Declined | None) -> None:
        if isinstance(outcome, Query):
            self._sums[request.key] = sql_digest(outcome.sql, outcome.bindings)
        self.earlier.append((request, settled(outcome)))

    def id(self, request: Request) -> str:
        """The request's id, from the shortcut if there is one."""
        return self._ids.get(request.key) or self.meaning(request).id

    def meaning(self, request: Request) -> Meaning:
        """Worked out from the surroundings, which takes the planner."""
        if request.key not in self._meanings:
            resolved = self._resolve(request, self.earlier[: self._places[request.key]])
            before = [self.id(self._requests[key]) for key in resolved.leans_on]
            text = " ".join(normalise(request.text).split()).rstrip(" .?!。")
            scope = [f"for each {name}" for name in scope_of(request, self.occasion)]
            context = (*resolved.terms, *scope)
            words = digest(text, request.hint, request.limit, sorted(context), before)
            name = digest(words, request.kind, self.occasion.period is not None)
            self._meanings[request.key] = Meaning(name, words, context)
            self._ids[request.key] = name
        return self._meanings[request.key]

    def entry(self, request: Request) -> Entry | None:
        """The request's entry in the lock file, whether or not it still holds."""
        entries = self._contents.entries
        if not entries:
            return None
        entry = entries.get(self.id(request))
        if entry is None or not self.holds(entry):
            entry = entries.get(self.meaning(request).id)
        return entry

    def holds(self, entry: Entry) -> bool:
        """Whether all that `entry` depends on is as it was. A person's edit is taken as it is."""
        keys = self._keys(entry)
        if keys is None:
            return False
        if entry.edited or not entry.fingerprint:
            return True
        return entry.fingerprint == self._fingerprint(entry, keys)

    def query(self, entry: Entry, *, verified: bool = False) -> Query:
        """An entry that holds, as a query of this run."""
        keys = self._keys(entry) or {}
        if entry.edited or not entry.fingerprint:
            entry = self._as_edited(entry)
        return entry.query("verified" if verified else "locked", keys)

    def sealed(self, request: Request, query: Query, author: Author) -> Entry:
        """A new entry for `query`, with today's fingerprint."""
        ids = {key: self.id(self._requests[key]) for key in antecedents(query)}
        portable = renamed(query, ids)
        uses, definitions = self._fingerprints.used_by(query, request.text)
        entry = Entry(
            placeholder=request.text,
            context=self.meaning(request).context,
            source=author,
            unreviewed=author == "model" and not query.approved_by,
            approved_by=query.approved_by,
            approved_at=query.approved_at,
            reading=query.reading,
            sql=query.sql,
            parameters=portable.bindings,
            leans_on=portable.leans_on,
            kind=query.kind,
            event_time=query.event_time,
            columns=query.fields,
            plan=portable.plan,
            uses=uses,
            definitions=definitions,
            checksum=sql_digest(query.sql, query.bindings),
        )
        keys = {name: key for key, name in ids.items()}
        return dataclasses.replace(entry, fingerprint=self._fingerprint(entry, keys))

    def knows(self, keys: Sequence[str]) -> bool:
        """Whether each of these earlier requests has a query."""
        return all(key in self._sums for key in keys)

    def _keys(self, entry: Entry) -> dict[str, str] | None:
        """The request behind each id that `entry` names, or None if one has no query."""
        answers = [b.name for b in entry.parameters.values() if b.kind == "answer"]
        names = {*entry.leans_on, *answers}
        if not names:
            return {}
        known = {self.id(r): r.key for r, outcome in self.earlier if isinstance(outcome, Query)}
        return {name: known[name] for name in names} if names <= known.keys() else None

    def _fingerprint(self, entry: Entry, keys: dict[str, str]) -> str:
        before = sorted(self._sums[key] for key in keys.values())
        return digest(self._fingerprints.of(entry, self.occasion), before)

    def _as_edited(self, entry: Entry) -> Entry:
        entry = dataclasses.replace(entry, approved_by=None, approved_at=None)
        if not entry.edited:
            return entry
        # The reading, the plan and the columns described the old SQL.
        guard.check(entry.sql, self._fingerprints.dialect)
        named = bindings_for(entry.sql, self._fingerprints.dialect)
        return Entry(
            placeholder=entry.placeholder,
            context=entry.context,
            source="model" if entry.source == "model" else "person",
            sql=entry.sql,
            parameters={name: entry.parameters.get(name, usual) for name, usual in named.items()},
            kind=entry.kind,
        )
