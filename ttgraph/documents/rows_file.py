"""One table as a CSV or Excel file, for further work: numbers are plain, and text stays text."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from ttgraph.documents.marks import printable
from ttgraph.documents.pieces import named_totals
from ttgraph.errors import InputError
from ttgraph.language import Formatter, is_number
from ttgraph.sources import Field, Result
from ttgraph.storage import as_csv_text

ROWS_FORMATS = (".csv", ".xlsx")

_LONGEST_EXCEL_TEXT = 32_767
_EXCEL_DIGITS = 15
_COLUMN_WIDTH = 18


def file_of_rows(
    result: Result, fields: Sequence[Field], suffix: str, formatter: Formatter
) -> bytes:
    labels = [field.label for field in fields]
    rows = (
        [_plain(value) for value in row] for row in named_totals(result, fields, formatter).rows
    )
    return _csv(labels, rows) if suffix == ".csv" else _excel(labels, rows)


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        # A sum of binary fractions ends in noise, such as 0.30000000000000004.
        return Decimal(f"{value:.{_EXCEL_DIGITS - 1}g}") if math.isfinite(value) else None
    return value.hex() if isinstance(value, bytes) else value


def _csv(labels: list[str], rows: Iterator[list[Any]]) -> bytes:
    def cell(value: Any) -> Any:
        if isinstance(value, Decimal):
            return f"{value:f}"
        return as_csv_text(value) if isinstance(value, str) else value

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(cell, labels))
    writer.writerows(map(cell, row) for row in rows)
    # Without the byte order mark, Excel garbles Chinese.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _excel(labels: list[str], rows: Iterator[list[Any]]) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True, "remove_timezone": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        codes = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}
        looks = {kind: book.add_format({"num_format": code}) for kind, code in codes.items()}
        sheet.set_column(0, len(labels) - 1, _COLUMN_WIDTH)
        sheet.freeze_panes(1, 0)
        for column, label in enumerate(labels):
            sheet.write_string(0, column, printable(label), bold)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row):
                if isinstance(value, bool):
                    sheet.write_boolean(number, column, value)
                elif is_number(value) and abs(value) < 10**_EXCEL_DIGITS:
                    sheet.write_number(number, column, value)
                elif type(value) in looks and getattr(value, "year", 1900) >= 1900:
                    sheet.write_datetime(number, column, value, looks[type(value)])
                elif value is not None:
                    sheet.write_string(number, column, _whole_text(value))
    return buffer.getvalue()


def _whole_text(value: Any) -> str:
    text = f"{value:f}" if isinstance(value, Decimal) else printable(str(value))
    if len(text) > _LONGEST_EXCEL_TEXT:
        raise InputError(
            f"A value has over {_LONGEST_EXCEL_TEXT:,} characters, which Excel would cut.",
            "Take it as CSV.",
        )
    return text
