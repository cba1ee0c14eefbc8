"""The graph that `langgraph dev` serves: the project in this folder, or else the example shop."""

from ttgraph.example import DATABASE, write_example
from ttgraph.graph.descent import Graph
from ttgraph.graph.embed import build_graph
from ttgraph.settings import FILE_NAME, Settings


def _graph() -> Graph:
    settings = Settings()
    if settings.data or settings.sources:
        return build_graph(settings=settings)
    example = settings.home / "example"
    if not (example / DATABASE).exists():
        write_example(example)
    return build_graph(config=example / FILE_NAME, home=settings.home)


# Built on import, because the server refuses blocking calls in a graph factory.
graph = _graph()
