"""What goes into a document in a placeholder's place, ready for any writer."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from ttgraph.charts import ChartSpec, cells
from ttgraph.documents.answers import is_number
from ttgraph.documents.marks import printable
from ttgraph.documents.tables import Cell, Column, Row
from ttgraph.documents.tables import Grid as Grid
from ttgraph.documents.words import say
from ttgraph.language import Formatter
from ttgraph.sources import Field, Result

State = Literal["value", "prose", "empty", "failed", "remark"]


@dataclass(frozen=True)
class Words:
    text: str
    state: State = "value"
    key: str = ""
    """The placeholder whose query it comes from, if any."""
    number: Any = None
    """The number behind the text, for a spreadsheet."""
    format: str | None = None


@dataclass(frozen=True)
class Figure:
    key: str
    spec: ChartSpec


Piece = Words | Grid | Figure


def column_format(field: Field, asked: str | None) -> str | None:
    """A placeholder's format is for its amounts, and leaves years, ids and shares alone."""
    amount = field.role in ("measure", "previous", "change")
    return asked if asked and amount and field.format != "percent" else field.format


def is_coded(field: Field) -> bool:
    return field.role == "direction" or field.grain is not None


def cell_text(value: Any, field: Field, format: str | None, formatter: Formatter) -> str:
    if value is not None and field.role == "direction":
        return formatter.direction(value)
    if value is not None and field.grain and (not format or format == field.format):
        return printable(formatter.bucket(value, field.grain))
    return printable(formatter.value(value, format))


def shortened(result: Result, shown: int, formatter: Formatter, language: str) -> str:
    """The remark under a table that shows only `shown` rows of `result`, or nothing."""
    total = result.row_count if result.truncated else len(result.rows)
    count = formatter.value(shown, "integer")
    if total is None:
        return say(language, "shortened_uncounted", shown=count)
    if total <= shown:
        return ""
    return say(language, "shortened", shown=count, total=formatter.value(total, "integer"))


def grid(
    key: str,
    result: Result,
    fields: tuple[Field, ...],
    format: str | None,
    max_rows: int,
    formatter: Formatter,
    language: str,
) -> Grid:
    rows = result.rows[:max_rows]
    columns, numeric = [], []
    for number, field in enumerate(fields):
        values = [row[number] for row in rows]
        texts = cells(values, replace(field, format=column_format(field, format)), formatter)
        columns.append([printable(text) for text in texts])
        numeric.append(field.role not in ("time", "dimension") and any(map(is_number, values)))
    return Grid(
        key,
        head=[[Cell(printable(field.label)) for field in fields]],
        body=[Row(list(map(Cell, row))) for row in zip(*columns, strict=True)],
        columns=list(map(Column, numeric)),
        remark=shortened(result, len(rows), formatter, language),
    )
