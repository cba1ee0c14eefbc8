"""Which embedder a store's vectors come from.

A name is not proof: two objects of one class may be different models, and one model may be
reached by two names. So the store also keeps what its embedder makes of a fixed sentence.
"""

import math
import secrets
from typing import Any

from ttgraph.errors import InputError, ModelError
from ttgraph.memory.store import Store
from ttgraph.models import Embedder

PROPERTY = "embedder"
_PROBE = "The quarterly report is due on Friday."
_SAME = 0.98
"""One model gives slightly different numbers on different processors."""


def probe(embedder: Embedder) -> list[float] | None:
    """The embedder's vector for the fixed sentence, or None if it gives none just now."""
    try:
        return [round(float(value), 4) for value in embedder.embed([_PROBE])[0]]
    except ModelError:
        return None


def adopt(store: Store, name: str, vector: list[float] | None) -> str:
    """Make this the store's embedder, and discard any other's vectors. Gives the new epoch."""
    epoch = secrets.token_hex(6)
    with store.transaction():
        store.clear_vectors()
        store.set_property(PROPERTY, {"name": name, "probe": vector})
        store.set_property("epoch", epoch)
    return epoch


def confirm(store: Store, name: str, vector: list[float] | None) -> str:
    """The epoch of the store's vectors, if this embedder is the one that they come from."""
    with store.transaction():
        recorded = store.property(PROPERTY)
        if recorded and _agrees(recorded, name, vector):
            if vector and not recorded["probe"]:
                store.set_property(PROPERTY, {"name": name, "probe": vector})
            return str(store.property("epoch"))
        if not recorded or not store.users():
            return adopt(store, name, vector)
    other = f"the embedder {recorded['name']}, not {name}"
    raise InputError(
        f"The memory in {store.path.parent} was made with "
        + (other if recorded["name"] != name else f"another embedder that is also called {name}")
        + ".",
        "Use that one, or run `ttgraph memory rebuild` (in Python, Memory(..., rebuild=True)).",
    )


def _agrees(recorded: dict[str, Any], name: str, vector: list[float] | None) -> bool:
    known = recorded["probe"]
    if not known or not vector:
        return bool(recorded["name"] == name)
    # Between vectors of length 1, the squared distance is twice (1 - cosine).
    return len(known) == len(vector) and math.dist(known, vector) ** 2 <= 2 * (1 - _SAME)
