"""The words of the placeholder grammar, and those that ttgraph writes into a document."""

from collections.abc import Sequence
from typing import Any

from ttgraph.language import load


def vocabulary(name: str) -> Any:
    return load("documents")[name]


def say(language: str, phrase: str, /, **values: object) -> str:
    phrases = vocabulary("phrases")
    return str(phrases.get(language, phrases["en"])[phrase]).format(**values)


def separator(language: str, position: int, count: int) -> str:
    """What stands before item `position` in a list of `count` within a sentence."""
    if position == 0:
        return ""
    return say(language, "conjunction" if position == count - 1 else "comma")


def listed(language: str, items: Sequence[str]) -> str:
    return "".join(separator(language, n, len(items)) + item for n, item in enumerate(items))


def folded(name: str) -> str:
    """A name without what people vary in it: case, and spaces, hyphens or underscores."""
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
