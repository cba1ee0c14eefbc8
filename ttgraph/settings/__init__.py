"""Settings, from arguments, then `TTGRAPH_*` variables, then `ttgraph.yaml`."""

from ttgraph.settings.root import Settings

__all__ = ["Settings"]
