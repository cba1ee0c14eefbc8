"""What the words that the planner left over may be about."""

import re
from collections.abc import Iterable
from functools import cache

from ttgraph.language import has_chinese, load, normalise, split_name, stem

_SHORTEST_PART = 4
"""Letters that a word must share with a name, as `cust` does with `customer`."""


def says(group: str, words: Iterable[str]) -> bool:
    """Whether any of `words` is in one of the groups of `sql_checks.yaml`."""
    return bool(among(load("sql_checks")[group], words))


def among(listed: str, words: Iterable[str]) -> list[str]:
    """Those of the `listed` words that `words` hold: English inflected, Chinese in any run."""
    forms, chinese = _split(listed)
    found = []
    for word in words:
        found += [each for each in chinese if each in word] if has_chinese(word) else []
        found += [word] if word in forms else []
    return found


@cache
def _split(listed: str) -> tuple[frozenset[str], tuple[str, ...]]:
    words = listed.split()
    # Not by stem, which would take "depart" for "department" and "rate" for "rating".
    forms = {word + ending for word in words for ending in ("", "s", "es", "d", "ed", "ing")}
    forms |= {word[:-1] + "ies" for word in words if word.endswith("y")}
    return frozenset(forms), tuple(word for word in words if has_chinese(word))


def name_words(name: str) -> list[str]:
    """The words of a name such as `BillingCountry` or `unit_price`, in lower case."""
    return re.findall(r"[a-z]+|[^\W\d_a-z]+", normalise(split_name(name)))


def overlap(one: str, other: str) -> bool:
    """Whether two words are one, allowing for short forms and for names that run together."""
    short, long = sorted((stem(one), stem(other)), key=len)
    enough = 2 if has_chinese(short) else _SHORTEST_PART
    return short == long or (
        len(short) >= enough and (long.startswith(short) or long.endswith(short))
    )
