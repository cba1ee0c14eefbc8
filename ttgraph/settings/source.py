"""Settings: how data is opened and read, and the limits of a query."""

import codecs
from typing import Literal, Self

from pydantic import Field, PrivateAttr, field_validator

from ttgraph.settings.section import Section


class SourceSettings(Section):
    """How data is opened and read, and the limits of a query."""

    timeout: float = Field(default=30, gt=0, le=86_400)
    """Seconds that one query may run."""
    max_rows: int = Field(default=10_000, ge=1, le=10_000_000)
    """Rows kept from one query. Counts and totals still cover all of them."""
    connect_timeout: int = Field(default=10, ge=1)
    """Seconds to wait for a database server to answer."""
    schemas: tuple[str, ...] = ()
    """Schemas to read besides the default one. Unset: all on PostgreSQL and DuckDB, and none on
    MySQL, where a schema is another database."""
    encoding: str | None = None
    """Of CSV files, such as `gb18030` or `cp1251`. Unset, it is worked out from each file."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """How to read a date such as 03/04/2024 in a file, when no value in its column decides it."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of a number such as 1.234 in a file, when no value decides it."""
    text_columns: tuple[str, ...] = ()
    """Columns of files to keep as text, each written `column` or `table.column`."""
    null_values: tuple[str, ...] = ("NULL", "NA", "N/A", "#N/A", "NaN", "None", "\\N", "-", "--")
    """What stands for a missing value in a file's columns of numbers or dates, in any case."""

    _time_zone: str | None = PrivateAttr(default=None)

    @property
    def time_zone(self) -> str | None:
        """The top-level setting of that name."""
        return self._time_zone

    def in_zone(self, time_zone: str | None) -> Self:
        copy = self.model_copy()
        copy._time_zone = time_zone
        return copy

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding") from None
