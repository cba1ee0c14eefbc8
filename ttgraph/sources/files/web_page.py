"""A web page that calls itself a workbook, as many a bank's export does."""

import re
from pathlib import Path

import lxml.html

from ttgraph.errors import InputError
from ttgraph.sources.files.layout import MAX_COLUMNS
from ttgraph.sources.files.sheet import Row, Sheet
from ttgraph.sources.files.values import as_number

MAX_BYTES = 100_000_000


def page_sheet(path: Path, encoding: str) -> Sheet:
    """The rows of all of the page's tables, with an empty row after each table."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is a web page of over {MAX_BYTES:,} bytes.", "Save it as CSV.")
    text = re.sub(r"(?i)<\?xml[^>]*>|<br\s*/?>", " ", path.read_text(encoding, errors="replace"))
    page = lxml.html.document_fromstring(f"<html>{text}")
    rows: list[Row] = []
    table, merged = None, dict[int, tuple[str, int]]()
    for row in page.iter("tr"):
        if row.find(".//table") is not None:
            continue  # it only lays the page out
        own = next(row.iterancestors("table"), None)
        if own is not table:
            table, merged = own, {}
            rows += [(len(rows) + 1, [])] if rows else []
        rows.append((len(rows) + 1, _cells(row, merged)))
    if not rows:
        raise InputError(f"{path} is XML, or a web page with no table.", "Save it as .xlsx or CSV.")
    width = max(len(cells) for _, cells in rows)
    return Sheet(path.stem, path, lambda: ((n, [*c, *[""] * (width - len(c))]) for n, c in rows))


def _cells(row: lxml.html.HtmlElement, merged: dict[int, tuple[str, int]]) -> list[str]:
    """`merged` has, by column, the text of a cell from above and how many more rows it covers."""
    cells = {column: text for column, (text, left) in merged.items() if left}
    merged |= {column: (text, max(left - 1, 0)) for column, (text, left) in merged.items()}
    column = 0
    for cell in row.iter("td", "th"):
        text = " ".join(cell.text_content().split())
        across, down = (_count(cell.get(name, "")) for name in ("colspan", "rowspan"))
        for _ in range(across):
            while column in cells:
                column += 1
            cells[column] = text
            # A label merged down belongs to each row. An amount must still count once.
            merged[column] = "" if as_number(text) else text, down - 1
            text = ""
    return [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]


def _count(text: str) -> int:
    return min(max(int(text), 1), MAX_COLUMNS) if re.fullmatch(r"\d{1,9}", text) else 1
