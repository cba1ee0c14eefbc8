"""What the tables and columns mean, as far as their names, values and definitions tell."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, partial

from ttgraph.semantics.definitions import ColumnName, Definitions, Formula
from ttgraph.semantics.joins import Joins
from ttgraph.semantics.keys import find_edges, lead_to_same_rows
from ttgraph.semantics.names import Words, pieces, singular, word_class
from ttgraph.semantics.refs import Ref
from ttgraph.semantics.refusal import Refusal
from ttgraph.semantics.tables import Tables
from ttgraph.semantics.times import Times
from ttgraph.sources import Source


class Schema(Tables):
    def __init__(self, source: Source, definitions: Definitions) -> None:
        super().__init__(source, definitions)
        self.times = Times(self, lambda: self.joins)
        self.label = cache(self._label)

    @cached_property
    def joins(self) -> Joins:
        return Joins(find_edges(self), partial(lead_to_same_rows, self))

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
        # People know a coach by its fleet number, and not by its place in the table.
        known = [name for name in own if word_class("tags") & set(self.words(table, name)[-1:])]
        has_a_serial = any(self.column(table, key).kind == "integer" for key in self.key(table))
        named += known if has_a_serial and self.definitions.metrics else []
        return tuple(name for name in named if self.is_unique(table, name))[:1]

    def formula(self, name: str, *kinds: str) -> Formula:
        for kind in kinds or ("dimensions", "metrics", "filters"):
            found: Formula | None = getattr(self.definitions, kind).get(name)
            if found:
                return found
        raise Refusal(f"The definitions have no {name} among their {' or '.join(kinds)}.")

    def holder(self, ref: Ref) -> Formula:
        """The SQL of a dimension, as the table that `ref` picks holds it."""
        dimension = self.definitions.dimensions.get(ref.defined)
        holders = dimension.holders if dimension else [self.formula(ref.defined, "dimensions")]
        return next((each for each in holders if each.tables[0] == ref.table), holders[0])

    def plain(self, ref: Ref) -> ColumnName | None:
        """The one column that `ref` is, itself or as a dimension."""
        if ref.column:
            return ref.table, ref.column
        if ref.defined in self.definitions.dimensions:
            return self._only_column(self.holder(ref))
        return None

    def value_names(self, ref: Ref) -> list[tuple[str, tuple[str, ...]]]:
        """Each stored value that the definitions give other names, with those names."""
        column = self.plain(ref)
        entries = [
            entry
            for name, entry in self.definitions.dimensions.items()
            if name == ref.defined or (column and self.plain(Ref(defined=name)) == column)
        ]
        own = self.definitions.columns.get(".".join(column or ()))
        return [pair for entry in (*entries, own) if entry for pair in entry.values.items()]

    def _only_column(self, formula: Formula) -> ColumnName | None:
        table, column = formula.columns[0]
        written = formula.sql.replace('"', "").replace("`", "")
        return (table, column) if written == f"{self.table(table).bare_name}.{column}" else None

    def nearest(self, ref: Ref, base: str, via: Iterable[str] = ()) -> Ref:
        """Of a dimension that several tables hold, the holder that the rows of `base` lead to."""
        if ref.column and self.joins.is_above(ref.table, base, via):
            return ref
        name = ref.defined or self._shared.get((ref.table, ref.column), "")
        dimension = self.definitions.dimensions.get(name)
        if dimension is None or not dimension.also:
            return self._namesake(ref, base, via) or ref
        tables = [each.tables[0] for each in dimension.holders]
        above = [table for table in tables if self.joins.is_above(table, base, via)]
        if not above:
            return ref
        table = min(above, key=lambda each: self.joins.distance(base, each) or 0)
        return ref.but(defined=name, table=table, column="")

    def _namesake(self, ref: Ref, base: str, via: Iterable[str]) -> Ref | None:
        """A budget that no key joins to the orders has their regions in a column of that name."""
        column = self.plain(ref)
        if column is None or ref.grain or self.joins.distance(base, column[0]) is not None:
            return None
        names = {self.words(*column), self.split(ref.defined)}
        values = set(self.sample(*column).values)
        found = (
            Ref(table=table, column=other.name)
            for table in self.joins.near(base)
            for other in self.table(table).columns
            if other.kind == "text"
            and names & {self.words(table, other.name), self.words(table, other.name)[:-1]}
            and self.joins.is_above(table, base, via)
            and not values.isdisjoint(self.sample(table, other.name).values)
        )
        return next(found, None)

    @cached_property
    def _shared(self) -> dict[ColumnName | None, str]:
        shared = (each for each in self.definitions.dimensions.values() if each.also)
        return {self._only_column(held): each.name for each in shared for held in each.holders}

    def tables_of(self, ref: Ref, *kinds: str) -> tuple[str, ...]:
        if ref.defined and ref.table:
            own = self.holder(ref).tables
        elif ref.defined:
            own = self.formula(ref.defined, *kinds).tables
        else:
            own = (ref.table,) if ref.table else ref.reads
        return tuple(dict.fromkeys((*own, *(self.tables_of(ref.since) if ref.since else ()))))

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
            and (self.in_class(ref, "additive") or self._is_a_tally(ref))
            and not self.in_class(ref, "not_additive")
        ) or (self.is_quantity(ref) and not ref.since and self.plain(ref) in self._summed)

    @cached_property
    def _summed(self) -> set[ColumnName]:
        """The columns that a metric adds up over time."""
        return {
            metric.columns[0]
            for metric in self.definitions.metrics.values()
            if len(metric.columns) == 1 and not (metric.snapshot or metric.active)
            if re.fullmatch(r"SUM\([^()*/+]+\)", metric.sql)
        }

    def _is_a_tally(self, ref: Ref) -> bool:
        """Whether an event counts some things in it, as a sailing does its `vehicles`."""
        column = self.plain(ref)
        if column is None or ref.since or self.column(*column).kind != "integer":
            return False
        last = (pieces(column[1]) or [""])[-1]
        is_plural = singular(last) != last and singular(last) not in word_class("not_tallies")
        return is_plural and bool(self.definitions.metrics) and self.times.is_event(column[0])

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
