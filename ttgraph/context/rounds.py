"""Tool calls and their results: kept in pairs, folded when old, and fetched again by handle."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from ttgraph.context.excerpts import GAP, Count, excerpt, handle_of, is_padded, largest, page, shape
from ttgraph.context.meter import Meter
from ttgraph.models import REASONING, as_json, estimate, message_text

FETCH_TOOL = "fetch_result"
"""The name of the tool that a shortened result points to."""

Round = list[BaseMessage]
"""One message, with the results of its tool calls if it made any."""

_NO_RESULT = "No result was recorded."
_CALL_TOKENS = 30


def paired(messages: Iterable[BaseMessage]) -> list[Round]:
    """Group messages into rounds. A stray result is left out, and a bare call gets a note."""
    rounds: list[Round] = []
    waiting: dict[str | None, list[Round]] = {}
    for message in messages:
        if isinstance(message, ToolMessage):
            if callers := waiting.get(message.tool_call_id):
                callers.pop().append(message)
            continue
        rounds.append([message])
        for call in message.tool_calls if isinstance(message, AIMessage) else ():
            waiting.setdefault(call["id"], []).append(rounds[-1])
    for call_id, callers in waiting.items():
        for caller in callers:
            caller.append(ToolMessage(_NO_RESULT, tool_call_id=call_id or "", status="error"))
    return rounds


def flat(rounds: Iterable[Round]) -> list[BaseMessage]:
    """The messages of `rounds`, in order."""
    return [message for group in rounds for message in group]


def block_start(earliest: int, latest: int) -> int:
    """The roundest number, in binary, from `earliest` to `latest`.

    As both bounds creep forward it stays put for long stretches, so a window that starts there
    keeps its beginning from call to call, and nothing needs remembering between calls.
    """
    if earliest <= 0 or earliest >= latest:
        return max(earliest, 0)
    low_bits = ((earliest - 1) ^ latest).bit_length() - 1
    return latest >> low_bits << low_bits


def shortened(message: BaseMessage, budget: int, count: Count, task: str) -> BaseMessage:
    """A copy of `message` with its text in `budget` tokens. A result keeps its handle at least."""
    if isinstance(message, AIMessage) and message.tool_calls:
        return _shortened_call(message, budget, count, task)
    text = str(message.text)
    if isinstance(message.content, str) and count(text) <= budget:
        return message
    if not isinstance(message, ToolMessage):
        return message.model_copy(update={"content": _cut(text, budget, count, task)})
    handle = handle_of(text)
    note = f'[Shortened from {shape(text)}. More: {FETCH_TOOL}(handle="{handle}")]'
    bare = f"[cut: {handle}]"
    # The full note is worth having only where it leaves room for some of the result.
    most = budget // 2 if is_padded(text) else budget * 3 // 4
    short = excerpt(text, budget, count, task, note if count(note) <= most else bare)
    return message.model_copy(update={"content": short or min(bare, text, key=count)})


def _shortened_call(message: AIMessage, budget: int, count: Count, task: str) -> AIMessage:
    if not isinstance(message.content, str):
        # Its blocks may be signed reasoning or the calls themselves, which a provider wants back.
        return message

    def argument(value: Any) -> Any:
        text, size = value if isinstance(value, str) else as_json(value), max(budget, _CALL_TOKENS)
        return value if count(text) <= size else _cut(text, size, count, task)

    calls = [
        {**c, "args": {k: argument(v) for k, v in c["args"].items()}} for c in message.tool_calls
    ]
    content = _cut(message.content, budget, count, task)
    raw = {name: value for name, value in message.additional_kwargs.items() if name != "tool_calls"}
    if isinstance(thinking := raw.get(REASONING), str):
        raw[REASONING] = _cut(thinking, budget, count, task)
    if (content, calls, raw.get(REASONING)) == (message.content, message.tool_calls, thinking):
        return message
    return message.model_copy(
        update={"content": content, "tool_calls": calls, "additional_kwargs": raw}
    )


def _cut(text: str, budget: int, count: Count, task: str) -> str:
    return text and (excerpt(text, budget, count, task) or GAP)


def squeezed(group: Round, budget: int, meter: Meter, task: str) -> Round | None:
    """`group` in `budget` tokens, taken from its longest texts; None if it cannot be done."""
    if meter.messages(group) <= budget:
        return group

    def capped(size: int) -> Round:
        return [shortened(message, size, meter.text, task) for message in group]

    form = capped(largest(budget, lambda size: meter.messages(capped(size)) <= budget))
    return form if meter.messages(form) <= budget else None


class Rounds:
    """The rounds of one task. The newest has the first claim; older ones fold, then go."""

    def __init__(self, rounds: Sequence[Round], task: str, meter: Meter, folded: int) -> None:
        self._rounds = rounds
        self._task = task
        self._meter = meter
        self._folded_size = folded
        self._folds: dict[tuple[int, int], tuple[Round, int]] = {}

    @cached_property
    def _sizes(self) -> list[int]:
        return [self._meter.messages(group) for group in self._rounds]

    @property
    def size(self) -> int:
        """The tokens of all the rounds, whole."""
        return sum(self._sizes)

    def within(self, budget: int) -> list[BaseMessage] | None:
        """The rounds in `budget` tokens, or None if not even the newest can be made to fit."""
        if self.size <= budget:
            return flat(self._rounds)
        newest = len(self._rounds) - 1
        if newest < 0:
            return None
        room = budget - self._sizes[newest]
        if room >= 0 and not self.gives_way(budget):
            return [*self._older(room), *self._rounds[newest]]
        older = self._all_folded(budget * 3 // 4) or self._older(budget // 4)
        for before in (older, []):
            room = budget - self._meter.messages(before)
            if form := squeezed(self._rounds[newest], room, self._meter, self._task):
                return [*before, *form]
        return None

    def gives_way(self, budget: int) -> bool:
        """Whether the newest round is mostly padding, and would push the others out."""
        if len(self._rounds) < 2 or not budget // 2 < self._sizes[-1] < self.size > budget:
            return False
        results = [str(m.text) for m in self._rounds[-1] if isinstance(m, ToolMessage)]
        return (
            any(map(is_padded, results))
            and not self._all_folded(budget - self._sizes[-1])
            and bool(self._all_folded(budget * 3 // 4))
        )

    def _all_folded(self, room: int) -> list[BaseMessage]:
        """Every older round in `room`, folded tighter if need be, or else nothing."""
        end = len(self._rounds) - 1
        for size in (self._folded_size, self._folded_size // 2, self._folded_size // 3):
            if not self._earliest_folded(end, room, size):
                return flat(self._fold(index, size)[0] for index in range(end))
        return []

    def _older(self, room: int) -> list[BaseMessage]:
        end = len(self._rounds) - 1
        if self._earliest_folded(end, room):
            return self._all_folded(room) or self._with_list_of_gone(end, room)
        room -= sum(self._fold(index)[1] for index in range(end))
        whole = end
        while whole and (room := room - self._sizes[whole - 1] + self._fold(whole - 1)[1]) >= 0:
            whole -= 1
        whole = block_start(whole, (whole + end) // 2)
        return flat([*(self._fold(index)[0] for index in range(whole)), *self._rounds[whole:end]])

    def _with_list_of_gone(self, end: int, room: int) -> list[BaseMessage]:
        start = self._earliest_folded(end, room // 2)
        start = block_start(start, (start + end) // 2)
        kept = flat(self._fold(index)[0] for index in range(start, end))
        room = min(room - self._meter.messages(kept), room // 2)
        calls = [self._call_line(group) for group in self._rounds[max(0, start - room) : start]]

        def note(number: int) -> BaseMessage:
            lead = f"[{start} earlier steps are left out. {FETCH_TOOL} has their results.]"
            return AIMessage("\n".join([lead, *filter(None, calls[len(calls) - number :])]))

        listed = note(largest(len(calls), lambda n: self._meter.message(note(n)) <= room))
        return [listed, *kept] if self._meter.message(listed) <= room else kept

    def _call_line(self, group: Round) -> str:
        calls = group[0].tool_calls if isinstance(group[0], AIMessage) else []
        said = "; ".join(f"{call['name']} {as_json(call['args'])}" for call in calls)
        handles = ", ".join(handle_of(str(message.text)) for message in group[1:])
        return f"{excerpt(said, _CALL_TOKENS, self._meter.text)}: {handles}" if calls else ""

    def _earliest_folded(self, end: int, room: int, size: int = 0) -> int:
        while end and (room := room - self._fold(end - 1, size)[1]) >= 0:
            end -= 1
        return end

    def _fold(self, index: int, size: int = 0) -> tuple[Round, int]:
        size, count = size or self._folded_size, self._meter.text
        if (index, size) not in self._folds:
            group = [shortened(message, size, count, self._task) for message in self._rounds[index]]
            self._folds[index, size] = group, self._meter.messages(group)
        return self._folds[index, size]


def fetch_result(
    messages: Sequence[BaseMessage],
    handle: str,
    query: str = "",
    start: int = 0,
    *,
    max_tokens: int = 400,
    count: Count = estimate,
) -> str:
    """More of a shortened tool result: the parts about `query`, else the text from `start` on.

    `handle` is the one in the shortened result, or the id of the tool call.
    """
    handle = handle.strip()
    results = (message for message in reversed(messages) if isinstance(message, ToolMessage))
    found = next((m for m in results if handle in (m.tool_call_id, handle_of(str(m.text)))), None)
    if found is None:
        return f"No result has the handle {handle!r}. Use one from a shortened result."
    text = str(found.text)
    if query.strip():
        return excerpt(text, max_tokens, count, query)
    shown, end = page(text, max(start, 0), max_tokens, count)
    return shown + (f"\n[{len(text):,} characters in all. Next: start={end}]" * (end < len(text)))


FETCH_SCHEMA: Mapping[str, Any] = {
    "type": "function",
    "function": {
        "name": FETCH_TOOL,
        "description": "Read more of a shortened tool result.",
        "parameters": {
            "type": "object",
            "properties": {
                "handle": {"type": "string"},
                "query": {"type": "string", "description": "Words to look for."},
                "start": {"type": "integer", "description": "The character to read from."},
            },
            "required": ["handle"],
        },
    },
}
"""That tool's definition, for a loop that runs its own tools."""


def as_plain_text(message: BaseMessage) -> BaseMessage:
    """A call or a result as an ordinary message, for a prompt that binds no tools."""
    if isinstance(message, ToolMessage):
        return HumanMessage(f"Result of {message.name or 'the tool'}:\n{message.text}")
    if isinstance(message, AIMessage) and message.tool_calls:
        return AIMessage(message_text(message))
    return message
