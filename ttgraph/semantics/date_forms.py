"""The ways in which a column may write its dates, and the SQL that reads each of them.

None of this SQL names a time zone, so a lock file does not either. Each run applies its own.
"""

import re
from collections.abc import Sequence

from sqlglot import exp

from ttgraph.language import MONTH_NAMES
from ttgraph.semantics.refusal import Refusal

FINEST = {
    "year": "year",
    **dict.fromkeys(("month", "compact_month", "named_month", "named_month_in_full"), "month"),
}
"""The smallest period that each form can tell, where that is not a day."""
_YEAR_DIGITS = {"named_month": 2, "named_month_in_full": 4, "named_day": 2, "named_day_in_full": 4}
"""Of the forms that name their month. They end with the year."""
_UNPADDED = ("dmy_unpadded", "mdy_unpadded")
UNSORTED = frozenset({"dmy", "mdy", *_UNPADDED, *_YEAR_DIGITS})
"""The forms whose stored values are not in the order of their dates."""
EPOCHS = {"epoch": 1, "epoch_ms": 1000}
"""The forms that count from 1970, with their ticks in a second."""
PLACES = {
    "ymd": (1, 6, 9),
    "dmy": (7, 4, 1),
    "mdy": (7, 1, 4),
    "compact": (1, 5, 7),
    "month": (1, 6, 0),
    "compact_month": (1, 5, 0),
    "year": (1, 0, 0),
}
"""Where each form in digits has its year, month and day; 0 if it has none."""
EXAMPLES = {
    "iso": "2024-06-30",
    "ymd": "2024/06/30",
    "dmy": "30/06/2024",
    "mdy": "06/30/2024",
    "dmy_unpadded": "30/6/2024",
    "mdy_unpadded": "6/30/2024",
    "compact": "20240630",
    "month": "2024-06",
    "compact_month": "202406",
    "year": "2024",
    "named_month": "Jun-24",
    "named_month_in_full": "Jun-2024",
    "named_day": "30-Jun-24",
    "named_day_in_full": "30-Jun-2024",
    "epoch": "1719705600",
    "epoch_ms": "1719705600000",
}
MONTHS = tuple(name[:3].lower() for name in MONTH_NAMES if name)

# From 1990 to 2100. A smaller number in a column named "time" is more likely a duration.
_EPOCH_SECONDS = (631_152_000, 4_102_444_800)
# Two-digit years from this one on are of the last century, as in POSIX.
_CENTURY_TURNS = "69"
# Two-digit years that lie further apart than this, all under 32, are the days of a month.
_MOST_YEARS = 20

_CLOCK = r"(?:[ T]\d\d?:\d\d.*)?"
_MONTH = rf"(?i:{'|'.join(MONTHS)})[a-zA-Z]{{0,6}}[-/ ]"
_DAY_AND_MONTH = rf"[0-3]?\d[-/ ](?i:{'|'.join(MONTHS)})[-/ ]"
_PLAIN = {
    "iso": re.compile(rf"\d{{4}}-[01]\d-[0-3]\d{_CLOCK}"),
    "ymd": re.compile(rf"\d{{4}}[/.年][01]\d[/.月][0-3]\d日?{_CLOCK}"),
    "month": re.compile(r"(?:19|20)\d\d[-/年][01]\d月?"),
    "dmy": re.compile(rf"[0-3]\d[/.-](?:0\d|1[012])[/.-]\d{{4}}{_CLOCK}"),
    "mdy": re.compile(rf"(?:0\d|1[012])[/.-][0-3]\d[/.-]\d{{4}}{_CLOCK}"),
    "dmy_unpadded": re.compile(rf"[0-3]?\d[/.-](?:0?\d|1[012])[/.-]\d{{4}}{_CLOCK}"),
    "mdy_unpadded": re.compile(rf"(?:0?\d|1[012])[/.-][0-3]?\d[/.-]\d{{4}}{_CLOCK}"),
    "named_month": re.compile(rf"{_MONTH}\d\d"),
    "named_month_in_full": re.compile(rf"{_MONTH}(?:19|20)\d\d"),
    "named_day": re.compile(rf"{_DAY_AND_MONTH}\d\d"),
    "named_day_in_full": re.compile(rf"{_DAY_AND_MONTH}(?:19|20)\d\d"),
}
_NUMERIC = {
    "year": re.compile(r"[12]\d{3}(?:\.0)?"),
    "compact": re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d"),
    "compact_month": re.compile(r"(?:19|20)\d\d(?:0\d|1[012])"),
}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_DIGITS_OF_A_CLOCK = re.compile(r"20\d\d(?:0\d|1[012])[0-3]\d[0-2]\d(?:[0-5]\d)?")

_TEXT = {"mysql": "CAST({x} AS CHAR)"}
_FROM_ISO = {
    "sqlite": "{x}",
    "duckdb": "CAST(NULLIF({x}, '') AS TIMESTAMP)",
    "postgres": "CAST(NULLIF({x}, '') AS TIMESTAMP)",
    # MySQL would read NULLIF's '' as a date too.
    "mysql": "CAST(CASE WHEN {x} <> '' THEN {x} END AS DATETIME)",
}
_FROM_EPOCH = {
    "sqlite": "DATETIME({x}, 'unixepoch')",
    "duckdb": "CAST(TO_TIMESTAMP({x}) AS TIMESTAMP)",
    "postgres": "CAST(TO_TIMESTAMP({x}) AS TIMESTAMP)",
    "mysql": "FROM_UNIXTIME({x})",
}
_TO_EPOCH = {
    "sqlite": "CAST(STRFTIME('%s', {x}) AS INTEGER)",
    "duckdb": "CAST(EPOCH(CAST({x} AS TIMESTAMPTZ)) AS BIGINT)",
    "postgres": "CAST(EXTRACT(EPOCH FROM CAST({x} AS TIMESTAMPTZ)) AS BIGINT)",
    "mysql": "UNIX_TIMESTAMP({x})",
}


def form_of(values: Sequence[str], *, named_as_date: bool, numeric: bool) -> str:
    """The one form that `values` have, or nothing. Bare digits need a date's name too.

    Under such a name half of them will do: the column must not lose its dates, and with them the
    report's period, for a few odd rows. Each run names those rows.
    """
    forms = {**_PLAIN, **(_NUMERIC if named_as_date else {})}
    fitting = [name for name, form in forms.items() if all(map(form.fullmatch, values))]
    fitting = [name for name in fitting if name not in _UNPADDED] or fitting
    if not fitting and named_as_date:
        fits = {name: list(filter(form.fullmatch, values)) for name, form in _PLAIN.items()}
        commonest = max(fits, key=lambda name: len(fits[name]))
        if len(fits[commonest]) * 2 >= len(values):
            return form_of(fits[commonest], named_as_date=False, numeric=False)
    if fitting == ["named_month"]:
        years = [int(value[-2:]) for value in values]
        return "" if max(years) <= 31 and max(years) - min(years) > _MOST_YEARS else fitting[0]
    if fitting:
        return fitting[0] if len(fitting) == 1 else ""
    return _epoch_of(values) if named_as_date and numeric else ""


def _epoch_range(form: str) -> tuple[int, int]:
    """The least and the greatest number that is taken for a moment in that form."""
    return _EPOCH_SECONDS[0] * EPOCHS[form], _EPOCH_SECONDS[1] * EPOCHS[form]


def _epoch_of(values: Sequence[str]) -> str:
    if not all(map(_NUMBER.fullmatch, values)) or all(map(_DIGITS_OF_A_CLOCK.fullmatch, values)):
        return ""
    # Programs write 0 for a moment that has not come.
    numbers = [number for number in map(float, values) if number] or [0]
    for form in EPOCHS:
        least, most = _epoch_range(form)
        if sum(least <= number < most for number in numbers) * 2 > len(numbers):
            return form
    return ""


def as_date(column: exp.Expr, form: str, dialect: str) -> exp.Expr:
    """`column` as an expression that compares with dates, and that date functions take."""
    if form == "native":
        return column
    stored = column.sql(dialect)
    if form in EPOCHS:
        seconds = stored if form == "epoch" else f"{stored} / {EPOCHS[form]}.0"
        return _filled(_FROM_EPOCH, dialect, seconds)
    return _filled(_FROM_ISO, dialect, stored if form == "iso" else iso_text(stored, form, dialect))


def date_limit(
    column: exp.Expr, form: str, dialect: str, day: exp.Expr, *, lower: bool
) -> exp.Expr:
    """The test that `column` is on or after `day` if `lower`, or else before it.

    Where the form allows, the column stands alone on its side, so that an index can serve.
    """
    test = exp.GTE if lower else exp.LT
    if form not in EPOCHS:
        return test(this=as_date(column, form, dialect), expression=day)
    limit = _filled(_TO_EPOCH, dialect, day.sql(dialect))
    if EPOCHS[form] > 1:
        limit = exp.Mul(this=limit, expression=exp.Literal.number(EPOCHS[form]))
    return test(this=column, expression=limit)


def as_text(stored: str, dialect: str) -> str:
    return _TEXT.get(dialect, "CAST({x} AS TEXT)").format(x=stored)


def iso_text(stored: str, form: str, dialect: str) -> str:
    """SQL for the text 2024-06-30, from SQL for a value in another form."""
    text = f"NULLIF({as_text(stored, dialect)}, '')"
    if form in PLACES:
        parts = [
            f"SUBSTR({text}, {place}, {size})" if place else "'01'"
            for place, size in zip(PLACES[form], (4, 2, 2), strict=True)
        ]
    elif form in _UNPADDED:
        first, rest = _leading_number(text, dialect)
        second, rest = _leading_number(rest, dialect)
        month, day = (first, second) if form == "mdy_unpadded" else (second, first)
        parts = [f"SUBSTR({rest}, 1, 4)", month, day]
    else:
        digits = _YEAR_DIGITS[form]
        year = f"SUBSTR({text}, LENGTH({text}) - {digits - 1}, {digits})"
        if digits == 2:
            century = f"CASE WHEN {year} < '{_CENTURY_TURNS}' THEN '20' ELSE '19' END"
            year = _joined([century, year], dialect)
        months = " ".join(f"WHEN '{name}' THEN '{n:02}'" for n, name in enumerate(MONTHS, 1))
        place, day = "1", "'01'"
        if form not in FINEST:
            # Counted from the end, since the day may have one digit.
            place, padded = f"LENGTH({text}) - {digits + 3}", _joined(["'0'", text], dialect)
            day = f"SUBSTR({padded}, LENGTH({text}) - {digits + 5}, 2)"
        parts = [year, f"CASE LOWER(SUBSTR({text}, {place}, 3)) {months} END", day]
    return _joined([parts[0], "'-'", parts[1], "'-'", parts[2]], dialect)


def _leading_number(text: str, dialect: str) -> tuple[str, str]:
    """SQL for the one or two digits that a text begins with, as two, and for what follows them."""
    is_short = f"SUBSTR({text}, 2, 1) IN ('/', '.', '-')"
    padded = _joined(["'0'", f"SUBSTR({text}, 1, 1)"], dialect)
    return (
        f"CASE WHEN {is_short} THEN {padded} ELSE SUBSTR({text}, 1, 2) END",
        f"SUBSTR({text}, CASE WHEN {is_short} THEN 3 ELSE 4 END)",
    )


def is_in_form(stored: str, form: str, dialect: str) -> str:
    """SQL that tests whether `as_date` reads a value rightly."""
    text = as_text(stored, dialect)
    if form in EPOCHS:
        # Earlier moments are let in, but not seconds where milliseconds are expected.
        least = 1 if form == "epoch" else _EPOCH_SECONDS[1]
        inside = f"{stored} BETWEEN {least} AND {_epoch_range(form)[1]}"
        if dialect != "sqlite":
            return inside
        number = f"CAST({stored} AS NUMERIC)"
        return f"({stored} = {number} AND {inside.replace(stored, number, 1)})"
    if form in _UNPADDED:
        return is_in_form(iso_text(stored, form, dialect), "iso", dialect)
    if form not in (*PLACES, "iso"):
        ending = "[ /-]" + "[0-9]" * _YEAR_DIGITS[form]
        days = [f"{day}[ /-]{'[a-zA-Z]' * 3}" for day in ("[0-9]", "[0-3][0-9]")]
        starts = ["*[a-zA-Z]"] if form in FINEST else days
        shapes = " OR ".join(matches(text, start + ending, dialect) for start in starts)
        return f"({iso_text(stored, form, dialect)} IS NOT NULL AND ({shapes}))"
    example = EXAMPLES[form]
    shape = "".join("[0-9]" if c.isdigit() else "-" if form == "iso" else "[^0-9]" for c in example)
    ends = {"year": ["", "[.]0"], "month": ["", "月"], "iso": ["", "[ T]*"]}
    tails = ends.get(form, ["", "[^0-9]*"])
    tests = [f"({' OR '.join(matches(text, shape + tail, dialect) for tail in tails)})"]
    for place, last in zip(PLACES["ymd" if form == "iso" else form][1:], (12, 31), strict=True):
        tests += [f"SUBSTR({text}, {place}, 2) BETWEEN '01' AND '{last}'"] if place else []
    return f"({' AND '.join(tests)})"


def matches(text: str, pattern: str, dialect: str) -> str:
    """SQL that tests a text against a pattern of characters, [classes] and * for any text."""
    if dialect == "sqlite":
        return f"{text} GLOB '{pattern}'"
    operator = "REGEXP" if dialect == "mysql" else "~"
    return f"{text} {operator} '^{pattern.replace('*', '.*')}$'"


def _joined(parts: list[str], dialect: str) -> str:
    return f"CONCAT({', '.join(parts)})" if dialect == "mysql" else f"({' || '.join(parts)})"


def _filled(templates: dict[str, str], dialect: str, sql: str) -> exp.Expr:
    """One of the engine's own expressions, as text that sqlglot will not rewrite."""
    if dialect not in templates:
        raise Refusal(f"The planner has no date functions for {dialect}. Write this in SQL.")
    return exp.Var(this=templates[dialect].format(x=sql))
