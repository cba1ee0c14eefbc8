"""The definitions file: a business's own names for its metrics, dimensions, filters and keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

ColumnName = tuple[str, str]
"""A table and one of its columns, spelt as in the catalog."""


def name_key(name: str) -> str:
    """What names are compared by in a formula or a query, where an underscore is a space."""
    return name.casefold().replace(" ", "_")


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
    formula: str = ""
    """An expression of SQL over `metrics`, in place of `sql`."""
    parts: tuple[str, ...] = ()
    """The metrics that its ratio or formula names."""
    where: Formula | None = None
    """A condition on its rows. If that has no `columns`, it is in SQL over `metrics`."""
    time: ColumnName | None = None
    """Its own date."""
    snapshot: Literal["", "last", "first", "average"] = ""
    """Makes it a balance: which of the days with rows it is read on."""
    active: tuple[ColumnName, ColumnName] | None = None
    """Makes it a balance of the rows that have started and not ended."""
    target_of: str = ""
    better: Literal["higher", "lower"] = "higher"
    dbt: "DbtRules | None" = None


@dataclass(frozen=True)
class DbtRules:
    """Where dbt works a metric out in its own way. A missing part is never 0 there."""

    snapshot_per: tuple[ColumnName, ...] = ()
    """Each value of these has its own snapshot day, chosen among the rows that pass the filters."""
    over_days: Literal["", "first", "last", "average"] = ""
    """Of a cumulative metric: which of its daily values stands for a longer bucket."""
    grain: str = ""
    """The bucket that its date is cut to, if that is longer than a day."""


@dataclass(frozen=True, kw_only=True)
class Dimension(Formula):
    values: Mapping[Any, tuple[str, ...]] = field(default_factory=dict)
    """Other names of each stored value."""
    also: tuple[Formula, ...] = ()
    """The same dimension as further tables hold it."""
    via: tuple[str, ...] = ()
    """Keys, as `table.column`, that joins to it must go through."""
    grain: str = ""
    """Of a date: the bucket that its bare name stands for."""

    @property
    def holders(self) -> tuple[Formula, ...]:
        return (self, *self.also)


@dataclass(frozen=True, kw_only=True)
class TableEntry(Entry):
    time: ColumnName | None = None
    """The column that periods apply to."""
    where: Formula | None = None
    """A condition that always applies, also to the rows that belong to this table's rows."""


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
    to_one: bool = False
    """Whether the right side is known to be the key."""
    also: tuple[tuple[str, str], ...] = ()
    """More pairs of columns that must be equal, such as dbt's partitions."""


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
    only_these_keys: bool = False
    """Whether `relationships` are all the joins there are, as in a dbt project."""
    unsupported: Mapping[str, str] = field(default_factory=dict)
    """Imported names that cannot be worked out here, each with the reason."""
    remembered: Mapping[str, str] = field(default_factory=dict)
    """Names that a user taught, each with the words that it stands for."""

    def with_aliases(self, aliases: Mapping[str, str]) -> "Definitions":
        """With new names for existing terms or stored values."""
        return replace(self, remembered={**self.remembered, **aliases}) if aliases else self
