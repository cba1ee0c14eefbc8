"""What goes into a document in a placeholder's place, ready for any writer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ttgraph.charts import ChartSpec, column_named, part_notes
from ttgraph.documents.answers import Filled, fields_of
from ttgraph.documents.grammar import Tag
from ttgraph.documents.marks import printable
from ttgraph.documents.tables import Grid as Grid
from ttgraph.documents.tables import NoTable, Options, build_grid
from ttgraph.documents.tables.columns import Better
from ttgraph.documents.words import folded
from ttgraph.language import Formatter, parse_format
from ttgraph.reading import read_presentation
from ttgraph.sources import Field, Result

_FIGURES = ("currency", "percent", "fraction", "points", "integer", "number")

State = Literal["value", "prose", "empty", "failed", "remark"]


class Gap(Exception):
    """An answer that cannot be shown where it was asked for. The text says why, then the fix."""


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


def is_coded(field: Field) -> bool:
    return field.role == "direction" or field.grain is not None or bool(field.names)


def cell_text(value: Any, field: Field, format: str | None, formatter: Formatter) -> str:
    if value is not None and field.role == "direction":
        return formatter.direction(value)
    if value is not None and field.grain and (not format or format == field.format):
        start = field.fiscal_year_start
        return printable(formatter.bucket(value, field.grain, fiscal_year_start=start))
    if field.names:
        value = dict(field.names).get(str(value), value)
    return printable(formatter.value(value, format))


def figure_of(filled: Filled, spec: ChartSpec, tag: Tag) -> Figure:
    return Figure(filled.key, spec.titled(printable(tag.title)) if tag.title else spec)


def table_of(
    filled: Filled,
    result: Result,
    tag: Tag,
    max_rows: int,
    formatter: Formatter,
    warnings: list[str],
    *,
    raw: bool = False,
) -> Grid:
    """A result's table, as its placeholder's words and options ask for it."""
    fields = list(fields_of(filled, result))
    formats = {_column(name, result, fields): format for name, format in tag.formats}
    for at, format in formats.items():
        # Whatever its name suggests, a column with such a format holds figures.
        if fields[at].role in ("dimension", "time") and parse_format(format)[0] in _FIGURES:
            fields[at] = Field(fields[at].label, "measure")
    across = None
    if tag.across:
        across = _column(tag.across, result, fields)
        if result.levels and fields[across].role not in ("dimension", "time"):
            raise Gap(f"{tag.across} holds figures. Put a group across, such as a month.")
        if fields[across].role not in ("dimension", "time"):
            fields[across] = Field(fields[across].label, "dimension", "id")
    elif (asked := read_presentation(tag.text)).across:
        across = _group_named(asked.across, asked.subject, fields)
        if across is None:
            warnings.append(
                formatter.phrases("table_words")["no_across"].format(words=asked.across)
            )
    planned = bool(filled.query and filled.query.fields)
    better: Better = tag.better or ("defined" if planned else "")
    options = Options(tag.format, formats, across, better, steps=bool(filled.figures), raw=raw)
    try:
        grid = build_grid(filled.key, result, fields, formatter, max_rows, options)
    except NoTable as reason:
        raise Gap(str(reason)) from None
    remarks = [grid.remark] if grid.remark else []
    for at in [at for at, field in enumerate(fields) if field.grain not in (None, "day")][:1]:
        times = [row[at] for row in result.rows]
        remarks += part_notes(times, fields[at], filled.period, filled.last_day, formatter)
    return replace(grid, remark=formatter.phrases("table_words")["space"].join(remarks))


def named_totals(result: Result, fields: Sequence[Field], formatter: Formatter) -> Result:
    """With the word for a total in each such row, for where rows are shown one by one."""
    keys = [at for at, field in enumerate(fields) if field.role in ("dimension", "time")]
    rows = list(result.rows)
    for at, level in enumerate(result.levels):
        mask = level if level >= 0 else ~level
        if totalled := [key for bit, key in enumerate(keys) if mask >> bit & 1]:
            rows[at] = ["" if n in totalled else value for n, value in enumerate(rows[at])]
            rows[at][totalled[0]] = formatter.phrases("table_words")["total"]
    return replace(result, rows=rows) if result.levels else result


def _column(name: str, result: Result, fields: Sequence[Field]) -> int:
    labels = [field.label for field in fields]
    for names in (result.columns, labels, map(str, range(1, len(labels) + 1))):
        if len(found := [n for n, each in enumerate(names) if folded(each) == folded(name)]) == 1:
            return found[0]
    raise Gap(f"The rows have no single column named {name}. Use one of: {', '.join(labels)}.")


def _group_named(words: str, subject: str, fields: Sequence[Field]) -> int | None:
    groups = [at for at, field in enumerate(fields) if field.role in ("dimension", "time")]
    if (named := column_named(words, fields, groups)) is not None:
        return named
    # It goes by another of its names, if it is the only group that no other word names.
    rest = subject.replace(words, " ")
    unnamed = [at for at in groups if column_named(rest, fields, [at]) is None]
    return unnamed[0] if len(unnamed) == 1 else None
