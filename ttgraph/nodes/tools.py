"""Act and observe: make a round's calls, inside that round's frame."""

from dataclasses import replace
from functools import partial
from itertools import groupby

from ttgraph.context import Frame
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.scopes import open_scope, opened, shared_context
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Run, State, plain, typed
from ttgraph.tools import Call, Caller, Loop, log_call, started, step


def tools(state: State, services: Services) -> State:
    run, loop = typed(Run, state["run"]), typed(Loop, state["loop"])
    caller = Caller(run.trace_id, run.conversation, run.user, state)
    known = services.toolbox.inventory()
    frame = typed(Frame, state["frames"][-1])
    scope = open_scope(frame, state, services, shared_context(state))

    def changes(position: int) -> bool:
        tool = known.tools.get(loop.calls[position].name)
        return bool(tool and tool.changes)

    made: list[Call] = []
    with scope.active():
        # Reading calls go side by side. A change waits for what the model listed before it.
        for is_change, positions in groupby(range(len(loop.calls)), changes):
            work = [partial(_make, loop, position, caller, services) for position in positions]
            if is_change:
                made += [each() for each in work]
            else:
                made += [each.result() for each in [started(each) for each in work]]
    update = opened(frame, scope)
    update["frames"] = update["frames"][1:]
    update["loop"] = plain(replace(loop, rounds=(*loop.rounds, tuple(made)), calls=()))
    return update


def _make(loop: Loop, position: int, caller: Caller, services: Services) -> Call:
    call = loop.calls[position]
    if call.result:
        log_call(services.log, call, call.result, caller)
    else:
        report_progress("tool", text=step(call))
        call = replace(call, result=services.toolbox.call(call, caller, loop.key(position)))
    report_progress("tool", text=step(call))
    return call
