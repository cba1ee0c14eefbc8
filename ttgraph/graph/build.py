"""The wiring.

START → track_intent → detect_state → inject_memory ─┬→ plan → dispatch ⇄ sql → chart → document ─┐
             ↑                                       ├→ act ⇄ tools ──────────────────────────────┤
             │                                       └→ reply ────────────────────────────────────┤
             └──────────── clarify (interrupt) ←──────────────────── or ────────→ remember → END ←┘
"""

from collections.abc import Callable
from typing import Any, get_type_hints

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer, Send
from structlog.contextvars import bound_contextvars
from typing_extensions import TypedDict

from ttgraph.errors import InputError, TTGraphError
from ttgraph.nodes import (
    NODES,
    Branch,
    Input,
    Node,
    Services,
    State,
    branches,
    can_interrupt,
    ending,
)

Graph = CompiledStateGraph[Any, Any, Any, Any]
RAISE_ERRORS = "ttgraph_raise_errors"
"""A `configurable` flag: an expected error leaves the graph as itself, not as a message."""

_ENDS = ["clarify", "remember"]


def wire(services: Services, checkpointer: Checkpointer = None, turn_key: str = "turn") -> Graph:
    graph: StateGraph[Any, Any, Any, Any] = StateGraph(
        State, input_schema=Input, output_schema=_output_schema(turn_key)
    )
    unguarded = ("track_intent", "sql", "clarify", "remember")
    for name, node in NODES.items():
        if name not in unguarded:
            graph.add_node(name, _step(node, services))
    track_intent, sql, clarify, remember = (NODES[name] for name in unguarded)
    graph.add_node("track_intent", lambda state: track_intent(state, services))
    graph.add_node("sql", lambda branch: _traced(sql, branch, services), input_schema=Branch)
    graph.add_node("clarify", lambda state: clarify(state, services))
    graph.add_node(
        "remember", lambda state: {**_traced(remember, state, services), turn_key: state["turn"]}
    )

    graph.add_edge(START, "track_intent")
    graph.add_edge("track_intent", "detect_state")
    graph.add_edge("detect_state", "inject_memory")
    graph.add_conditional_edges("inject_memory", _by_intent, ["plan", "act", "reply", *_ENDS])
    graph.add_conditional_edges("plan", _then("dispatch"), ["dispatch", *_ENDS])
    graph.add_conditional_edges("dispatch", _next_wave, ["sql", "review", "chart", "remember"])
    graph.add_edge("sql", "dispatch")
    graph.add_conditional_edges("review", _then("dispatch"), ["dispatch", "remember"])
    graph.add_edge("chart", "document")
    graph.add_edge("document", "remember")
    graph.add_conditional_edges("act", _after_act, ["tools", "plan", *_ENDS])
    graph.add_edge("tools", "act")
    graph.add_edge("reply", "remember")
    graph.add_edge("clarify", "track_intent")
    graph.add_edge("remember", END)
    return graph.compile(checkpointer, name="ttgraph")


def _by_intent(state: State) -> str:
    is_about_data = state["run"]["intent"] in ("report", "question", "chart")
    other = "act" if state["run"]["intent"] == "tool" else "reply"
    return _then("plan" if is_about_data else other)(state)


def _after_act(state: State) -> str:
    return _then("tools" if state["run"]["intent"] == "tool" else "plan")(state)


def _next_wave(state: State) -> str | list[Send]:
    if state["wave"] and not state["outcome"]:
        return branches(state)
    return _then("review" if (state["job"] or {})["review"] else "chart")(state)


def _then(node: str) -> Callable[[State], str]:
    """Go on to `node`, unless the run already has its outcome."""

    def route(state: State) -> str:
        outcome = state["outcome"]
        if outcome is None:
            return node
        return "clarify" if outcome["status"] == "clarify" and can_interrupt() else "remember"

    return route


def _step(node: Node, services: Services) -> Any:
    """`node`, such that an expected error ends the run in a message."""

    def run(state: State, config: RunnableConfig) -> Any:
        if state["outcome"]:
            return {}
        try:
            return _traced(node, state, services)
        except TTGraphError as error:
            if config.get("configurable", {}).get(RAISE_ERRORS):
                raise
            return ending("failed", str(error))

    return run


def _traced(node: Node, state: Any, services: Services) -> Any:
    with bound_contextvars(trace_id=state.get("context", state)["run"]["trace_id"]):
        return node(state, services)


def _output_schema(turn_key: str) -> Any:
    """Only these two keys reach a host, so nothing else can clash with its state."""
    if turn_key != "turn" and turn_key in State.__annotations__:
        raise InputError(f"The graph uses the key {turn_key!r}.", "Choose another turn_key.")
    keys = {
        "messages": get_type_hints(MessagesState, include_extras=True)["messages"],
        turn_key: int,
    }
    return TypedDict("Output", keys)  # type: ignore[operator]
