"""Which columns hold dates, how they are written, and which date is an event's own."""

from collections.abc import Callable
from functools import cache

from ttgraph.language import stem
from ttgraph.semantics.date_forms import EPOCHS, FINEST, form_of
from ttgraph.semantics.definitions import ColumnName
from ttgraph.semantics.joins import Joins
from ttgraph.semantics.names import names_a_moment, spoken, word_class
from ttgraph.semantics.refusal import Ambiguity
from ttgraph.semantics.tables import Tables


class Times:
    def __init__(self, schema: Tables, joins: Callable[[], Joins]) -> None:
        self._joins = joins
        self._schema = schema
        self.form = cache(self._form)
        self.own = cache(self._own)
        self.lasts = cache(self._lasts)

    def _form(self, table: str, column: str) -> str:
        """How a column writes its dates: `native`, one of `date_forms`, or not at all."""
        schema = self._schema
        kind = schema.column(table, column).kind
        if kind in ("date", "timestamp"):
            return "native"
        words = set(schema.words(table, column))
        dated = bool(words & (word_class("time") | word_class("life"))) or names_a_moment(column)
        if kind == "number" and schema.words(table, column)[-1:] == ("year",):
            return "year"
        if kind == "boolean" or not (kind == "text" or dated):
            return ""
        if kind in ("text", "integer"):
            sampled = schema.sample(table, column).values
        else:
            sampled = schema.samples.first_values(schema.table(table), column)
        values = [str(value) for value in sampled if value != ""]
        # SQLite counts with text that holds a number, which is all that its import makes.
        numeric = kind != "text" or schema.dialect == "sqlite"
        form = form_of(values, named_as_date=dated, numeric=numeric)
        return form if kind in ("text", "integer") or form in EPOCHS else ""

    def dates(self, table: str) -> list[str]:
        return [c.name for c in self._schema.table(table).columns if self.form(table, c.name)]

    def is_event(self, table: str) -> bool:
        """Whether its rows are things that happen, such as orders, as against things that are."""
        schema = self._schema
        entry = schema.definitions.tables.get(table)
        if entry and entry.time:
            return True
        words = schema.words(table)
        if not words or (words[-1] in word_class("things") and not self._is_line(table)):
            return False
        dates = self.dates(table)
        if words[-1] in word_class("events"):
            return bool(dates)
        if dates and words[-1] not in word_class("persons") and self.lasts(table):
            return False
        # An installation date is in the life of a pump, but it is what dates an installation.
        life = word_class("life") - {words[-1]}
        return any(life.isdisjoint(schema.words(table, date)) for date in dates)

    def _lasts(self, table: str) -> bool:
        """Whether its rows stay, as customers do: they have names, and things happen to them."""
        schema = self._schema
        words = schema.words(table)
        if not words or words[-1] in word_class("events") or self._is_line(table):
            return False
        if words[-1] in word_class("things") | word_class("persons"):
            return True
        columns = schema.table(table).columns
        if not any(schema.words(table, column.name)[-1:] == ("name",) for column in columns):
            return False
        joins, timed = self._joins(), schema.definitions.tables.values()
        return any(t.time and t.name != table and joins.is_above(table, t.name) for t in timed)

    def _own(self, table: str) -> ColumnName | None:
        schema = self._schema
        entry = schema.definitions.tables.get(table)
        if entry and entry.time:
            return entry.time
        if not self.is_event(table):
            return None
        dates = [d for d in self.dates(table) if "birth" not in schema.words(table, d)]
        dates = [d for d in dates if self.form(table, d) not in FINEST] or dates
        own = {stem(word) for word in schema.words(table)}

        def rest(date: str) -> set[str]:
            return {
                stem(word) for word in schema.words(table, date) if word not in word_class("time")
            }

        named = [date for date in dates if rest(date) and rest(date) <= own]
        choices = named or [date for date in dates if not rest(date)] or dates
        if len(choices) > 1:
            choices = [d for d in choices if not rest(d) & word_class("bookkeeping")] or choices
        if len(choices) > 1:
            raise Ambiguity(
                f"{table} has several dates: {', '.join(choices)}. Name one, as in "
                f'"{spoken(choices[0])} in 2024", or set tables: {{{table}: {{time: '
                f"{choices[0]}}}}} in the definitions.",
                final=True,
            )
        return (table, choices[0]) if choices else None

    def of(self, table: str) -> ColumnName | None:
        """The date of a table's rows: their own, or that of the event that they are part of."""
        schema = self._schema
        if own := self.own(table):
            return own
        words = schema.words(table)
        if words and words[-1] in word_class("things") and not self._is_line(table):
            return None
        parents = {step.target for step in self._joins().steps(table) if step.up}
        events = sorted(parent for parent in parents if self.is_event(parent))
        if len(events) > 1:
            events = [e for e in events if set(schema.words(e)) & set(words)] or events
        if len(events) > 1:
            raise Ambiguity(
                f"{table} could take its date from {' or '.join(events)}. "
                f"Set tables: {{{table}: {{time: table.column}}}} in the definitions.",
                final=True,
            )
        return self.own(events[0]) if events else None

    def has(self, table: str) -> bool:
        """Whether a period can apply to a table's rows, by one date or by several."""
        try:
            return self.of(table) is not None
        except Ambiguity:
            return True

    def _is_line(self, table: str) -> bool:
        """Whether a table such as `order_items` is named after an event."""
        words = self._schema.words(table)
        return not word_class("events").isdisjoint(words[:-1]) or words[-2:] == ("line", "item")

    def beginning(self, table: str) -> ColumnName | None:
        """The date on which a row became one: the signup of a customer, the hire of an employee."""
        words = self._schema.words
        found = [d for d in self.dates(table) if word_class("beginning") & set(words(table, d))]
        return (table, found[0]) if len(found) == 1 else None
