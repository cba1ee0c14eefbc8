"""Bringing evicted messages back when the latest message is about them."""

from collections.abc import Sequence
from functools import cached_property

from langchain_core.messages import BaseMessage

from ttgraph.context.excerpts import Count, terms
from ttgraph.context.rounds import shortened
from ttgraph.language.ranking import BM25, rarity
from ttgraph.models.tokens import message_text

HEADING = "[From earlier in this conversation]"

_ROLES = {"human": "User", "ai": "Assistant", "tool": "Tool result", "system": "System"}
# An answer follows its question, and often repeats none of its words.
_NEIGHBOURS = {-2: 0.2, -1: 0.3, 1: 0.5, 2: 0.25}
_FAINT = 0.15
_ABOUT = 0.3
_LONGEST_SHARE = 3
_MISSES = 8


class Recall:
    """Ranks a history's messages by how much they bear on `query`."""

    def __init__(self, messages: Sequence[BaseMessage], query: str) -> None:
        self._messages = messages
        self._query = query

    def note(self, evicted: int, budget: int, count: Count) -> str:
        """The best of the first `evicted` messages in `budget` tokens, oldest first."""
        own, credited = self._scores
        best = max(range(evicted), key=own.__getitem__, default=None)
        if best is None or not self._is_about(best):
            return ""
        floor = _FAINT * own[best]
        ranked = sorted(
            (i for i in range(evicted) if credited[i] > floor), key=lambda i: -credited[i]
        )
        longest = max(budget // _LONGEST_SHARE, min(budget // 2, 100))
        room, misses = budget - count(HEADING), 0
        lines: dict[int, str] = {}
        for index in ranked:
            message = shortened(self._messages[index], longest, count, self._query)
            line = f"{_ROLES.get(message.type, 'User')}: {message_text(message)}"
            if line not in lines.values() and count(line) < room:
                lines[index] = line
                room -= count(line) + 1
            elif (misses := misses + 1) > _MISSES:
                break
        return "\n".join([HEADING, *(lines[index] for index in sorted(lines))]) if lines else ""

    @cached_property
    def _documents(self) -> list[tuple[str, ...]]:
        return [terms(message_text(message)) for message in self._messages]

    @cached_property
    def _scores(self) -> tuple[list[float], list[float]]:
        own = BM25(self._documents).scores(terms(self._query))
        credited = list(own)
        for index, score in enumerate(own):
            for step, share in _NEIGHBOURS.items() if score else ():
                if 0 <= index + step < len(own):
                    credited[index + step] += share * score
        return own, credited

    def _is_about(self, index: int) -> bool:
        wanted = set(terms(self._query))
        size = len(self._documents)
        weights = {w: rarity(size, sum(w in d for d in self._documents)) for w in wanted}
        found = sum(weights[word] for word in wanted.intersection(self._documents[index]))
        return found > 0 and found >= _ABOUT * sum(weights.values())
