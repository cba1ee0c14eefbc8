"""The definitions file: a business's own names for its metrics, dimensions, filters and keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

ColumnName = tuple[str, str]
"""A table and one of its columns, spelt as in the catalog."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    name: str
    aliases: tuple[str, ...] = ()
    description: str = ""


@dataclass(frozen=True, kw_only=True)
class Formula(Entry):
    sql: str = ""
    """As written, but with each column quoted and qualified by its table's bare name."""
    columns: tuple[ColumnName, ...] = ()
    """The columns that it reads, outside any subquery."""

    @property
    def tables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(table for table, _ in self.columns))


@dataclass(frozen=True, kw_only=True)
class Metric(Formula):
    ratio: tuple[str, str] | None = None
    """Two metrics to divide, in place of `sql`. With the format `percent`, times 100."""
    format: str | None = None


@dataclass(frozen=True, kw_only=True)
class Dimension(Formula):
    values: Mapping[Any, tuple[str, ...]] = field(default_factory=dict)
    """Other names of each stored value."""


@dataclass(frozen=True, kw_only=True)
class TableEntry(Entry):
    time: ColumnName | None = None
    """The column that periods apply to."""


@dataclass(frozen=True, kw_only=True)
class ColumnEntry(Entry):
    table: str
    column: str
    format: str | None = None
    values: Mapping[Any, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Relationship:
    """Two columns that join. The planner finds out which side is the key."""

    left: ColumnName
    right: ColumnName


@dataclass(frozen=True, eq=False)
class Definitions:
    metrics: Mapping[str, Metric] = field(default_factory=dict)
    dimensions: Mapping[str, Dimension] = field(default_factory=dict)
    filters: Mapping[str, Formula] = field(default_factory=dict)
    tables: Mapping[str, TableEntry] = field(default_factory=dict)
    """By the table's name in the catalog."""
    columns: Mapping[str, ColumnEntry] = field(default_factory=dict)
    """By `table.column`."""
    relationships: tuple[Relationship, ...] = ()
    remembered: Mapping[str, str] = field(default_factory=dict)
    """Names that a user taught, each with the words that it stands for."""

    def with_aliases(self, aliases: Mapping[str, str]) -> "Definitions":
        """With new names for existing terms or stored values."""
        return replace(self, remembered={**self.remembered, **aliases}) if aliases else self
