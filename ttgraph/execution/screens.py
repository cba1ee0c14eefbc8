"""A first look for trouble: one scan of each table, over the periods that the run reads.

It ignores every other condition, so it serves all the figures of a report, and all the reports of
a batch. Only where it finds something are a query's own rows counted.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ttgraph.errors import QueryError
from ttgraph.execution.conditions import Tests, any_of, where
from ttgraph.execution.probing import MOST_ROWS, Probe
from ttgraph.sources import Table


@dataclass(frozen=True, order=True)
class Look:
    """An expression on the table named `t`, whose different values are wanted."""

    table: str
    output: str
    window: Tests
    join: str = ""


class Screens:
    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self._seen: dict[Look, set[Any] | QueryError | None] = {}

    def look(self, table: Table, output: str, window: Tests, join: str = "") -> Look:
        return Look(self._probe.table(table, "t"), output, window, join)

    def values(self, look: Look) -> set[Any] | None:
        """None if there are too many. They may be from further rows than were asked for."""
        self.take([look])
        seen = self._seen[look]
        if isinstance(seen, QueryError):
            raise seen
        return seen

    def take(self, looks: Iterable[Look]) -> None:
        by_table = defaultdict(list)
        for look in sorted(set(looks) - self._seen.keys()):
            by_table[look.table].append(look)
        for together in by_table.values():
            # A look at all rows must not make the others read all rows too.
            self._scan([look for look in together if look.window])
            self._scan([look for look in together if not look.window])

    def _scan(self, looks: list[Look]) -> None:
        if not looks:
            return
        outputs = list(dict.fromkeys(look.output for look in looks))
        joins = "".join(dict.fromkeys(look.join for look in looks))
        periods = where([any_of(look.window for look in looks)])
        sql = f"SELECT DISTINCT {', '.join(outputs)} FROM {looks[0].table}{joins}{periods}"
        try:
            rows = self._probe.rows(f"{sql} LIMIT {MOST_ROWS}")
        except QueryError as error:
            self._seen |= dict.fromkeys(looks, error)
            return
        if len(rows) < MOST_ROWS:
            found = {output: {row[at] for row in rows} for at, output in enumerate(outputs)}
            self._seen |= {look: found[look.output] for look in looks}
        elif len(outputs) == 1:
            self._seen |= dict.fromkeys(looks)
        else:
            for output in outputs:
                self._scan([look for look in looks if look.output == output])
