"""A template's queries, run and open to a person's approval."""

from dataclasses import asdict, replace
from pathlib import Path

from ttgraph.documents import load_template
from ttgraph.graph.results import PlaceholderResult, placeholder_of, trace_of
from ttgraph.nodes import (
    Item,
    Job,
    Services,
    State,
    approve,
    failed,
    give_sql,
    item_under,
    items_of,
    outcomes_of,
    read_again,
    run_again,
    typed,
    withdraw,
)
from ttgraph.queries import Ladder, LockFile, Standing
from ttgraph.semantics import Meaning


class Review:
    """What `Agent.review` returns. Approving a placeholder approves the SQL that it shows here.

    What is done to a placeholder is done to all that share its `entry`.
    """

    def __init__(self, state: State, services: Services) -> None:
        self._state, self._services = state, services
        self._job, self._items = typed(Job, state["job"]), items_of(state)
        self._lock = LockFile.beside(Path(self._job.template or ""))
        self._standings = self._find_standings()
        self.trace = trace_of(state)
        self.template = load_template(Path(self._job.template or ""), services.settings.documents)

    @property
    def placeholders(self) -> list[PlaceholderResult]:
        return [self._shown(key) for key in self._items]

    @property
    def run(self) -> tuple[Job, dict[str, Item]]:
        """What was asked for, and each placeholder as it now stands."""
        return self._job, self._items

    def approve(self, *keys: str, by: str, everywhere: bool = False) -> None:
        """Record, in the lock file, that `by` approved these placeholders' queries.

        With `everywhere`, your own SQL also answers the same words anywhere else.
        """
        approve(
            self._items, self._sharing(*keys), by, self._job, self._ladder, everywhere=everywhere
        )

    def withdraw(self, key: str) -> None:
        """Take back a placeholder's approval, and keep its query."""
        withdraw(self._items, self._sharing(key), self._job, self._ladder)

    def try_sql(self, key: str, sql: str) -> PlaceholderResult:
        """Run your own SQL for a placeholder. Nothing is stored until it is approved."""
        for each in self._sharing(key):
            give_sql(self._items, each, sql, self._job, self._ladder)
        self._run_the_rest()
        return self._shown(key)

    def define(self, meaning: Meaning) -> None:
        """As `Agent.define`, and run the placeholders that this changes."""
        self._services.define_in(self._state, meaning)
        read_again(self._items, self._job, self._ladder)
        self._run_the_rest()
        self._standings = self._find_standings()

    def forget(self, key: str) -> None:
        """Drop a placeholder's lock entry and approval, so that the next run makes it anew."""
        request = item_under(self._items, key).request
        requests = [each.request for each in self._items.values()]
        self._ladder.forget(request, self._job.occasion, self._lock, requests)
        for each in self._sharing(key):
            dropped = Item(self._items[each].request)
            self._items[each] = failed(dropped, "Its query was dropped. Run it again.")
            self._standings[each] = Standing(self._standings[each].entry)

    @property
    def _ladder(self) -> Ladder:
        return self._services.ladder_of(self._state)

    def _shown(self, key: str) -> PlaceholderResult:
        found, standing = placeholder_of(self._items[key]), self._standings[key]
        return replace(found, **asdict(Standing(standing.entry) if found.approved_by else standing))

    def _sharing(self, *keys: str) -> list[str]:
        entries = {self._standings[item_under(self._items, k).request.key].entry for k in keys}
        return [key for key, standing in self._standings.items() if standing.entry in entries]

    def _find_standings(self) -> dict[str, Standing]:
        job, requests = self._job, [item.request for item in self._items.values()]
        outcomes = outcomes_of(self._items)
        found = self._ladder.standings(requests, outcomes, job.occasion, self._lock, job.language)
        return found | {key: Standing(key) for key, item in self._items.items() if item.stage}

    def _run_the_rest(self) -> None:
        for key, item in self._items.items():
            if item.filled is None:
                self._items[key] = run_again(item, self._items, self._state, self._services)
