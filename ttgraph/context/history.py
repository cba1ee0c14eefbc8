"""Earlier messages in a budget: a window that moves in blocks, a digest, and what is recalled."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from langchain_core.messages import BaseMessage

from ttgraph.context.excerpts import GAP, excerpt, largest
from ttgraph.context.frames import Priority
from ttgraph.context.meter import Meter
from ttgraph.context.recall import Recall
from ttgraph.context.rounds import Rounds, block_start, flat, paired, shortened, squeezed
from ttgraph.language import stop_words, words
from ttgraph.logs import get_logger
from ttgraph.settings import ContextSettings

Summariser = Callable[[list[BaseMessage]], str]
"""Writes a digest of evicted messages."""

_DIGESTED_MESSAGES = 40
_DIGESTED_CHARACTERS = 1000
_DIGEST_SHARE = 8
_log = get_logger(__name__)


@dataclass(frozen=True)
class Recollection:
    """What a prompt gets of a history."""

    window: list[BaseMessage] = field(default_factory=list)
    digest: str = ""
    recalled: str = ""
    tokens: int = 0
    whole: bool = False


def message_cap(settings: ContextSettings, depth: int, priority: Priority) -> int:
    """The most messages of history in a frame of that depth."""
    if depth > settings.shallow_depth:
        return settings.deep_history_messages
    return (
        settings.hinted_history_messages if priority >= Priority.HIGH else settings.history_messages
    )


def is_user(message: BaseMessage) -> bool:
    """Whether the user wrote it."""
    kind = getattr(message, "role", "") if message.type == "chat" else message.type
    return kind in ("human", "user", "HumanMessageChunk")


def window_of(budget: int, settings: ContextSettings) -> int:
    """The part of a history's budget that its latest messages may take."""
    return int(budget * settings.window_share) if settings.recall else budget


class History:
    """The messages before a request. Only the latest are ever counted; the rest are searched."""

    def __init__(
        self,
        messages: Sequence[BaseMessage],
        query: str,
        meter: Meter,
        settings: ContextSettings,
        *,
        cap: int | None = None,
        summariser: Summariser | None = None,
    ) -> None:
        self._messages = messages
        self._query = query
        self._meter = meter
        self._settings = settings
        self._cap = len(messages) * 2 if cap is None else cap
        self._summariser = summariser
        self._recall = Recall(messages, query)
        self._forms: dict[tuple[int, bool], tuple[list[BaseMessage], int]] = {}
        self._summaries: dict[int, str] = {}

    @cached_property
    def _starts(self) -> list[int]:
        """Where each exchange begins: at a user's message."""
        return [i for i, message in enumerate(self._messages) if not i or is_user(message)]

    @property
    def latest(self) -> list[BaseMessage]:
        """The latest exchange, whole."""
        return self._exchange(len(self._starts) - 1, False)[0] if self._messages else []

    def within(
        self, budget: int, window: int, note_tokens: int, *, cut: bool = False
    ) -> Recollection:
        """The history in `budget` tokens, of which the latest messages take at most `window`.

        The window's size should not follow `budget`, which changes with every request.
        `note_tokens` is what each of the digest and the recalled text costs beside its words. With
        `cut`, the window applies even to a history that would fit whole.
        """
        total = len(self._starts)
        for fold in () if cut and total > 1 else (False, True):
            if self._earliest(budget, self._cap, fold) == 0:
                kept = self._from(0, fold)
                return Recollection(kept, tokens=self._meter.messages(kept), whole=not fold)
        window = min(window, budget)
        note = min(self._settings.digest_tokens, window // _DIGEST_SHARE)
        earliest = self._earliest(window - note, self._cap, True)
        if earliest < total:
            half = self._earliest((window - note) // 2, (self._cap + 1) * 2 // 3, True)
            start = block_start(earliest, min(half, total - 1))
            kept = self._from(start, True)
        else:
            start, kept = total - 1, self._latest_within(budget, window)
        evicted = self._starts[start] if kept else len(self._messages)
        room = budget - self._meter.messages(kept)
        digest = self._digest(evicted, min(note, room) - note_tokens) if self._cap else ""
        room -= self._meter.text(digest) + note_tokens if digest else 0
        recalled = ""
        if self._settings.recall and self._cap and room > note_tokens:
            recalled = self._recall.note(evicted, room - note_tokens, self._meter.text)
            room -= self._meter.text(recalled) + note_tokens if recalled else 0
        return Recollection(kept, digest, recalled, budget - room)

    def _earliest(self, room: int, cap: int, fold: bool) -> int:
        start = len(self._starts)
        while start:
            messages, size = self._exchange(start - 1, fold and start < len(self._starts))
            room, cap = room - size, cap - len(messages)
            if room < 0 or cap < 0:
                break
            start -= 1
        return start

    def _from(self, start: int, fold: bool) -> list[BaseMessage]:
        last = len(self._starts) - 1
        return flat(self._exchange(i, fold and i < last)[0] for i in range(start, last + 1))

    def _exchange(self, index: int, fold: bool) -> tuple[list[BaseMessage], int]:
        if (index, fold) not in self._forms:
            end = self._starts[index + 1] if index + 1 < len(self._starts) else None
            messages = flat(paired(self._messages[self._starts[index] : end]))
            if fold:
                size, task = self._settings.folded_tokens, str(messages[0].text) if messages else ""
                messages = [
                    shortened(m, size, self._meter.text, task) if m.type == "tool" else m
                    for m in messages
                ]
            self._forms[index, fold] = messages, self._meter.messages(messages)
        return self._forms[index, fold]

    def _latest_within(self, budget: int, window: int) -> list[BaseMessage]:
        """The latest exchange, when it alone is too much for the window."""
        rounds = paired(self.latest)
        # Over the cap, its opening message stays with as many of its last rounds as may.
        sizes = accumulate(map(len, [*rounds[:1], *rounds[:0:-1]]))
        allowed = sum(size <= self._cap for size in sizes)
        if not allowed:
            return []
        del rounds[1 : len(rounds) - allowed + 1]
        if self._meter.messages(flat(rounds)) <= budget:
            return flat(rounds)
        rest = Rounds(rounds[1:], self._query, self._meter, self._settings.folded_tokens)
        room = max(window // 2, window - rest.size)
        opening = squeezed(rounds[0], room, self._meter, self._query)
        answer = rest.within(window - self._meter.messages(opening)) if opening else None
        kept = [*opening, *answer] if opening and answer is not None else []
        return kept if len(kept) <= self._cap and any(m.text != GAP for m in kept) else []

    def _digest(self, evicted: int, budget: int) -> str:
        count = self._meter.text
        lead = f"[{evicted} earlier messages are left out."
        if not evicted or count(f"{lead}]") > budget:
            return ""
        if summary := excerpt(self._summary(evicted), budget - count(f"{lead}  ]"), count):
            return f"{lead} {summary}]"
        topics = _topics(self._messages[max(0, evicted - _DIGESTED_MESSAGES) : evicted])

        def digest(number: int) -> str:
            return f"{lead} Topics: {', '.join(topics[:number])}.]" if number else f"{lead}]"

        return digest(largest(len(topics), lambda number: count(digest(number)) <= budget))

    def _summary(self, evicted: int) -> str:
        if self._summariser and evicted not in self._summaries:
            try:
                self._summaries[evicted] = self._summariser(list(self._messages[:evicted])).strip()
            except Exception as error:
                # The messages are all still there, so the digest by rule takes its place.
                _log.warning("digest_failed", cause=type(error).__name__)
                self._summaries[evicted] = ""
        return self._summaries.get(evicted, "")


def _topics(messages: Sequence[BaseMessage]) -> list[str]:
    holding: Counter[str] = Counter()
    for message in messages:
        said = words(str(message.text)[:_DIGESTED_CHARACTERS])
        holding.update(w for w in dict.fromkeys(said) if len(w.encode()) > 3 and w.isalpha())
    skipped = stop_words()
    return [word for word, times in holding.most_common() if times > 1 and word not in skipped][:12]
