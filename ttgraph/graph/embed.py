"""The graph by itself, for a host app or LangGraph Studio."""

from typing import Any

from langgraph.types import Checkpointer

from ttgraph.graph.arguments import Model, Place, Tools, open_services
from ttgraph.graph.build import Graph, wire
from ttgraph.nodes import Unset
from ttgraph.places import Places
from ttgraph.settings import Settings


def build_graph(
    data: Places | None = None,
    semantics: Place | None = None,
    model: Model = Unset.UNSET,
    home: Place | None = None,
    *,
    tools: Tools = (),
    settings: Settings | None = None,
    checkpointer: Checkpointer = None,
    turn_key: str = "turn",
    **more: Any,
) -> Graph:
    """A compiled graph that takes `messages` or `report`, and returns `messages` and the turn.

    The arguments are `Agent`'s. As a node of another graph it uses the host's checkpointer.
    `turn_key` renames the output's `turn`, for a host that has a key of that name.
    """
    services = open_services(data, semantics, model, home, tools, settings, more)
    return wire(services, checkpointer, turn_key)
