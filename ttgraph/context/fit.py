"""Fitting a list of messages to a budget, for any LangGraph app."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage, convert_to_messages

from ttgraph.context.frames import ComponentRecord, Fate, Priority
from ttgraph.context.history import History, Recollection, Summariser, is_user, message_cap
from ttgraph.context.meter import Meter, meter_for
from ttgraph.context.rounds import Round, Rounds, flat, paired
from ttgraph.errors import BudgetError, InputError
from ttgraph.settings.context import ContextSettings

_DEFAULTS = ContextSettings()


def fit_messages(
    messages: Iterable[Any],
    max_tokens: int,
    token_counter: Any = None,
    *,
    depth: int | None = None,
    hints: Mapping[str, str] | None = None,
    summariser: Summariser | None = None,
    settings: ContextSettings | None = None,
) -> list[BaseMessage]:
    """A new list of at most `max_tokens` tokens, in place of `trim_messages`.

    The opening system messages and the newest user message stay word for word, or BudgetError
    is raised. Long tool results shrink, old messages leave in blocks, and those that the newest
    user message is about come back. `token_counter` is a function of a list of messages, a chat
    model, or None for a cautious estimate. With `depth`, that depth's message caps apply too.
    """
    if isinstance(max_tokens, bool) or not isinstance(max_tokens, int) or max_tokens < 1:
        raise InputError(f"max_tokens is {max_tokens!r}.", "Give a whole number above 0.")
    fitting = Fitting(
        _as_messages(messages),
        max_tokens,
        meter_for(token_counter),
        settings or _DEFAULTS,
        depth,
        hints or {},
        summariser,
    )
    return fitting.fit()[0]


@dataclass(frozen=True)
class Fitting:
    """One list of messages, read as instructions, history, a task and that task's rounds."""

    messages: Sequence[BaseMessage]
    budget: int
    meter: Meter
    settings: ContextSettings
    depth: int | None
    hints: Mapping[str, str]
    summariser: Summariser | None

    def fit(self) -> tuple[list[BaseMessage], tuple[ComponentRecord, ...]]:
        """The messages that fit, and the fate of each part."""
        if not self.messages:
            return [], ()
        past, rounds = self._everything() or self._cut()
        return self._laid_out(past, rounds), self._records(past, rounds)

    @cached_property
    def _opening(self) -> int:
        """The number of system messages at the start."""
        others = (i for i, m in enumerate(self.messages) if not isinstance(m, SystemMessage))
        return next(others, len(self.messages))

    @cached_property
    def _bounds(self) -> tuple[int, int]:
        """Where the task lies: the newest user message, and system messages just before it."""
        users = (i for i in reversed(range(len(self.messages))) if is_user(self.messages[i]))
        start = next(users, None)
        if start is None:
            return self._opening, self._opening
        end = start + 1
        while start > self._opening and isinstance(self.messages[start - 1], SystemMessage):
            start -= 1
        return start, end

    @cached_property
    def _task(self) -> Sequence[BaseMessage]:
        return self.messages[slice(*self._bounds)]

    @cached_property
    def _earlier(self) -> Sequence[BaseMessage]:
        return self.messages[self._opening : self._bounds[0]]

    @cached_property
    def _groups(self) -> list[Round]:
        return paired(self.messages[self._bounds[1] :])

    @cached_property
    def _query(self) -> str:
        return str(self._task[-1].text) if self._task else ""

    @cached_property
    def _priority(self) -> Priority:
        return Priority.of(self.hints.get("history", Priority.LOW))

    @cached_property
    def _cap(self) -> int | None:
        if self.depth is None:
            return None
        cap = message_cap(self.settings, self.depth, self._priority)
        # The note of what was recalled is a message too.
        return cap if len(self._earlier) <= cap else max(cap - 1, 0)

    @cached_property
    def _history(self) -> History:
        return History(
            self._earlier,
            self._query,
            self.meter,
            self.settings,
            cap=self._cap,
            summariser=self.summariser,
        )

    @cached_property
    def _rounds(self) -> Rounds:
        return Rounds(self._groups, self._query, self.meter, self.settings.folded_tokens)

    def _size(self, past: Recollection, rounds: Sequence[BaseMessage]) -> int:
        return self.meter.prompt(self._laid_out(past, rounds), ())

    def _everything(self) -> tuple[Recollection, list[BaseMessage]] | None:
        if self._cap is not None and len(self._earlier) > self._cap:
            return None
        # Counting from the end stops early, so a long history is never counted whole.
        room = 2 * self.budget
        if any((room := room - self.meter.message(m)) < 0 for m in reversed(self.messages)):
            return None
        past, rounds = Recollection(flat(paired(self._earlier)), whole=True), flat(self._groups)
        return (past, rounds) if self._size(past, rounds) <= self.budget else None

    def _cut(self) -> tuple[Recollection, list[BaseMessage]]:
        nothing = Recollection()
        base = self._size(nothing, []) if self._opening or self._task else 0
        if base > self.budget:
            raise BudgetError(
                f"The system messages and the newest user message take {base:,} tokens, "
                f"and the budget is {self.budget:,}.",
                "Shorten them, or raise max_tokens.",
            )
        newest = flat(self._groups[-1:])
        if newest and self._size(nothing, newest) > self.budget:
            newest = []
        latest = self._latest_exchange(newest, self.budget - base)
        room = self.budget - base
        while room > 0:
            past, rounds = self._planned(room, latest)
            over = self._size(past, rounds) - self.budget
            if over <= 0:
                if _ends_with(past.window, latest) and _ends_with(rounds, newest):
                    return past, rounds
                break
            room = min(room, past.tokens + self.meter.messages(rounds)) - over
        return Recollection(latest), newest

    def _latest_exchange(self, newest: list[BaseMessage], room: int) -> list[BaseMessage]:
        """The latest exchange, if it can stay whole beside the newest round."""
        latest = self._history.latest
        if self._cap is not None and len(latest) > self._cap:
            return []
        if self._groups and not newest:
            return latest if self.meter.messages(latest) <= room // 2 else []
        return latest if latest and self._size(Recollection(latest), newest) <= self.budget else []

    def _planned(
        self, room: int, latest: list[BaseMessage]
    ) -> tuple[Recollection, list[BaseMessage]]:
        window = int(self.budget * self.settings.window_share)
        kept = self.meter.messages(latest)
        if self._priority >= Priority.HIGH:
            kept = max(kept, self._past(room // 2, window).tokens)
        rounds = self._rounds.within(room - kept)
        if rounds is None:
            rounds = self._rounds.within(room) or []
        room -= self.meter.messages(rounds)
        if self._priority < Priority.HIGH and rounds != flat(self._groups):
            # The rounds outrank the history, so none of it but its latest exchange stays whole.
            window = kept
        return self._past(room, window), rounds

    def _past(self, room: int, window: int) -> Recollection:
        note = self.meter.message(HumanMessage("")) + 1
        return self._history.within(max(room, 0), window, note)

    def _laid_out(self, past: Recollection, rounds: Sequence[BaseMessage]) -> list[BaseMessage]:
        # A system message in the middle would be moved to the top by some chat templates, and
        # refused by some providers.
        digest = past.digest if self._cap is None else ""
        recalled = "\n".join(filter(None, [past.digest * (not digest), past.recalled]))
        return [
            *self.messages[: self._opening],
            *([HumanMessage(digest)] if digest else []),
            *past.window,
            *([HumanMessage(recalled)] if recalled else []),
            *self._task,
            *rounds,
        ]

    def _records(
        self, past: Recollection, rounds: list[BaseMessage]
    ) -> tuple[ComponentRecord, ...]:
        size = self.meter.messages
        notes = self.meter.text(past.digest + past.recalled)
        parts = [
            (
                "instructions",
                Priority.CRITICAL,
                self._opening,
                size(self.messages[: self._opening]),
                True,
            ),
            ("history", self._priority, len(self._earlier), size(past.window) + notes, past.whole),
            ("task", Priority.CRITICAL, len(self._task), size(self._task), True),
            (
                "tool results",
                Priority.HIGH,
                len(self._groups),
                size(rounds),
                rounds == flat(self._groups),
            ),
        ]
        return tuple(
            ComponentRecord(name, priority.name, tokens, _fate(whole, tokens))
            for name, priority, given, tokens, whole in parts
            if given
        )


def _fate(whole: bool, tokens: int) -> Fate:
    return "whole" if whole else "shrunk" if tokens else "dropped"


def _ends_with(messages: Sequence[BaseMessage], ending: list[BaseMessage]) -> bool:
    return not ending or list(messages[-len(ending) :]) == ending


def _as_messages(messages: Any) -> Sequence[BaseMessage]:
    try:
        given = messages.to_messages() if hasattr(messages, "to_messages") else messages
        return convert_to_messages([given] if isinstance(given, str) else given)
    except (ValueError, TypeError, NotImplementedError, KeyError) as error:
        cause = str(error).partition("\n")[0][:200].rstrip(".")
        raise InputError(
            f"The messages cannot be read: {cause}.", "Give a list of LangChain messages."
        ) from None
