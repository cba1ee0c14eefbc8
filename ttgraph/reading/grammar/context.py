"""What the rules of the grammar may ask about the data."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ttgraph.language import load
from ttgraph.plans import Aggregate, Condition, Measure, Occasion, holds_numbers, home_of
from ttgraph.reading.conditions import same_column
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.tokens import Voice
from ttgraph.reading.measures import counted_by, metric_named, sole_sum_of, targets
from ttgraph.semantics import Ref, Refusal, Schema, singular, word_class

NOUNS = ("table", "column")


@dataclass
class Context:
    """One attempt to read one linking."""

    schema: Schema
    occasion: Occasion
    chinese: bool
    partial: bool = False
    """Whether the words may be only a fragment of a request."""
    asides: set[str] = field(default_factory=set)
    """The kinds of remark that the request makes on how to answer, from planner_asides.yaml."""
    cost: float = 0.0
    """What the rules add to the linking's cost, or take off it where its parts fit well."""
    is_parsed: bool = False
    """Whether the rules have all been tried, with none refusing."""
    voice: Voice = "request"
    near: tuple[str, ...] = ()
    """The tables that are being talked about."""
    steering: Fragment = field(default_factory=Fragment)
    """The cues, the pointer and what is dropped, which are set aside before the rest is read."""

    def cue(self, *names: str) -> None:
        self.steering = self.steering.but(cues=self.steering.cues | set(names))

    def same(self, one: Ref, other: Ref) -> bool:
        return same_column(self.schema, one, other)

    def is_date(self, ref: Ref) -> bool:
        column = self.schema.plain(ref)
        return bool(column and not ref.since and self.schema.times.form(*column))

    def is_numeric(self, ref: Ref) -> bool:
        computed = bool(ref.defined) and self.schema.plain(ref) is None
        return computed or self.schema.is_number(ref) or holds_numbers(self.schema, ref)

    def is_quantity(self, ref: Ref) -> bool:
        return self.schema.is_quantity(ref) or holds_numbers(self.schema, ref)

    def above(self, table: str, other: str) -> bool:
        return self.schema.joins.is_above(table, other)

    def truth(self, ref: Ref) -> tuple[Any, Any] | None:
        """How a column of yes and no stores each."""
        schema, column = self.schema, self.schema.plain(ref)
        if column is None or schema.is_identifier(*column):
            return None
        if schema.column(*column).kind == "boolean":
            return True, False
        if singular(column[1].lower()) != column[1].lower() and "has" not in column[1].lower():
            # `stops` is a count, even if no row has more than one.
            return None
        values = schema.sample(*column).values
        yes = [value for value in values if str(value).lower() in word_class("affirming")]
        no = [value for value in values if str(value).lower() in word_class("denying")]
        fits = len(yes) == 1 and len(yes) + len(no) == len(values) and len(no) <= 1
        return (yes[0], no[0] if no else None) if fits and (no or yes[0] != 1) else None

    def concept(self, name: str, tables: Iterable[str]) -> tuple[Ref, bool]:
        """The column that an adjective is about, and whether more of it is less of the column."""
        schema = self.schema
        for table in tables:
            if name == "date":
                dates = schema.times.dates(table)
                own = schema.times.own(table) or ((table, dates[0]) if len(dates) == 1 else None)
                found = [Ref(table=own[0], column=own[1])] if own else []
            elif name in ("", "many"):
                found = schema.columns_in(table, "size")
            else:
                found = schema.columns_in(table, name) or schema.columns_in(table, "height") * (
                    name == "length"
                )
                found = [ref for ref in found if name in schema.words(table, ref.column)] or found
            if len(found) == 1:
                return found[0], False
            dated = (Ref(table=table, column=date) for date in schema.times.dates(table))
            births = [ref for ref in dated if schema.in_class(ref, "birth")]
            if name == "age" and len(births) == 1:
                return births[0], True
            began = schema.times.beginning(table)
            is_person = schema.words(table)[-1] in word_class("people") | word_class("staff")
            if name == "age" and began and not is_person:
                return Ref(table=table, column=began[1]), True
        raise Refusal("It is not clear which column the comparison is about. Name it.")

    def metric_in(self, name: str) -> Measure | None:
        return metric_named(self.schema, word_class(name))

    def takings(self) -> Measure:
        """What "how much did we make" asks for."""
        if metric := self.metric_in("takings"):
            return metric
        tables = [table.name for table in self.schema.catalog.tables]
        columns = [ref for table in tables for ref in self.schema.columns_in(table, "takings")]
        if len(columns) != 1 or not self.schema.is_additive(columns[0]):
            raise Refusal("Nothing says what the takings are. Define a metric named revenue.")
        return Aggregate("sum", columns[0])

    def as_takings(self, item: Item) -> Item:
        """The words of `item`, read as the takings."""
        measure = self.takings()
        return item.but(kind="measure", measure=measure, tables=(home_of(self.schema, measure),))

    def worth(self, table: str) -> Measure:
        """What a row is worth: its own amount, or the takings of its lines."""
        amount = self.schema.amount(table)
        if amount and set(self.schema.own_words(table, amount.column)) <= word_class("amount"):
            return Aggregate("sum", amount)
        measure = self.takings()
        if self.above(table, home_of(self.schema, measure)):
            return measure
        if amount and self.schema.words(table, amount.column)[-1] in ("amount", "value"):
            return sole_sum_of(self.schema, amount) or Aggregate("sum", amount)
        raise Refusal(f"Nothing says what a row of {table} is worth. Name the measure.")

    def units(self) -> Measure | None:
        """What "how many did we sell" asks for."""
        tables = [
            table.name for table in self.schema.catalog.tables if self.schema.times.has(table.name)
        ]
        columns = [
            ref
            for table in tables
            for ref in self.schema.columns_in(table, "units")
            if self.schema.is_additive(ref) and not self.schema.in_class(ref, "money")
        ]
        return self.metric_in("units") or (
            Aggregate("sum", columns[0]) if len(columns) == 1 else None
        )

    def best_selling(self) -> Measure:
        """Units, unless the business has defined its takings and not its units."""
        return (
            self.metric_in("units") or self.metric_in("takings") or self.units() or self.takings()
        )

    def staff(self) -> list[str]:
        """The tables of the people who work for the business."""
        names = (table.name for table in self.schema.catalog.tables)
        named = [name for name in names if word_class("staff") & set(self.schema.words(name)[-1:])]
        heads = counted_by(self.schema, self.metric_in("heads_counted"))
        return named or ([heads.table] if heads else [])

    def trade(self) -> str:
        """The table in which buying and selling are recorded."""
        if metric := self.metric_in("takings"):
            home = home_of(self.schema, metric)
            return (self.schema.times.of(home) or (home,))[0]
        tables = [table.name for table in self.schema.catalog.tables]
        for word in load("planner_names")["classes"]["trade"].split():
            found = [table for table in tables if self.schema.words(table)[-1:] == (word,)]
            if len(found or tables) == 1:
                return (found or tables)[0]
        raise Refusal("No one table records buying or selling. Name the table that you mean.")

    def things(self, item: Item) -> Ref | None:
        """What a noun or a count stands for, told apart by its key: customers, and not names."""
        if item.measure:
            return counted_by(self.schema, item.measure)
        schema, ref = self.schema, item.ref
        if "things" not in item.flags:
            return ref if item.kind in NOUNS and not self.is_quantity(ref) else None
        key = (*schema.words(ref.table, ref.column)[:-1], "id")
        names = (column.name for column in schema.table(ref.table).columns)
        return ref.but(
            column=next((n for n in names if schema.words(ref.table, n) == key), ref.column)
        )

    def as_noun(self, item: Item, things: Ref) -> Item:
        """A count as the things that it counts, by their names where they have any."""
        schema, column = self.schema, things.column
        if column:
            name = (*schema.words(things.table, column)[:-1], "name")
            names = (each.name for each in schema.table(things.table).columns)
            column = next((n for n in names if schema.words(things.table, n) == name), column)
        noun = item.but(kind="column" if column else "table", measure=None, tables=(things.table,))
        return noun.but(ref=things.but(column=column), flags=item.flags - {"defined"} | {"things"})

    def is_target(self, item: Item) -> bool:
        return item.kind == "target" or item.measure in targets(self.schema)


def cond(item: Item, test: Condition) -> Item:
    return item.but(kind="cond", filter=test)


def tables_named(items: Iterable[Item]) -> list[str]:
    """The tables that the items name, then those that they belong to."""
    items = list(items)
    named = [item.ref.table if item.kind == "table" else item.owner for item in items]
    return [t for t in dict.fromkeys((*named, *(t for item in items for t in item.tables))) if t]
