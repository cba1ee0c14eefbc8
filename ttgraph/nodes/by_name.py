"""Each node under its name in the graph."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ttgraph.nodes.chart import chart
from ttgraph.nodes.clarify import clarify
from ttgraph.nodes.detect_state import detect_state
from ttgraph.nodes.dispatch import dispatch
from ttgraph.nodes.document import document
from ttgraph.nodes.inject_memory import inject_memory
from ttgraph.nodes.plan import plan
from ttgraph.nodes.remember import remember
from ttgraph.nodes.reply import reply
from ttgraph.nodes.review import review
from ttgraph.nodes.services import Services
from ttgraph.nodes.sql import sql
from ttgraph.nodes.track_intent import track_intent

Node = Callable[[Any, Services], Any]


def _on_demand(name: str) -> Node:
    """The tool loop is slow to load, and a report never enters it."""

    def node(state: Any, services: Services) -> Any:
        return getattr(import_module(f"ttgraph.nodes.{name}"), name)(state, services)

    return node


NODES: dict[str, Node] = {
    "track_intent": track_intent,
    "detect_state": detect_state,
    "inject_memory": inject_memory,
    "plan": plan,
    "dispatch": dispatch,
    "sql": sql,
    "review": review,
    "chart": chart,
    "document": document,
    "act": _on_demand("act"),
    "tools": _on_demand("tools"),
    "reply": reply,
    "clarify": clarify,
    "remember": remember,
}
