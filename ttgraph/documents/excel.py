"""An Excel workbook: a sheet for each table and chart, the figures, and the sources."""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

import xlsxwriter

from ttgraph.charts import ChartSpec, chart_rows, format_code, sheet_chart
from ttgraph.documents.answers import is_empty, within_limit
from ttgraph.documents.filling import Filling
from ttgraph.documents.grammar import Tag
from ttgraph.documents.layout import plain, sole_piece
from ttgraph.documents.marks import printable
from ttgraph.documents.notes import notes, source_lines
from ttgraph.documents.outline import Block, Paragraph, Table, text_of, walk
from ttgraph.documents.pieces import Figure, Gap, Words, table_of
from ttgraph.documents.tables import (
    MARKS,
    TONE_COLOURS,
    Cell,
    Column,
    Grid,
    RowKind,
    Tone,
    text_width,
)
from ttgraph.documents.words import say
from ttgraph.language import EMPTY_CELL, capital, is_number, parse_format

MAX_ROWS = 1_048_570
# Excel keeps 15 digits, and would round a longer id.
_EXACT_BELOW = 10**15
_SOURCE_COLUMNS = (
    *("placeholder", "reading", "query", "sql", "parameters", "rows"),
    *("ran_at", "origin", "approver", "warning", "error"),
)
_HEADER = {"bold": True, "font_color": "#0B4F7C", "bg_color": "#F3F6F9", "bottom": 1}
_FAILED = {"font_color": "#A4161A", "bg_color": "#FFE8A3"}
_ROW_LOOKS: dict[RowKind, dict[str, Any]] = {
    "subtotal": {"bold": True},
    "total": {"bold": True, "top": 1, "bg_color": "#F3F6F9"},
}
# A chart is about as wide as this many of a new sheet's columns.
_CHART_COLUMNS, _PIXELS_PER_INCH = 11, 96


@dataclass(frozen=True)
class _Cell:
    text: str
    value: Any = None
    """A number or a date. Without one, the text is stored as text and never as a formula."""
    code: str = "@"
    look: dict[str, Any] | None = None
    span: int = 1


@dataclass(frozen=True)
class _Sheet:
    name: str
    rows: list[list[_Cell]]
    remark: str = ""
    head: int = 1
    """How many rows are headings."""
    chart: ChartSpec | None = None


def write_excel(filling: Filling, blocks: list[Block]) -> bytes:
    language = filling.language
    sheets = [*_answer_sheets(filling), *_authored_sheets(filling, blocks), *_figures(filling)]
    if found := notes(filling):
        title = say(language, "notes")
        sheets.append(_Sheet(title, [[_Cell(text)] for text in (title, *found)]))
    sheets.append(_sources(filling))
    buffer, charts = io.BytesIO(), []
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "remove_timezone": True}) as book:
        styles: dict[str, Any] = {}
        for sheet, name in zip(sheets, _sheet_names(sheets, say(language, "table")), strict=True):
            page = book.add_worksheet(name)
            _write_sheet(book, page, sheet, styles)
            if sheet.chart:
                charts.append(_add_chart(book, page, sheet.chart, len(sheet.rows[0]) + 1))
    return _with_charts(buffer.getvalue(), charts) if charts else buffer.getvalue()


def _answer_sheets(filling: Filling) -> Iterator[_Sheet]:
    shown = {p.key for p in filling.pieces if not isinstance(p, Words) or p.state == "prose"}
    charts = {
        piece.key: piece.spec
        for piece in filling.pieces
        if isinstance(piece, Figure) and filling.filled[piece.key].by_row is None
    }
    for key, placeholder in filling.used.items():
        filled, request, tag = filling.filled.get(key), placeholder.request, placeholder.tag
        if not (filled and filled.result and request) or is_empty(filled.result):
            continue
        if key in shown or tag.role == "each":
            is_cut = filled.by_row is not None
            result = filled.result if is_cut else within_limit(request, filled.result)
            try:
                grid = table_of(filled, result, tag, MAX_ROWS, filling.formatter, [], raw=True)
            except Gap:
                # Its rows were shown in another form, to which a table's options do not apply.
                grid = table_of(filled, result, Tag(), MAX_ROWS, filling.formatter, [], raw=True)
            name = tag.title or ("" if tag.is_sql else placeholder.question)
            rows = list(_grid_rows(grid, filling))
            yield _Sheet(name, rows, grid.remark, len(grid.head), charts.get(key))


def _grid_rows(grid: Grid, filling: Filling) -> Iterator[list[_Cell]]:
    for headings in grid.head:
        yield [_Cell(cell.text, span=cell.span) for cell in headings]
    codes = [
        _column_code([row.cells[at].value for row in grid.body], column, filling)
        for at, column in enumerate(grid.columns)
    ]
    for row in grid.body:
        own = row.look and _column_code([cell.value for cell in row.cells], row.look, filling)
        yield [
            _stored(cell, column, own or code, row.kind)
            for cell, column, code in zip(row.cells, grid.columns, codes, strict=True)
        ]


def _column_code(values: list[Any], column: Column, filling: Filling) -> str:
    code = _code(values, column.format, filling)
    if not column.signed:
        return code
    # The marks are part of the format, so they follow a figure that is edited.
    tones: tuple[Tone, Tone] = ("good", "bad") if column.better > 0 else ("bad", "good")
    rise, fall = (f'"{MARKS[tone]}"' if column.better else "" for tone in tones)
    return f"+{code}{rise};-{code}{fall};{code}"


def _stored(cell: Cell, column: Column, code: str, kind: RowKind) -> _Cell:
    value, look = cell.value, _ROW_LOOKS.get(kind, {})
    look = {**look, "font_color": f"#{TONE_COLOURS[cell.tone]}"} if cell.tone else look
    if value is None:
        return _Cell("" if cell.text == EMPTY_CELL else cell.text, look=look)
    if isinstance(value, date) and not column.bucket and value.year >= 1900:
        timed = isinstance(value, datetime) and value.time() != time()
        return _Cell(str(value), value, "yyyy-mm-dd hh:mm" if timed else "yyyy-mm-dd", look)
    if _is_storable(value) and (column.numeric or cell.text.replace(",", "") == str(value)):
        return _Cell(f"{value:,.2f}", value, code, look)
    unwritten = is_number(value) and not column.bucket and column.format != "boolean"
    return _Cell(printable(str(value)) if unwritten else cell.text, look=look)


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
    return _Cell(words.text, look=_FAILED if words.state == "failed" else None)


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
        stem = capital(stem) or f"{unnamed} {number}"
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

    body = sheet.rows[sheet.head : 50]
    numeric = {n for row in body for n, cell in enumerate(row) if is_number(cell.value)}
    widths: dict[int, float] = {}
    for number, row in enumerate(sheet.rows):
        for column, cell in enumerate(row):
            look = cell.look or (_HEADER if number < sheet.head else {})
            look = {**look, "align": "right"} if column in numeric else look
            if cell.span > 1:
                look = {**look, "align": "center"}
                page.merge_range(number, column, number, column + cell.span - 1, "", style(**look))
            if cell.value is not None:
                page.write(number, column, cell.value, style(num_format=cell.code, **look))
            elif cell.span and (cell.text or look.get("bold")):
                page.write_string(number, column, cell.text, style(num_format="@", **look))
            if number < 500 and cell.span == 1:
                widths[column] = max(widths.get(column, 5), text_width(cell.text[:80]))
    for column, width in widths.items():
        page.set_column(column, column, min(width * 1.9 + 3, 70))
    if sheet.remark:
        page.write_string(len(sheet.rows) + 1, 0, sheet.remark, style(italic=True))
    page.freeze_panes(sheet.head, 0)
    page.repeat_rows(0, sheet.head - 1)
    page.fit_to_pages(1, 0)


def _add_chart(book: Any, page: Any, spec: ChartSpec, column: int) -> bytes:
    """Put a stand-in for the chart in `column`, and give the XML that is to take its place.

    The chart is drawn from cells of its own, to the right: it may sort, gather and pivot the rows.
    """
    first = column + _CHART_COLUMNS
    for number, row in enumerate(chart_rows(spec)):
        for at, value in enumerate(row, first):
            if isinstance(value, str):
                page.write_string(number, at, printable(value))
            elif value is not None:
                page.write_number(number, at, value)
    chart = book.add_chart({"type": "column"})
    chart.add_series({"values": [page.name, 1, first + 1, 1, first + 1]})
    chart.set_size(
        {"width": spec.width * _PIXELS_PER_INCH, "height": spec.height * _PIXELS_PER_INCH}
    )
    page.insert_chart(2, column, chart, {"description": printable(spec.alt)})
    return sheet_chart(spec, page.name, first)


def _with_charts(workbook: bytes, charts: list[bytes]) -> bytes:
    """XlsxWriter numbers its charts in the order of their sheets."""
    own = {f"xl/charts/chart{number}.xml": xml for number, xml in enumerate(charts, 1)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(buffer, "w") as new:
        for part in old.infolist():
            new.writestr(part, own.get(part.filename) or old.read(part))
    return buffer.getvalue()
