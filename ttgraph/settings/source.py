"""Settings: how data is opened and read, and the limits of a query."""

import codecs
import re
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
    null_values: tuple[str, ...] = (
        *("NULL", "NA", "N/A", "#N/A", "NaN", "None", "\\N", "-", "--", "–", "—", "/"),
        *(".", "..", "...", "…", ":", "n.a.", "np", "[x]", "[c]", "[z]"),
    )
    """What stands for a missing value in a file's columns of numbers or dates, in any case."""
    ranges: dict[str, str] = Field(default_factory=dict)
    """Where a file's table is, from its header on, such as `{budget.xlsx: "A5:F40"}`. A key is a
    file, a sheet or `file!sheet`. `A5:F` and `A5` go on to the end, and `none` skips a sheet."""

    _time_zone: str | None = PrivateAttr(default=None)

    @property
    def time_zone(self) -> str | None:
        """The top-level setting of that name."""
        return self._time_zone

    def in_zone(self, time_zone: str | None) -> Self:
        copy = self.model_copy()
        copy._time_zone = time_zone
        return copy

    @field_validator("ranges", mode="before")
    @classmethod
    def _known_ranges(cls, ranges: object) -> object:
        if not isinstance(ranges, dict):
            return ranges
        plain = {str(key): re.sub(r"[$ ]", "", str(text)).upper() for key, text in ranges.items()}
        for key, text in plain.items():
            if not re.fullmatch(r"NONE|[A-Z]{1,3}\d*(:[A-Z]{0,3}\d*)?|\d+:\d*", text):
                raise ValueError(f'{ranges.get(key, text)!r} is not a range, such as "A5:F40"')
        return {key: text.replace("NONE", "none") for key, text in plain.items()}

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding") from None
