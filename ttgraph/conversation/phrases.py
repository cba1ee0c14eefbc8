"""Finding the phrases of a word list in normalised text."""

import re
from collections.abc import Iterable
from functools import cache

from ttgraph.language.wordlists import load


def listed(name: str, file: str = "conversation") -> list[str]:
    """The phrases of one comma-separated list."""
    return [phrase.strip() for phrase in load(file)[name].split(",")]


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of `phrases`. Latin ones match only as whole words."""
    choices = []
    for phrase in sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase)):
        before = r"(?<![a-z0-9'])" if phrase[0].isascii() and phrase[0].isalnum() else ""
        after = r"(?![a-z0-9]|'[a-z])" if phrase[-1].isascii() and phrase[-1].isalnum() else ""
        choices.append(before + re.escape(phrase) + after)
    return f"(?:{'|'.join(choices) or '(?!)'})"


@cache
def pattern(name: str, file: str = "conversation") -> re.Pattern[str]:
    """The compiled pattern of one list."""
    return re.compile(any_of(listed(name, file)))
