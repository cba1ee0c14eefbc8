"""The values of the placeholders that need no query: the period and the parameters."""

import re
from typing import Any, Literal, cast

from ttgraph.documents.grammar import Tag
from ttgraph.documents.words import folded, say, vocabulary
from ttgraph.language import parse_period
from ttgraph.plans import Occasion

_NOT_CODE = re.compile(
    r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?(?:\*/|\Z)|\$\$.*?\$\$""", re.DOTALL
)
_SQL_PARAMETER = re.compile(r"(?<![:\w\])\[]):([^\W\d]\w*)")
_PERIOD_EDGE = re.compile(r"(?:period|previous|last_year)_(?:start|end)")

NO_PERIOD = "It needs the report's period. Give one, as in --period 2024-06."


def parameter_value(tag: Tag, occasion: Occasion, language: str) -> Any:
    """What `tag` shows if it is a parameter that the occasion has, else None."""
    if tag.parameter == "period":
        return _period(tag, occasion, language) if occasion.period else None
    if tag.parameter == "as_of":
        return occasion.as_of
    name = parameter_name(tag, occasion)
    return None if name is None else occasion.params[name]


def parameter_name(tag: Tag, occasion: Occasion) -> str | None:
    """The one of the occasion's `params` that `tag` stands for, if any."""
    if not occasion.params or tag.parameter in ("period", "as_of"):
        return None
    if tag.parameter == "region":
        names = [tag.detail, *vocabulary("types")["region"], *vocabulary("region_names")]
    elif tag.parameter:
        names = [tag.parameter]
    elif tag.role != "each" and tag.kind in (None, "value") and not (tag.is_sql or tag.hint):
        names = [tag.text]
    else:
        return None
    given = {folded(name): name for name, value in occasion.params.items() if value is not None}
    return next((given[folded(name)] for name in names if name and folded(name) in given), None)


def missing(tag: Tag, occasion: Occasion) -> str | None:
    """What the occasion lacks for `tag`, with the fix."""
    if tag.parameter and tag.role != "if" and parameter_value(tag, occasion, "en") is None:
        return NO_PERIOD if tag.parameter == "period" else _no_parameter(tag.parameter)
    if tag.is_sql:
        for name in _names_in_sql(tag):
            if _PERIOD_EDGE.fullmatch(name):
                if occasion.period is None:
                    return NO_PERIOD
            elif name not in occasion.params:
                return _no_parameter(name)
    return None


def parameters_of(tag: Tag) -> list[str]:
    """The names that `tag` needs a value for, besides the period."""
    if tag.parameter == "region":
        return [tag.detail or "region"]
    if tag.parameter:
        return [] if tag.parameter in ("period", "as_of") else [tag.parameter]
    return [name for name in _names_in_sql(tag) if not _PERIOD_EDGE.fullmatch(name)]


def _names_in_sql(tag: Tag) -> list[str]:
    return _SQL_PARAMETER.findall(_NOT_CODE.sub("x", tag.text)) if tag.is_sql else []


def wording(tag: Tag) -> str:
    """How a parameter reads in the surroundings of a request.

    An earlier period is spelt out, so that the figures under it are of that period too.
    """
    edge, detail = _named_in(folded(tag.detail), vocabulary("period_edges"))
    shift, _ = _named_in(detail, vocabulary("period_shifts"))
    if tag.parameter != "period" or not shift or edge == "end":
        return "{{}}"
    return say("en" if tag.detail.isascii() else "zh", f"shift_{shift}")


def _no_parameter(name: str) -> str:
    return f"It needs the parameter {name}. Give it, as in --param {name}=VALUE."


def held_text(tag: Tag, occasion: Occasion) -> str | None:
    """An unplaced figure as it was written, if this is the period that it was written for."""
    if tag.held is None or occasion.period is None:
        return None
    own, now = (
        parse_period(tag.held[1], occasion.as_of, occasion.fiscal_year_start),
        occasion.period,
    )
    return tag.held[0] if (own.start, own.end) == (now.start, now.end) else None


def _period(tag: Tag, occasion: Occasion, language: str) -> Any:
    assert occasion.period
    edge, detail = _named_in(folded(tag.detail), vocabulary("period_edges"))
    shift, _ = _named_in(detail, vocabulary("period_shifts"))
    period = occasion.period
    if shift:
        period = period.shifted(cast(Literal["year", "previous"], shift))
    period = period.later(*tag.move)
    edge = edge or "start" * bool(tag.pattern)
    return {"start": period.start, "end": period.last_day}.get(edge) or period.label(language)


def _named_in(text: str, choices: dict[str, list[str]]) -> tuple[str, str]:
    """The first choice that `text` has a word for, and `text` without that word."""
    for choice, words in choices.items():
        for word in words:
            rest, count = re.subn(f"(?<![a-z]){re.escape(word)}", "", text)
            if count:
                return choice, rest
    return "", text
