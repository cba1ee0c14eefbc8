"""How a plan points at the data: a table, a column or a definition."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from ttgraph.sources import Grain


class Node(BaseModel):
    """A part of a plan: frozen, hashable, and equal to another that means the same."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. Give tuples, not lists."""
        return self.model_copy(update=changes)


class Ref(Node):
    """A table's rows, one column, or a definition. With no field but `grain`: the event's time."""

    table: str = ""
    """Alone, it stands for the rows themselves: told apart by key and shown by name."""
    column: str = ""
    defined: str = ""
    """The name of a metric, dimension or filter. `table` may then pick a dimension's holder."""
    grain: Grain | None = None
    """Makes a date a time bucket."""
    since: "Ref | None" = None
    """Makes a date the time that has passed since this other date, in `unit` or in days."""
    unit: str = ""
    """The unit to convert to, such as `minute`, where the column's name states its own."""
    sql: str = ""
    """An expression on one row, in DuckDB's dialect, with each column's table named."""
    reads: tuple[str, ...] = ()
    """The tables in `sql`."""
