"""The word lists of a finished report, and what is said to its author."""

import re
from functools import cache
from typing import Any

from ttgraph.language import any_word, folded, has_chinese, listed, load

_REACH = 40
_STEM = 5


@cache
def _pattern(name: str, shape: str) -> re.Pattern[str]:
    return re.compile(shape.format(any_word(listed(name, "learning"))))


def ends_with(text: str, name: str) -> bool:
    """Whether `text` ends with a word of the list `name` in learning.yaml."""
    return bool(_pattern(name, r"{}[\s:：]*\Z").search(folded(text[-_REACH:])))


def starts_with(text: str, name: str) -> bool:
    return bool(_pattern(name, r"[\s-]*{}").match(folded(text[:_REACH])))


def found_in(text: str, name: str) -> list[tuple[int, int]]:
    return [found.span() for found in _pattern(name, "{}").finditer(folded(text))]


def is_only(text: str, name: str) -> bool:
    return len(text) < _REACH and bool(_pattern(name, r"(?:\s|{})*").fullmatch(folded(text)))


def shares_a_stem(name: str, texts: list[str]) -> bool:
    name = folded(name).replace("_", " ")
    stems = {word[:_STEM] for word in name.split() if len(word) >= _STEM}
    return any(
        any(text[at : at + 2] in name for at in range(len(text) - 1))
        if has_chinese(text)
        else not stems.isdisjoint(word[:_STEM] for word in text.split())
        for text in map(folded, texts)
    )


def own(language: str, section: str) -> Any:
    return load("learning")[language][section]


def say(language: str, phrase: str, /, *parts: object, **values: object) -> str:
    return str(own(language, "say")[phrase]).format(*parts, **values)
