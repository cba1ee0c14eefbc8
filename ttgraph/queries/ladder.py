"""From a request to a query: the first rung that answers wins.

The rungs are the author's SQL, the lock file, an approved query, the planner and the model.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ttgraph.errors import QueryError, StoreError
from ttgraph.language import language_of, say
from ttgraph.logs import get_logger
from ttgraph.plans import Declined, Occasion, Query
from ttgraph.queries import approving, parameters
from ttgraph.queries.approved import ApprovedQueries
from ttgraph.queries.fingerprint import Fingerprints
from ttgraph.queries.lock_entry import Entry, antecedents
from ttgraph.queries.lock_keeper import merged
from ttgraph.queries.lock_upgrade import Upgrade, upgraded
from ttgraph.queries.lock_walk import Walk
from ttgraph.queries.lockfile import Contents, LockFile
from ttgraph.queries.model.attempt import Attempt
from ttgraph.queries.own_sql import built_on, with_warning
from ttgraph.queries.planning import Earlier, Planning
from ttgraph.queries.scoping import check_scope
from ttgraph.queries.standing import Standing, standings
from ttgraph.reading import Request
from ttgraph.semantics import Definitions, Meaning
from ttgraph.settings import SqlSettings

if TYPE_CHECKING:
    from ttgraph.context import Scope
    from ttgraph.models import Embedder
    from ttgraph.queries.model.rung import ModelRung
    from ttgraph.queries.sections import Sections
    from ttgraph.reading import Planner
    from ttgraph.sources import Source

Outcomes = Mapping[str, Query | Declined]


@dataclass(frozen=True)
class Origin:
    """Where a ladder's data and definitions come from."""

    source: str | None = None
    """Its name under `sources`."""
    definitions: Path | None = None

    def described(self, lock: LockFile | None) -> list[str]:
        """In words that are the same in every copy of the project."""
        if self.source or self.definitions is None:
            return [f"source {self.source}"] * bool(self.source)
        path = self.definitions.absolute()
        is_beside = lock is None or path.parent == lock.path.absolute().parent
        return [path.name if is_beside else f"{path.parent.name}/{path.name}"]


class Ladder:
    """Cheap to build, and safe to share between threads."""

    def __init__(
        self,
        source: "Source",
        definitions: Definitions,
        settings: SqlSettings,
        approved: ApprovedQueries | None = None,
        origin: Origin | None = None,
        embedder: "str | Embedder | None" = None,
    ) -> None:
        self._embedder = embedder
        self.source = source
        self.definitions = definitions
        self.settings = settings
        self.origin = origin or Origin()
        self._approved = approved
        self._planning = Planning(source, definitions)
        self._last_upgrade: tuple[object, Upgrade] | None = None

    @property
    def planner(self) -> "Planner":
        return self._planning.planner

    def resolve(
        self,
        requests: Sequence[Request],
        occasion: Occasion,
        lock: LockFile | None = None,
        *,
        locked_only: bool = False,
        known: Mapping[str, Query | Declined] = {},
    ) -> dict[str, Query | Declined]:
        """Each request's query from every rung but the model, unless it is already `known`."""
        contents, gaps = self._contents(requests, occasion, lock, locked_only)
        walk = self._walk(requests, occasion, lock, contents)
        outcomes: dict[str, Query | Declined] = {}
        for request in requests:
            try:
                outcome = known.get(request.key) or self._climb(request, walk, locked_only, gaps)
                if isinstance(outcome, Query):
                    check_scope(outcome, request, occasion)
                    outcome = with_warning(outcome, request, walk)
            except QueryError as error:
                outcome = Declined(str(error), final=True)
            except (LookupError, AssertionError, AttributeError, TypeError) as error:
                # A fault of ours in reading one request must not cost the report its others.
                get_logger(__name__).error("unread", request=request.text, error=repr(error))
                outcome = Declined(say(_language(request), "reader_fault"), final=True)
            outcomes[request.key] = outcome
            walk.settle(request, outcome)
        return outcomes

    def depends_on(
        self, requests: Sequence[Request], outcomes: Outcomes, occasion: Occasion
    ) -> dict[str, tuple[str, ...]]:
        """The keys that each request must wait for, given what `resolve` returned."""
        walk = self._walk(requests, occasion)
        waits = {}
        for request in requests:
            outcome = outcomes[request.key]
            if isinstance(outcome, Query):
                waits[request.key] = antecedents(outcome)
            elif outcome.final:
                waits[request.key] = ()
            else:
                resolved = self._planning.context(request, walk.earlier(request), occasion)
                waits[request.key] = (*resolved.leans_on, *filter(None, [request.inside]))
            walk.settle(request, outcome)
        return waits

    def matched(
        self, outcomes: Iterable[Query | Declined], occasion: Occasion, language: str = "en"
    ) -> tuple[Occasion, list[str]]:
        """`occasion` with its parameters as they are stored, and warnings. Others are refused."""
        queries = [outcome for outcome in outcomes if isinstance(outcome, Query)]
        return parameters.matched(queries, occasion, self._planning, language)

    def lacking(
        self, requests: Sequence[Request], outcomes: Outcomes, occasion: Occasion
    ) -> list[Request]:
        """The requests that stand for a parameter which was not given."""
        return parameters.lacking(requests, outcomes, occasion, self._planning)

    def meanings(
        self, request: Request, earlier: Earlier, occasion: Occasion
    ) -> tuple[Meaning, ...]:
        """What the words that a request was declined for may mean: word by word, best first."""
        walk = self._after(earlier, request, occasion)
        found = self.planner.meanings(request, occasion, walk.earlier(request))
        return tuple(meaning for meanings in found.values() for meaning in meanings)

    def choices(
        self, name: str, outcomes: Iterable[Query | Declined], occasion: Occasion, most: int
    ) -> list[str]:
        """The stored values that a parameter can take, or none if they are over `most`."""
        queries = [outcome for outcome in outcomes if isinstance(outcome, Query)]
        return parameters.choices(name, queries, occasion, self._planning, most)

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
        """One try. An `Attempt` failed, and may be sent back in `attempts`."""
        walk = self._after(earlier, request, occasion)
        resolved = self._planning.context(request, walk.earlier(request), occasion)
        if (resolved.leans_on or request.inside) and not attempts:
            # What it leans on may have a query by now.
            planned = self._plan(request, walk)
            if isinstance(planned, Query) or planned.final:
                return planned
        before = walk.earlier(request)

        def answer(one: Request, on: Occasion) -> Query | Declined | Attempt:
            made = self._model.answer(one, resolved, before, on, scope, attempts)
            return replace(made, borrowed=resolved.borrowed) if isinstance(made, Query) else made

        if request.inside or request.encloses or request.rows:
            return self._planning.in_sections(request, before, occasion, answer)
        return answer(request, occasion)

    def sections(self, request: Request, earlier: Earlier) -> "Sections":
        """The sections around a request. Raises `Refusal` if their rows are not known."""
        return self._planning.sections(request, earlier)

    def verified(self, query: Query, occasion: Occasion) -> Query:
        """The approved query with the same plan as `query`, or else `query` itself."""
        return approving.verified(query, "", self._walk((), occasion), self._approved)

    def given(self, sql: str, occasion: Occasion, shown: Query | None = None) -> Query:
        """A person's own SQL as a query. It may use the parameters of the one that was `shown`."""
        return self._planning.given(sql, occasion, shown)

    def keep(
        self, lock: LockFile, requests: Sequence[Request], queries: Outcomes, occasion: Occasion
    ) -> None:
        """Write the entries of `queries`, which ran. A request that failed is left out of them."""
        walk = self._walk(requests, occasion, lock, lock.read())
        made = approving.entries_for(queries, walk, self._approved)
        if made or walk.contents.entries:
            lock.update(lambda now: merged(now, made, walk))

    def approve(
        self,
        shown: Mapping[str, str | None],
        by: str,
        requests: Sequence[Request],
        queries: Mapping[str, Query],
        occasion: Occasion,
        lock: LockFile | None = None,
        *,
        everywhere: bool = False,
    ) -> dict[str, Query]:
        """Record that `by` approved exactly some of `queries`, and return those marked so.

        `shown` has their keys, each with the SQL that the review began with. `requests` are all of
        the template's. A person's own SQL is kept for this template alone, unless `everywhere`.
        """
        approved = approving.marked(shown, by, requests, queries, occasion)

        self._contents(requests, occasion, lock, locked_only=False)
        walk, made = self._walk(requests, occasion), approving.NOTHING

        def record(now: Contents) -> Contents:
            nonlocal walk, made
            walk = self._walk(requests, occasion, lock, now)
            made = approving.entries_for({**queries, **approved}, walk, self._approved, shown)
            return merged(now, made, walk, {walk.id(walk.requests[key]) for key in shown})

        if lock:
            lock.update(record)
        else:
            record(Contents())
        if self._approved:
            approving.remember(shown, made, walk, self._approved, everywhere=everywhere)
        return approved

    def forget(
        self, request: Request, occasion: Occasion, lock: LockFile, requests: Sequence[Request]
    ) -> None:
        """Drop the entry and the approval of `request`, so that the next run makes it anew."""
        walk = self._settled(requests, self.resolve(requests, occasion, lock), occasion, lock)
        approving.forget(request, walk, lock, self._approved)

    def withdraw(
        self,
        key: str,
        requests: Sequence[Request],
        outcomes: Outcomes,
        occasion: Occasion,
        lock: LockFile | None = None,
    ) -> None:
        """Take back the approval of one of `outcomes`, everywhere. Its query stays."""
        self._contents(requests, occasion, lock, locked_only=False)
        walk = self._settled(requests, outcomes, occasion, lock)
        approving.withdraw(walk.requests[key], walk, lock, self._approved)

    def standings(
        self,
        requests: Sequence[Request],
        outcomes: Outcomes,
        occasion: Occasion,
        lock: LockFile,
        language: str,
    ) -> dict[str, Standing]:
        return standings(outcomes, self._walk(requests, occasion, lock, lock.read()), language)

    def _after(self, earlier: Earlier, request: Request, occasion: Occasion) -> Walk:
        walk = self._walk([*(other for other, _ in earlier), request], occasion)
        for other, outcome in earlier:
            walk.settle(other, outcome)
        return walk

    def _settled(
        self,
        requests: Sequence[Request],
        outcomes: Outcomes,
        occasion: Occasion,
        lock: LockFile | None,
    ) -> Walk:
        walk = self._walk(requests, occasion, lock, lock.read() if lock else None)
        for each in requests:
            walk.settle(each, outcomes.get(each.key))
        return walk

    def _climb(
        self, request: Request, walk: Walk, locked_only: bool, gaps: Mapping[str, Entry]
    ) -> Query | Declined:
        if self._planning.is_sql(request):
            return self._planning.typed(request, lambda: walk.earlier(request), walk.occasion)
        if entry := walk.entry(request):
            return walk.query(entry)
        lapsed = walk.lapsed(request)
        ours = gaps.get(request.key) or next(filter(walk.is_ours, lapsed), None)
        if locked_only or (ours and ours.source == "person"):
            return _not_locked(request, ours or next(iter(lapsed), None))
        outcome = approving.by_words(request, walk, self._approved) or self._plan(request, walk)
        if isinstance(outcome, Declined):
            return outcome
        if outcome.source == "planner":
            outcome = approving.verified(outcome, request.text, walk, self._approved)
        if others := next((each for each in lapsed if each.source == "person"), None):
            made_for = ", ".join(others.made_for)
            said = say(_language(request), "others_sql", question=request.text, made_for=made_for)
            outcome = replace(outcome, warnings=(*outcome.warnings, said))
        return outcome

    def _plan(self, request: Request, walk: Walk) -> Query | Declined:
        planned = self._planning.plan(request, walk.earlier(request), walk.occasion)
        if isinstance(planned, Declined):
            # Which key or reading is meant is for a person to say. A model could only guess.
            return replace(planned, final=True) if planned.ways or planned.plans else planned
        return built_on(replace(planned, borrowed=walk.borrowed(request)), walk)

    def _contents(
        self,
        requests: Sequence[Request],
        occasion: Occasion,
        lock: LockFile | None,
        locked_only: bool,
    ) -> tuple[Contents, Mapping[str, Entry]]:
        """The lock file with what it has of version 1 taken over, and `Upgrade.gaps`."""
        contents = lock.read() if lock else Contents()
        if lock is None or contents.older is None:
            return contents, {}
        walk, older = self._walk(requests, occasion, lock, contents), contents.older
        # The reports of a locked batch all need the same, and none of them may write it down.
        case = (contents, walk.shortcut, occasion.fiscal_year_start, locked_only)
        last = self._last_upgrade
        upgrade = last[1] if last and last[0] == case else upgraded(walk, older, locked=locked_only)
        self._last_upgrade = case, upgrade
        if locked_only:
            return replace(contents, entries=contents.entries | upgrade.made), upgrade.gaps

        def taken_over(now: Contents) -> Contents:
            left = {name: e for name, e in older.entries.items() if name not in upgrade.done}
            rest = replace(now, older=now.older and replace(older, entries=left))
            return merged(rest, list(upgrade.made.items()), walk)

        if upgrade.done:
            self._last_upgrade = None
            with suppress(StoreError):
                lock.update(taken_over)
            contents = taken_over(contents)
        return contents, upgrade.gaps

    def _walk(
        self,
        requests: Sequence[Request],
        occasion: Occasion,
        lock: LockFile | None = None,
        contents: Contents | None = None,
    ) -> Walk:
        place = self.origin.described(lock)
        contents = contents or Contents()
        return Walk(requests, occasion, contents, self._fingerprints, self._planning, place)

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        return Fingerprints(self.source.catalog, self.definitions, self.source.dialect)

    @cached_property
    def _model(self) -> "ModelRung":
        from ttgraph.queries.model.rung import ModelRung

        return ModelRung(
            self._planning, self.settings, self._approved, self._fingerprints, self._embedder
        )


def _language(request: Request) -> str:
    return language_of(request.text)


def _not_locked(request: Request, entry: Entry | None) -> Declined:
    why = "not_locked" if entry is None else "own_lapsed" if entry.source == "person" else "lapsed"
    return Declined(say(_language(request), why), final=True)
