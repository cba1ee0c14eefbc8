"""A table's columns: their decimals, signs, marks and headings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ttgraph.charts import cells
from ttgraph.documents.marks import printable
from ttgraph.documents.tables.model import COVERED, Cell, Column, Tone
from ttgraph.language import PERCENTAGES, Formatter, as_decimal, parse_format
from ttgraph.sources import Field

Better = Literal["higher", "lower", "defined", ""]

GROUPS = ("dimension", "time")
AMOUNTS = ("measure", "previous", "change", "target")
WAYS = {"higher": 1, "lower": -1}
MARKS: dict[Tone, str] = {"good": "\u00a0✓", "bad": "\u00a0✗", "": ""}

# Decimals are dropped where the largest figure and the middle one reach either pair of sizes.
_WHOLE_FROM = ((1_000, 1_000), (10_000, 100))


@dataclass(frozen=True)
class Options:
    """What is asked of a table, and what is known of its query."""

    format: str | None = None
    """For every amount."""
    formats: Mapping[int, str] = field(default_factory=dict)
    """For single columns."""
    across: int | None = None
    """The column whose values become headings."""
    better: Better = ""
    """Which changes are good news: `defined` goes by each field, and nothing marks none."""
    steps: bool = False
    """Whether the first and last rows are levels, and those between the changes from one."""
    raw: bool = False
    """Whether numbers need no text of their own, as in a spreadsheet."""


def column_format(field: Field, asked: str | None) -> str | None:
    """A placeholder's format is for its amounts, and leaves years, ids and shares alone."""
    amount = field.role in AMOUNTS and field.format not in PERCENTAGES
    return asked if asked and amount else field.format


def describe_columns(
    rows: Sequence[Sequence[Any]], fields: Sequence[Field], options: Options, formatter: Formatter
) -> list[Column]:
    """How each column is written, judged by these plain rows."""
    columns, rounded = [], set[int]()
    for at, one in enumerate(fields):
        format = options.formats.get(at) or column_format(one, options.format)
        name, digits = parse_format(format)
        numbers = [number for row in rows if (number := as_decimal(row[at])) is not None]
        numeric = bool(numbers) and one.role not in GROUPS and format != "boolean"
        if numeric and digits is None and name in (None, "number", "currency"):
            sizes = sorted(abs(float(number)) for number in numbers if number) or [0]
            middle = sizes[(len(sizes) - 1) // 2]
            if any(sizes[-1] >= large and middle >= usual for large, usual in _WHOLE_FROM):
                rounded.add(at)
        changes = one.role == "change"
        better = (one.better if options.better == "defined" else options.better) if changes else ""
        sign = WAYS.get(better or "", 0)
        numeric = numeric or (one.role in AMOUNTS and all(row[at] is None for row in rows))
        bucket = one.grain in ("month", "quarter", "year")
        columns.append(Column(numeric, format, changes, sign, bucket))
    # Amounts that are read against each other have the same decimals: sales, budget and variance.
    money = any(fields[at].additive and columns[at].format == "currency" for at in rounded)
    for at, (one, column) in enumerate(zip(fields, columns, strict=True)):
        name, digits = parse_format(column.format)
        follows = one.of in rounded and column.format == columns[one.of or 0].format
        summed = one.additive or one.role in ("previous", "change", "target")
        if at in rounded or (
            digits is None and (follows or (money and summed and name == "currency"))
        ):
            columns[at] = replace(column, format=f"{name or 'number'}:0")
    for lead in {one.of for one in fields if one.of is not None}:
        family = [at for at, one in enumerate(fields) if lead in (at, one.of)]
        plain = [
            at for at in family if columns[at].format in (None, "number") and columns[at].numeric
        ]
        digits = formatter.decimals([row[at] for row in rows for at in plain], "number")
        for at in plain if len(plain) > 1 else ():
            columns[at] = replace(columns[at], format=f"number:{digits}")
    return columns


def column_cells(
    values: Sequence[Any], one: Field, column: Column, formatter: Formatter, *, raw: bool
) -> list[Cell]:
    if raw and column.numeric:
        texts = ["" if value is None else str(value) for value in values]
    else:
        texts = list(map(printable, cells(values, replace(one, format=column.format), formatter)))
    if not column.signed:
        return list(map(Cell, texts, values))
    signed = []
    for text, value in zip(texts, values, strict=True):
        number = as_decimal(value) or 0
        # The formatter writes what is left of equal sums as zero, and zero has no sign.
        sign = 0 if not any(digit in "123456789" for digit in text) else (number > 0) - (number < 0)
        tone: Tone = "good" if sign * column.better > 0 else "bad" if sign * column.better else ""
        plus = "+" * (sign > 0 and not text.startswith("<"))
        signed.append(Cell(plus + text + MARKS[tone], value, tone))
    return signed


def headings(fields: Sequence[Field], words: Mapping[str, str]) -> list[list[Cell]]:
    """A measure that is shown for two periods heads its columns, and each names its period."""
    above, below = (
        [Cell("")] * len(fields),
        [Cell(printable(heading(one, fields, words))) for one in fields],
    )
    for lead, measure in enumerate(fields):
        end = lead + 1
        while end < len(fields) and fields[end].of == lead:
            end += 1
        family = fields[lead:end]
        earlier = [one for one in family[1:] if one.role == "previous" and one.when]
        if not measure.when or not earlier:
            continue
        # With one base beside it, a change need not name it again.
        bases = {one.when for one in family if one.role in ("previous", "change")}
        short = [_short_heading(one, words, len(bases) == 1) for one in family]
        if len(set(short)) == len(short):
            above[lead:end] = [
                Cell(printable(measure.label), span=end - lead),
                *[COVERED] * (end - lead - 1),
            ]
            below[lead:end] = [Cell(printable(text)) for text in short]
    return [above, below] if any(cell.text for cell in above) else [below]


def heading(one: Field, fields: Sequence[Field], words: Mapping[str, str]) -> str:
    """A column's heading by itself: an earlier figure or a change names its period or target."""
    owner = fields[one.of].label if one.of is not None else ""
    if one.role == "previous" and one.when:
        return words["dated"].format(name=owner or one.label, when=one.when)
    if one.role != "change" or not one.when:
        return one.label
    if not owner or sum(each.role == "measure" for each in fields) < 2:
        return _against(one, words)
    return words["owned"].format(name=owner, what=_against(one, words))


def _against(change: Field, words: Mapping[str, str]) -> str:
    return words["against" + "_percent" * (change.format == "percent")].format(base=change.when)


def _short_heading(one: Field, words: Mapping[str, str], one_base: bool) -> str:
    if one.role in ("measure", "previous"):
        return one.when or one.label
    if one.role != "change" or not one.when:
        return one.label
    if one_base:
        return words["change_percent" if one.format == "percent" else "change"]
    return _against(one, words)
