"""Finds the query in a model's reply, among fences, talk and thinking text."""

import json
import re
from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.queries.model.attempt import Fault, Unanswerable
from ttgraph.sources import guard

REFUSAL = "CANNOT"
"""The word with which the prompt lets a model decline."""

_MAX_CANDIDATES = 60
_THINKING = re.compile(r"(?s)^.*</think(?:ing)?>")
_FENCE = re.compile(r"(?s)(?:```|~~~)(?:[\w-]*[ \t]*\n|sql\w* )?(.*?)(?:```|~~~|$)")
_START = re.compile(
    r"""(?i)(?:\(\s*)*\bselect\b
    |\bwith\s+(?:recursive\s+)?[\w"`]+\s*(?:\([^()]*\)\s*)?as\s*(?:(?:not\s+)?materialized\s*)?\(""",
    re.VERBOSE,
)
_CLAUSE = re.compile(
    r"(?i)\s*(?:[(),]|--|(?:select|from|where|group|order|having|limit|offset|union|except"
    r"|intersect|join|left|right|inner|full|cross|on|and|or|with|case|when|window)\b)"
)
_SUM_AS_LIMIT = re.compile(r"(?is)\bLIMIT\s+(\d+\s*[-+][^;']{1,300}?%\s*\d+)\s+OFFSET\b")
_OTHER_DIALECTS = ("sqlite", "postgres", "tsql")


def query_in(reply: str, dialect: str) -> exp.Query:
    """The last whole query of `reply`."""
    text = _unwrapped(_THINKING.sub("", reply).strip())
    if refusal := re.match(rf"\W*{REFUSAL}\b\W*(.*)", text):
        lacking = refusal[1][:200].rstrip(" .`")
        raise Unanswerable(f"The model found no data for it{f' ({lacking})' * bool(lacking)}.")
    problem = None
    # A model that corrects itself does so in a later block.
    for block in [*reversed(_FENCE.findall(text)), text]:
        try:
            if (found := _query_among_talk(block.strip(), dialect)) is not None:
                return found
        except Fault as fault:
            problem = problem or fault
            break
    raise problem or Fault("The reply held no SQL query.")


def shown(reply: str) -> str:
    """The part of a failed reply that is worth showing to the model again."""
    text = _THINKING.sub("", reply)
    return str((_FENCE.findall(text) or [text])[-1].strip()[:1500])


def _unwrapped(text: str) -> str:
    try:
        data = json.loads(text.strip("`").removeprefix("json"))
    except ValueError:
        return text
    inner = data.get("sql") or data.get("query") if isinstance(data, dict) else None
    return inner if isinstance(inner, str) else text


def _query_among_talk(block: str, dialect: str) -> exp.Query | None:
    if guard.is_sql(block) and not _START.match(re.sub(r"^(\s*--.*\n)+\s*", "", block)):
        _guarded(block, dialect)
    starts = [m.start() for m in _START.finditer(block) if _can_begin(block, m.start())]
    error = None
    for start in starts[:_MAX_CANDIDATES]:
        for sql, rest in _endings(block[start:]):
            try:
                tree = _parsed(sql, dialect)
            except Fault as fault:
                error = error or fault
                continue
            if guard.is_sql(rest):
                raise Fault("The reply held several statements. Write one query.")
            if tree.find(exp.From) or guard.is_sql(sql):
                _guarded(sql, dialect)
                return tree
        # Going on to a later SELECT would run a piece of the broken query as if it were the whole.
        if error and guard.is_sql(block[start:].split("\n\n")[0]):
            _guarded(block[start:].split(";")[0], dialect)
            raise error
    return None


def _can_begin(block: str, place: int) -> bool:
    line = block[block.rfind("\n", 0, place) + 1 : place]
    return "--" not in line


def _endings(text: str) -> Iterator[tuple[str, str]]:
    """Each way to cut `text` into a query and the talk after it, the longest query first."""
    end = _statement_end(text)
    yield text[:end].strip(), text[end + 1 :].strip()
    for cut in reversed([m.start() for m in re.finditer(r"\n|`(?=\W|$)", text[:end])]):
        # A cut before another clause would drop a condition, however broken that clause is.
        following = text[cut:].lstrip("`\n \t").split("\n")[0]
        if not _CLAUSE.match(following) and not re.search(r"[=<>]|\w\(", following[:30]):
            yield text[:cut].strip(), ""


def _statement_end(text: str) -> int:
    for match in re.finditer(r"""'[^']*'|"[^"]*"|--[^\n]*|;""", text):
        if match[0] == ";":
            return match.start()
    return len(text)


def _parsed(sql: str, dialect: str) -> exp.Query:
    problem = "it is not a query"
    # sqlglot takes the % of `LIMIT 2 - n % 2 OFFSET …`, the usual median, for "percent".
    sql = _SUM_AS_LIMIT.sub(r"LIMIT (\1) OFFSET", sql)
    for read in dict.fromkeys((dialect, *_OTHER_DIALECTS)):
        try:
            tree = sqlglot.parse_one(sql, read=read)
        except sqlglot.errors.ParseError as error:
            if read == dialect and error.errors:
                problem = f"near {error.errors[0]['highlight']!r}"
            continue
        except (sqlglot.errors.SqlglotError, RecursionError):
            continue
        if isinstance(tree, exp.Query):
            return tree
    raise Fault(f"The SQL has a syntax error: {problem}.")


def _guarded(sql: str, dialect: str) -> None:
    try:
        guard.check(sql, dialect)
    except QueryError as error:
        raise Fault(str(error)) from None
