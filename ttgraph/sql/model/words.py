"""What the words that the planner left over may be about."""

import re
from collections.abc import Iterable
from functools import cache

from ttgraph.language.text import has_chinese, normalise, stem
from ttgraph.language.wordlists import load


def says(group: str, words: Iterable[str]) -> bool:
    """Whether any of `words` is in one of the groups of `sql_checks.yaml`."""
    return bool(among(load("sql_checks")[group], words))


def among(listed: str, words: Iterable[str]) -> list[str]:
    """Those of the `listed` words that `words` hold: English by stem, Chinese in any run."""
    stems, chinese = _split(listed)
    found = []
    for word in words:
        found += [each for each in chinese if each in word] if has_chinese(word) else []
        found += [word] if stem(word) in stems else []
    return found


@cache
def _split(listed: str) -> tuple[frozenset[str], tuple[str, ...]]:
    words = listed.split()
    return frozenset(map(stem, words)), tuple(word for word in words if has_chinese(word))


def name_words(name: str) -> list[str]:
    """The words of a name such as `BillingCountry` or `unit_price`, in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[a-z]+|[^\W\d_a-z]+", normalise(spaced))
