"""A plan in the making, and the pieces of the request that it is made of."""

from ttgraph.plans import Kind, home_of
from ttgraph.plans.plan import Filter, Order
from ttgraph.reading.clauses import of_kind, timing
from ttgraph.reading.context import NOUNS, Context
from ttgraph.reading.items import Item
from ttgraph.semantics import Ref

OPENERS = (
    *("start", "ask", "list", "which", "and", "comma", "with", "its", "stop", "poss", "distinct"),
    *("rank", "limit", "kind", "group", "spread", "when", "share", "change", "shift", "ever"),
)
"""Kinds after which a noun is something that is asked for."""


class Draft:
    def __init__(self, context: Context, items: list[Item], kind: Kind | None) -> None:
        self.context = context
        self.schema = context.schema
        self.items = items
        said = of_kind(items, "kind")
        self.kind: Kind | None = (
            ("chart" if said[0].arg() == "chart" else "table") if said else None
        )
        self.wanted = kind or self.kind
        self.timing = timing(context, items)
        self.measures = [item.measure for item in of_kind(items, "measure") if item.measure]
        self.groups = of_kind(items, "group")
        self.nouns = [item for item in of_kind(items, *NOUNS) if not item.flags & {"verb", "owner"}]
        self.listed: list[Item] = []
        self.filters: list[Filter] = list(self.timing.filters)
        self.order: list[Order] = []
        self.limit: int | None = None
        self.ranked: Item | None = None

    def before(self, item: Item) -> Item:
        at = next(at for at, each in enumerate(self.items) if each is item)
        return self.items[at - 1] if at else Item("start")

    def after(self, item: Item) -> Item:
        at = next(at for at, each in enumerate(self.items) if each is item)
        return self.items[at + 1] if at + 1 < len(self.items) else Item("end")

    def base(self, groups: list[Ref]) -> str:
        if self.measures:
            return home_of(self.schema, self.measures[0])
        tables = [table for ref in groups for table in self.schema.tables_of(ref)]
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
