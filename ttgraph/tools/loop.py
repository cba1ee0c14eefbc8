"""The progress of one request through the tools. It is plain data, so a question can pause it."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, replace

from langchain_core.messages import BaseMessage, ToolCall, ToolMessage

from ttgraph.models import with_thought
from ttgraph.tools.evidence import values_in
from ttgraph.tools.secrets import without_secrets
from ttgraph.tools.tool import Call, Data

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Loop:
    trace_id: str
    """That of the request. The replies to its questions keep it."""
    request: str
    language: str
    rounds: tuple[tuple[Call, ...], ...] = ()
    """The calls that have their results."""
    calls: tuple[Call, ...] = ()
    """The round that is next."""
    questions: int = 0
    """How many the user has been asked."""
    declined: bool = False
    """Whether the user said no to the last one."""
    version: int = FORMAT_VERSION

    @property
    def done(self) -> list[Call]:
        return [call for calls in self.rounds for call in calls]

    def key(self, position: int) -> str:
        """What tells one of the next calls from every other, and is the same in a replay."""
        call = self.calls[position]
        place = f"{self.trace_id} {len(self.rounds)} {position} {signature(call)}"
        return hashlib.sha256(place.encode(errors="replace")).hexdigest()

    def messages(self) -> list[BaseMessage]:
        """The rounds so far, as a model is shown them."""
        messages: list[BaseMessage] = []
        for calls in self.rounds:
            asked = [
                ToolCall(id=call.id, name=call.name, args=without_secrets(call.args))
                for call in calls
            ]
            messages.append(with_thought(asked, calls[0].thought if calls else {}))
            messages += [
                ToolMessage(
                    (result.text or "(no output)") if result.ok else f"Error: {result.text}",
                    tool_call_id=call.id,
                    name=call.name,
                    status="success" if result.ok else "error",
                )
                for call in calls
                if (result := call.result)
            ]
        return messages

    def repeats(self, call: Call) -> int:
        """In how many rounds the call gave one same result, which a counter never does."""
        wanted = signature(call)
        results = Counter(
            text
            for calls in self.rounds
            for text in {c.result.text for c in calls if c.result and signature(c) == wanted}
        )
        return max(results.values(), default=0)

    def has_made(self, call: Call) -> bool:
        return any(
            signature(c) == signature(call) and c.result and c.result.tries for c in self.done
        )

    def for_memory(self) -> tuple[Data, ...]:
        """The calls as memory takes them. One that failed vouches for none of its values."""
        return tuple(
            {
                "name": call.name,
                "args": without_secrets(call.args),
                "result": values_in(result.text),
            }
            if result.ok
            else {"name": call.name, "args": {}, "result": {}}
            for call in self.done
            if (result := call.result) and call.name.strip()
        )

    def with_call(self, position: int, call: Call) -> "Loop":
        return replace(self, calls=(*self.calls[:position], call, *self.calls[position + 1 :]))


def signature(call: Call) -> str:
    return json.dumps([call.name, call.args], sort_keys=True, default=str)
