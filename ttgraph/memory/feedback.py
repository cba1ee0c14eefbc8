"""Learning a user's weights from which recalled memories were of use."""

from collections.abc import Mapping

from ttgraph.memory.store import Store
from ttgraph.settings import MemorySettings

_LEARNED = ("relevance", "recency", "importance", "layer")


def shifts(store: Store, user: str) -> dict[str, float]:
    """How far feedback has moved each of a user's weights."""
    return store.property(f"shifts:{user}") or {}


def learn(
    store: Store, user: str, parts: Mapping[str, float], useful: bool, settings: MemorySettings
) -> None:
    """Move weight to the parts that a useful memory was strong in, and from a useless one's."""
    mean = sum(parts[name] for name in _LEARNED) / len(_LEARNED)
    step = settings.feedback_step * (1 if useful else -1)
    with store.transaction():
        moved = shifts(store, user)
        for name in _LEARNED:
            bound = settings.feedback_bound * getattr(settings.weights, name)
            shift = moved.get(name, 0) + step * (parts[name] - mean)
            moved[name] = min(max(shift, -bound), bound)
        store.set_property(f"shifts:{user}", moved)


def reset(store: Store, user: str) -> None:
    store.set_property(f"shifts:{user}", None)
