"""Fitting a list of messages to a budget, for any LangGraph app."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from numbers import Real
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages

from ttgraph.context.frames import ComponentRecord, Fate, Priority
from ttgraph.context.history import (
    History,
    Recollection,
    Summariser,
    is_user,
    message_cap,
    window_of,
)
from ttgraph.context.meter import Meter, meter_for
from ttgraph.context.rounds import Round, Rounds, flat, paired
from ttgraph.errors import BudgetError, InputError
from ttgraph.settings import ContextSettings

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

    The system messages and the newest user message stay word for word, or BudgetError
    is raised. Long tool results shrink, old messages leave in blocks, and those that the newest
    user message is about come back. `token_counter` is a function of a list of messages, a chat
    model, or None for a cautious estimate. With `depth`, that depth's message caps apply too.
    """
    fitting = Fitting(
        _as_messages(messages),
        checked_budget(max_tokens),
        meter_for(token_counter),
        settings or _DEFAULTS,
        depth,
        hints or {},
        summariser,
    )
    return fitting.fit()[0]


def checked_budget(max_tokens: Any) -> int:
    """`max_tokens` as a whole number, or InputError."""
    if (
        isinstance(max_tokens, bool)
        or not isinstance(max_tokens, Real)
        or not 1 <= float(max_tokens) < inf
    ):
        raise InputError(f"max_tokens is {max_tokens!r}.", "Give a number above 0.")
    return int(float(max_tokens))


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
        if everything := self._everything():
            return everything, self._records(
                Recollection(self._earlier, whole=True), flat(self._groups)
            )
        past, rounds = self._cut()
        return self._laid_out(past, rounds), self._records(past, rounds)

    @cached_property
    def _start(self) -> int:
        """Where the task stands: at the newest user message."""
        users = (i for i in reversed(range(len(self.messages))) if is_user(self.messages[i]))
        return next(users, -1)

    @cached_property
    def _task(self) -> list[BaseMessage]:
        return [self.messages[self._start]] if self._start >= 0 else []

    @cached_property
    def _instructions(self) -> list[BaseMessage]:
        """Every system message, wherever it stands, and each only once."""
        return list({str(m.content): m for m in self.messages if m.type == "system"}.values())

    @cached_property
    def _earlier(self) -> list[BaseMessage]:
        return [m for m in self.messages[: max(self._start, 0)] if m.type != "system"]

    @cached_property
    def _groups(self) -> list[Round]:
        return paired(m for m in self.messages[self._start + 1 :] if m.type != "system")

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

    def _everything(self) -> list[BaseMessage] | None:
        if self._cap is not None and len(self._earlier) > self._cap:
            return None
        # Counting from the end stops early, so a long history is never counted whole.
        room = 2 * self.budget
        if any((room := room - self.meter.message(m)) < 0 for m in reversed(self.messages)):
            return None
        everything = flat(paired(self.messages))
        return everything if self.meter.prompt(everything, ()) <= self.budget else None

    def _cut(self) -> tuple[Recollection, list[BaseMessage]]:
        nothing = Recollection()
        base = self._size(nothing, []) if self._instructions or self._task else 0
        if base > self.budget:
            raise BudgetError(
                f"The system messages and the newest user message take {base:,} tokens, "
                f"and the budget is {self.budget:,}.",
                "Shorten them, or raise max_tokens.",
            )
        newest = flat(self._groups[-1:])
        is_large = newest and self._size(nothing, newest) > self.budget
        if is_large or self._rounds.gives_way(self.budget - base):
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
        window = window_of(self.budget, self.settings)
        note = self.meter.message(HumanMessage("")) + 1
        kept = self.meter.messages(latest)
        hinted = self._priority >= Priority.HIGH
        if hinted:
            kept = max(kept, self._history.within(room // 2, window, note).tokens)
        rounds = self._rounds.within(room - kept) or self._rounds.within(room) or []
        room -= self.meter.messages(rounds)
        # Where rounds that outrank the history were cut, only its latest exchange stays whole.
        cut = not hinted and rounds != flat(self._groups)
        return self._history.within(room, kept if cut else window, note, cut=cut), rounds

    def _laid_out(self, past: Recollection, rounds: Sequence[BaseMessage]) -> list[BaseMessage]:
        # A system message in the middle would be moved to the top by some chat templates, and
        # refused by some providers.
        notes = [past.digest, past.recalled]
        digest, recalled = notes if self._cap is None else ("", "\n".join(filter(None, notes)))
        return [
            *self._instructions,
            *([HumanMessage(digest)] if digest else []),
            *past.window,
            *([HumanMessage(recalled)] if recalled else []),
            *self._task,
            *rounds,
        ]

    def _records(
        self, past: Recollection, rounds: list[BaseMessage]
    ) -> tuple[ComponentRecord, ...]:
        size, critical, records = self.meter.messages, Priority.CRITICAL.name, []
        if opening := self._instructions:
            records.append(ComponentRecord("instructions", critical, size(opening), "whole"))
        if self._earlier:
            tokens = size(past.window) + self.meter.text(past.digest + past.recalled)
            records.append(
                ComponentRecord("history", self._priority.name, tokens, _fate(past.whole, tokens))
            )
        if self._task:
            records.append(ComponentRecord("task", critical, size(self._task), "whole"))
        if self._groups:
            fate = _fate(rounds == flat(self._groups), size(rounds))
            records.append(ComponentRecord("tool results", Priority.HIGH.name, size(rounds), fate))
        return tuple(records)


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
