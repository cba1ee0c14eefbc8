"""Excel and OpenDocument workbooks, as sheets of text."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from ttgraph.errors import InputError
from ttgraph.sources.files.sheet import Row, Sheet, column_number
from ttgraph.sources.files.values import Stored

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 30_000_000

Patches = dict[tuple[int, int], str]

_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_ERROR_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* t="e"[^>]*>(?:<f[^v]*?|<f.*?</f>)?<v>([^<]*)')
_STYLED = re.compile(rb'<c r="([A-Z]+)(\d+)" s="(\d+)"(?: t="n")?><v>([-\d.E]+)</v>')
_PADDED = re.compile("0{2,30}")
_SHOWN = re.compile(r"0{1,30}(\.0{1,15})?%?")
_BUILT_IN_FORMATS = {"2": "0.00", "9": "0%", "10": "0.00%"}
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>'
)


def sheets(path: Path, *, as_shown: bool = False) -> Iterator[Sheet]:
    """Each worksheet of the workbook, one at a time.

    `as_shown` gives numbers with the decimals and the percent sign of their cells' formats.
    """
    try:
        patches = _inspect(path, as_shown=as_shown)
        with path.open("rb") as file, _opened(file) as book:
            for about in book.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    sheet = book.get_sheet_by_name(about.name)
                    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
                    _mend(grid, patches.get(about.name, {}), sheet.merged_cell_ranges or [])
                    left = sheet.start[1] if sheet.start else 0
                    rows = partial(_rows, grid, left)
                    yield Sheet(about.name, path, rows, in_workbook=True, left=left)
    except PasswordError:
        raise InputError(f"{path} has a password.", "Save a copy without it.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, ElementTree.ParseError):
        raise InputError(
            f"{path} is damaged, or is not a workbook.", "Open it and save it again as .xlsx."
        ) from None


def _opened(file: BinaryIO) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(file)
    except CalamineError as error:
        if isinstance(error, PasswordError) or not zipfile.is_zipfile(file):
            raise
    # Some programs write archives with slips that Excel and Python pass over, but calamine not.
    repacked = io.BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(repacked, "w") as new:
        for name in dict.fromkeys(old.namelist()):
            new.writestr(name, old.read(name))
    repacked.seek(0)
    return CalamineWorkbook.from_filelike(repacked)


def _rows(grid: list[list[Any]], left: int) -> Iterator[Row]:
    for number, cells in enumerate(grid, 1):
        yield number, [cell if type(cell) is str else _text(cell) for cell in cells[left:]]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        # A spreadsheet shows 15 digits, and what lies beyond them is noise.
        return Stored(int(value) if value % 1 == 0 and abs(value) < 1e18 else f"{value:.15g}")
    if isinstance(value, datetime) and value.microsecond >= 999_000:
        value += datetime.resolution * (1_000_000 - value.microsecond)
    return str(value)


def _mend(grid: list[list[Any]], patches: Patches, merged: list[Any]) -> None:
    for (row, column), text in patches.items():
        if row < len(grid) and column < len(grid[row]):
            grid[row][column] = text
    # A label merged down over several rows belongs to each. An amount must still count once.
    for (top, left), (bottom, _) in merged:
        if (
            top < len(grid)
            and left < len(grid[top])
            and not isinstance(grid[top][left], float | int)
        ):
            for cells in grid[top + 1 : bottom + 1]:
                cells[left] = grid[top][left]


def _inspect(path: Path, *, as_shown: bool) -> dict[str, Patches]:
    """Check the size before any cell is loaded, and find cells that would be misread."""
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to over {MAX_UNPACKED_BYTES:,} bytes.", "Save its sheets as CSV."
            )
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
        styles = _shown_styles(archive, _SHOWN if as_shown else _PADDED)
        return {
            sheet.get("name", ""): _scan(archive, parts[link].lstrip("/"), path, styles)
            for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(
                ".//{*}sheet"
            )
            for name, link in sheet.items()
            if name.endswith("}id") and link in parts
        }


def _shown_styles(archive: zipfile.ZipFile, wanted: re.Pattern[str]) -> dict[bytes, str]:
    """The cell styles whose format is `wanted`, as a postcode's `00000` is."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN_FORMATS | {
        form.get("numFmtId", ""): form.get("formatCode", "")
        for form in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(number).encode(): code
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if wanted.fullmatch(code := codes.get(style.get("numFmtId", ""), ""))
    }


def _shown(number: bytes, code: str) -> str:
    """The number with its format's zeros and percent sign. No digit of it is rounded away."""
    percent = "%" * code.endswith("%")
    value = Decimal(number.decode() if number.isdigit() else f"{float(number):.15g}")
    whole, _, decimals = f"{value.scaleb(2 * len(percent)):f}".partition(".")
    least_whole, _, least_decimals = code.rstrip("%").partition(".")
    decimals = decimals.rstrip("0").ljust(len(least_decimals), "0")
    return f"{whole.zfill(len(least_whole))}.{decimals}".rstrip(".") + percent


def _scan(archive: zipfile.ZipFile, part: str, path: Path, styles: dict[bytes, str]) -> Patches:
    patches: Patches = {}
    height = width = 0
    with archive.open(part) as file:
        rest = b""
        while more := file.read(1 << 22):
            block, _, rest = (rest + more).rpartition(b"</row>")
            if cells := _FILLED_CELL.findall(block):
                height = max(height, int(cells[-1][1]))
                width = max(width, *map(_column, {letters for letters, _ in cells}))
            if height * width > MAX_CELLS:
                raise InputError(
                    f"A sheet of {path} spans over {MAX_CELLS:,} cells.",
                    "Delete stray cells far from the table, or save it as CSV.",
                )
            for sign, mark, form in ((b"", b't="e"', _ERROR_CELL), (b"=", b"<f>", _UNCALCULATED)):
                for letters, row, text in form.findall(block) if mark in block else ():
                    patches[int(row) - 1, _column(letters) - 1] = (sign + text).decode()
            for letters, row, style, number in _STYLED.findall(block) if styles else ():
                if style in styles:
                    patches[int(row) - 1, _column(letters) - 1] = _shown(number, styles[style])
    return patches


def _column(letters: bytes) -> int:
    return column_number(letters.decode()) + 1
