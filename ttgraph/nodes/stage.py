"""The node of one stage: it takes each request that is ready for it, in a frame of its own.

A stage opens frames as it goes, so it runs alone and may count them itself.
"""

from dataclasses import replace

from ttgraph.context import Scope
from ttgraph.errors import BudgetError, TTGraphError
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.scopes import (
    check_run,
    next_frame,
    open_scope,
    opened,
    results_for,
    shared_context,
    so_far,
)
from ttgraph.nodes.services import Services
from ttgraph.nodes.sql import failed
from ttgraph.nodes.stages import Call, Perform
from ttgraph.nodes.state import Item, Job, State, ending, items_of, typed, updates
from ttgraph.nodes.within import as_limited


def ready_for_a_stage(items: dict[str, Item]) -> list[Item]:
    return [
        item
        for item in items.values()
        if item.stage and not item.filled and all(items[key].filled for key in item.waits_for)
    ]


def stage_node(name: str, perform: Perform, state: State, services: Services) -> State:
    job, items = typed(Job, state["job"]), items_of(state)
    update: State = {"frames": [], "prompts": [], "placeholders": {}}
    for item in ready_for_a_stage(items):
        if item.stage != name:
            continue
        report_progress(name, text=item.request.text)
        now = so_far(state, update)
        frame = next_frame(now, name, label=item.request.text)
        scope: Scope | None = None
        try:
            check_run(now, services, [frame])
            shared = shared_context(now, results=results_for(item, items))
            scope = open_scope(frame, now, services, shared)
            with scope.active():
                filled = perform(Call(item, job, scope, now, services))
            if item.query:
                filled = as_limited(filled, job, services.ladder_of(state))
            item = replace(item, filled=replace(filled, key=item.request.key), frame=frame.id)
        except TTGraphError as error:
            item = failed(item, str(error))
            # A report keeps its other figures, and shows the limit as this placeholder's gap.
            if isinstance(error, BudgetError) and not job.template:
                update |= ending("failed", str(error), at_a_limit=True)
        update["placeholders"] |= updates(item)
        report_progress("placeholder", text=item.request.text)
        if scope:
            more = opened(frame, scope)
            update["frames"] += more["frames"]
            update["prompts"] += more["prompts"]
            update |= {"turn": more["turn"], "depth": more["depth"]}
    return update
