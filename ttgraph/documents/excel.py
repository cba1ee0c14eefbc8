"""An Excel workbook: a sheet for each table and each chart's rows, the figures, and the sources."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import xlsxwriter

from ttgraph.charts import cells, format_code
from ttgraph.documents.answers import fields_of, is_empty, is_number, within_limit
from ttgraph.documents.filling import Filling
from ttgraph.documents.layout import plain, sole_piece
from ttgraph.documents.marks import printable
from ttgraph.documents.notes import notes, source_lines
from ttgraph.documents.outline import Block, Paragraph, Table, text_of, walk
from ttgraph.documents.pieces import Words, column_format, is_coded, shortened
from ttgraph.documents.tables import text_width
from ttgraph.documents.template import Placeholder
from ttgraph.documents.words import say
from ttgraph.language import parse_format
from ttgraph.sources import Field

MAX_ROWS = 1_048_570
# Excel keeps 15 digits, and would round a longer id.
_EXACT_BELOW = 10**15
_SOURCE_COLUMNS = (
    *("placeholder", "reading", "sql", "parameters", "rows"),
    *("ran_at", "origin", "approver", "warning", "error"),
)
_HEADER = {"bold": True, "font_color": "#0B4F7C", "bg_color": "#F3F6F9", "bottom": 1}
_FAILED = {"font_color": "#A4161A", "bg_color": "#FFE8A3"}


@dataclass(frozen=True)
class _Cell:
    text: str
    value: Any = None
    """A number or a date. Without one, the text is stored as text and never as a formula."""
    code: str = "@"
    failed: bool = False


@dataclass(frozen=True)
class _Sheet:
    name: str
    rows: list[list[_Cell]]
    remark: str = ""


def write_excel(filling: Filling, blocks: list[Block]) -> bytes:
    language = filling.language
    sheets = [*_answer_sheets(filling), *_authored_sheets(filling, blocks), *_figures(filling)]
    if found := notes(filling):
        title = say(language, "notes")
        sheets.append(_Sheet(title, [[_Cell(text)] for text in (title, *found)]))
    sheets.append(_sources(filling))
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "remove_timezone": True}) as book:
        styles: dict[str, Any] = {}
        for sheet, name in zip(sheets, _sheet_names(sheets, say(language, "table")), strict=True):
            _write_sheet(book, book.add_worksheet(name), sheet, styles)
    return buffer.getvalue()


def _answer_sheets(filling: Filling) -> Iterator[_Sheet]:
    shown = {p.key for p in filling.pieces if not isinstance(p, Words) or p.state == "prose"}
    for key, placeholder in filling.used.items():
        filled, request = filling.filled.get(key), placeholder.request
        if not (filled and filled.result and request) or is_empty(filled.result):
            continue
        if key in shown or placeholder.tag.role == "each":
            result = within_limit(request, filled.result)
            rows, fields = result.rows[:MAX_ROWS], fields_of(filled, result)
            columns = [
                _column([row[n] for row in rows], field, placeholder, filling)
                for n, field in enumerate(fields)
            ]
            yield _Sheet(
                "" if placeholder.tag.is_sql else placeholder.question,
                [list(row) for row in zip(*columns, strict=True)],
                shortened(result, len(rows), filling.formatter, filling.language),
            )


def _column(values: list[Any], field: Field, asked: Placeholder, filling: Filling) -> list[_Cell]:
    formatter, format = filling.formatter, column_format(field, asked.format)
    code = _code(values, format, filling)
    column = [_Cell(printable(field.label))]
    for value in values:
        if value is None or (isinstance(value, str) and not is_coded(field)):
            column.append(_Cell(printable(value or "")))
        elif (
            isinstance(value, date) and field.grain in (None, "day", "week") and value.year >= 1900
        ):
            timed = isinstance(value, datetime) and not field.grain
            column.append(_Cell(str(value), value, "yyyy-mm-dd hh:mm" if timed else "yyyy-mm-dd"))
        elif _is_storable(value) and field.grain in (None, "year"):
            column.append(_Cell(f"{value:,.2f}", value, code))
        else:
            text = str(value) if is_number(value) else cells([value], field, formatter)[0]
            column.append(_Cell(printable(text)))
    return column


def _is_storable(value: Any) -> bool:
    return is_number(value) and math.isfinite(value) and abs(value) < _EXACT_BELOW


def _code(values: list[Any], format: str | None, filling: Filling) -> str:
    digits = filling.formatter.decimals(values, format)
    return format_code(parse_format(format)[0], digits, filling.formatter)


def _words_cell(words: Words, filling: Filling) -> _Cell:
    """A number is stored as one, unless the document shows it scaled or without its sign."""
    if _is_storable(words.number):
        digits = re.compile(r"[-−\d]").findall
        if digits(filling.formatter.value(words.number, words.format)) == digits(words.text):
            return _Cell(words.text, words.number, _code([words.number], words.format, filling))
    return _Cell(words.text, failed=words.state == "failed")


def _authored_sheets(filling: Filling, blocks: list[Block]) -> Iterator[_Sheet]:
    heading = ""
    for block in walk(blocks):
        if isinstance(block, Paragraph) and block.heading:
            heading = plain(block.text, filling.pieces)
        elif isinstance(block, Table) and block.rows:
            yield _Sheet(heading, [[_authored(c, filling) for c in row] for row in block.rows])


def _authored(cell: list[Block], filling: Filling) -> _Cell:
    piece = sole_piece(cell, filling.pieces)
    if isinstance(piece, Words):
        return _words_cell(piece, filling)
    return _Cell(plain(text_of(cell), filling.pieces))


def _figures(filling: Filling) -> Iterator[_Sheet]:
    rows = [[_Cell(say(filling.language, name)) for name in ("placeholder", "reading", "value")]]
    for piece in filling.pieces:
        if not isinstance(piece, Words) or not (placeholder := filling.used.get(piece.key)):
            continue
        if placeholder.tag.role == "fill" or piece.state in ("failed", "empty"):
            filled = filling.filled.get(piece.key)
            reading = _Cell(printable(filled.reading) if filled else "")
            rows.append([_Cell(placeholder.question), reading, _words_cell(piece, filling)])
    if len(rows) > 1:
        yield _Sheet(say(filling.language, "values"), rows)


def _sources(filling: Filling) -> _Sheet:
    rows = [[_Cell(say(filling.language, name)) for name in _SOURCE_COLUMNS]]
    for key in filling.used:
        lines = source_lines(filling, key)
        texts = (" ".join(t for name, t in lines if name == column) for column in _SOURCE_COLUMNS)
        rows.append([_Cell(text) for text in texts])
    return _Sheet(say(filling.language, "sources"), rows)


def _sheet_names(sheets: list[_Sheet], unnamed: str) -> Iterator[str]:
    taken = {"history"}
    for number, sheet in enumerate(sheets, 1):
        stem = " ".join(re.sub(r"[\[\]:*?/\\'\U00010000-\U0010ffff]", " ", sheet.name).split())
        stem = stem[:1].upper() + stem[1:] or f"{unnamed} {number}"
        name, copy = stem[:31].strip(), 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem[:24].strip()} ({copy})"
        taken.add(name.casefold())
        yield name


def _write_sheet(book: Any, page: Any, sheet: _Sheet, styles: dict[str, Any]) -> None:
    def style(**properties: Any) -> Any:
        key = repr(properties)
        return styles.get(key) or styles.setdefault(key, book.add_format(properties))

    numeric = {n for row in sheet.rows[1:50] for n, cell in enumerate(row) if is_number(cell.value)}
    widths: dict[int, float] = {}
    for number, row in enumerate(sheet.rows):
        for column, cell in enumerate(row):
            look: dict[str, Any] = _FAILED if cell.failed else _HEADER if number == 0 else {}
            look = {**look, "align": "right"} if column in numeric else look
            if cell.value is not None:
                page.write(number, column, cell.value, style(num_format=cell.code, **look))
            elif cell.text or number == 0:
                page.write_string(number, column, cell.text, style(num_format="@", **look))
            if number < 500:
                widths[column] = max(widths.get(column, 5), text_width(cell.text[:80]))
    for column, width in widths.items():
        page.set_column(column, column, min(width * 1.9 + 3, 70))
    if sheet.remark:
        page.write_string(len(sheet.rows) + 1, 0, sheet.remark, style(italic=True))
    page.freeze_panes(1, 0)
