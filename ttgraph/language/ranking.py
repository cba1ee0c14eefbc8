"""Ranking documents by the words that they share with a query."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

_Amounts = TypeVar("_Amounts")

_SATURATION = 1.2
"""How soon more repeats of a word stop counting (BM25's k1)."""
_LENGTH_DISCOUNT = 0.75
"""How much a long document's matches are discounted (BM25's b)."""


def rarity(documents: int, holding: int) -> float:
    """The weight of a word that `holding` of `documents` have. It is always above zero."""
    return math.log(1 + (documents - holding + 0.5) / (holding + 0.5))


def presence(repeats: Any, length: _Amounts) -> _Amounts:
    """What a word's `repeats` count for in a document of `length`, where 1 is the mean length.

    Times the word's `rarity`, this is its BM25 score. Arrays work as well as numbers.
    """
    relative: Any = length
    damping = _SATURATION * (1 - _LENGTH_DISCOUNT + _LENGTH_DISCOUNT * relative)
    found: _Amounts = (_SATURATION + 1) * repeats / (repeats + damping)
    return found


class BM25:
    """Okapi BM25 over documents that are already split into words."""

    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        self._postings: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        self._lengths: list[int] = []
        for number, document in enumerate(documents):
            self._lengths.append(len(document))
            for word, count in Counter(document).items():
                self._postings[word].append((number, count))
        self._mean_length = sum(self._lengths) / max(len(self._lengths), 1)

    def scores(self, query: Sequence[str]) -> list[float]:
        """One score for each document, in their order; 0 where no word is shared."""
        scores = [0.0] * len(self._lengths)
        for word in dict.fromkeys(query):
            postings = self._postings.get(word, [])
            weight = rarity(len(scores), len(postings))
            for number, count in postings:
                length = self._lengths[number] / self._mean_length
                scores[number] += weight * presence(count, length)
        return scores
