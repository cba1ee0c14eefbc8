"""What the tables and columns mean, as far as their names, values and definitions tell."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, partial

from ttgraph.sql.catalog import Column, Table
from ttgraph.sql.definitions import ColumnName, Definitions, Formula
from ttgraph.sql.planner.joins import Joins
from ttgraph.sql.planner.keys import find_edges, lead_to_same_rows
from ttgraph.sql.planner.names import Words, name_words, pieces, singular, word_class
from ttgraph.sql.planner.plan import Measure, Ref
from ttgraph.sql.planner.refusal import Refusal
from ttgraph.sql.planner.samples import Sample, Samples
from ttgraph.sql.planner.times import Times
from ttgraph.sql.sources import Source


class Schema:
    def __init__(self, source: Source, definitions: Definitions) -> None:
        self.dialect = source.dialect
        self.catalog = source.catalog
        self.definitions = definitions
        self.samples = Samples(source)
        self.times = Times(self)
        self.words = cache(self._words)
        self.key = cache(self._key)
        self.label = cache(self._label)

    @cached_property
    def joins(self) -> Joins:
        return Joins(find_edges(self), partial(lead_to_same_rows, self))

    def table(self, name: str) -> Table:
        table = self.catalog.table(name)
        if table is None:
            raise Refusal(f"There is no table {name}.")
        return table

    def column(self, table: str, name: str) -> Column:
        column = self.table(table).column(name)
        if column is None:
            raise Refusal(f"{table} has no column {name}.")
        return column

    def sample(self, table: str, column: str) -> Sample:
        return self.samples.of(self.table(table), column)

    @cached_property
    def _known(self) -> frozenset[str]:
        names = [table.bare_name for table in self.catalog.tables]
        names += [column.name for table in self.catalog.tables for column in table.columns]
        return frozenset(singular(piece) for name in names for piece in pieces(name))

    @cached_property
    def _prefix(self) -> str:
        """Letters that begin every table's name, as in `erp_orders` and `erp_items`."""
        names = [pieces(table.bare_name) for table in self.catalog.tables]
        firsts = {name[0] if len(name) > 1 else "" for name in names}
        return min(firsts) if len(firsts) == 1 and len(names) > 1 and len(min(firsts)) < 5 else ""

    def split(self, name: str) -> Words:
        return name_words(name, self._known)

    def _words(self, table: str, column: str = "") -> Words:
        words = self.split(column or self.table(table).bare_name)
        if column:
            words = self._unshortened(words, self.words(table))
        noise = {self._prefix} if column else {self._prefix, *word_class("table_noise")}
        if column and (prefix := self._column_prefix(table)):
            noise.add(prefix)
        return tuple(word for word in words if word not in noise) or words

    def _unshortened(self, words: Words, own: Words) -> Words:
        """With the table's word in the place of its first letters, as in `bname` of `branch`."""
        found = re.fullmatch(r"(\w+?) ?(name|id|number|code)", " ".join(words))
        full = [word for word in own if found and word.startswith(found[1])]
        return (full[-1], found[2]) if found and full else words

    def _column_prefix(self, table: str) -> str:
        names = [pieces(column.name) for column in self.table(table).columns]
        firsts = {name[0] if len(name) > 1 else "" for name in names}
        return firsts.pop() if len(firsts) == 1 and len(names) > 2 and len(min(firsts)) < 3 else ""

    def own_words(self, table: str, column: str) -> Words:
        """A column's words without those of its table."""
        return tuple(w for w in self.words(table, column) if w not in self.words(table))

    def _key(self, table: str) -> tuple[str, ...]:
        """The columns that tell its rows apart, if any are known."""
        found = self.table(table)
        if found.primary_key:
            return tuple(self.column(table, name).name for name in found.primary_key)
        for position, column in enumerate(found.columns):
            rest = self.own_words(table, column.name)
            named = len(rest) == 1 and rest[0] in word_class("identifiers")
            first = position == 0 and column.name.lower().endswith("id")
            alone = first and len(rest) == 1
            if (named or alone) and self.sample(table, column.name).unique:
                return (column.name,)
        return ()

    def is_unique(self, table: str, column: str) -> bool:
        return self.key(table) == (column,) or self.sample(table, column).unique

    def _label(self, table: str) -> tuple[str, ...]:
        """The columns that name a row for a reader: one, or a first and a last name, or none."""
        texts = [c.name for c in self.table(table).columns if c.kind == "text"]
        by_words = {self.own_words(table, name): name for name in reversed(texts)}
        words: Words
        for words in (("name",), ("full", "name")):
            if words in by_words:
                return (by_words[words],)
        if ("first", "name") in by_words and ("last", "name") in by_words:
            return by_words["first", "name"], by_words["last", "name"]
        own = [name for name in texts if not self.joins.key(table, name)]
        for words in (("title",), (), ("company", "name"), ("user", "name"), ("label",)):
            if by_words.get(words) in own:
                return (by_words[words],)
        named = [name for name in own if self.words(table, name)[-1:] == ("name",)]
        return tuple(name for name in named if self.is_unique(table, name))[:1]

    def is_identifier(self, table: str, column: str) -> bool:
        words = self.words(table, column)
        ending = bool(words) and words[-1] in word_class("identifiers") and words != ("number",)
        return ending or self.key(table) == (column,)

    def formula(self, name: str, *kinds: str) -> Formula:
        for kind in kinds or ("dimensions", "metrics", "filters"):
            found: Formula | None = getattr(self.definitions, kind).get(name)
            if found:
                return found
        raise Refusal(f"The definitions have no {name} among their {' or '.join(kinds)}.")

    def plain(self, ref: Ref) -> ColumnName | None:
        """The one column that `ref` is, itself or as a dimension."""
        if ref.column:
            return ref.table, ref.column
        dimension = self.definitions.dimensions.get(ref.defined)
        if dimension and len(dimension.columns) == 1:
            table, column = dimension.columns[0]
            written = dimension.sql.replace('"', "").replace("`", "")
            if written == f"{self.table(table).bare_name}.{column}":
                return table, column
        return None

    def tables_of(self, ref: Ref, *kinds: str) -> tuple[str, ...]:
        if ref.defined:
            return self.formula(ref.defined, *kinds).tables
        since = self.tables_of(ref.since) if ref.since else ()
        return tuple(dict.fromkeys((ref.table, *since))) if ref.table else ()

    def lowest(self, tables: Iterable[str], via: Iterable[str] = ()) -> str:
        """The table whose every row has one row of each of the others, be it among them or not."""
        tables, via = list(dict.fromkeys(tables)), tuple(via)
        if not tables:
            raise Refusal("It names nothing to count, add up or list.")
        joins = self.joins
        for table in tables:
            if all(joins.is_above(other, table, via) for other in tables):
                return table
        below = [
            (table not in via, sum(joins.distance(table, other) or 0 for other in tables), table)
            for table in joins.near(tables[0])
            if all(joins.is_above(other, table, via) for other in tables)
        ]
        below.sort()
        if not below or (len(below) > 1 and below[0][:2] == below[1][:2]):
            raise Refusal(f"No one table ties {' and '.join(tables)} together. Ask for each apart.")
        return below[0][2]

    def home(self, measure: Measure) -> str:
        """The table whose rows a measure is taken over. For a ratio, that of its numerator."""
        if measure.aggregate != "metric":
            return measure.over or self.lowest(self.tables_of(measure.of))
        tables = self.tables_of(measure.of, "metrics")
        try:
            return self.lowest(tables)
        except Refusal:
            return tables[0]

    def in_class(self, ref: Ref, name: str) -> bool:
        """Whether the name of a column has a word of that class."""
        column = self.plain(ref)
        return column is not None and not word_class(name).isdisjoint(self.words(*column))

    def is_number(self, ref: Ref) -> bool:
        column = self.plain(ref)
        if column is None or ref.since:
            return bool(ref.since)
        return self.column(*column).kind in ("integer", "number")

    def is_quantity(self, ref: Ref) -> bool:
        """Whether it is a number that measures something, as keys and years do not."""
        column = self.plain(ref)
        if column is None or ref.since or not self.is_number(ref):
            return self.is_number(ref)
        key = self.is_identifier(*column) or self.joins.key(*column)
        return not key and not self.times.form(*column)

    def is_additive(self, ref: Ref) -> bool:
        """Whether its sum is what people mean by its bare name."""
        return (
            self.is_quantity(ref)
            and self.in_class(ref, "additive")
            and not self.in_class(ref, "not_additive")
        )

    def is_rate(self, ref: Ref) -> bool:
        """Whether it is so much for each unit, as a discount or a unit price is."""
        column = self.plain(ref)
        words = set(self.words(*column)) if column else set()
        rate = bool(words & word_class("rate")) or {"unit", "price"} <= words
        return rate and not words & word_class("amount")

    def columns_in(self, table: str, name: str) -> list[Ref]:
        """The table's quantities whose names have a word of that class."""
        refs = (Ref(table=table, column=column.name) for column in self.table(table).columns)
        return [ref for ref in refs if self.in_class(ref, name) and self.is_quantity(ref)]

    def amount(self, table: str) -> Ref | None:
        """The one column that says what a row is worth."""
        money = self.columns_in(table, "money")
        plain = [r for r in money if set(self.own_words(table, r.column)) <= word_class("amount")]
        return plain[0] if len(plain) == 1 else money[0] if len(money) == 1 else None
