"""Between the state and the context layer: frames, the shared context, and the count of turns."""

from ttgraph.context import Frame, Journal, Scope, Shared, check_limits
from ttgraph.nodes.history import history
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import State, plain


def next_frame(state: State, stage: str, depth: int = 1) -> Frame:
    """The frame of the next stage call, below the latest one that stands a level higher."""
    above = (f["id"] for f in reversed(state["frames"]) if f["depth"] == depth - 1)
    turn = state["turn"] + 1
    return Frame(f"{stage}:{turn}", stage, turn, depth, next(above, None), task_type=stage)


def opened(frame: Frame, scope: Scope | None = None) -> State:
    """The update that counts `frame`, and the frames and prompts that its scope added."""
    frames = [frame, *(scope.frames if scope else ())]
    return {
        "frames": [plain(each) for each in frames],
        "prompts": prompts_of(scope),
        "turn": max(each.turn for each in frames),
        "depth": frame.depth,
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
    return Scope(
        frame,
        services.model,
        services.settings.context,
        shared,
        turns=len(state.get("frames", ())) + 1,
        tokens=tokens_spent(state),
        journal=journal,
    )


def check_run(state: State, services: Services, frames: list[Frame]) -> None:
    """Raise BudgetError if opening `frames` would take the run past one of its limits."""
    check_limits(
        services.settings.context,
        depth=max(frame.depth for frame in frames),
        turns=len(state["frames"]) + len(frames),
        tokens=tokens_spent(state),
    )


def tokens_spent(state: State) -> int:
    return sum(p["tokens"] + p["reply_tokens"] for p in state.get("prompts", ()) if p["sent"])


def shared_context(state: State, *, same_subject_only: bool = False) -> Shared:
    """What a frame may draw on, within the budget of the conversation's state.

    With `same_subject_only`, history is left out unless the subject goes on, so that a condition
    of an earlier question cannot slip into a query.
    """
    detection = state.get("detection")
    if not detection:
        return Shared()
    goes_on = detection["state"] == "continuation"
    last = state["carried"]["last_result"]
    return Shared(
        history=history(state["messages"]) if goes_on or not same_subject_only else (),
        memories=state["memories"]["text"],
        results={"last answer": last} if goes_on and last else {},
        budget=detection["budget"],
    )
