"""The schema as a component of a prompt: whole if it is small, else the question's part of it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ttgraph.context import Component, Count, Place, Priority, largest
from ttgraph.models import estimate
from ttgraph.queries.model.schema_prompt_ranking import index_of, name_terms
from ttgraph.semantics import Definitions
from ttgraph.sources import Catalog, Column, Table

_PLAIN_NAME = re.compile(r"[^\W\d]\w*")
_TYPES = {"number": "numeric", "other": ""}
_TYPES_WHEN_BRIEF = ("date", "timestamp")
_NOTE_LENGTH = 120
_WIDEST_SHARE = 3
_MISSES = 3


def schema_component(
    catalog: Catalog,
    definitions: Definitions | None,
    question: str,
    linked: Iterable[str] = (),
    *,
    max_tokens: int = 1500,
    count: Count = estimate,
    dialect: str = "",
) -> Component:
    """The schema in at most `max_tokens`. `linked` tables and `table.column`s are cut last.

    A schema that fits whole is the same for every question, and so stands in the prompt's prefix.
    """
    schema = _Schema(catalog, definitions or _NO_DEFINITIONS, question, list(linked), dialect)
    whole = schema.whole(max_tokens, count)
    return Component(
        "schema",
        Priority.HIGH,
        whole or schema.within(max_tokens, count),
        place=Place.PREFIX if whole else Place.CALL,
        shrink=schema.within,
    )


_NO_DEFINITIONS = Definitions()


class _Schema:
    def __init__(
        self,
        catalog: Catalog,
        definitions: Definitions,
        question: str,
        linked: list[str],
        dialect: str,
    ) -> None:
        self._catalog = catalog
        self._definitions = definitions
        self._index = index_of(catalog, definitions)
        self._question = question
        self._linked = linked
        self._quote = "`" if dialect == "mysql" else '"'
        self._folds_case = dialect == "postgres"

    def whole(self, budget: int, count: Count) -> str:
        for show in (self._full, self._brief):
            lines, room = [], budget
            for table in self._catalog.tables:
                lines.append(show(table))
                if (room := room - count(lines[-1]) - 1) < 0:
                    break
            else:
                return "\n".join(lines)
        return ""

    def within(self, budget: int, count: Count) -> str:
        lines: list[str] = []
        room, misses = budget, 0
        tables, needed = self._ranked
        for number, table in enumerate(tables):
            # One very wide table must leave room for the others.
            sharing = needed - number if number < needed else min(len(tables), _WIDEST_SHARE)
            most = min(room, (room if number < needed else budget) // sharing)
            detailed = number < needed and count(self._full(table)) < most // 2
            line = self._full(table) if detailed else self._narrowed(table, most, count)
            if line:
                lines.append(line)
                room -= count(line) + 1
            elif (misses := misses + 1) > _MISSES:
                break
        return "\n".join(lines)

    @cached_property
    def _ranked(self) -> tuple[list[Table], int]:
        found = (
            self._catalog.table(n) or self._catalog.table(n.rpartition(".")[0])
            for n in self._linked
        )
        names, needed = self._index.ranked(self._question, (t.name for t in found if t))
        tables = map(
            self._catalog.table, dict.fromkeys(names + ([] if needed else self._index.central()))
        )
        return list(filter(None, tables)), needed

    def _narrowed(self, table: Table, budget: int, count: Count) -> str:
        """The table with as many columns as fit: the linked ones, the keys, then the named ones."""
        if count(line := self._brief(table)) < budget:
            return line
        linked, asked = {name.casefold() for name in self._linked}, set(name_terms(self._question))
        keys = {
            *table.primary_key,
            *(c for key in self._index.keys[table.name] for c in key.columns),
        }
        order = sorted(
            table.columns,
            key=lambda column: (
                f"{table.name}.{column.name}".casefold() not in linked,
                column.name not in keys,
                -len(asked.intersection(name_terms(f"{column.name} {self._note(table, column)}"))),
            ),
        )
        number = largest(len(order), lambda n: count(self._brief(table, set(order[:n]))) < budget)
        return self._brief(table, set(order[:number])) if number else ""

    def _full(self, table: Table) -> str:
        columns = [self._column(table, column, full=True) for column in table.columns]
        listed = ", ".join(columns + self._wide_keys(table))
        return "\n".join(
            [f"CREATE TABLE {self._table_name(table)} ({listed});", *self._notes(table)]
        )

    def _brief(self, table: Table, kept: set[Column] | None = None) -> str:
        shown = [column for column in table.columns if kept is None or column in kept]
        columns = [self._column(table, column, full=False) for column in shown]
        columns += self._wide_keys(table) + ["…"] * (len(shown) < len(table.columns))
        return f"{self._table_name(table)}({', '.join(columns)})"

    def _column(self, table: Table, column: Column, *, full: bool) -> str:
        parts = [self._name(column.name)]
        if full or column.kind in _TYPES_WHEN_BRIEF:
            parts.append(_TYPES.get(column.kind, column.kind))
        if full and table.primary_key == (column.name,):
            parts.append("PRIMARY KEY")
        for key in self._index.keys[table.name]:
            if key.columns == (column.name,):
                target = self._target(
                    key.table, key.references if full or key.references != key.columns else ()
                )
                parts.append(f"REFERENCES {target}" if full else f"-> {target}")
        return " ".join(filter(None, parts))

    def _wide_keys(self, table: Table) -> list[str]:
        return [
            f"FOREIGN KEY ({', '.join(map(self._name, key.columns))}) "
            f"REFERENCES {self._target(key.table, key.references)}"
            for key in self._index.keys[table.name]
            if len(key.columns) > 1
        ]

    def _target(self, name: str, columns: tuple[str, ...]) -> str:
        table = self._catalog.table(name)
        listed = f"({', '.join(map(self._name, columns))})" if columns else ""
        return (self._table_name(table) if table else name) + listed

    def _notes(self, table: Table) -> Iterator[str]:
        entry = self._definitions.tables.get(table.name)
        notes = {table.name: (entry and entry.description) or table.comment}
        notes |= {
            f"{table.name}.{column.name}": self._note(table, column) for column in table.columns
        }
        for name, note in notes.items():
            if note:
                yield f"-- {name}: {' '.join(note.split())[:_NOTE_LENGTH]}"

    def _note(self, table: Table, column: Column) -> str:
        entry = self._definitions.columns.get(f"{table.name}.{column.name}")
        return (entry and entry.description) or column.comment

    def _table_name(self, table: Table) -> str:
        return ".".join(map(self._name, filter(None, (table.schema, table.bare_name))))

    def _name(self, name: str) -> str:
        if _PLAIN_NAME.fullmatch(name) and not (self._folds_case and name != name.lower()):
            return name
        return self._quote + name.replace(self._quote, self._quote * 2) + self._quote
