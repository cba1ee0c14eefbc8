"""From a CSV file or a workbook to typed Parquet files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import duckdb

from ttgraph.errors import InputError, StoreError
from ttgraph.settings.source import SourceSettings
from ttgraph.sql.sources.base import literal, quoted
from ttgraph.sql.sources.duck import complaint, exact_path, keeping_ctrl_c, new_engine
from ttgraph.sql.sources.files.cleaning import survey, write_plain
from ttgraph.sql.sources.files.columns import all_plain
from ttgraph.sql.sources.files.delimited import TextFile
from ttgraph.sql.sources.files.layout import Layout, NoTable, Sheet, data_rows, find_layout
from ttgraph.sql.sources.files.values import NO_VALUE

SAMPLE_ROWS = 2_000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# What a value must be like for DuckDB's own cast to read it as we would.
_FITS = {
    "BIGINT": "{0}[1] <> '0' AND NOT contains({0}, '.') OR {0} = '0'",
    "DOUBLE": "isfinite(CAST({0} AS DOUBLE))",
    "DATE": "strlen({0}) = 10",
    "TIMESTAMP": "strlen({0}) = 19 OR regexp_full_match({0}, '.{{19}}[.][0-9]+')",
    "BOOLEAN": "strlen({0}) > 3",
}


def load(path: Path, settings: SourceSettings, target: Callable[[], Path]) -> dict[str, Path]:
    """Write each table in the file to a new `target()`. The keys are sheet names, or "" for CSV."""
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise InputError(f"The file {path} is empty.", "Export it again.")
    if start in WORKBOOK_STARTS:
        return dict(_load_workbook(path, settings, target))
    text, copy = TextFile.open(path, settings), target()
    layout = find_layout(text.sheet)
    if not _copy_plain(text, layout, settings, copy):
        _copy_cleaned(text.sheet, layout, settings, copy)
    return {"": copy}


def _load_workbook(
    path: Path, settings: SourceSettings, target: Callable[[], Path]
) -> Iterator[tuple[str, Path]]:
    from ttgraph.sql.sources.files.workbook import sheets

    found = False
    for sheet in sheets(path):
        try:
            layout = find_layout(sheet)
        except NoTable:
            continue
        found, copy = True, target()
        _copy_cleaned(sheet, layout, settings, copy)
        yield sheet.name, copy
    if not found:
        raise InputError(
            f"No sheet of {path} has a row of column names.", "Put one above the data."
        )


def _copy_cleaned(sheet: Sheet, layout: Layout, settings: SourceSettings, target: Path) -> None:
    plain = target.with_suffix(".csv")
    try:
        types = write_plain(sheet, layout, settings, plain)
        names = ", ".join(f"c{i} AS {quoted(name)}" for i, name in enumerate(layout.names))
        _copy(f"SELECT {names} FROM {_reader(plain, types, ',', header=False)}", target)
    except duckdb.Error as error:
        raise InputError(f"Cannot read {sheet.place}: {complaint(error)}.") from None
    finally:
        plain.unlink(missing_ok=True)


def _copy_plain(text: TextFile, layout: Layout, settings: SourceSettings, target: Path) -> bool:
    """Let DuckDB read a large file alone, if its first rows are plain and the rest prove so."""
    sheet = text.sheet
    sample = list(islice(data_rows(sheet, layout), SAMPLE_ROWS))
    simple = text.encoding in ("utf-8", "utf-8-sig") and layout.last_header_row == 1
    if not simple or len(sample) < SAMPLE_ROWS:
        return False
    try:
        readings, suspects, _ = survey(sheet, layout, iter(sample), settings)
    except InputError:
        return False  # later rows may decide it
    columns = list(zip(*(cells for _, cells in sample), strict=True))
    selected = []
    for i, (reading, cells) in enumerate(zip(readings, columns, strict=True)):
        value = _checked(f"c{i}", reading.sql_type, cells)
        if value is None or suspects or not reading.takes_plain:
            return False
        selected.append(f"{value} AS {quoted(layout.names[i])}")
    source = _reader(text.path, ["VARCHAR"] * len(columns), text.separator, quotes=text.quoted)
    try:
        _copy(f"SELECT {', '.join(selected)} FROM {source}", target)
    except duckdb.Error:
        return False
    return True


def _checked(column: str, sql_type: str, sample: Sequence[str]) -> str | None:
    """SQL for one column's value, which fails on one that needs cleaning."""
    if sql_type == "VARCHAR":
        return (
            f"CASE WHEN {column} IS NOT NULL THEN error('') END::VARCHAR"
            if not any(sample)
            else column
        )
    if not all_plain(sql_type, sample):
        return None
    fits = _FITS[sql_type].format(column)
    return f"CASE WHEN NOT ({fits}) THEN error('') ELSE CAST({column} AS {sql_type}) END"


def _reader(
    path: Path, types: Sequence[str], separator: str, *, header: bool = True, quotes: bool = True
) -> str:
    columns = ", ".join(f"c{i}: '{sql_type}'" for i, sql_type in enumerate(types))
    quote = literal('"' if quotes else "")
    return (
        f"read_csv({exact_path(path)}, auto_detect = false, header = {header},"
        f" columns = {{{columns}}}, delim = {literal(separator)}, quote = {quote},"
        f" escape = {quote}, nullstr = [{', '.join(map(literal, NO_VALUE))}],"
        " hive_partitioning = false)"
    )


def _copy(select: str, target: Path) -> None:
    with closing(new_engine()) as engine, keeping_ctrl_c():
        try:
            engine.execute(f"COPY ({select}) TO {literal(target)} (FORMAT parquet)")
        except duckdb.IOException as error:
            raise StoreError(
                f"Cannot write {target}: {complaint(error)}.", "Check the free space there."
            ) from None
