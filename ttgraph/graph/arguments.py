"""The arguments that `Agent`, `StageAdapter` and `build_graph` share."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ttgraph.nodes import Services, Stage, Unset
from ttgraph.places import Places
from ttgraph.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool

Place: TypeAlias = str | os.PathLike[str]
Model: TypeAlias = "str | BaseChatModel | Unset | None"
Tools: TypeAlias = "Sequence[BaseTool]"


def open_services(
    data: Places | None,
    semantics: Place | None,
    model: Model,
    home: Place | None,
    tools: Tools,
    settings: Settings | None,
    more: dict[str, Any],
    stages: Sequence[Stage] = (),
) -> Services:
    """Services for these arguments, which win over `settings`. `more` are further settings."""
    places = {"data": data, "semantics": semantics, "home": home}
    given = more | {name: place for name, place in places.items() if place is not None}
    if model is None or isinstance(model, str):
        given["model"] = model or "none"
    if settings is None or given:
        earlier = {name: getattr(settings, name) for name in Settings.model_fields if settings}
        settings = Settings(**earlier | given)
    services = Services(settings, model, tools or (), stages)
    try:
        services.check()
    except BaseException:
        services.close()
        raise
    return services
