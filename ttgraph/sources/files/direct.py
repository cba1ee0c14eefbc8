"""The quick way for a large, regular CSV file: DuckDB reads it alone, and checks every value."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

import duckdb

from ttgraph.errors import InputError, StoreError
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import literal, quoted
from ttgraph.sources.duck import Connection, complaint, exact_path, new_engine, used_once
from ttgraph.sources.files.casts import checked
from ttgraph.sources.files.cleaning import survey
from ttgraph.sources.files.delimited import TextFile
from ttgraph.sources.files.layout import Layout
from ttgraph.sources.files.rows import data_rows
from ttgraph.sources.files.totals import LABEL_CELLS, total_pattern
from ttgraph.sources.files.values import NO_VALUE

SAMPLE_ROWS = 2_000

_UNTIDY = r"^[\s\pZ]|[\s\pZ]$|[\pM\x00\x{a0}\x{feff}\x{1100}-\x{11ff}]"
_TIDIED = (
    r"nullif(regexp_replace(replace(nfc_normalize({0}), chr(160), ' '),"
    r" '^[\s\pZ]+|[\s\pZ]+$|[\x00\x{{feff}}]', '', 'g'), '') AS {0}"
)


def copy_plain(text: TextFile, layout: Layout, settings: SourceSettings, target: Path) -> bool:
    """Copy the file to `target`, if its first rows are regular and the rest prove the same."""
    if layout.above_rows > 1 or not layout.is_whole_sheet or text.guarded:
        return False
    sample = list(islice(data_rows(layout), SAMPLE_ROWS))
    if len(sample) < SAMPLE_ROWS:
        return False
    try:
        readings, suspects = survey(replace(layout, is_short=False), iter(sample), settings)
    except InputError:
        return False  # later rows may decide it
    columns = zip(*(cells for _, cells in sample), strict=True)
    values = [checked(f"c{i}", readings[i], cells) for i, cells in enumerate(columns)]
    if suspects or None in values:
        return False
    names = [quoted(name) for name in layout.names]
    selected = ", ".join(f"{value} AS {name}" for value, name in zip(values, names, strict=True))
    texts = [name for name, r in zip(names, readings, strict=True) if r.sql_type == "VARCHAR"]
    unnamed = " AND ".join(f"c{i} IS NULL" for i in range(len(names), len(layout.header)))
    where = f"WHERE CASE WHEN {unnamed} THEN true ELSE error('') END" if unnamed else ""
    try:
        with _in_utf8(text, target) as path, engine_writing(target) as engine:
            types = ["VARCHAR"] * len(layout.header)
            source = csv_reader(path, types, text.separator, quotes=text.quoted)
            copy_to(engine, f"SELECT {selected} FROM {source} {where}", target)
            _tidy(engine, texts, target)
            return not _has_other_rows(engine, names, texts, layout.header[0], target)
    except (duckdb.Error, UnicodeError):
        return False


@contextmanager
def _in_utf8(text: TextFile, beside: Path) -> Iterator[Path]:
    if text.encoding in ("utf-8", "utf-8-sig"):
        yield text.path
        return
    copy = beside.with_suffix(".csv")
    try:
        with text.path.open(encoding=text.encoding) as old, copy.open("w", encoding="utf-8") as new:
            shutil.copyfileobj(old, new)
        yield copy
    finally:
        copy.unlink(missing_ok=True)


def _any_value(engine: Connection, copy: Path, name: str, pattern: str) -> bool:
    # A regular expression costs more than finding the distinct values, which are mostly few.
    distinct = f"SELECT DISTINCT {name} AS value FROM {_parquet(copy)}"
    query = f"SELECT bool_or(regexp_matches(value, {literal(pattern)})) FROM ({distinct})"
    return bool(engine.execute(query).fetchall()[0][0])


def _tidy(engine: Connection, texts: list[str], copy: Path) -> None:
    """Do to the text columns what `values.tidy` does, where any value needs it."""
    if untidy := [name for name in texts if _any_value(engine, copy, name, _UNTIDY)]:
        first = copy.replace(copy.with_suffix(".untidy.parquet"))
        try:
            tidied = ", ".join(map(_TIDIED.format, untidy))
            copy_to(engine, f"SELECT * REPLACE ({tidied}) FROM {_parquet(first)}", copy)
        finally:
            first.unlink()


def _has_other_rows(
    engine: Connection, names: list[str], texts: list[str], first_heading: str, copy: Path
) -> bool:
    """Whether any row may be empty, a note, a total or the header again."""
    first, *rest = names
    signs = [" AND ".join(f"{name} IS NULL" for name in [first, *texts])]
    if rest and first in texts:
        signs.append(" AND ".join(f"{name} IS NULL" for name in rest))
    if first in texts:
        signs.append(f"{first} = {literal(first_heading)}")
    query = f"SELECT 1 FROM {_parquet(copy)} WHERE ({') OR ('.join(signs)}) LIMIT 1"
    label = f"(?i)^(?:{total_pattern().pattern})$"
    return bool(engine.execute(query).fetchall()) or any(
        _any_value(engine, copy, name, label)
        for name in texts
        if name in (*names[:LABEL_CELLS], texts[0])
    )


def _parquet(path: Path) -> str:
    return f"read_parquet({exact_path(path)}, hive_partitioning = false)"


def csv_reader(
    path: Path,
    types: Sequence[str],
    separator: str = ",",
    *,
    header: bool = True,
    quotes: bool = True,
) -> str:
    """SQL that reads a UTF-8 file as the columns c0, c1 and so on, guessing nothing."""
    columns = ", ".join(f"c{i}: '{sql_type}'" for i, sql_type in enumerate(types))
    quote = literal('"' if quotes else "")
    return (
        f"read_csv({exact_path(path)}, auto_detect = false, header = {header},"
        f" columns = {{{columns}}}, delim = {literal(separator)}, quote = {quote},"
        f" escape = {quote}, nullstr = [{', '.join(map(literal, NO_VALUE))}],"
        " hive_partitioning = false)"
    )


def copy_to(engine: Connection, select: str, target: Path) -> None:
    """Write the rows of `select` as Parquet, in the way that takes least time."""
    engine.execute(
        f"COPY ({select}) TO {literal(target)} (FORMAT parquet, COMPRESSION uncompressed,"
        " DICTIONARY_SIZE_LIMIT 4000, WRITE_BLOOM_FILTER false)"
    )


@contextmanager
def engine_writing(target: Path) -> Iterator[Connection]:
    """An engine of its own for making `target`."""
    engine = new_engine()
    try:
        with used_once(engine):
            yield engine
    except duckdb.IOException as error:
        raise StoreError(
            f"Cannot write {target}: {complaint(error)}.", "Check the free space there."
        ) from None
