"""A plan in the making, and the pieces of the request that it is made of."""

from collections.abc import Callable, Sequence

from ttgraph.plans import Condition, Group, Kind, Measure, Span, home_of
from ttgraph.reading.fragment import Figure, Sort, Test
from ttgraph.reading.grammar.clauses import of_kind, timing
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.linking.items import Item
from ttgraph.semantics import Ref

OPENERS = (
    *("start", "ask", "list", "which", "and", "comma", "with", "its", "stop", "poss", "distinct"),
    *("rank", "limit", "kind", "group", "spread", "when", "share", "change", "shift", "ever"),
    *("running", "closing", "opening", "versus"),
)
"""Kinds after which a noun is something that is asked for."""


class Draft:
    def __init__(self, context: Context, items: list[Item], kind: Kind | None) -> None:
        self.context = context
        self.schema = context.schema
        self.items = items
        self.kind: Kind | None = "table" if of_kind(items, "kind") else None
        self.wanted = kind or self.kind
        self.timing = timing(items)
        self.measures = [item.measure for item in of_kind(items, "measure") if item.measure]
        self.groups = of_kind(items, "group")
        self.nouns = [item for item in of_kind(items, *NOUNS) if not item.flags & {"verb", "owner"}]
        self.listed: list[Item] = []
        self.filters: list[Condition] = list(self.timing.filters)
        self.implied: dict[Item, Measure] = {}
        """The nouns that stand for a sum or a count."""
        self.figures: list[Figure] = []
        self.period: Span | None = None
        self.tests: list[Test] = []
        self.within: list[Item] = []
        self.offset = 0
        self.order: list[Sort] = []
        self.limit: int | None = None
        self.ranked: Item | None = None

    @property
    def compares(self) -> bool:
        return bool(self.find("change", "versus", "shift", "earlier", "attainment"))

    @property
    def is_bucketed(self) -> bool:
        return any(item.ref.grain or item.kind == "trend" for item in self.items)

    def measure_at(self, item: Item) -> Measure | None:
        """The measure to be shown that an item names."""
        measure = self.implied.get(item) or item.measure
        return measure if measure in self.measures and item.kind != "attainment" else None

    def swap(self, change: Callable[[Measure], Measure]) -> None:
        """Changes each measure, wherever the draft has it."""

        def changed(figure: Figure) -> Figure:
            return figure.but(measure=figure.measure and change(figure.measure))

        self.measures = list(map(change, self.measures))
        self.figures = list(map(changed, self.figures))
        self.order = [
            Sort(changed(sort.by), sort.descending) if isinstance(sort.by, Figure) else sort
            for sort in self.order
        ]

    def before(self, item: Item) -> Item:
        at = next((at for at, each in enumerate(self.items) if each is item), 0)
        return self.items[at - 1] if at else Item("start")

    def after(self, item: Item) -> Item:
        at = next((at for at, each in enumerate(self.items) if each is item), len(self.items))
        return self.items[at + 1] if at + 1 < len(self.items) else Item("end")

    def base(self, groups: Sequence[Group]) -> str:
        if self.measures:
            return home_of(self.schema, self.measures[0])
        tables = [t for ref in groups if isinstance(ref, Ref) for t in self.schema.tables_of(ref)]
        return self.schema.lowest(
            tables or [t for item in self.items for t in item.tables][:1], self.via()
        )

    def via(self) -> tuple[str, ...]:
        """What the words say about the way between tables, kept only where there is a choice."""
        names = [name for item in self.items for name in item.via]
        tables = [t for item in self.items for t in (*item.tables, item.owner) if t]
        mentioned = any(
            item.kind == "table" and item not in self.listed for item in self.items
        ) or any(item.owner for item in self.items)
        return tuple(sorted({*names, *(tables if mentioned else ())}))

    def find(self, *kinds: str) -> list[Item]:
        return of_kind(self.items, *kinds)
