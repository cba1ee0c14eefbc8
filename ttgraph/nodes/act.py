"""Think: have the model choose the next calls or answer, and ask the user what only they know."""

import math
from dataclasses import replace

from langgraph.config import get_config
from pydantic_core import to_jsonable_python

from ttgraph.context import Scope
from ttgraph.errors import TTGraphError
from ttgraph.language import replies
from ttgraph.logs import redact
from ttgraph.nodes.messages import history
from ttgraph.nodes.scopes import (
    check_run,
    latest_frame,
    next_frame,
    open_scope,
    opened,
    shared_context,
)
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Pending, Run, State, Status, ending, plain, typed
from ttgraph.tools import (
    Caller,
    Choice,
    Chooser,
    Inventory,
    Loop,
    Result,
    Sources,
    has_other_figures,
    log_call,
    next_question,
    proposed,
    repeated,
    wording,
)

_STEPS_FOR_A_ROUND = 4
"""`tools`, `act` and `remember`, and one that LangGraph keeps for itself."""


def act(state: State, services: Services) -> State:
    run, frame = typed(Run, state["run"]), next_frame(state, "act", latest_frame(state, "act"))
    if services.model is None:
        return ending("failed", replies.say(run.language, "no_model_for_tools"))
    fresh = Loop(run.trace_id, redact(run.text), run.language)
    loop = typed(Loop, state["loop"]) if state["loop"] else fresh
    inventory = services.toolbox.inventory()
    if loop.declined:
        return opened(frame) | _declined(loop, inventory, run, services)
    if loop.calls:
        return opened(frame) | _go_on(loop, inventory)
    if not inventory.tools:
        return _end("failed", [wording.say(loop.language, "no_tools")], loop, inventory)
    # The loop's own questions and their replies are no part of what came before the request.
    earlier = history(state["messages"])
    shared = shared_context(state)
    shared = replace(shared, history=earlier[: max(len(earlier) - 2 * loop.questions, 0)])
    scope = open_scope(frame, state, services, shared)
    try:
        check_run(state, services, [frame])
        update = _think(loop, inventory, scope, run, services)
    except TTGraphError as error:
        update = _end("failed", [str(error), *wording.results(loop)], loop, inventory)
    return opened(frame, scope) | update


def _think(loop: Loop, inventory: Inventory, scope: Scope, run: Run, services: Services) -> State:
    settings, tools = services.settings.tools, inventory.tools
    offered = list(tools.values())
    chooser = Chooser(
        scope,
        services.relevance,
        offered,
        settings.in_prompt,
        loop.request,
        run.as_of,
        loop.language,
    )
    may_hand_over = run.otherwise is not None and not loop.rounds
    choice = chooser.choose(loop.messages(), stream=not may_hand_over)
    if not choice.calls:
        if may_hand_over:
            return {"run": plain(replace(run, intent=run.otherwise or "question"))}
        return _answer(choice, loop, inventory)
    said = [str(m.text) for m in scope.shared.history[-scope.settings.history_messages :]]
    sources = Sources(loop.request, loop.done, said, services.memory(run.user), run.conversation)
    calls = proposed(choice, loop, tools, sources)
    if call := repeated(calls, loop, settings.max_repeats, constrained=choice.constrained):
        # A small model often has no other way to say that it is done.
        is_done = choice.constrained and not wording.failures(loop)
        why = wording.say(loop.language, "repeated", tool=call.name)
        return _end(
            "answered" if is_done else "failed", [*wording.results(loop), why], loop, inventory
        )
    if limit := _limit_reached(loop, settings.max_rounds):
        why = wording.say(loop.language, "too_many_rounds", rounds=len(loop.rounds), limit=limit)
        return _end("failed", [*wording.results(loop), why], loop, inventory)
    return _go_on(replace(loop, calls=calls), inventory)


def _limit_reached(loop: Loop, max_rounds: int) -> str:
    config = get_config()
    steps_left = config.get("recursion_limit", math.inf) - config["metadata"]["langgraph_step"]
    if len(loop.rounds) >= max_rounds:
        return "tools.max_rounds"
    return "recursion_limit" if steps_left < _STEPS_FOR_A_ROUND else ""


def _go_on(loop: Loop, inventory: Inventory) -> State:
    """On to `tools`, unless the user must say something first."""
    question = next_question(loop, inventory.tools)
    if question is None:
        return {"loop": plain(loop)}
    paused = to_jsonable_python(plain(replace(loop, questions=loop.questions + 1)))
    pending = Pending("tool", question.options, paused)
    text = "\n\n".join([*wording.failures(loop), question.text])
    return {"loop": plain(loop)} | ending(
        "clarify", text, pending=pending, tool_calls=loop.for_memory()
    )


def _answer(choice: Choice, loop: Loop, inventory: Inventory) -> State:
    worked = any(call.result and call.result.ok for call in loop.done)
    if choice.text:
        status: Status = "answered" if worked or not loop.done else "failed"
        outputs = [call.result.text for call in loop.done if call.result]
        if worked and has_other_figures(choice.text, " ".join([loop.request, *outputs])):
            return _end(status, [choice.text, *wording.results(loop)], loop, inventory)
        return _end(status, [choice.text], loop, inventory, choice.message_id)
    lines = wording.results(loop) or [wording.say(loop.language, "silent")]
    return _end("answered" if worked else "failed", lines, loop, inventory)


def _declined(loop: Loop, inventory: Inventory, run: Run, services: Services) -> State:
    caller = Caller(run.trace_id, run.conversation, run.user)
    for call in loop.calls:
        log_call(services.log, call, Result(""), caller, status="declined")
    names = ", ".join(dict.fromkeys(call.name for call in loop.calls))
    lines = [*wording.results(loop), wording.say(loop.language, "declined", tools=names)]
    return _end("answered", lines, loop, inventory)


def _end(
    status: Status, lines: list[str], loop: Loop, inventory: Inventory, streamed: str | None = None
) -> State:
    absent = (
        wording.say(loop.language, "absent", server=name, cause=cause)
        for name, cause in inventory.absent.items()
    )
    warnings = (*wording.failures(loop), *absent)
    notes = [*wording.recollections(loop), *warnings]
    return ending(
        status,
        "\n\n".join([*lines, *notes]),
        warnings=warnings,
        tool_calls=loop.for_memory(),
        message_id=None if notes else streamed,
    )
