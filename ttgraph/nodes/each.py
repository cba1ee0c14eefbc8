"""The node of sections: what stands inside an `each` is answered by a run one frame deeper.

That run serves all the rows at once, so neither its frames nor its queries grow with the rows.
"""

from collections.abc import Mapping

from ttgraph.context import Frame
from ttgraph.documents import kind_of
from ttgraph.errors import BudgetError
from ttgraph.nodes.scopes import (
    check_run,
    descent_of,
    folded,
    next_frame,
    open_scope,
    shared_context,
    so_far,
    with_frame,
)
from ttgraph.nodes.services import Services
from ttgraph.nodes.sql import failed
from ttgraph.nodes.stages import Descend
from ttgraph.nodes.state import Descent, Item, State, items_of, typed, updates

EACH = "each"


def _ready(items: Mapping[str, Item], here: str | None) -> dict[str, list[Item]]:
    """The sections directly in the section `here` that can be filled now, with all inside them."""
    inside: dict[str, list[Item]] = {}
    outermost: dict[str | None, str] = {}
    for key, item in items.items():
        if item.request.inside == here:
            outermost[key] = key
        elif section := outermost.get(item.request.inside):
            outermost[key] = section
            inside.setdefault(section, []).append(item)
    return {
        key: held
        for key, held in inside.items()
        if not all(item.filled for item in held)
        and all(items[other].filled for other in {key, *_outside(held)})
    }


def each_node(descend: Descend, state: State, services: Services) -> State:
    items, known = items_of(state), {frame["id"]: frame for frame in state["frames"]}
    update: State = {"frames": [], "prompts": [], "placeholders": {}}
    ready = _ready(items, descent_of(state).section)
    assert ready, "Nothing can be filled, and the run would come back here for ever."
    for key, held in ready.items():
        section, now = items[key], so_far(state, update)
        assert section.filled
        label, above = section.request.text, known.get(section.frame or "")
        frame = next_frame(now, EACH, typed(Frame, above) if above else None, label)
        shared = shared_context(now, results={label: folded(section.filled)})
        scope = open_scope(frame, now, services, shared)
        own = [item for item in held if item.request.inside == key]
        shows = any(
            kind_of(i.request, i.query, None) in ("chart", "text") or not i.query for i in own
        )
        needed = {item.request.key for item in held} | _around(key, items) | _outside(held)
        start: State = {
            "job": state["job"],
            "placeholders": {k: item for k, item in state["placeholders"].items() if k in needed},
        }
        try:
            check_run(now, services, [frame])
            given = Descent(section=key, rows_only=not shows, values=dict(shared.values))
            ended = descend(scope, now, label, given, start)
            done = [typed(Item, ended["placeholders"][item.request.key]) for item in held]
            why = (ended["outcome"] or {}).get("text", "")
        except BudgetError as error:
            done, why = held, str(error)
        update["placeholders"] |= updates(*(i if i.filled else failed(i, why) for i in done))
        update = with_frame(update, scope)
    return update


def _outside(held: list[Item]) -> set[str]:
    """The other requests that some of `held` wait for."""
    return {key for item in held for key in item.waits_for} - {i.request.key for i in held}


def _around(key: str | None, items: Mapping[str, Item]) -> set[str]:
    return {key, *_around(items[key].request.inside, items)} if key else set()
