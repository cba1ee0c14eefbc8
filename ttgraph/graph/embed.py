"""The graph by itself, for a host app or LangGraph Studio."""

from collections.abc import Sequence
from typing import Any

from langgraph.types import Checkpointer

from ttgraph.graph.arguments import Model, Place, Tools, open_services
from ttgraph.graph.build import wire
from ttgraph.graph.descent import Graph
from ttgraph.graph.keys import Keys
from ttgraph.nodes import Stage, Unset
from ttgraph.places import Places
from ttgraph.settings import Settings


def build_graph(
    data: Places | None = None,
    semantics: Place | None = None,
    model: Model = Unset.UNSET,
    home: Place | None = None,
    *,
    tools: Tools = (),
    stages: Sequence[Stage] = (),
    settings: Settings | None = None,
    checkpointer: Checkpointer = None,
    turn_key: str = "turn",
    result_key: str | None = None,
    **more: Any,
) -> Graph:
    """A compiled graph that takes `messages` or `report`, and returns `messages` and the turn.

    The arguments are `Agent`'s. As a node of another graph it uses the host's checkpointer.
    `turn_key` names the host's count of turns. `result_key` adds the whole result, as JSON data.
    """
    services = open_services(data, semantics, model, home, tools, settings, more, stages)
    return wire(services, checkpointer, Keys(turn_key, result_key))
