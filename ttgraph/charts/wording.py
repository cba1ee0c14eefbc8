"""What the wording of a request says about its chart."""

import re
from functools import cache

from ttgraph.charts.fields import is_query
from ttgraph.charts.spec import ChartKind
from ttgraph.language import any_word, load, simplified


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(any_word(load("charts")[name]), re.IGNORECASE)


@cache
def _kind_phrases() -> dict[ChartKind, re.Pattern[str]]:
    words, phrases = load("charts"), {}
    noun = any_word(words["nouns"])
    for kind, names in words["kinds"].items():
        latin = any_word(name for name in names if name.isascii())
        shapes = [
            rf"{latin}[\s-]*{noun}",
            rf"\bas\s+(?:an?\s+)?{latin}(?=\W*$)",
            rf"[(,]\s*{latin}\s*\)?\s*$",
            rf"^\s*(?:an?\s+)?{latin}(?=\s+of\b|\s*:)",
            any_word(name for name in names if not name.isascii()),
        ]
        phrases[kind] = re.compile("|".join(shapes), re.IGNORECASE)
    return phrases


def has_cue(wording: str, name: str) -> bool:
    return not is_query(wording) and bool(_cue(name).search(simplified(wording)))


def asked_kind(wording: str) -> ChartKind | None:
    """The kind that the wording names. In SQL, only a comment can name one."""
    if is_query(wording):
        wording = " ".join(re.findall(r"(?:--|/\*)([^\n*]*)", wording))
    text = simplified(wording)
    for kind, phrase in _kind_phrases().items():
        alone = load("charts")["alone"].get(kind)
        if phrase.search(text) or (alone and re.search(any_word(alone), text, re.IGNORECASE)):
            return kind
    return None


def wants_chart(wording: str) -> bool:
    """Whether the wording asks for a chart."""
    if is_query(wording):
        return False
    named = any(phrase.search(simplified(wording)) for phrase in _kind_phrases().values())
    return named or has_cue(wording, "chart")


def subject_of(wording: str) -> str:
    """The wording without its words about drawing: "a pie chart of sales" gives "Sales"."""
    if is_query(wording):
        return ""
    words, text = load("charts"), " ".join(wording.split())
    opening, closing = any_word(words["openings"]), any_word(words["closings"] + words["nouns"])
    # 用 ("with") is also part of 用户 and 费用.
    edges = [
        rf"^(?:{opening}(?![户品途面量电])|[\s:：,，])+",
        rf"(?:{closing}(?<!费用)|[\s:：,，.。?？(（]|\(\s*\)|（）)+$",
    ]
    for pattern in [*_kind_phrases().values(), *(re.compile(e, re.IGNORECASE) for e in edges)]:
        if found := pattern.search(simplified(text)):
            text = (text[: found.start()] + text[found.end() :]).strip()
    return text[:1].upper() + text[1:]
