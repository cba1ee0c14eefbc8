"""Kernel ridge regression from a few examples of each intent. It needs no training run."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ttgraph.language import stem, stop_words, words
from ttgraph.models import Embedder

Matrix = NDArray[np.float32]

MAX_POINTS = 3000
"""Solving is cubic, so beyond this the examples of an intent are merged in groups."""
SHARPNESS = 1.8
RIDGE = 0.1
WORDING_WEIGHT = 0.2
CENTRE_WEIGHT = 0.5
"""Ridge scores tell close intents apart; closeness to an intent's centre steadies them."""
SCORE_IN_FIT = 0.3


class IntentModel:
    """Scores a text for each group of examples, by meaning and wording or by wording alone.

    `floor` is the embedder's cosine for unrelated text.
    """

    def __init__(
        self, groups: Sequence[Sequence[str]], embedder: Embedder | None = None, floor: float = 0.0
    ) -> None:
        each = len(max(groups, key=len))
        if sum(map(len, groups)) > MAX_POINTS:
            each = MAX_POINTS // len(groups)
        points = [
            (label, texts[start::each])
            for label, texts in enumerate(groups)
            for start in range(min(each, len(texts)))
        ]
        labels = np.eye(len(groups), dtype=np.float32)[[label for label, _ in points]]
        self._embedder, self._floor = embedder, floor
        self._wording = _Wording([texts for _, texts in points])
        cosines = kernel = self._wording.among_points()
        if embedder:
            self._vectors = _means(embedder, [texts for _, texts in points])
            cosines = self._rescaled(self._vectors @ self._vectors.T)
            kernel = _mixed(cosines, kernel)
        ridge = RIDGE * np.eye(len(points), dtype=np.float32)
        self._weights = np.linalg.solve(kernel + ridge, labels)
        lengths = np.sqrt(np.maximum(((cosines @ labels) * labels).sum(axis=0), 1e-6))
        self._centres = labels / lengths

    def judge(self, text: str) -> tuple[list[float], list[float]]:
        """For each intent, its score against the others, and how well the text fits it at all."""
        cosines = kernel = self._wording.to_points(text)
        if self._embedder:
            cosines = self._rescaled(self._vectors @ self._embedder.embed([text])[0])
            kernel = _mixed(cosines, kernel)
        scores, closeness = kernel @ self._weights, cosines @ self._centres
        fits = closeness + SCORE_IN_FIT * scores
        return (scores + CENTRE_WEIGHT * closeness).tolist(), fits.tolist()

    def _rescaled(self, cosines: Matrix) -> Matrix:
        return ((cosines - self._floor) / (1 - self._floor)).astype(np.float32)


def _mixed(cosines: Matrix, wording: Matrix) -> Matrix:
    meaning = np.exp(SHARPNESS * (cosines - 1))
    mixed: Matrix = (1 - WORDING_WEIGHT) * meaning + WORDING_WEIGHT * wording
    return mixed


def _means(embedder: Embedder, points: Sequence[Sequence[str]]) -> Matrix:
    vectors = embedder.embed([text for texts in points for text in texts])
    starts = np.cumsum([0, *map(len, points[:-1])])
    sums = np.add.reduceat(vectors, starts)
    means: Matrix = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)
    return means


class _Wording:
    """TF-IDF cosines over words, word pairs and pieces of words."""

    def __init__(self, points: Sequence[Sequence[str]]) -> None:
        self._size = len(points)
        terms = [{term for text in texts for term in _terms(text)} for texts in points]
        self._counts = Counter(term for own in terms for term in own)
        postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for point, own in enumerate(terms):
            for term, weight in self._weighted(own).items():
                postings[term].append((point, weight))
        self._postings = {
            term: (np.array([p for p, _ in found]), np.array([w for _, w in found], np.float32))
            for term, found in postings.items()
        }

    def among_points(self) -> Matrix:
        cosines = np.zeros((self._size, self._size), np.float32)
        for points, weights in self._postings.values():
            if len(points) > 1:
                cosines[np.ix_(points, points)] += np.outer(weights, weights)
        np.fill_diagonal(cosines, 1)
        return cosines

    def to_points(self, text: str) -> Matrix:
        cosines = np.zeros(self._size, np.float32)
        # An unknown word marks a stray only if it is about something.
        own = _terms(" ".join(word for word in words(text) if word not in stop_words()))
        own |= _terms(text) & self._postings.keys()
        for term, weight in self._weighted(own).items():
            if term in self._postings:
                points, weights = self._postings[term]
                cosines[points] += weight * weights
        return cosines

    def _weighted(self, terms: set[str]) -> dict[str, float]:
        # Terms that no example has count too: they are what marks a stray.
        rarity = {t: 1 + math.log((1 + self._size) / (1 + self._counts[t])) for t in sorted(terms)}
        length = math.hypot(*rarity.values())
        return {term: value / length for term, value in rarity.items()}


def _terms(text: str) -> set[str]:
    tokens = words(text)
    stems = [stem(word) for word in tokens]
    found = {*stems, *map(" ".join, pairwise(stems))}
    for word in tokens:
        padded = f"<{word}>"
        found.update((padded[i : i + 4] for i in range(len(word) - 1)) if word.isascii() else word)
    return found
