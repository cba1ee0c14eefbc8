"""What a source holds: its tables, their columns and their declared keys."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

ColumnKind = Literal["integer", "number", "text", "date", "timestamp", "boolean", "other"]


@dataclass(frozen=True)
class Column:
    name: str
    kind: ColumnKind
    """What it holds. On SQLite, text whose sampled values are ISO dates is a date or timestamp."""
    declared_type: str = ""
    comment: str = ""


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    table: str
    """The `Table.name` that it points to."""
    references: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    name: str
    """Unique in the catalog. Outside the default schema it is `schema.table`."""
    columns: tuple[Column, ...]
    primary_key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    schema: str | None = None
    """Set only outside the default schema."""
    is_view: bool = False
    comment: str = ""

    @property
    def bare_name(self) -> str:
        return self.name.removeprefix(f"{self.schema}.") if self.schema else self.name

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name.casefold(): column for column in self.columns}

    def column(self, name: str) -> Column | None:
        """The column of that name, in any case."""
        return self._by_name.get(name.casefold())


@dataclass(frozen=True)
class Catalog:
    tables: tuple[Table, ...]
    other_names: tuple[tuple[str, str], ...] = field(default=(), repr=False, compare=False)
    """Pairs of a second name and a table's own. A sheet also answers to its file's name."""

    @cached_property
    def _by_name(self) -> dict[str, Table]:
        own = {table.name.casefold(): table for table in self.tables}
        return {other.casefold(): own[name.casefold()] for other, name in self.other_names} | own

    def table(self, name: str) -> Table | None:
        """The table of that name, in any case."""
        return self._by_name.get(name.casefold())


class CatalogKey:
    """A catalog as the key of a cache. To compare its tables would cost more than is saved."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def __hash__(self) -> int:
        return id(self.catalog)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CatalogKey) and other.catalog is self.catalog
