"""Fill report templates from a database, on LangGraph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ttgraph.errors import InputError, RunError, TTGraphError
    from ttgraph.graph import (
        Agent,
        Answer,
        Nodes,
        PlaceholderResult,
        Progress,
        Report,
        StageAdapter,
        Work,
        build_graph,
    )
    from ttgraph.nodes import Stage
    from ttgraph.settings import Settings

__all__ = [
    "Agent",
    "Answer",
    "InputError",
    "Nodes",
    "PlaceholderResult",
    "Progress",
    "Report",
    "RunError",
    "Settings",
    "Stage",
    "StageAdapter",
    "TTGraphError",
    "Work",
    "build_graph",
]

# Importing LangGraph takes a second, which `ttgraph --help` and `ttgraph.memory` should not pay.
_MODULES = {
    "errors": ("InputError", "RunError", "TTGraphError"),
    "graph.adapter": ("StageAdapter",),
    "graph.agent": ("Agent",),
    "graph.embed": ("build_graph",),
    "graph.host_nodes": ("Nodes",),
    "graph.results": ("Answer", "PlaceholderResult", "Progress", "Report"),
    "graph.work": ("Work",),
    "nodes.stages": ("Stage",),
    "settings": ("Settings",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
