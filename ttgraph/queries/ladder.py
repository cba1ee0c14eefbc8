"""From a request to a query: the first rung that answers wins.

The rungs are the author's SQL, the lock file, an approved query, the planner and the model.
"""

import dataclasses
import threading
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from ttgraph.errors import InputError, QueryError
from ttgraph.plans import Declined, Occasion, Query, bindings_for
from ttgraph.queries.approved import ApprovedQueries, PeriodUse, plan_key
from ttgraph.queries.fingerprint import Fingerprints
from ttgraph.queries.lock_dates import dates_written_in
from ttgraph.queries.lock_entry import Author, Entry, antecedents
from ttgraph.queries.lock_keeper import merged
from ttgraph.queries.lock_walk import Earlier, Walk, settled
from ttgraph.queries.lockfile import Contents, LockFile
from ttgraph.queries.model.attempt import Attempt
from ttgraph.queries.scoping import check_scope, restricted
from ttgraph.reading import Request
from ttgraph.semantics import Definitions
from ttgraph.settings import SqlSettings
from ttgraph.sources import guard

if TYPE_CHECKING:
    from ttgraph.context import Scope
    from ttgraph.queries.model.rung import ModelRung
    from ttgraph.reading import Planner, Resolved
    from ttgraph.sources import Source

Outcomes = Mapping[str, Query | Declined]


class Ladder:
    """Cheap to build, and safe to share between threads."""

    def __init__(
        self,
        source: "Source",
        definitions: Definitions,
        settings: SqlSettings,
        approved: ApprovedQueries | None = None,
    ) -> None:
        self.source = source
        self.definitions = definitions
        self.settings = settings
        self._approved = approved
        self._planner: Planner | None = None
        self._building = threading.Lock()

    @property
    def planner(self) -> "Planner":
        """Built at its first use, which a fully locked run never makes."""
        with self._building:
            if self._planner is None:
                from ttgraph.reading import Planner

                self._planner = Planner(self.source, self.definitions)
            return self._planner

    def resolve(
        self,
        requests: Sequence[Request],
        occasion: Occasion,
        lock: LockFile | None = None,
        *,
        locked_only: bool = False,
    ) -> dict[str, Query | Declined]:
        """Each request's query from every rung but the model. None of them is run."""
        walk = self._walk(requests, occasion, lock.read() if lock else Contents())
        outcomes: dict[str, Query | Declined] = {}
        for request in requests:
            try:
                outcome = self._climb(request, walk, locked_only)
                if isinstance(outcome, Query):
                    check_scope(outcome, request, occasion)
            except QueryError as error:
                outcome = Declined(str(error), final=True)
            outcomes[request.key] = outcome
            walk.settle(request, outcome)
        return outcomes

    def depends_on(
        self, requests: Sequence[Request], outcomes: Outcomes, occasion: Occasion
    ) -> dict[str, tuple[str, ...]]:
        """The keys that each request must wait for, given what `resolve` returned."""
        walk = self._walk(requests, occasion, Contents())
        waits = {}
        for request in requests:
            outcome = outcomes[request.key]
            if isinstance(outcome, Query):
                waits[request.key] = antecedents(outcome)
            elif outcome.final:
                waits[request.key] = ()
            else:
                waits[request.key] = self._context(request, walk.earlier, occasion).leans_on
            walk.settle(request, outcome)
        return waits

    def max_repairs(self, complexity: str = "medium") -> int:
        return self.settings.repairs.at(complexity)

    def ask_model(
        self,
        request: Request,
        earlier: Earlier,
        occasion: Occasion,
        scope: "Scope",
        attempts: Sequence[Attempt] = (),
    ) -> Query | Declined | Attempt:
        """At most one model call. An `Attempt` failed, and may be sent back in `attempts`."""
        earlier = [(other, settled(outcome)) for other, outcome in earlier]
        resolved = self._context(request, earlier, occasion)
        if resolved.leans_on and not attempts:
            # What it leans on may have a query by now.
            planned = self._plan(request, earlier, occasion)
            if isinstance(planned, Query) or planned.final:
                return planned
        return self._model.answer(request, resolved, occasion, scope, attempts)

    def verified(self, query: Query, occasion: Occasion) -> Query:
        """The approved query with the same plan as `query`, or else `query` itself."""
        if self._approved is None or query.plan is None:
            return query
        for entry in self._approved.by_plan(plan_key(query.plan, query.bindings)):
            if self._walk((), occasion, Contents()).holds(entry):
                return dataclasses.replace(
                    query,
                    sql=entry.sql,
                    source="verified",
                    unreviewed=False,
                    approved_by=entry.approved_by,
                    approved_at=entry.approved_at,
                )
        return query

    def keep(
        self, lock: LockFile, requests: Sequence[Request], queries: Outcomes, occasion: Occasion
    ) -> None:
        """Write the entries of `queries`, which ran. A request that failed is left out of them."""
        self._write(lock, requests, queries, occasion)

    def given(self, sql: str, shown: Query | None = None) -> Query:
        """A person's own SQL as a query. It may use the parameters of the one that was `shown`."""
        guard.check(sql, self.source.dialect)
        known = shown.bindings if shown else {}
        named = bindings_for(sql, self.source.dialect)
        return Query(sql, "explicit", {name: known.get(name, b) for name, b in named.items()})

    def approve(
        self,
        request: Request,
        query: Query,
        occasion: Occasion,
        by: str,
        lock: LockFile | None = None,
        requests: Sequence[Request] = (),
        queries: Outcomes | None = None,
    ) -> Query:
        """Record that `by` approved exactly `query`, and return it marked so.

        For a placeholder, `requests` are all of its template's and `queries` what they got.
        """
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
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        approved = dataclasses.replace(query, unreviewed=False, approved_by=by, approved_at=now)
        if not self._is_sql(request):
            queries = {**(queries or {}), request.key: approved}
            self._write(lock, requests or [request], queries, occasion, approving=request)
        return approved

    def forget(
        self, request: Request, occasion: Occasion, lock: LockFile, requests: Sequence[Request]
    ) -> None:
        """Drop the entry and the approval of `request`, so that the next run makes it anew."""
        outcomes = self.resolve(requests, occasion, lock)
        walk = self._walk(requests, occasion, lock.read())
        for each in requests:
            walk.settle(each, outcomes[each.key])
        meaning, query = walk.meaning(request), outcomes[request.key]
        if self._approved:
            plan = plan_key(query.plan, query.bindings) if isinstance(query, Query) else None
            self._approved.remove(meaning.words, occasion.period is not None, plan)

        def without(contents: Contents) -> Contents:
            entries = {name: e for name, e in contents.entries.items() if name != meaning.id}
            return Contents(entries, contents.shortcuts)

        lock.update(without)

    def _climb(self, request: Request, walk: Walk, locked_only: bool) -> Query | Declined:
        if self._is_sql(request):
            return self.given(request.text)
        entry = walk.entry(request)
        if entry and walk.holds(entry):
            return walk.query(entry)
        if locked_only or (entry and entry.source == "person"):
            return _not_locked(entry)
        if self._approved and not self._approved.is_empty():
            words = walk.meaning(request).words
            for kept in self._approved.by_words(words, walk.occasion.period is not None):
                if kept.source != "planner" and walk.holds(kept):
                    return walk.query(kept, verified=True)
        planned = self._plan(request, walk.earlier, walk.occasion)
        return self.verified(planned, walk.occasion) if isinstance(planned, Query) else planned

    def _write(
        self,
        lock: LockFile | None,
        requests: Sequence[Request],
        queries: Outcomes,
        occasion: Occasion,
        approving: Request | None = None,
    ) -> None:
        seen = lock.read() if lock else Contents()
        walk = self._walk(requests, occasion, seen)
        made: dict[str, Entry] = {}
        for request in requests:
            query = queries.get(request.key)
            if isinstance(query, Query) and request == approving:
                entry = walk.sealed(request, query, self._author(request, query, walk))
                made[walk.id(request)] = entry
                self._remember(entry, walk.meaning(request).words, occasion)
            elif isinstance(query, Query) and self._lacks_entry(request, query, walk):
                entry = walk.sealed(request, query, self._author(request, query, walk))
                made.setdefault(walk.id(request), entry)
            walk.settle(request, query)
        if lock and (made or seen.entries):
            shortcut = (walk.shortcut, [walk.id(request) for request in requests])
            forced = walk.id(approving) if approving else None
            lock.update(lambda now: merged(now, made, seen, shortcut, requests, forced))

    def _lacks_entry(self, request: Request, query: Query, walk: Walk) -> bool:
        if self._is_sql(request) or not walk.knows(antecedents(query)):
            return False
        entry = walk.entry(request)
        if query.source == "locked":
            # A person's edit is sealed once it has run.
            if not entry or entry.sql != query.sql or (entry.fingerprint and not entry.edited):
                return False
        elif entry and walk.holds(entry):
            return False
        return not dates_written_in(query, request, walk.occasion)

    def _author(self, request: Request, query: Query, walk: Walk) -> Author:
        if query.source in ("planner", "model"):
            return "model" if query.source == "model" else "planner"
        kept = [walk.entry(request)] if query.source == "locked" else []
        if query.source == "verified" and self._approved:
            has_period = walk.occasion.period is not None
            kept += self._approved.by_words(walk.meaning(request).words, has_period)
        for entry in kept:
            if entry and entry.sql == query.sql and (entry.source == "model" or not entry.edited):
                return entry.source
        return "planner" if query.plan else "person"

    def _remember(self, entry: Entry, words: str, occasion: Occasion) -> None:
        # What refers to another placeholder means nothing outside its template.
        if self._approved is None or any(b.kind == "answer" for b in entry.parameters.values()):
            return
        needed = any(b.kind == "period" and not b.name for b in entry.parameters.values())
        period: PeriodUse = "needed" if needed else "any" if occasion.period else "absent"
        self._approved.add(words, period, entry)

    def _is_sql(self, request: Request) -> bool:
        return guard.is_sql(request.text, self.source.catalog)

    def _plan(self, request: Request, earlier: Earlier, occasion: Occasion) -> Query | Declined:
        from ttgraph.reading import plan_in_context

        if request.surroundings is None:
            planned = self.planner.plan(request, occasion)
        else:
            planned = plan_in_context(request, earlier, self.planner, occasion)
        if isinstance(planned, Declined):
            return planned
        return restricted(planned, request, occasion, self.planner)

    def _context(self, request: Request, earlier: Earlier, occasion: Occasion) -> "Resolved":
        from ttgraph.reading import Resolved, resolve_context

        if request.surroundings is None or self._is_sql(request):
            return Resolved(request.text)
        return resolve_context(request, earlier, self.planner, occasion)

    def _walk(self, requests: Sequence[Request], occasion: Occasion, contents: Contents) -> Walk:
        return Walk(
            requests,
            occasion,
            contents,
            self._fingerprints,
            lambda request, earlier: self._context(request, earlier, occasion),
        )

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        return Fingerprints(self.source.catalog, self.definitions, self.source.dialect)

    @cached_property
    def _model(self) -> "ModelRung":
        from ttgraph.queries.model.rung import ModelRung

        return ModelRung(self.planner, self.settings, self._approved, self._fingerprints)


def _not_locked(entry: Entry | None) -> Declined:
    if entry is None:
        reason = "It is not in the lock file. Run the template once without --locked."
    elif entry.source == "person":
        reason = (
            "A column, definition or earlier answer has changed since its SQL was given. Give "
            "the SQL again with `ttgraph review`, or delete its entry in the lock file."
        )
    else:
        reason = (
            "Its entry in the lock file has lapsed: a column, definition or earlier answer that "
            "it uses has changed. Run the template once without --locked."
        )
    return Declined(reason, final=True)
