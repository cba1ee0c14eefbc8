"""Each node under its name in the graph."""

from collections.abc import Callable
from typing import Any

from ttgraph.nodes.act import act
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
from ttgraph.nodes.tools import tools
from ttgraph.nodes.track_intent import track_intent

Node = Callable[[Any, Services], Any]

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
    "act": act,
    "tools": tools,
    "reply": reply,
    "clarify": clarify,
    "remember": remember,
}
