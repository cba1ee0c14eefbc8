"""The values of the placeholders that need no query: the period and the parameters."""

import re
from typing import Any, Literal, cast

from ttgraph.documents.grammar import Tag
from ttgraph.documents.words import folded, vocabulary
from ttgraph.sql.query import Occasion

_NOT_CODE = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/|\$\$.*?\$\$""", re.DOTALL)
_SQL_PARAMETER = re.compile(r"(?<![:\w\])\[]):([^\W\d]\w*)")
_PERIOD_EDGE = re.compile(r"(?:period|previous|last_year)_(?:start|end)")

NO_PERIOD = "It needs the report's period. Give one, as in --period 2024-06."


def parameter_value(tag: Tag, occasion: Occasion, language: str) -> Any:
    """What `tag` shows if it is a parameter that the occasion has, else None."""
    given = {folded(name): value for name, value in occasion.params.items()}
    if tag.parameter == "period":
        return _period(tag.detail, occasion, language) if occasion.period else None
    if tag.parameter == "as_of":
        return occasion.as_of
    if tag.parameter == "region":
        names = [tag.detail, *vocabulary("types")["region"]]
    elif tag.parameter:
        names = [tag.parameter]
    elif tag.role != "each" and tag.kind in (None, "value") and not tag.is_sql:
        names = [tag.text]
    else:
        return None
    return next((given[folded(name)] for name in names if name and folded(name) in given), None)


def missing(tag: Tag, occasion: Occasion) -> str | None:
    """What the occasion lacks for `tag`, with the fix."""
    if tag.parameter and tag.role != "if" and parameter_value(tag, occasion, "en") is None:
        return NO_PERIOD if tag.parameter == "period" else _no_parameter(tag.parameter)
    if tag.is_sql:
        for name in _SQL_PARAMETER.findall(_NOT_CODE.sub("x", tag.text)):
            if _PERIOD_EDGE.fullmatch(name):
                if occasion.period is None:
                    return NO_PERIOD
            elif name not in occasion.params:
                return _no_parameter(name)
    return None


def _no_parameter(name: str) -> str:
    return f"It needs the parameter {name}. Give it, as in --param {name}=VALUE."


def _period(detail: str, occasion: Occasion, language: str) -> Any:
    assert occasion.period
    edge, detail = _named_in(folded(detail), vocabulary("period_edges"))
    shift, _ = _named_in(detail, vocabulary("period_shifts"))
    period = occasion.period
    if shift:
        period = period.shifted(cast(Literal["year", "previous"], shift))
    return {"start": period.start, "end": period.last_day}.get(edge) or period.label(language)


def _named_in(text: str, choices: dict[str, list[str]]) -> tuple[str, str]:
    """The first choice that `text` has a word for, and `text` without that word."""
    for choice, words in choices.items():
        for word in words:
            rest, count = re.subn(f"(?<![a-z]){re.escape(word)}", "", text)
            if count:
                return choice, rest
    return "", text
