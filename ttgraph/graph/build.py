"""The wiring.

                                                               ┌⇄ each, a stage → (all this again)
START → track_intent → detect_state → inject_memory ─┬→ plan → dispatch ⇄ sql → chart → document ─┐
             ↑                                       ├→ act ⇄ tools ──────────────────────────────┤
             │                                       ├→ examine ──────────────────────────────────┤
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
from ttgraph.graph.examining import examine
from ttgraph.graph.keys import Keys
from ttgraph.graph.work import perform
from ttgraph.nodes import (
    EACH,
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
    each_node,
    ending,
    in_snapshot,
    ready_for_a_stage,
    stage_node,
    start_run,
)
from ttgraph.stopping import raise_if_stopped

RAISE_ERRORS = "ttgraph_raise_errors"
"""A `configurable` flag: an expected error leaves the graph as itself, not as a message."""

_ENDS = ["clarify", "remember"]
_Builder = StateGraph[Any, Any, Any, Any]
_Descending = Callable[[Graph], Any]
"""Makes a node that runs a graph below itself."""


def wire(
    services: Services,
    checkpointer: Checkpointer = None,
    keys: Keys | None = None,
    only_stage: str = "",
    *,
    shown: bool = True,
) -> Graph:
    """The graph. With `only_stage`, every message goes to that stage.

    Unless it may be `shown`, as in Studio, the graph that frames run is not built until one does.
    """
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
    if shown:
        # LangGraph looks for a subgraph in a node's closure, to draw it and to show its state.
        inner = inner_graph(services)
        _add_the_rest(
            graph, services, lambda node: lambda state, config: node(inner)(state, config)
        )
    else:
        _add_the_rest(graph, services, partial(_on_first_use, services))
    return stopping_inside(graph.compile(checkpointer, name="ttgraph"))


def inner_graph(services: Services) -> Graph:
    """The graph as a frame runs it: it starts from a whole state, and gives one back."""
    return services.part("inner graph", lambda: _wire_inner(services))


def _on_first_use(services: Services, node: _Descending) -> Any:
    return lambda state, config: node(inner_graph(services))(state, config)


def _wire_inner(services: Services) -> Graph:
    graph: _Builder = StateGraph(State, Context)
    remember = NODES["remember"]
    graph.add_node("track_intent", lambda state: start_run(state, services))
    graph.add_node("remember", lambda state: remember(state, services))
    _add_the_rest(graph, services, partial(_on_first_use, services))
    return graph.compile(name="ttgraph")


def _add_the_rest(
    graph: _Builder, services: Services, descending: Callable[[_Descending], Any]
) -> None:
    sql, clarify = NODES["sql"], NODES["clarify"]
    graph.add_node("sql", lambda branch: _traced(sql, branch, services), input_schema=Branch)
    graph.add_node("clarify", lambda state: clarify(state, services))
    for name, node in NODES.items():
        if name not in graph.nodes:
            graph.add_node(name, _step(node, services))
    graph.add_node(EACH, descending(partial(_each_node, services)))
    for name, ours in built_in(services).items():
        graph.add_node(name, descending(partial(_built_in, ours, services)))
    for name, own in services.stages.items():
        if name in graph.nodes:
            raise InputError(f"ttgraph uses the name {name!r}.", "Rename the stage.")
        graph.add_node(name, descending(partial(_stage_node, own, services)))
    graph.add_node("examine", descending(partial(_examining, services)))
    stages = [EACH, *built_in(services), *services.stages]

    graph.add_edge(START, "track_intent")
    graph.add_edge("track_intent", "detect_state")
    graph.add_edge("detect_state", "inject_memory")
    graph.add_conditional_edges(
        "inject_memory", _by_intent, ["plan", "examine", "act", "reply", *_ENDS]
    )
    graph.add_edge("examine", "remember")
    graph.add_conditional_edges("plan", _then("dispatch"), ["dispatch", *_ENDS])
    graph.add_conditional_edges(
        "dispatch",
        lambda state: _next_wave(state, services),
        ["sql", *stages, "review", "chart", "remember"],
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
    if run["intent"] == "report" and "finished" in (state.get("report") or {}):
        return _then("examine")(state)
    if run.get("stage") or run["intent"] in ("report", "question", "chart"):
        return _then("plan")(state)
    return _then("act" if run["intent"] == "tool" else "reply")(state)


def _after_act(state: State) -> str:
    return _then("tools" if state["run"]["intent"] == "tool" else "plan")(state)


def _next_wave(state: State, services: Services) -> str | list[Send]:
    if state["outcome"]:
        return "remember"
    if state["wave"]:
        return branches(state, services)
    if not all(item["filled"] for item in state["placeholders"].values()):
        return next((item.stage for item in ready_for_a_stage(state)), EACH)
    if above := state["run"].get("above"):
        return "remember" if above["rows_only"] else "chart"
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


def _each_node(services: Services, inner: Graph) -> Any:
    return _step(partial(each_node, partial(descend, inner)), services)


def _examining(services: Services, inner: Graph) -> Any:
    return _step(partial(examine, inner), services)


def _stage_node(own: Stage, services: Services, inner: Graph) -> Any:
    return _step(partial(stage_node, own.name, partial(perform, own, inner)), services)


def _built_in(ours: BuiltIn, services: Services, inner: Graph) -> Any:
    def work(call: Call) -> Filled:
        return ours.perform(call, partial(descend, inner))

    return _step(partial(stage_node, ours.name, work), services)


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
