"""Picking from scored memories: no copies, a balance of kinds, and a budget."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

_MOST_MISFITS = 30
_DIGITS = str.maketrans("", "", "0123456789")


class Candidate(NamedTuple):
    """A memory that may be picked."""

    place: int
    """Where it is on the shelf."""
    base: float
    """Its score without the part for diversity."""
    bonus: float
    """What full diversity adds to that."""
    content: Hashable
    """Equal for copies."""


class Pick(NamedTuple):
    """A picked memory."""

    place: int
    """Where it is on the shelf."""
    score: float
    """Its score when it was picked."""
    diversity: float
    """Its diversity then."""


def usual_tokens(text: str) -> int:
    """What a common tokenizer makes of `text`: four letters, a digit or 2/3 of a 字 to a token."""
    wide = len(text) - len(text.encode("ascii", "ignore"))
    digits = len(text) - len(text.translate(_DIGITS))
    return math.ceil((len(text) - wide - digits) / 4 + digits + 1.5 * wide)


def select(
    kinds: Iterable[Iterator[Candidate]],
    limit: float,
    step: float,
    budget: float = math.inf,
    cost: Callable[[int], int] = lambda place: 0,
) -> list[Pick]:
    """Take the best candidate again and again, each pick making the rest of its kind worth less.

    Each of `kinds` yields one kind's candidates, best first.
    """
    queues = list(kinds)
    heads = {kind: head for kind, queue in enumerate(queues) if (head := next(queue, None))}
    picked = [0] * len(queues)
    picks: list[Pick] = []
    seen, misfits = set(), 0

    def as_pick(kind: int) -> Pick:
        head, diversity = heads[kind], 1 / (1 + step * picked[kind])
        return Pick(head.place, (head.base + head.bonus * diversity) * diversity, diversity)

    while heads and len(picks) < limit and misfits < _MOST_MISFITS:
        kind = max(heads, key=lambda kind: as_pick(kind).score)
        head = heads[kind]
        if head.content not in seen:
            seen.add(head.content)
            tokens = cost(head.place)
            if tokens <= budget:
                picks.append(as_pick(kind))
                picked[kind] += 1
                budget -= tokens
            else:
                misfits += 1
        del heads[kind]
        if following := next(queues[kind], None):
            heads[kind] = following
    return sorted(picks, key=lambda pick: -pick.score)
