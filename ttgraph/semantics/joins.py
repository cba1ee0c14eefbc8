"""The graph of keys between tables, and the way through it from one table to another."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from ttgraph.semantics.refusal import Ambiguity, Refusal

UP = 4
DOWN = 12
TURN = 12
"""For going up to a parent and down to other children, which relates rows only loosely."""
LONGEST = 90


@dataclass(frozen=True)
class Edge:
    """Many rows of `child` to one of `parent`."""

    child: str
    columns: tuple[str, ...]
    parent: str
    references: tuple[str, ...]
    origin: Literal["declared", "defined", "inferred"] = "declared"
    many: bool = False
    """Whether the parent's side repeats too, so that neither direction leads to one row."""

    @property
    def name(self) -> str:
        return f"{self.child}.{self.columns[0]}"


@dataclass(frozen=True)
class Step:
    edge: Edge
    forward: bool
    """Whether it goes from the child to the parent."""

    @property
    def up(self) -> bool:
        """Whether it leads to at most one row."""
        return self.forward and not self.edge.many

    @property
    def source(self) -> str:
        return self.edge.child if self.forward else self.edge.parent

    @property
    def target(self) -> str:
        return self.edge.parent if self.forward else self.edge.child

    @property
    def source_columns(self) -> tuple[str, ...]:
        return self.edge.columns if self.forward else self.edge.references

    @property
    def target_columns(self) -> tuple[str, ...]:
        return self.edge.references if self.forward else self.edge.columns


Path = tuple[Step, ...]
_Routes = dict[str, tuple[float, list[Path]]]


class TwoWays(Ambiguity):
    """Two keys lead to one table, and the data show them to differ."""

    def __init__(self, edges: tuple[Edge, Edge], reason: str) -> None:
        super().__init__(reason)
        self.edges = edges


class Joins:
    def __init__(self, edges: Iterable[Edge], agree: Callable[[Path, Path], bool]) -> None:
        """`agree` tells whether two ways up lead every row to the same row."""
        self._agree = cache(agree)
        self.edges = tuple(edges)
        self._steps: dict[str, list[Step]] = defaultdict(list)
        for edge in self.edges:
            if edge.child != edge.parent:
                self._steps[edge.child].append(Step(edge, forward=True))
                self._steps[edge.parent].append(Step(edge, forward=False))
        self._keys = {(e.child, e.columns[0]): e for e in self.edges if len(e.columns) == 1}
        self._routes: dict[tuple[str, frozenset[str]], _Routes] = {}

    def steps(self, table: str) -> list[Step]:
        return self._steps.get(table, [])

    def key(self, table: str, column: str) -> Edge | None:
        """The edge that this one column is the key of."""
        return self._keys.get((table, column))

    def path(self, start: str, goal: str, via: Iterable[str] = ()) -> Path:
        """The one best way. `via` names tables and keys to prefer."""
        paths = self._from(start, frozenset(via)).get(goal, (0, []))[1]
        if not paths:
            raise Refusal(
                f"No key joins {start} to {goal}. Add one under relationships in the definitions."
            )
        if len(paths) > 1 and not self._are_alike(paths):
            first, second = next((a, b) for a, b in zip(*paths[:2], strict=False) if a != b)
            raise TwoWays(
                (first.edge, second.edge),
                f"{start} joins {goal} in two ways, by {first.edge.name} and by "
                f'{second.edge.name}. Say which, as in "by {first.target} {goal}", or list the '
                "one to prefer under relationships in the definitions.",
            )
        return paths[0]

    def _are_alike(self, paths: list[Path]) -> bool:
        back = [tuple(Step(s.edge, not s.forward) for s in reversed(path)) for path in paths]
        return any(
            all(step.up for path in ways for step in path) and self._agree(*ways)
            for ways in (paths, back)
        )

    def distance(self, start: str, goal: str) -> float | None:
        route = self._from(start, frozenset()).get(goal)
        return route[0] if route else None

    def is_above(self, table: str, other: str, via: Iterable[str] = ()) -> bool:
        """Whether each row of `other` has at most one row of `table`."""
        route = self._from(other, frozenset(via)).get(table)
        return route is not None and all(step.up for step in route[1][0])

    def near(self, table: str) -> list[str]:
        """The tables that it joins, nearest first, beginning with itself."""
        return list(self._from(table, frozenset()))

    def _from(self, start: str, via: frozenset[str]) -> _Routes:
        routes = self._routes.get((start, via))
        if routes is None:
            if len(self._routes) > 5000:
                self._routes = {}
            routes = self._routes[start, via] = self._search(start, via)
        return routes

    def _search(self, start: str, via: frozenset[str]) -> _Routes:
        routes: _Routes = {}
        queue: list[tuple[float, int, str, Path]] = [(0, 0, start, ())]
        pushed = 0
        while queue:
            cost, _, table, path = heapq.heappop(queue)
            best, paths = routes.setdefault(table, (cost, []))
            if cost > best or len(paths) == 2:
                continue
            paths.append(path)
            for step in self.steps(table):
                total = cost + _cost(step, path, via)
                if step.target not in routes and total <= LONGEST:
                    pushed += 1
                    heapq.heappush(queue, (total, pushed, step.target, (*path, step)))
        return routes


def _cost(step: Step, before: Path, via: frozenset[str]) -> float:
    cost: float = UP if step.up else DOWN + (TURN if before and before[-1].up else 0)
    cost -= 0.25 * (step.edge.origin == "defined")
    if step.edge.name in via:
        return cost / 8
    return cost / 4 if {step.source, step.target} <= via else cost
