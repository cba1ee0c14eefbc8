"""From what the model asked for to calls that can be made."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic_core import to_jsonable_python

from ttgraph.context import FETCH_TOOL, fetch_result
from ttgraph.tools.arguments import prepared
from ttgraph.tools.candidates import Sources
from ttgraph.tools.choosing import Choice
from ttgraph.tools.loop import Loop, signature
from ttgraph.tools.schemas import coerced, problems_with
from ttgraph.tools.tool import Call, Result, Tool

MOST_AT_ONCE = 20


def proposed(
    choice: Choice, loop: Loop, tools: Mapping[str, Tool], sources: Sources
) -> tuple[Call, ...]:
    """The next round. A call that cannot be made has its result already, for the model to read."""
    calls: list[Call] = []
    ids = {call.id for call in loop.done}
    for position, asked in enumerate(choice.calls):
        own_id = asked.get("id")
        call_id = own_id if own_id and own_id not in ids else f"call_{len(loop.rounds)}_{position}"
        ids.add(call_id)
        call = Call(call_id, asked["name"], to_jsonable_python(asked["args"], fallback=str))
        if position >= MOST_AT_ONCE:
            call = _refused(call, f"A round has at most {MOST_AT_ONCE} calls.")
        elif tool := tools.get(call.name):
            call = _checked(prepared(call, tool, sources, constrained=choice.constrained), tool)
            if tool.changes and signature(call) in map(signature, calls) and not call.lacks:
                call = _refused(call, "The same change was asked for twice, and is made once.")
        elif call.name == FETCH_TOOL:
            call = replace(call, result=_fetched(call, loop))
        else:
            near = difflib.get_close_matches(call.name, list(tools), n=3)
            call = _refused(
                call, "There is no such tool." + f" Try {', '.join(near)}." * bool(near)
            )
        calls.append(call if position else replace(call, thought=choice.thought))
    return tuple(calls)


def repeated(calls: Sequence[Call], loop: Loop, limit: int, *, constrained: bool) -> Call | None:
    """The call that the model is stuck on, if the round holds nothing new."""
    if constrained:
        return calls[0] if loop.repeats(calls[0]) else None
    return calls[0] if all(loop.repeats(call) >= limit for call in calls) else None


def _checked(call: Call, tool: Tool) -> Call:
    """No one is asked to approve a call that the tool would turn down."""
    problems = "" if call.lacks else problems_with(tool, call.args)
    return _refused(call, f"The arguments are wrong: {problems}.") if problems else call


def _refused(call: Call, why: str) -> Call:
    return replace(call, result=Result(why, ok=False))


def _fetched(call: Call, loop: Loop) -> Result:
    start = coerced(call.args.get("start"), {"type": "integer"})
    handle, query = (str(call.args.get(name) or "") for name in ("handle", "query"))
    return Result(
        fetch_result(loop.messages(), handle, query, start if isinstance(start, int) else 0)
    )
