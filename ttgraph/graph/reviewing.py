"""A template's queries, run and open to a person's approval."""

from pathlib import Path

from ttgraph.graph.results import PlaceholderResult, placeholder_of, trace_of
from ttgraph.nodes import (
    Item,
    Job,
    State,
    approve,
    failed,
    give_sql,
    item_under,
    items_of,
    try_once,
    typed,
)
from ttgraph.queries import Ladder, LockFile


class Review:
    """What `Agent.review` returns. Approving a placeholder approves the SQL that it shows here."""

    def __init__(self, state: State, ladder: Ladder) -> None:
        self._job, self._items, self._ladder = typed(Job, state["job"]), items_of(state), ladder
        self.trace = trace_of(state)

    @property
    def placeholders(self) -> list[PlaceholderResult]:
        return [placeholder_of(item) for item in self._items.values()]

    def approve(self, *keys: str, by: str, everywhere: bool = False) -> None:
        """Record, in the lock file, that `by` approved these placeholders' queries.

        With `everywhere`, your own SQL also answers the same words anywhere else.
        """
        approve(self._items, keys, by, self._job, self._ladder, everywhere=everywhere)

    def try_sql(self, key: str, sql: str) -> PlaceholderResult:
        """Run your own SQL for a placeholder. Nothing is stored until it is approved."""
        items = self._items
        give_sql(items, key, sql, self._job, self._ladder)
        for each, item in items.items():
            if item.filled is None:
                waited = {other: items[other].filled for other in item.waits_for}
                answers = {k: f.result for k, f in waited.items() if f and f.result}
                items[each] = try_once(item, self._job, self._ladder, None, answers=answers)
        return placeholder_of(items[key])

    def forget(self, key: str) -> None:
        """Drop a placeholder's lock entry and approval, so that the next run makes it anew."""
        item = item_under(self._items, key)
        requests = [each.request for each in self._items.values()]
        lock = LockFile.beside(Path(self._job.template or ""))
        self._ladder.forget(item.request, self._job.occasion, lock, requests)
        self._items[key] = failed(Item(item.request), "Its query was dropped. Run it again.")
