"""The node of one stage: it takes each request that is ready for it, in a frame of its own.

A stage opens frames as it goes, so it runs alone and may count them itself.
"""

from dataclasses import replace
from functools import partial

from ttgraph.documents import Filled
from ttgraph.errors import BudgetError, TTGraphError
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.rows import Row, Rows, row_by_row, rows_of
from ttgraph.nodes.scopes import (
    check_run,
    descent_of,
    next_frame,
    open_scope,
    results_for,
    shared_context,
    so_far,
    with_frame,
)
from ttgraph.nodes.services import Services
from ttgraph.nodes.sql import failed
from ttgraph.nodes.stages import Call, Perform
from ttgraph.nodes.state import Item, Job, State, ending, items_of, typed, updates
from ttgraph.nodes.within import as_limited


def ready_for_a_stage(state: State) -> list[Item]:
    items, here = items_of(state), descent_of(state).section
    return [item for item in items.values() if item.stage and item.is_ready(items, here)]


def stage_node(name: str, perform: Perform, state: State, services: Services) -> State:
    job, items = typed(Job, state["job"]), items_of(state)
    update: State = {"frames": [], "prompts": [], "placeholders": {}}

    def called(item: Item, rows: Rows | None, row: Row | None = None) -> Filled:
        now = so_far(state, update)
        label = ", ".join(map(str, (item.request.text, *(row.names if row else ()))))
        frame = next_frame(now, name, label=label)
        check_run(now, services, [frame])
        scope = open_scope(
            frame, now, services, shared_context(now, results=results_for(item, items))
        )
        try:
            with scope.active():
                filled = perform(Call(item, job, scope, now, services, rows, row))
        finally:
            update.update(with_frame(update, scope))
        return replace(filled, key=item.request.key)

    for item in (item for item in ready_for_a_stage(state) if item.stage == name):
        report_progress(name, text=item.request.text)
        try:
            most = services.settings.documents.max_table_rows
            rows = None if item.request.company_wide else rows_of(item, items, most)
            if rows and name in services.stages:
                filled = row_by_row(item, rows, partial(called, item, rows), job.language)
            else:
                filled = called(item, rows)
            if item.query:
                filled = as_limited(filled, job, services.ladder_of(state))
            item = replace(item, filled=filled)
        except TTGraphError as error:
            item = failed(item, str(error))
            # A report keeps its other figures, and shows the limit as this placeholder's gap.
            if isinstance(error, BudgetError) and not job.template:
                update |= ending("failed", str(error), at_a_limit=True)
        update["placeholders"] |= updates(item)
        report_progress("placeholder", text=item.request.text)
    return update
