"""What `dispatch` does so that a run's figures are from one state of the data, in few scans."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ttgraph.errors import QueryError
from ttgraph.execution import say
from ttgraph.nodes.services import Services
from ttgraph.nodes.sql import execution_of, run_again
from ttgraph.nodes.state import Item, Job, State
from ttgraph.plans import Query, bind
from ttgraph.queries import Ladder
from ttgraph.sources import Result, current_snapshot


def expect(items: Mapping[str, Item], job: Job, ladder: Ladder) -> None:
    """Name the queries that are yet to run, even those that wait for an answer."""
    answers = _results(items.values())
    execution_of(ladder).expect(
        (item.query, _known_values(item.query, job, answers))
        for item in items.values()
        if item.query and not (item.filled or item.request.inside)
    )


def from_one_state(
    items: dict[str, Item], job: Job, state: State, services: Services
) -> list[Item]:
    """The items that had to be read again, as the data moved on while the run was waiting."""
    changed: dict[str, Item] = {}
    if _is_mixed(items):
        ladder = services.ladder_of(state)
        changed = {
            k: replace(i, filled=None) for k, i in items.items() if i.snapshot and not i.stage
        }
        expect(items | changed, job, ladder)
        for key, item in changed.items():
            items[key] = changed[key] = run_again(item, items, state, services)
    if _is_mixed(items):
        for key, item in changed.items():
            if item.filled:
                warnings = (*item.filled.warnings, say(job.language, "moved"))
                changed[key] = replace(item, filled=replace(item.filled, warnings=warnings))
    if (snapshot := current_snapshot()) and not state["run"].get("above"):
        snapshot.release()
    return list(changed.values())


def _is_mixed(items: Mapping[str, Item]) -> bool:
    return len({item.snapshot for item in items.values() if not item.stage} - {""}) > 1


def _results(items: Iterable[Item]) -> dict[str, Result]:
    return {i.request.key: i.filled.result for i in items if i.filled and i.filled.result}


def _known_values(query: Query, job: Job, answers: Mapping[str, Result]) -> dict[str, Any]:
    days = {name: binding for name, binding in query.bindings.items() if binding.kind == "period"}
    for bindings in (query.bindings, days):
        with suppress(QueryError):
            return bind(replace(query, bindings=bindings), job.occasion, answers)
    return {}
