"""What the text between `{{` and `}}` means."""

import difflib
import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from typing import Any, Literal, cast

from ttgraph.documents.typed_sql import straightened
from ttgraph.documents.words import folded, vocabulary
from ttgraph.errors import InputError
from ttgraph.language import is_format, parse_period
from ttgraph.plans import Kind
from ttgraph.sources import is_sql

Role = Literal["fill", "each", "if", "else", "end"]

MAX_LENGTH = 100_000

_INVISIBLE = {
    **dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2007\u2009\u202f"), " "),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff")),
}
_TYPE = re.compile(r"(\w+(?: \w+)?)\s*[:：](?!:)")
_INNER_NAME = re.compile(r"\{ ?(\w+) ?\}")
_HINT = re.compile(r"[a-z][a-z0-9_]*")
_LAST_PIPE = re.compile(r"(?<![|｜])\\?[|｜]([^|｜]+)\Z")
_OPTION = re.compile(r"(\w+)\s*[=＝:：]\s*(\S*)")
_NAMED = re.compile(r"([\w %]+?)\s*[=＝]\s*(\S.*)", re.DOTALL)
_MOVE = re.compile(r"([-+]?\d{1,3})\s*(day|week|month|quarter|year)s?")
_TEST = re.compile(r"(<=|>=|!=|<>|==?|[<>≤≥≠＜＞＝])\s*(\S.*)\Z", re.DOTALL)
_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "＜": "<", "＞": ">", "＝": "="}
_NUMBER = re.compile(r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?%?")


class Mistake(Exception):
    """A placeholder that cannot be read. The text names the cause, then the fix."""

    role: Role | None = None
    """Set if it opens a block, so that its `end` is not reported as a second mistake."""


@dataclass(frozen=True)
class Tag:
    """One `{{ … }}`, read on its own."""

    role: Role = "fill"
    text: str = ""
    """The words or the SQL to answer. Empty when no query is needed."""
    is_sql: bool = False
    kind: Kind | None = None
    hint: str = ""
    parameter: str | None = None
    detail: str = ""
    """The words after a parameter's type, such as `start` in `period: start`."""
    column: str | None = None
    """The column of the current row, inside an `each` block."""
    format: str | None = None
    limit: int | None = None
    company_wide: bool = False
    totals: bool = False
    across: str = ""
    """The column of a table whose values become headings."""
    formats: tuple[tuple[str, str], ...] = ()
    """Columns of a table, each with a format of its own."""
    better: Literal["higher", "lower", ""] = ""
    """Which changes in a table are good news."""
    title: str = ""
    """Of a chart."""
    pattern: str = ""
    """Of a number or a date, as in `+0.0;-0.0` or `MMM y`."""
    renames: tuple[tuple[str, str], ...] = ()
    """Values, each with the text to show for it."""
    capitals: bool = False
    move: tuple[int, str] = (0, "day")
    """Of a period: how many days, weeks, months, quarters or years later."""
    held: tuple[str, str] | None = None
    """Of an unplaced figure: its text, and the one period for which that is shown."""
    test: tuple[str, float | str] | None = None
    """Of an `if`: the sign and the value to compare with."""


def read_tag(body: str) -> Tag:
    if len(body) > MAX_LENGTH:
        raise Mistake(f"It is over {MAX_LENGTH:,} characters long. Move its SQL into a view.")
    body = body.translate(_INVISIBLE).strip()
    for role in ("else", "end"):
        if folded(body) in vocabulary(role):
            return Tag(role)
    type_, hint, body = _split_type(body)
    try:
        return _typed(type_, hint, body)
    except Mistake as mistake:
        mistake.role = cast(Role, type_) if type_ in ("each", "if") else None
        raise


def _typed(type_: str, hint: str, body: str) -> Tag:
    if type_ == "unplaced":
        return _unplaced(body)
    body, options = _split_options(body, tests=type_ == "if")
    tag = Tag(hint=hint, **options)
    if type_ in ("period", "region"):
        return replace(tag, parameter=type_, detail=body)
    if not body:
        raise Mistake("It is empty. Say what goes there, or delete it.")
    if type_ == "param":
        return replace(tag, parameter=body)
    if type_ in ("each", "if"):
        tag = replace(tag, role=cast(Role, type_), kind="table" if type_ == "each" else "value")
    elif type_:
        tag = replace(tag, kind=cast(Kind, type_))
    return _with_subject(tag, body)


def _unplaced(body: str) -> Tag:
    """What follows its period are placeholders that might do, for its author to choose from."""
    text, period, *_ = [*map(str.strip, re.split(r"\\?[|｜]", body)), ""]
    try:
        parse_period(period if re.search(r"\d{4}", period) else "", date.today())
    except InputError:
        raise Mistake("It names no period. Write it as {{ unplaced: 1,234 | 2025-06 }}.") from None
    return Tag(held=(text, period))


@cache
def _types() -> dict[str, str]:
    return {word: type_ for type_, words in vocabulary("types").items() for word in words}


def _split_type(body: str) -> tuple[str, str, str]:
    match = _TYPE.match(body)
    if not match:
        return "", "", body
    word, rest = match[1], body[match.end() :].strip()
    if folded(word) in _types():
        return _types()[folded(word)], "", rest
    if near := difflib.get_close_matches(word.lower(), _types(), n=1, cutoff=0.8):
        raise Mistake(f"“{word}:” is not a type. Write “{near[0]}:”.")
    if _HINT.fullmatch(word) or (" " not in word and is_sql(straightened(rest))):
        return "", word, rest
    return "", "", body


def _split_options(body: str, *, tests: bool) -> tuple[str, dict[str, Any]]:
    options: dict[str, Any] = {}
    while (pipe := _LAST_PIPE.search(body)) and (found := _options(pipe[1].strip(), tests)):
        formats = (*found.pop("formats", ()), *options.get("formats", ()))
        if options.keys() & found.keys():
            raise Mistake("It has two formats, or one option twice. Keep one.")
        options |= found | {"formats": formats}
        body = body[: pipe.start()].rstrip()
    return body, options


def _options(text: str, tests: bool) -> dict[str, Any]:
    if tests and (test := _TEST.match(text)):
        return {"test": _test(test)}
    if (named := _NAMED.fullmatch(text)) and folded(named[1]) in vocabulary("title"):
        return {"title": named[2].strip("'\"‘’“”「」")}
    if named and folded(named[1]) in vocabulary("pattern"):
        return {"pattern": named[2]}
    if named and folded(named[1]) in vocabulary("rename"):
        pairs = (re.split("[:：]", pair, maxsplit=1) for pair in re.split("[;；]", named[2]))
        return {"renames": tuple((p[0].strip(), p[-1].strip()) for p in pairs)}
    options: dict[str, Any] = {}
    for part in map(str.strip, re.split("[,，]", text)):
        option, named = _OPTION.fullmatch(part), _NAMED.fullmatch(part)
        if is_format(part):
            options["format"] = part
        elif folded(part) in vocabulary("company_wide"):
            options["company_wide"] = True
        elif option and folded(option[1]) in vocabulary("limit"):
            options["limit"] = _row_count(option)
        elif folded(part) in vocabulary("totals"):
            options["totals"] = True
        elif folded(part) in vocabulary("capitals"):
            options["capitals"] = True
        elif named and folded(named[1]) in vocabulary("move"):
            options["move"] = _move(named)
        elif named and folded(named[1]) in vocabulary("across"):
            options["across"] = named[2]
        elif named and folded(named[1]) in vocabulary("better"):
            if folded(named[2]) not in vocabulary("better_ways"):
                raise Mistake(f"“{part}” names no way. Write better=higher or better=lower.")
            options["better"] = vocabulary("better_ways")[folded(named[2])]
        elif named and is_format(named[2]):
            options["formats"] = (*options.get("formats", ()), (named[1], named[2]))
        else:
            return {}
    return options


def _move(option: re.Match[str]) -> tuple[int, str]:
    found = _MOVE.fullmatch(option[2].lower())
    if not found:
        raise Mistake(f"“{option[0]}” is no length of time. Write it as {option[1]}=-2 months.")
    return int(found[1]), found[2]


def _row_count(option: re.Match[str]) -> int:
    digits = option[2]
    if not (digits.isdecimal() and len(digits) < 10 and int(digits) > 0):
        raise Mistake(f"“{option[0]}” needs a whole number. Write it as {option[1]}=10.")
    return int(digits)


def _test(match: re.Match[str]) -> tuple[str, float | str]:
    sign, value = _SIGNS.get(match[1], match[1]), match[2].strip().replace("−", "-")
    if _NUMBER.fullmatch(value):
        return sign, float(value.replace(",", "").rstrip("%"))
    if sign not in ("=", "!="):
        raise Mistake(f"“{sign}” compares numbers, and “{value}” is not one. Write it in digits.")
    return sign, value.strip("'\"‘’“”")


def _with_subject(tag: Tag, body: str) -> Tag:
    if body[0] in ".。．":
        return _with_column(tag, body[1:].strip())
    if is_sql(sql := straightened(body)):
        return replace(tag, text=sql, is_sql=True)
    body = " ".join(body.split())
    if inner := _INNER_NAME.search(body):
        raise Mistake(
            f"“{inner[0]}” is not filled in inside a placeholder. "
            f"Put {{{{ {inner[1]} }}}} in its sentence, or write SQL with :{inner[1]}."
        )
    if pipe := _LAST_PIPE.search(body):
        raise Mistake(
            f"“{pipe[1].strip()}” is not a format or an option. "
            "Use one such as currency, percent, integer or limit=10."
        )
    if tag.role == "if" and (test := _TEST.search(body)):
        raise Mistake(
            f"“{test[0]}” could test the answer or filter the rows. "
            f"To test the answer write “| {test[0]}”; to filter, say it in words."
        )
    if tag.role != "each" and tag.kind in (None, "value") and (named := _built_in(body)):
        return replace(tag, parameter=named[0], detail=named[1])
    return replace(tag, text=body)


def _with_column(tag: Tag, name: str) -> Tag:
    if tag.role == "if" and (test := _TEST.search(name)):
        tag, name = replace(tag, test=_test(test)), name[: test.start()].strip()
    if not name or tag.role == "each" or tag.kind not in (None, "value"):
        raise Mistake("A dot names one value of the current row. Write it as {{ .country }}.")
    return replace(tag, column=name)


def _built_in(body: str) -> tuple[str, str] | None:
    """The parameter and its detail, for `period`, `period start`, `region` and `as of`."""
    name = folded(body)
    if name in vocabulary("as_of"):
        return "as_of", ""
    if _types().get(name) in ("period", "region"):
        return _types()[name], ""
    first, _, rest = name.partition(" ")
    if _types().get(first) == "period" and rest in vocabulary("period_edges"):
        return "period", rest
    return None
