"""Ranks the ways to give every word of a request one meaning."""

import time
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import pairwise

from ttgraph.language import Period
from ttgraph.plans import Measure, Occasion
from ttgraph.reading.linking.deeds import Deeds
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.lattice import UNKNOWN, Arc, Lattice, Said, holders
from ttgraph.reading.linking.lexicon import SHADOWED, Lexicon
from ttgraph.reading.linking.values import Values
from ttgraph.reading.measures import counted_by
from ttgraph.semantics import UP, Schema

BEAM = 80
CHOICES = 10
"""The most meanings that are kept for the same words."""


@dataclass(frozen=True)
class Linking:
    """One meaning for every word."""

    items: tuple[Item, ...] = ()
    cost: float = 0.0
    spread: float = 0.0
    """How far apart its tables lie."""
    tables: tuple[str, ...] = ()

    @property
    def unknown(self) -> list[Item]:
        return [item for item in self.items if item.kind == "unknown"]

    @property
    def unmatched(self) -> list[Item]:
        """Words that could be a value, or part of one, that the index lacks."""
        pairs = pairwise(self.items)
        parts = [a for a, b in pairs if a.kind in ("stage", "soft") and b.kind == "value"]
        return [item for item in self.items if item.kind in ("unknown", "text")] + parts


class Linker:
    """Holds the indexes for one language."""

    def __init__(self, schema: Schema, *, chinese: bool) -> None:
        self.schema = schema
        self.lexicon = Lexicon(schema, chinese=chinese)
        self.deeds = Deeds(schema)
        self.values = Values(schema, chinese=chinese)
        self.made_at = time.monotonic()
        # A table's labels and a report's headings are read for each of their placeholders.
        self._remembered = lru_cache(maxsize=512)(self._linkings)

    def linkings(self, said: Said, occasion: Occasion) -> list[Linking]:
        """The likeliest linkings, best first."""
        clock = occasion.as_of, occasion.period, occasion.fiscal_year_start
        return self._remembered(said, *clock)

    def _linkings(
        self, said: Said, as_of: date, period: Period | None, start: int
    ) -> list[Linking]:
        occasion = Occasion(as_of, period, fiscal_year_start=start)
        lattice = Lattice(self.schema, self.lexicon, self.deeds, self.values, said, occasion)
        found = self._best(lattice, said.near)
        # Prose is full of words that are no values.
        unmatched = [i for i in found[0].unmatched if said.voice != "prose" or not i.text.islower()]
        if unmatched and said.searches and self.values.partial and lattice.search(unmatched):
            found = self._best(lattice, said.near)
        if said.voice == "prose":
            # No grammar will choose here, and a name must not be lost for the join that it needs.
            named = _named(min(found, key=lambda linking: linking.cost))
            found = sorted(found, key=lambda linking: not named <= _named(linking))
        return found

    def _apart(self, table: str, tables: tuple[str, ...]) -> float:
        if not tables or table in tables:
            return 0.0
        distance = self.schema.joins.distance
        steps = [
            d for other in tables for d in (distance(other, table), distance(table, other)) if d
        ]
        return min(steps, default=8 * UP) / UP * 0.3

    def _pruned(self, arcs: list[Arc], anchors: tuple[str, ...]) -> list[Arc]:
        best: dict[tuple[object, ...], Arc] = {}
        for end, item in sorted(
            arcs, key=lambda arc: (arc[1].cost, arc[1].tables, arc[1].ref.column)
        ):
            key = end, item.kind, item.ref, item.args, item.via, item.measure, item.filter
            best.setdefault(key, (end, item))
        metrics = {end: i.measure for end, i in best.values() if i.measure and i.cost < 0}
        # A word that names a metric means nothing else, but for a table of that very name.
        best = {
            key: (end, item)
            for key, (end, item) in best.items()
            if end not in metrics
            or item.measure
            or not item.tables
            or item.kind == "cond"
            or (item.kind == "table" and (item.cost <= 0 or "verb" in item.flags))
        }
        for sense, (end, item) in list(best.items()):
            if end in metrics and item.kind == "table" and "verb" not in item.flags:
                best[sense] = end, self._beside_its_metric(item, metrics[end])
        # A table's own name is not a loose name of anything else, nor that of a key to the table.
        tables = {end for end, item in best.values() if item.kind == "table" and item.cost <= 0}
        tables |= {end for end, item in best.values() if item.namesake}
        best = {
            key: (end, item)
            for key, (end, item) in best.items()
            if end not in tables
            or item.namesake
            or item.cost <= (0.2 if item.kind == "table" else 0.1)
            or item.kind not in ("column", "value", "table")
        }
        # A dimension that several tables hold stands for each of its columns.
        held = {
            (end, column)
            for end, item in best.values()
            if item.kind == "column" and item.ref.defined
            for column in holders(self.schema, item.ref.defined)[1:]
        }
        best = {
            key: (end, item)
            for key, (end, item) in best.items()
            if item.kind != "column" or (end, (item.ref.table, item.ref.column)) not in held
        }
        kept = [arc for arc in best.values() if not arc[1].tables]
        for end in {end for end, _ in best.values()}:
            rivals = [arc for arc in best.values() if arc[0] == end and arc[1].tables]
            if len(rivals) > CHOICES:
                rivals.sort(key=lambda arc: arc[1].cost + self._near(arc[1].tables[0], anchors))
            kept += rivals[:CHOICES]
        return kept

    def _beside_its_metric(self, table: Item, metric: Measure) -> Item:
        """Unless the metric counts the rows, its name most likely means it and not the table."""
        cost = 0.0 if counted_by(self.schema, metric) else SHADOWED
        return table.but(namesake=metric, cost=table.cost + cost)

    def _near(self, table: str, anchors: tuple[str, ...]) -> float:
        steps = (self.schema.joins.distance(anchor, table) for anchor in anchors)
        return min((step for step in steps if step is not None), default=8 * UP) / UP * 0.3

    def _best(self, lattice: Lattice, near: tuple[str, ...]) -> list[Linking]:
        named = [[item for _, item in arcs if item.tables] for arcs in lattice.arcs]
        sure = [
            item for items in named for item in items if len(items) <= 3 or item.kind != "column"
        ]
        anchors = (
            *near,
            *dict.fromkeys(item.tables[0] for item in sorted(sure, key=lambda i: i.cost)),
        )[:8]
        beams: list[list[Linking]] = [[Linking(tables=near)], *([] for _ in lattice.arcs)]
        for at, arcs in enumerate(lattice.arcs):
            beam = _narrowed(beams[at])
            for end, item in self._pruned(arcs, anchors) if beam else ():
                for so_far in beam:
                    new = tuple(table for table in item.tables if table not in so_far.tables)
                    # Each measure is taken over its own rows, so two of them need no join.
                    is_apart = item.measure and (near or any(i.measure for i in so_far.items))
                    joined = () if is_apart else new
                    spread = so_far.spread + sum(self._apart(t, so_far.tables) for t in joined)
                    cost = so_far.cost + 1 + item.cost
                    beams[end].append(
                        Linking((*so_far.items, item), cost, spread, so_far.tables + new)
                    )
        return _narrowed(beams[-1])


def _named(linking: Linking) -> set[tuple[int, int]]:
    return {(item.start, item.end) for item in linking.items if item.tables}


def _narrowed(beam: list[Linking]) -> list[Linking]:
    """The best linkings, with room for each shape, since only the grammar can tell those apart."""
    beam.sort(key=lambda linking: linking.cost + linking.spread)
    shapes: dict[tuple[str, ...], int] = {}
    ranked: list[tuple[float, int, Linking]] = []
    for linking in beam:
        if linking.cost > beam[0].cost + UNKNOWN / 3:
            continue
        shape = tuple(item.kind for item in linking.items)
        shapes[shape] = shapes.get(shape, 0) + 1
        ranked.append((linking.cost + linking.spread + 0.08 * shapes[shape], len(ranked), linking))
    return [linking for _, _, linking in sorted(sorted(ranked)[:BEAM], key=lambda entry: entry[1])]
