"""Memory's word lists, in the forms that matching needs."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from ttgraph.language import language_of, load, stem


def entry(*path: str) -> Any:
    """A part of the word file."""
    found: Any = load("memory")
    for name in path:
        found = found[name]
    return found


def split(listed: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in listed.split(","))


@lru_cache(maxsize=256)
def any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Matches any phrase in normalised text: English as whole words, Chinese anywhere."""

    def either(some: Iterable[str]) -> str:
        return "|".join(map(re.escape, sorted(some, key=len, reverse=True))) or "(?!)"

    latin = either(phrase for phrase in phrases if phrase and phrase.isascii())
    other = either(phrase for phrase in phrases if not phrase.isascii())
    return re.compile(rf"\b(?:{latin})\b|{other}", re.ASCII | re.IGNORECASE)


@cache
def cue(*path: str) -> re.Pattern[str]:
    """Matches the list at `path`."""
    return any_of(split(entry(*path)))


@cache
def stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, split(entry(name))))


@cache
def classes(name: str) -> dict[str, tuple[str, ...]]:
    """For each stem in a table of lists, the lists that hold it."""
    found: dict[str, tuple[str, ...]] = {}
    for label, listed in entry(name).items():
        for word in map(stem, split(listed)):
            found[word] = (*found.get(word, ()), label)
    return found


def labels(text: str) -> dict[str, str]:
    """Headings and marks, in the language of `text`."""
    found: dict[str, str] = entry("labels", language_of(text))
    return found
