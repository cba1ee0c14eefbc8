"""Send the requests that are ready to `sql`, one branch each, and gather them again.

Turns are handed out here, before the branches start. A branch never counts, so the count is right
however the branches are run, retried or resumed.
"""

from dataclasses import replace

from langgraph.types import Send

from ttgraph.context import Frame
from ttgraph.language import say
from ttgraph.nodes.one_state import expect, from_one_state
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.rows import rows_of
from ttgraph.nodes.scopes import check_run, descent_of, next_frame, results_for
from ttgraph.nodes.services import Services
from ttgraph.nodes.sql import Branch, failed
from ttgraph.nodes.state import Data, Item, Job, State, items_of, plain, typed, updates

# How far back a placeholder that is left to the model may look for what it refers to.
LOOK_BACK = 50


def dispatch(state: State, services: Services) -> State:
    job, items = typed(Job, state["job"]), items_of(state)
    changed = _fail_with_their_antecedents(items, job)
    frames: list[Frame] = []
    known = {frame["id"]: frame for frame in state["frames"]}
    here = descent_of(state).section
    for item in items.values():
        if item.is_ready(items, here) and not item.stage:
            # Each repair is a child of the try before it.
            parent = typed(Frame, known[item.frame]) if item.frame and item.attempts else None
            frames.append(_frame(item, parent, state["run"], state["turn"] + len(frames)))
            changed.append(replace(item, frame=frames[-1].id))
    if frames:
        expect(items, job, services.ladder_of(state))
    elif not here and all(item.filled for item in items.values()):
        changed += from_one_state(items, job, state, services)
    if not here:
        report_progress("sql", sum(bool(item.filled) for item in items.values()), len(items))
    update: State = {"placeholders": updates(*changed), "wave": [plain(f) for f in frames]}
    if frames:
        check_run(state, services, frames)
        update |= {"frames": update["wave"], "turn": frames[-1].turn, "depth": frames[-1].depth}
    return update


def branches(state: State, services: Services) -> list[Send]:
    """One `Send` for each frame of the wave."""
    items = state["placeholders"]
    keys = list(items)
    by_frame = {item["frame"]: position for position, item in enumerate(items.values())}
    sends, most = [], services.settings.documents.max_table_rows
    known = items_of(state) if descent_of(state).section else {}
    for frame in state["wave"]:
        position = by_frame[frame["id"]]
        item = items[keys[position]]
        earlier = keys[max(0, position - LOOK_BACK) : position] if item["query"] is None else []
        rows = rows_of(known[keys[position]], known, most) if known else None
        branch: Branch = {
            "frame": frame,
            "item": item,
            "earlier": [{**items[key], "filled": None, "baseline": None} for key in earlier],
            "answers": {key: items[key]["filled"]["result"] for key in item["waits_for"]},
            "results": _results_for(item, items) if item["query"] is None else {},
            "rows": plain(rows) if rows else None,
            "context": _context_for(state, item),
        }
        sends.append(Send("sql", branch))
    return sends


def _results_for(item: Data, items: dict[str, Data]) -> dict[str, str]:
    return results_for(typed(Item, item), {k: typed(Item, items[k]) for k in item["waits_for"]})


def _context_for(state: State, item: Data) -> State:
    context: State = {name: state[name] for name in ("run", "job", "memories")}  # type: ignore
    if item["query"] is None:
        context |= {name: state[name] for name in ("messages", "carried", "detection")}  # type: ignore
    return context


def _frame(item: Item, parent: Frame | None, run: Data, turns_before: int) -> Frame:
    frame = next_frame({"run": run, "turn": turns_before}, "sql", parent, item.request.text)
    return replace(frame, id=f"repair:{frame.turn}", stage="repair") if item.attempts else frame


def _fail_with_their_antecedents(items: dict[str, Item], job: Job) -> list[Item]:
    changed = []
    for key, item in items.items():
        broken = next((items[other] for other in item.waits_for if items[other].failed), None)
        if broken and item.filled is None:
            reason = say(job.language, "leans_on_failure", question=broken.request.text)
            items[key] = failed(item, reason)
            changed.append(items[key])
    return changed
