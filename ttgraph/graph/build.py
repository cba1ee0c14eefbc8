"""The wiring.

                                                               ┌⇄ a stage → (all this again)
START → track_intent → detect_state → inject_memory ─┬→ plan → dispatch ⇄ sql → chart → document ─┐
             ↑                                       ├→ act ⇄ tools ──────────────────────────────┤
             │                                       └→ reply ────────────────────────────────────┤
             └──────────── clarify (interrupt) ←──────────────────── or ────────→ remember → END ←┘
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from langgraph.types import Checkpointer, Send
from structlog.contextvars import bound_contextvars

from ttgraph.documents import Filled
from ttgraph.errors import BudgetError, InputError, TTGraphError
from ttgraph.graph.descent import Graph, descend, stopping_inside
from ttgraph.graph.keys import Keys
from ttgraph.graph.work import perform
from ttgraph.nodes import (
    NODES,
    Branch,
    BuiltIn,
    Call,
    Context,
    Node,
    Services,
    Stage,
    State,
    branches,
    built_in,
    can_interrupt,
    ending,
    in_snapshot,
    items_of,
    ready_for_a_stage,
    stage_node,
    start_run,
)
from ttgraph.stopping import raise_if_stopped

RAISE_ERRORS = "ttgraph_raise_errors"
"""A `configurable` flag: an expected error leaves the graph as itself, not as a message."""

_ENDS = ["clarify", "remember"]
_Builder = StateGraph[Any, Any, Any, Any]


def wire(
    services: Services,
    checkpointer: Checkpointer = None,
    keys: Keys | None = None,
    only_stage: str = "",
) -> Graph:
    """The graph. With `only_stage`, every message goes to that stage."""
    keys = keys or Keys()
    graph: _Builder = StateGraph(
        State, Context, input_schema=keys.input_schema, output_schema=keys.output_schema
    )
    remember = NODES["remember"]

    def start(state: Any) -> Any:
        return start_run(keys.counted(state), services, only_stage)

    def end(state: State) -> Any:
        update = _traced(remember, state, services, last=True)
        return update | keys.outputs(state | update, services)

    graph.add_node("track_intent", start, input_schema=keys.state_schema)
    graph.add_node("remember", end)
    inner = wire_inner(services) if services.stages else None
    _add_the_rest(graph, services, lambda own: _stage_node(own, inner, services))
    compiled = graph.compile(checkpointer, name="ttgraph")
    return stopping_inside(compiled)


def wire_inner(services: Services) -> Graph:
    """The graph as a frame runs it: it starts from a whole state, and gives one back."""
    graph: _Builder = StateGraph(State, Context)
    remember = NODES["remember"]
    graph.add_node("track_intent", lambda state: start_run(state, services))
    graph.add_node("remember", lambda state: remember(state, services))
    # LangGraph draws a graph that it finds in a node's closure, and would draw this one for ever.
    itself: list[Graph] = []

    def node_of(own: Stage) -> Any:
        return lambda state, config: _stage_node(own, itself[0], services)(state, config)

    _add_the_rest(graph, services, node_of)
    itself.append(graph.compile(name="ttgraph"))
    return itself[0]


def _add_the_rest(graph: _Builder, services: Services, node_of: Callable[[Stage], Any]) -> None:
    sql, clarify = NODES["sql"], NODES["clarify"]
    graph.add_node("sql", lambda branch: _traced(sql, branch, services), input_schema=Branch)
    graph.add_node("clarify", lambda state: clarify(state, services))
    for name, node in NODES.items():
        if name not in graph.nodes:
            graph.add_node(name, _step(node, services))
    for name, ours in built_in(services).items():
        work = partial(_built_in, ours, services)
        graph.add_node(name, _step(partial(stage_node, name, work), services))
    for name, own in services.stages.items():
        if name in graph.nodes:
            raise InputError(f"ttgraph uses the name {name!r}.", "Rename the stage.")
        graph.add_node(name, node_of(own))
    stages = [*built_in(services), *services.stages]

    graph.add_edge(START, "track_intent")
    graph.add_edge("track_intent", "detect_state")
    graph.add_edge("detect_state", "inject_memory")
    graph.add_conditional_edges("inject_memory", _by_intent, ["plan", "act", "reply", *_ENDS])
    graph.add_conditional_edges("plan", _then("dispatch"), ["dispatch", *_ENDS])
    graph.add_conditional_edges(
        "dispatch", _next_wave, ["sql", *stages, "review", "chart", "remember"]
    )
    for name in ("sql", *stages):
        graph.add_edge(name, "dispatch")
    graph.add_conditional_edges("review", _then("dispatch"), ["dispatch", "remember"])
    graph.add_edge("chart", "document")
    graph.add_edge("document", "remember")
    graph.add_conditional_edges("act", _after_act, ["tools", "plan", *_ENDS])
    graph.add_edge("tools", "act")
    graph.add_edge("reply", "remember")
    graph.add_edge("clarify", "track_intent")
    graph.add_edge("remember", END)


def _by_intent(state: State) -> str:
    run = state["run"]
    if run.get("stage") or run["intent"] in ("report", "question", "chart"):
        return _then("plan")(state)
    return _then("act" if run["intent"] == "tool" else "reply")(state)


def _after_act(state: State) -> str:
    return _then("tools" if state["run"]["intent"] == "tool" else "plan")(state)


def _next_wave(state: State) -> str | list[Send]:
    if state["outcome"]:
        return "remember"
    if state["wave"]:
        return branches(state)
    if not all(item["filled"] for item in state["placeholders"].values()):
        return ready_for_a_stage(items_of(state))[0].stage
    if (state["run"].get("above") or {}).get("rows_only"):
        return "remember"
    return "review" if (state["job"] or {})["review"] else "chart"


def _then(node: str) -> Callable[[State], str]:
    """Go on to `node`, unless the run already has its outcome."""

    def route(state: State) -> str:
        outcome = state["outcome"]
        if outcome is None:
            return node
        # A child frame's question goes back to the frame that asked.
        asks = outcome["status"] == "clarify" and not state["run"].get("above")
        return "clarify" if asks and can_interrupt() else "remember"

    return route


def _stage_node(own: Stage, inner: Graph | None, services: Services) -> Any:
    def run(state: State, config: RunnableConfig) -> Any:
        assert inner
        node = partial(stage_node, own.name, partial(perform, own, inner))
        return _step(node, services)(state, config)

    return run


def _built_in(ours: BuiltIn, services: Services, call: Call) -> Filled:
    inner = services.part("inner graph", partial(wire_inner, services))
    return ours.perform(call, partial(descend, inner))


def _step(node: Node, services: Services) -> Any:
    """`node`, such that an expected error ends the run in a message."""

    def run(state: State, config: RunnableConfig) -> Any:
        if state["outcome"]:
            return {}
        try:
            return _traced(node, state, services)
        except TTGraphError as error:
            if config.get("configurable", {}).get(RAISE_ERRORS) and not state["run"].get("above"):
                raise
            return ending("failed", str(error), at_a_limit=isinstance(error, BudgetError))

    return run


def _traced(node: Node, state: Any, services: Services, *, last: bool = False) -> Any:
    run = state.get("context", state)["run"]
    with bound_contextvars(trace_id=run["trace_id"]), in_snapshot(run, services, last=last):
        # A run that has come to its end has done its work, which must then be recorded.
        if not last:
            raise_if_stopped()
        return node(state, services)
