"""Who asks, of which source and on which day: from a graph's config, or its context."""

from collections.abc import Mapping
from typing import Any

from langgraph.config import get_config
from langgraph.runtime import get_runtime
from pydantic_core import to_jsonable_python
from typing_extensions import TypedDict

from ttgraph.errors import InputError


class Context(TypedDict, total=False):
    """What stays the same through a run. An object with these attributes serves too."""

    user_id: str
    """Whose memories it may see."""
    data_source_id: str
    """The name of a source other than the default one."""
    as_of: str
    """The day that counts as today, such as 2025-02-10."""
    within: dict[str, Any]
    """The rows that every query is limited to, such as `{"country": "Germany"}`."""


def option(name: str) -> Any:
    """The value that the config gives, or else the context, or None."""
    return next(iter(_given(name)), None)


def user_option() -> str | None:
    user = option("langgraph_auth_user_id") or option("user_id")
    return None if user is None else str(user)


def within_option() -> dict[str, Any]:
    """The limits of both the config and the context, so that neither can lift the other's."""
    limits: dict[str, Any] = {}
    for given in _given("within"):
        for name, value in limits_in(given).items():
            if limits.setdefault(name, value) != value:
                raise InputError(f"`within` is given twice for {name}.", "Give it once.")
    return limits


def limits_in(within: object) -> dict[str, Any]:
    if within is not None and not isinstance(within, Mapping):
        raise InputError("`within` is not a mapping.", 'Write {"country": "Germany"}.')
    # An id may be a UUID or a date, which every engine takes as text.
    return dict(to_jsonable_python(dict(within or {}), fallback=str))


def is_embedded() -> bool:
    """Whether the graph runs inside another graph's node."""
    return "|" in get_config().get("configurable", {}).get("checkpoint_ns", "")


def _given(name: str) -> list[Any]:
    # A tool that is called by itself has a config, and no runtime.
    context = getattr(get_runtime(), "context", None)
    found = (
        get_config().get("configurable", {}).get(name),
        context.get(name) if isinstance(context, Mapping) else getattr(context, name, None),
    )
    return [value for value in found if value not in (None, "")]
