"""The one way down: a frame runs the whole graph again, for a smaller task."""

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from langchain_core.messages import BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import ensure_config, patch_config
from langgraph.graph.state import CompiledStateGraph

from ttgraph.context import Frame, PromptRecord, Scope, lent, on_a_new_stack
from ttgraph.errors import BudgetError, RunError
from ttgraph.language import language_of
from ttgraph.nodes import Carried, Descent, Run, State, plain, typed

Graph = CompiledStateGraph[Any, Any, Any, Any]

_STOPS = "ttgraph_stops"


def descend(
    graph: Graph, scope: Scope, state: State, text: str, given: Descent, more: State | None = None
) -> State:
    """Run `graph` for `text` below the frame of `scope`, which gets its frames and prompts.

    `state` is that of the run which `scope` belongs to. A limit that the child reaches is raised.
    `more` is what else the child starts with.
    """
    with lent(scope) as (turn, spent, frames, records):
        results = {**scope.shared.results, **scope.results}
        above = replace(given, frame=scope.frame, spent=spent, results=results)
        start = _start(state, scope.shared.history, text, above) | (more or {}) | {"turn": turn}
        stops = ensure_config()["configurable"].get(_STOPS, {})
        # Each level takes a few dozen Python frames, and the depth limit is ours to set.
        ended = cast(State, on_a_new_stack(lambda: graph.invoke(start, **stops)))
        frames += [typed(Frame, frame) for frame in ended["frames"]]
        records += [typed(PromptRecord, prompt) for prompt in ended["prompts"]]
    if (ended["run"]["above"] or {}).get("task") != text:
        # On a resume LangGraph matches a node's calls to their checkpoints by their order.
        raise RunError(
            f"The stage {scope.frame.stage} asked other questions after the run was resumed.",
            "Have it ask the same ones, in the same order.",
        )
    if (outcome := ended["outcome"]) and outcome["at_a_limit"]:
        raise BudgetError(outcome["text"])
    return ended


def _start(state: State, history: Sequence[BaseMessage], text: str, above: Descent) -> State:
    """A child's first state. It shares the parent's context, and none of its open topics."""
    run = replace(
        typed(Run, state["run"]),
        text=text,
        language=language_of(text[:2000]),
        above=replace(above, task=text),
        resumes=None,
        otherwise=None,
        stage="",
    )
    return {
        "messages": cast(Any, [*history, HumanMessage(text)]),
        "run": plain(run),
        "carried": plain(Carried(last_result=state["carried"]["last_result"])),
        "detection": state["detection"],
        "memories": state["memories"],
    }


class _StopsInside(Graph):
    """LangGraph keeps a run's breakpoints from its subgraphs. This graph hands them down."""

    def stream(self, input: Any, config: Any = None, **options: Any) -> Iterator[Any]:
        return super().stream(input, _with_stops(config, options), **options)

    def astream(self, input: Any, config: Any = None, **options: Any) -> AsyncIterator[Any]:
        return super().astream(input, _with_stops(config, options), **options)


def stopping_inside(graph: Graph) -> Graph:
    """`graph`, such that `interrupt_before` and `interrupt_after` hold in child frames too."""
    return _StopsInside(**{name: v for name, v in vars(graph).items() if name != "__orig_class__"})


def _with_stops(config: RunnableConfig | None, options: dict[str, Any]) -> RunnableConfig | None:
    stops = {
        key: options[key] for key in ("interrupt_before", "interrupt_after") if options.get(key)
    }
    return patch_config(config, configurable={_STOPS: stops}) if stops else config
