"""The stages that come with ttgraph. Each is a node, unless a host's stage takes its name."""

from ttgraph.nodes.services import Services
from ttgraph.nodes.stages import BuiltIn
from ttgraph.nodes.why import WHY_STAGE

_ALL: tuple[BuiltIn, ...] = (WHY_STAGE,)


def built_in(services: Services) -> dict[str, BuiltIn]:
    return {stage.name: stage for stage in _ALL if stage.name not in services.stages}
