"""What the columns of a result mean, when no plan says: from the SQL, the names and the values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from typing import Any

from ttgraph.errors import InputError
from ttgraph.language import (
    EMPTY_CELL,
    Formatter,
    any_word,
    as_decimal,
    bucket_start,
    capital,
    is_number,
    keywords,
    load,
    may_hold,
    simplified,
    split_name,
)
from ttgraph.sources import Field, Grain, Result, Role, is_sql

_SAMPLE = 1000
_CALL = re.compile(r"(\w+)\s*\(\s*(?:distinct\s+)?(?:\w+\.)?[\"`]?([\w*]+)[\"`]?\s*\)", re.I)
_GRAINS: tuple[tuple[str, Grain], ...] = (
    (r"\d{4}-?Q[1-4]", "quarter"),
    (r"\d{4}[-/]\d{1,2}", "month"),
    (r"\d{4}[-/]\d{1,2}[-/]\d{1,2}(?:[ T]00:00(?::00(?:\.0+)?)?)?", "day"),
)


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(any_word(load("columns")[name]), re.IGNORECASE)


def says(text: str, cue: str) -> bool:
    """Whether `text` has one of the words that columns.yaml lists under `cue`."""
    text = simplified(text)
    return may_hold(text, load("columns")[cue]) and bool(_cue(cue).search(text))


def infer_fields(result: Result, wording: str = "", sql: str = "") -> tuple[Field, ...]:
    """One field for each column. A measure is additive only on evidence that it is."""
    is_query = is_sql(wording)
    sql = sql or (wording if is_query else "")
    sums = _summed_columns(sql, len(result.columns)) if sql and len(result.rows) > 1 else {}
    words = "" if is_query else wording
    columns = [
        [row[index] for row in result.rows[:_SAMPLE] if row[index] is not None]
        for index in range(len(result.columns))
    ]
    numeric = [bool(values) and all(map(is_number, values)) for values in columns]
    fields = []
    for index, (name, values) in enumerate(zip(result.columns, columns, strict=True)):
        label = _label(name)
        if not values and says(label, "additive"):
            fields.append(_measure(label, label, values, "", None))
        elif not numeric[index]:
            fields.append(_text_field(label, values))
        elif key := _key_field(label, values, words if len(columns) == 1 else ""):
            fields.append(key)
        else:
            about = words if sum(numeric) == 1 else ""
            fields.append(_measure(label, f"{label} {name}", values, about, sums.get(index)))
    return with_targets(fields)


def with_targets(fields: Sequence[Field]) -> tuple[Field, ...]:
    """A measure that is called a budget is the target of one before it."""
    found, actuals = list(fields), list[int]()
    for at, field in enumerate(fields):
        if field.role == "measure" and not says(field.label, "target"):
            actuals.append(at)
        elif field.role == "measure" and actuals:
            money = field.format == "currency"
            alike = [n for n in actuals if (fields[n].format == "currency") == money]
            # Of several, only a definition can say which it is for.
            found[at] = replace(field, role="target", of=alike[0] if len(alike) == 1 else None)
    return tuple(found)


def cells(values: Sequence[Any], field: Field, formatter: Formatter) -> list[str]:
    """A column's values as a table or an axis shows them."""
    if field.role == "time" and field.grain:
        start = field.fiscal_year_start
        names = {
            value: formatter.bucket(value, field.grain, short=True, fiscal_year_start=start)
            for value in set(values) - {None}
        }
        return [names.get(value, EMPTY_CELL) for value in values]
    if field.role == "direction":
        return [EMPTY_CELL if value is None else formatter.direction(value) for value in values]
    if known := dict(field.names):
        values = [known.get(str(value), value) for value in values]
    return formatter.column(values, field.format)


def column_named(words: str, fields: Sequence[Field], among: Iterable[int]) -> int | None:
    """The column that some words name: the one that has the most of them, and fewest others."""
    said = set(keywords(words.replace("_", " ")))
    scores: dict[int, tuple[int, int]] = {}
    for column in among:
        field = fields[column]
        for name in (field.label, *load("columns")["grains"].get(field.grain, ())):
            own = set(keywords(name))
            if shared := len(said & own):
                scores[column] = max(scores.get(column, (0, 0)), (shared, -len(own)))
    return max(scores, key=scores.__getitem__, default=None)


def result_of(records: Any) -> Result:
    """A result from a list of row dicts, or from a dict that holds one under `data` or `rows`."""
    if isinstance(records, Mapping):
        inner = records.get("data", records.get("rows"))
        if isinstance(inner, list | tuple) and all(isinstance(row, list | tuple) for row in inner):
            names = records.get("columns", ())
            inner = [dict(zip(names, row, strict=False)) for row in inner] if names else inner
        records = inner if isinstance(inner, list | tuple) else [records]
    if not isinstance(records, list | tuple) or not all(isinstance(r, Mapping) for r in records):
        raise InputError(
            "The data are not a list of rows.",
            'Give rows such as [{"region": "East", "sales": 12}].',
        )
    keys = list(dict.fromkeys(key for record in records for key in record))
    columns = [_numbers_from_text([record.get(key) for record in records]) for key in keys]
    return Result([str(key) for key in keys], [list(row) for row in zip(*columns, strict=True)])


def _numbers_from_text(values: list[Any]) -> list[Any]:
    """JSON carries a Decimal as text. A leading zero marks a code, which stays text."""
    number = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?")
    if all(number.fullmatch(value) for value in values if isinstance(value, str)):
        return [Decimal(value) if isinstance(value, str) else value for value in values]
    return values


def _label(name: str) -> str:
    if call := _CALL.fullmatch(name.strip()):
        function, column = call[1].lower(), call[2].strip("*")
        lead = {"sum": "", "avg": "average ", "min": "lowest ", "max": "highest "}.get(function)
        name = "count" if function == "count" else name if lead is None else lead + column
    if "(" in name:
        return name
    words = split_name(name, shown=True).split()
    text = " ".join(word.lower() if word.istitle() and " " not in name else word for word in words)
    return capital(text) or name


def _text_field(label: str, values: list[Any]) -> Field:
    if (
        values
        and all(value in ("up", "down", "flat") for value in values)
        and says(label, "change")
    ):
        return Field(label, "direction")
    if not values or not all(isinstance(v, str | date) and bucket_start(v) for v in values):
        return Field(label, "dimension")
    if any(isinstance(value, datetime) and value.time() != time() for value in values):
        return Field(label, "dimension")
    texts = [str(bucket_start(v) if isinstance(v, date) else v) for v in values]
    if all(re.fullmatch(r"(19|20|21)\d\d", text) for text in texts) and not says(label, "id"):
        return Field(label, "time", "year", "year")
    for pattern, grain in _GRAINS:
        if all(re.fullmatch(pattern, text) for text in texts):
            if grain == "month" and says(label, "week"):
                break
            return Field(label, "time", None, _coarsest(texts, label) if grain == "day" else grain)
    return Field(label, "dimension")


def _coarsest(texts: list[str], label: str) -> Grain:
    """Dates that were cut to their month, quarter or week still come as days."""
    days = {day for text in texts if (day := bucket_start(text))}
    if all(day.day == 1 for day in days) and (len(days) > 2 or says(label, "month")):
        if len(days) > 2 and all(day.month == 1 for day in days):
            return "year"
        quarters = len(days) > 2 and all(day.month % 3 == 1 for day in days)
        return "quarter" if quarters else "month"
    weekly = len({day.weekday() for day in days}) == 1 and (len(days) > 3 or says(label, "week"))
    return "week" if weekly else "day"


def _key_field(label: str, values: list[Any], wording: str) -> Field | None:
    """The field of a column of whole numbers that name things and measure nothing."""
    numbers = [as_decimal(value) for value in values]
    if any(number is None or number != number.to_integral_value() for number in numbers):
        return None
    words, name = load("columns"), simplified(label).lower()
    measured = says(name, "additive") or says(name, "money")
    about_years = says(name, "year") or re.match(r"(?:wh\w+|first|last) year\b", wording, re.I)
    if about_years and not measured and all(1800 <= value <= 2200 for value in values):
        return Field(label, "time", "year", "year")
    if name in words["ordinal"]:
        return Field(label, "dimension", "id")
    ending = re.search(any_word(words["id"] + words["id_ending"]) + "$", name)
    if ending and name != "number" and not re.match(r"count|total|sum|num|distinct|unique", name):
        return Field(label, "dimension", "id")
    return None


def _measure(label: str, name: str, values: list[Any], wording: str, summed: bool | None) -> Field:
    numbers = [number for value in values if (number := as_decimal(value)) is not None]
    cues = ("percent", "share", "change", "previous", "money", "count", "additive", "not_additive")
    # The wording speaks for a column whose own name, such as `x`, says nothing.
    text = name if any(says(name, cue) for cue in cues) else f"{name} {wording}"
    whole_of_100 = len(numbers) > 1 and 99 < sum(numbers) < 101
    percent = says(text, "percent") or (says(text, "share") and whole_of_100)
    role: Role = "measure"
    if says(text, "change"):
        role = "change"
    elif says(text, "share"):
        role = "share"
    elif says(name, "previous"):
        role = "previous"
    format = "integer" if all(isinstance(value, int) for value in values) else "number"
    if says(name, "points"):
        format, role, percent = "points", "change", True
    elif percent:
        format, label = "percent", re.sub(r"(?i)(?<=\w) (?:pct|percent)$", "", label)
    elif says(text, "money") and not (says(text, "count") or role in ("share", "change")):
        ratio = re.search(r"\b(?:rate|ratio|margin|index)\b|率", text, re.IGNORECASE)
        format = format if ratio else "currency"
    if summed is None:
        summed = says(text, "additive") and not says(f"{name} {wording}", "not_additive")
    return Field(label, role, format, None, summed and not percent and role != "change")


def _summed_columns(sql: str, count: int) -> dict[int, bool]:
    """For each column that the SQL computes, whether it is a plain sum or count."""
    import sqlglot
    from sqlglot import exp

    try:
        tree = sqlglot.parse_one(sql.replace("`", '"'))
    except (sqlglot.errors.SqlglotError, RecursionError):
        return {}
    if not isinstance(tree, exp.Query) or len(tree.selects) != count:
        return {}
    named = {alias.alias.lower(): alias.this for alias in tree.find_all(exp.Alias)}
    found = {}
    for index, selected in enumerate(tree.selects):
        node, seen = selected.unalias(), set[str]()
        while True:
            scaling = isinstance(node, exp.Div | exp.Mul) and node.expression.is_number
            if scaling or isinstance(node, exp.Round | exp.Cast | exp.Coalesce | exp.Paren):
                node = node.this
            elif isinstance(node, exp.Column) and node.name.lower() in named.keys() - seen:
                seen.add(node.name.lower())
                node = named[node.name.lower()]
            else:
                break
        if node.find(exp.AggFunc, exp.Window):
            # A sum of averages or of distinct counts adds up no better than they do.
            read = {column.name.lower() for column in node.find_all(exp.Column)}
            parts = [node, *(a for a in tree.find_all(exp.Alias) if a.alias.lower() in read)]
            calls = [call for part in parts for call in part.find_all(exp.AggFunc, exp.Window)]
            found[index] = all(
                isinstance(call, exp.Sum | exp.Count) and not call.find(exp.Distinct)
                for call in (node, *calls)
            )
    return found
