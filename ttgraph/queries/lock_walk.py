"""One pass over a run's requests, which gives each its id and matches it with kept entries."""

import dataclasses
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ttgraph.language import normalise
from ttgraph.plans import Declined, Occasion, Query
from ttgraph.queries.fingerprint import Fingerprints
from ttgraph.queries.lock_entry import Author, Entry, antecedents, digest, renamed, sql_digest
from ttgraph.queries.lockfile import Contents
from ttgraph.queries.planning import Earlier, Planning
from ttgraph.queries.scoping import scope_of
from ttgraph.reading import Request

if TYPE_CHECKING:
    from ttgraph.reading import Resolved

# In a plan or in SQL: buckets and spans whose edges move with the start of the fiscal year.
_FISCAL = re.compile(r'"(?:grain|unit)": "(?:quarter|half|year)"|fiscal_year|(?i:\bquarter\b)')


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
    around: list[object] = [r.surroundings and vars(r.surroundings) for r in requests]
    around += [(r.key, r.inside) for r in requests if r.inside]
    options = [(r.text, r.kind, r.hint, r.limit, r.company_wide, *_totals(r)) for r in requests]
    return digest(options, around)


def _totals(request: Request) -> list[str]:
    """Nothing unless it is set, so that the names in earlier lock files still hold."""
    return ["totals"] if request.totals else []


def plain_words(text: str) -> str:
    return " ".join(normalise(text).split()).rstrip(" .?!。")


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
        planning: Planning,
        place: Sequence[str] = (),
    ) -> None:
        """`place` names the source and the definitions, as in `Entry.made_for`."""
        self.occasion = occasion
        self.contents = contents
        self.fingerprints = fingerprints
        self.planning = planning
        self.requests = {request.key: request for request in requests}
        self.outcomes: dict[str, Query | Declined | None] = {}
        self._place = tuple(place)
        self._order = list(requests)
        self._places = {request.key: at for at, request in enumerate(requests)}
        self._earlier: list[tuple[Request, Query | Declined | None]] = []
        self._ids: dict[str, str] = {}
        self._contexts: dict[str, Resolved] = {}
        self._meanings: dict[str, Meaning] = {}
        names = sorted(occasion.params), sorted(occasion.each), occasion.within
        shape = (occasion.period is not None, names, fingerprints.definitions, self._place)
        self.shortcut = f"{layout(requests)}-{digest(shape)[:6]}"
        known = contents.shortcuts.get(self.shortcut, ())
        if len(known) == len(requests):
            self._ids = dict(zip(self.requests, known, strict=True))

    def settle(self, request: Request, outcome: Query | Declined | None) -> None:
        self.outcomes[request.key] = settled(outcome)

    def earlier(self, request: Request) -> Earlier:
        """What `request` may lean on. This can take the planner, so it is worked out on demand."""
        for other in self._order[len(self._earlier) : self._places[request.key]]:
            outcome = self.outcomes.get(other.key)
            if isinstance(outcome, Query):
                outcome = self.planning.as_worded(other, outcome, self._earlier, self.occasion)
            self._earlier.append((other, outcome))
        return self._earlier[: self._places[request.key]]

    def id(self, request: Request) -> str:
        """The request's id, from the shortcut if there is one."""
        return self._ids.get(request.key) or self.meaning(request).id

    def meaning(self, request: Request) -> Meaning:
        """Worked out from the surroundings, which takes the planner."""
        if request.key not in self._meanings:
            resolved = self._resolved(request)
            before = [self.id(self.requests[key]) for key in resolved.leans_on]
            scope = [f"for each {name}" for name in scope_of(request, self.occasion)]
            if request.inside and not request.company_wide:
                before.append(self.id(self.requests[request.inside]))
                scope.append("for each row of its section")
            scope += ["with requests inside it"] * request.encloses
            context = (*resolved.terms, *scope)
            text = plain_words(request.text)
            words = digest(
                text, request.hint, request.limit, sorted(context), before, *_totals(request)
            )
            name = digest(words, request.kind, self.occasion.period is not None)
            self._meanings[request.key] = Meaning(name, words, context)
            self._ids[request.key] = name
        return self._meanings[request.key]

    def borrowed(self, request: Request) -> tuple[str, ...]:
        """What the request takes from outside its braces, in words for people."""
        return self._resolved(request).borrowed

    def _resolved(self, request: Request) -> "Resolved":
        if request.key not in self._contexts:
            earlier = self.earlier(request)
            self._contexts[request.key] = self.planning.context(request, earlier, self.occasion)
        return self._contexts[request.key]

    def entry(self, request: Request) -> Entry | None:
        """The request's entry in the lock file, if it has one that holds."""
        if not self.contents.entries:
            return None
        return self._best(self.id(request)) or self._best(self.meaning(request).id)

    def lapsed(self, request: Request) -> list[Entry]:
        """The entries of a request that has none which holds."""
        return self.contents.under(self.id(request)) if self.contents.entries else []

    def is_ours(self, entry: Entry) -> bool:
        """Whether `entry` was made for this run's source, definitions and user."""
        return entry.made_for == self._made_for(entry)

    def holds(self, entry: Entry) -> bool:
        """Whether all that `entry` depends on is as it was. A person's edit is taken as it is."""
        keys = self._keys(entry)
        if keys is None:
            return False
        if entry.edited or not entry.fingerprint:
            return True
        if entry.fiscal_year_start not in (None, self.occasion.fiscal_year_start):
            return False
        return entry.fingerprint == self._fingerprint(entry, keys)

    def query(self, entry: Entry, *, verified: bool = False) -> Query:
        """An entry that holds, as a query of this run."""
        query = entry.query("verified" if verified else "locked", self._keys(entry) or {})
        if entry.edited:
            # The reading, the plan and the columns described the old SQL.
            given = self.planning.given(entry.sql, self.occasion, query)
            query = dataclasses.replace(given, source=query.source, kind=entry.kind)
        if entry.edited or not entry.fingerprint:
            query = dataclasses.replace(
                query, unreviewed=entry.source == "model", approved_by=None, approved_at=None
            )
        return query

    def sealed(self, request: Request, query: Query, author: Author) -> Entry:
        """A new entry for `query`, with today's fingerprint."""
        ids = {key: self.id(self.requests[key]) for key in antecedents(query)}
        portable = renamed(query, ids)
        uses, definitions = self.fingerprints.used_by(query, request.text)
        worded = self.planning.as_worded(request, query, self.earlier(request), self.occasion)
        is_fiscal = _FISCAL.search(json.dumps(worded.plan) if worded.plan else query.sql)
        entry = Entry(
            placeholder=request.text,
            context=self.meaning(request).context,
            source=author,
            unreviewed=author == "model" and not query.approved_by,
            approved_by=query.approved_by,
            approved_at=query.approved_at,
            warnings=query.warnings,
            meanings=query.meanings,
            reading=query.reading,
            over_metrics=query.over_metrics,
            sql=query.sql,
            parameters=portable.bindings,
            leans_on=portable.leans_on,
            kind=query.kind,
            event_time=query.event_time,
            columns=query.fields,
            plan=portable.plan,
            assumes=query.assumes,
            uses=uses,
            definitions=definitions,
            fiscal_year_start=self.occasion.fiscal_year_start if is_fiscal else None,
            checksum=sql_digest(query.sql, query.bindings),
        )
        fingerprint = self._fingerprint(entry, {name: key for key, name in ids.items()})
        return dataclasses.replace(entry, made_for=self._made_for(entry), fingerprint=fingerprint)

    def knows(self, keys: Sequence[str]) -> bool:
        """Whether each of these earlier requests has a query."""
        return all(isinstance(self.outcomes.get(key), Query) for key in keys)

    def _best(self, name: str) -> Entry | None:
        holding = [entry for entry in self.contents.under(name) if self.holds(entry)]
        if len(holding) > 1:
            return max(holding, key=lambda entry: (self.is_ours(entry), entry.approved_at or ""))
        return holding[0] if holding else None

    def _made_for(self, entry: Entry) -> tuple[str, ...]:
        taught = self.fingerprints.taught(entry)
        names = [f"{name} means {words}" for name, words in sorted(taught.items())]
        start = self.occasion.fiscal_year_start
        fiscal = start != 1 and self.fingerprints.is_fiscal(entry)
        return (*self._place, *names, *[f"fiscal year from month {start}"] * fiscal)

    def _keys(self, entry: Entry) -> dict[str, str] | None:
        """The request behind each id that `entry` names, or None if one has no query."""
        if not entry.antecedents:
            return {}
        known = {self.id(self.requests[key]): key for key in self.outcomes if self.knows([key])}
        if not known.keys() >= set(entry.antecedents):
            return None
        return {name: known[name] for name in entry.antecedents}

    def _fingerprint(self, entry: Entry, keys: dict[str, str]) -> str:
        queries = [self.outcomes[key] for key in keys.values()]
        before = sorted(sql_digest(q.sql, q.bindings) for q in queries if isinstance(q, Query))
        # What builds on a model's guess is made anew once the word is defined.
        before += [m.word for q in queries if isinstance(q, Query) for m in q.meanings]
        return digest(self.fingerprints.of(entry, self.occasion), before)
