"""Bringing evicted messages back when the latest message is about them."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from langchain_core.messages import BaseMessage

from ttgraph.context.excerpts import Count, terms
from ttgraph.context.rounds import shortened
from ttgraph.language import presence, rarity
from ttgraph.models import message_text

HEADING = "[From earlier in this conversation]"

_ROLES = {"human": "User", "ai": "Assistant", "tool": "Tool result", "system": "System"}
# An answer follows its question, and often repeats none of its words.
_NEIGHBOURS = {-2: 0.2, -1: 0.3, 1: 0.5, 2: 0.25}
_CREDITING = 200
_FAINT = 0.15
"""A match weaker than this share of the best one stays out."""
_WHOLLY_ABOUT = 0.65
"""A message that holds this share of the query's weight earns recall its whole budget."""
_LEAST_TOKENS = 150
_LONGEST_SHARE = 3
_MISSES = 8


def spoken(message: BaseMessage) -> str:
    """A message as a line of a transcript."""
    return f"{message.name or _ROLES.get(message.type, 'User')}: {message_text(message)}"


class Recall:
    """Ranks a history's messages by how much they bear on `query`."""

    def __init__(self, messages: Sequence[BaseMessage], query: str) -> None:
        self._messages = messages
        self._query = query

    def note(self, evicted: int, budget: int, count: Count) -> str:
        """The best of the first `evicted` messages in `budget` tokens, oldest first."""
        own = {index: score for index, score in self._scores.items() if index < evicted}
        best = max(own, key=own.__getitem__, default=None)
        if best is None or not (about := self._aboutness(best)):
            return ""
        credited = _with_neighbours(own, evicted)
        strong = [index for index, score in credited.items() if score > _FAINT * own[best]]
        # Recalled text is read afresh on every call, so a passing likeness gets little room.
        earned = max(int(budget * min(about / _WHOLLY_ABOUT, 1) ** 2), _LEAST_TOKENS)
        ranked = sorted(strong, key=lambda index: (-credited[index], -index))
        lines = self._lines(ranked, min(budget, earned) - count(HEADING), count)
        return "\n".join([HEADING, *sorted(lines, key=lines.__getitem__)]) if lines else ""

    def _lines(self, ranked: list[int], room: int, count: Count) -> dict[str, int]:
        longest = max(room // _LONGEST_SHARE, min(room * 3 // 4, _LEAST_TOKENS))
        lines: dict[str, int] = {}
        misses = 0
        for index in ranked:
            line = spoken(shortened(self._messages[index], longest, count, self._query))
            if line not in lines and count(line) < room:
                lines[line] = index
                room -= count(line) + 1
            elif (misses := misses + 1) > _MISSES:
                break
        return lines

    @cached_property
    def _documents(self) -> list[tuple[str, ...]]:
        return [terms(message_text(message)) for message in self._messages]

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        """The messages that hold each word of the query. One query needs no fuller index."""
        holders: dict[str, list[int]] = {word: [] for word in terms(self._query)}
        wanted = set(holders)
        for index, document in enumerate(self._documents if wanted else ()):
            for word in wanted.intersection(document):
                holders[word].append(index)
        return holders

    @cached_property
    def _scores(self) -> dict[int, float]:
        """BM25, for the messages that share a word with the query."""
        scores: defaultdict[int, float] = defaultdict(float)
        if not any(map(self._is_telling, self._holders)):
            return scores
        documents = self._documents
        mean_length = sum(map(len, documents)) / len(documents)
        for word, holders in self._holders.items():
            weight = rarity(len(documents), len(holders))
            for index in holders:
                times, length = documents[index].count(word), len(documents[index]) / mean_length
                scores[index] += weight * presence(times, length)
        return scores

    def _is_telling(self, word: str) -> bool:
        """Whether `word` sets some messages apart from the rest."""
        return 0 < len(self._holders[word]) <= max(len(self._messages) // 3, 2)

    def _aboutness(self, index: int) -> float:
        """The share of the query's weight that a message holds; 0 if it is all in common words."""
        weights = {w: rarity(len(self._messages), len(held)) for w, held in self._holders.items()}
        shared = [word for word in weights if word in self._documents[index]]
        if not any(map(self._is_telling, shared)):
            return 0.0
        return sum(weights[word] for word in shared) / sum(weights.values())


def _with_neighbours(scores: dict[int, float], end: int) -> dict[int, float]:
    credited = defaultdict(float, scores)
    for index in heapq.nlargest(_CREDITING, scores, key=scores.__getitem__):
        for step, share in _NEIGHBOURS.items():
            if 0 <= index + step < end:
                credited[index + step] += share * scores[index]
    return credited
