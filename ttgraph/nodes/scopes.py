"""Between the state and the context layer: frames, the shared context, and the count of turns."""

from collections.abc import Mapping
from dataclasses import replace

from ttgraph.context import (
    Frame,
    Journal,
    Scope,
    Shared,
    Spent,
    carrying_on,
    frame_below,
    table_text,
)
from ttgraph.documents import Filled
from ttgraph.nodes.messages import history
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Descent, Item, State, items_of, plain, typed

_AT_THE_TOP = Descent()
_LAST_ANSWER = "last answer"


def descent_of(state: State) -> Descent:
    """What this run got from the frame that started it."""
    above = state.get("run", {}).get("above")
    return typed(Descent, above) if above else _AT_THE_TOP


def own_items(state: State) -> dict[str, Item]:
    """The requests that this run shows. A section's run also holds those that they build on."""
    section = descent_of(state).section
    return {k: i for k, i in items_of(state).items() if section in (None, i.request.inside)}


def next_frame(state: State, stage: str, parent: Frame | None = None, label: str = "") -> Frame:
    """The frame of the next stage call: below `parent`, or else at the top of this run."""
    above = descent_of(state)
    frame = frame_below(parent or above.frame, stage, state["turn"] + 1, label)
    return replace(frame, task_type=above.task_type or stage)


def latest_frame(state: State, stage: str | None = None) -> Frame | None:
    """This run's latest frame of `stage`, or else its latest at the top."""
    top = descent_of(state).frame
    for frame in reversed(state["frames"]):
        if frame["stage"] == stage if stage else frame["parent"] == (top and top.id):
            return typed(Frame, frame)
    return None


def closing_frame(state: State, services: Services, stage: str, after: str | None) -> Frame | None:
    """The frame of `chart` or `document`. A stage's answer to a message needs none."""
    job, items = state["job"] or {}, state["placeholders"].values()
    if not job["template"] and any(item.get("stage") for item in items):
        return None
    frame = next_frame(state, stage, latest_frame(state, after))
    if descent_of(state).frame:
        check_run(state, services, [frame])
    return frame


def opened(frame: Frame, scope: Scope | None = None) -> State:
    """The update that counts `frame`, and the frames and prompts that its scope added."""
    frames = [frame, *(scope.frames if scope else ())]
    return {
        "frames": [plain(each) for each in frames],
        "prompts": prompts_of(scope),
        "turn": max(each.turn for each in frames),
        "depth": frame.depth,
    }


def with_frame(update: State, scope: Scope) -> State:
    """`update` with the frame of `scope`, and all that was opened below it."""
    more = opened(scope.frame, scope)
    frames, prompts = update["frames"] + more["frames"], update["prompts"] + more["prompts"]
    return update | more | {"frames": frames, "prompts": prompts}


def so_far(state: State, update: State) -> State:
    """`state` with the frames and prompts that a node has gathered, for opening one more."""
    return state | {
        "frames": state["frames"] + update["frames"],
        "prompts": state["prompts"] + update["prompts"],
        "turn": update.get("turn", state["turn"]),
    }


def prompts_of(scope: Scope | None) -> list[dict[str, object]]:
    return [plain(record) for record in scope.records] if scope else []


def open_scope(
    frame: Frame,
    state: State,
    services: Services,
    shared: Shared | None = None,
    journal: Journal | None = None,
) -> Scope:
    above = descent_of(state).frame
    if shared and above and above.depth >= services.settings.context.shallow_depth:
        # So far down, a task builds on its ancestors' results, and the last root is none of them.
        results = {name: text for name, text in shared.results.items() if name != _LAST_ANSWER}
        shared = replace(shared, results=results)
    scope = Scope(frame, services.model, services.settings.context, shared, journal=journal)
    return carrying_on(scope, _spent(state).plus([frame.stage]))


def check_run(state: State, services: Services, frames: list[Frame]) -> None:
    """Raise BudgetError if opening `frames` would take the run past one of its limits."""
    spent = _spent(state).plus(frame.stage for frame in frames)
    spent.check(services.settings.context, max(frame.depth for frame in frames))


def _spent(state: State) -> Spent:
    tokens = sum(p["tokens"] + p["reply_tokens"] for p in state.get("prompts", ()) if p["sent"])
    return descent_of(state).spent.plus((f["stage"] for f in state.get("frames", ())), tokens)


def shared_context(
    state: State, *, same_subject_only: bool = False, results: Mapping[str, str] = {}
) -> Shared:
    """What a frame may draw on, within the budget of the conversation's state.

    With `same_subject_only`, history is left out unless the subject goes on, so that a condition
    of an earlier question cannot slip into a query. `results` are those that the frame depends on.
    """
    detection, above = state.get("detection") or {}, descent_of(state)
    goes_on = detection.get("state") == "continuation" or above.goes_on
    last = state["carried"]["last_result"] if goes_on else ""
    return Shared(
        history=history(state.get("messages", ())) if goes_on or not same_subject_only else (),
        memories=state["memories"]["text"],
        results={**({_LAST_ANSWER: last} if last else {}), **above.results, **results},
        values=above.values,
        budget=detection.get("budget", state["memories"].get("budget")),
    )


def results_for(item: Item, items: Mapping[str, Item]) -> dict[str, str]:
    """The folded results that a request's frame sees: of those that it waits for."""
    others = (items[key] for key in item.waits_for)
    return {other.request.text: folded(other.filled) for other in others if other.filled}


def folded(filled: Filled) -> str:
    """A request's result as later prompts get it."""
    result = filled.result
    if result is None or filled.text:
        return filled.text or filled.error
    return table_text(result.columns, result.rows, row_count=result.row_count)
