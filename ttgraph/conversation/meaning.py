"""Closeness of meaning, on one scale for every embedder."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from statistics import fmean
from typing import Any

from ttgraph.errors import ModelError
from ttgraph.language import language_of, load
from ttgraph.models import Embedder, open_embedder, say_keywords_only

REMEMBERED_TEXTS = 2048
LEAST_CONTRAST = 3.0
"""How many deviations of the unrelated pairs the related ones must stand out by."""


class Meaning:
    """Opens its embedder on first use. 0 is unrelated text, and 1 is the same subject.

    Embedders differ in their cosines, and an English one gives noise for Chinese. A few related
    and unrelated sentences set the scale for each language, or show that there is none.
    """

    def __init__(self, embedder: Any) -> None:
        self._spec = embedder
        self._scales: dict[str, tuple[float, float] | None] = {}
        self._vector = lru_cache(REMEMBERED_TEXTS)(self._embed)

    def closeness(self, text: str, others: Sequence[str]) -> list[float] | None:
        """How close `text` is to each of `others`, or None if the embedder cannot tell."""
        try:
            scale = self._scale(language_of(text))
            if scale is None:
                return None
            low, high = scale
            return [(self.cosine(text, other) - low) / (high - low) for other in others]
        except ModelError as error:
            say_keywords_only(error)
            return None

    def cosine(self, text: str, other: str) -> float:
        """The embedder's own figure for two texts that `closeness` has compared."""
        return float(self._vector(text) @ self._vector(other))

    def floor(self, language: str) -> float | None:
        """The cosine of unrelated text, or None if there is no embedder that reads `language`."""
        scale = self._scale(language)
        return scale[0] if scale else None

    @cached_property
    def embedder(self) -> Embedder | None:
        """The embedder, or None if there is none."""
        return open_embedder(self._spec)

    def _embed(self, text: str) -> Any:
        assert self.embedder is not None
        return self.embedder.embed([text])[0]

    def _scale(self, language: str) -> tuple[float, float] | None:
        if language not in self._scales:
            embedder = self.embedder
            self._scales[language] = _measure(embedder, language) if embedder else None
        return self._scales[language]


def _measure(embedder: Embedder, language: str) -> tuple[float, float] | None:
    firsts, seconds = zip(*load("probes")[language], strict=True)
    cosines = (embedder.embed(firsts) @ embedder.embed(seconds).T).tolist()
    related = fmean(row[i] for i, row in enumerate(cosines))
    others = [cosine for i, row in enumerate(cosines) for j, cosine in enumerate(row) if i != j]
    unrelated = fmean(others)
    spread = fmean((cosine - unrelated) ** 2 for cosine in others) ** 0.5
    return (unrelated, related) if related - unrelated > LEAST_CONTRAST * spread else None
