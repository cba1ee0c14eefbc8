"""What a word may stand for: offered with a decline, and kept in the definitions once chosen."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Meaning:
    """One thing that `word` may mean."""

    word: str
    """As it stands in the request. Empty for a relationship."""
    kind: Literal["metric", "dimension", "filter", "table", "column", "value", "relationship"]
    name: str
    """The definition's name, the table, or `table.column`. For a value, its dimension or
    `table.column`. For a relationship, its keys: `a.x = b.y`."""
    value: str = ""
    """The stored value, for that kind."""
    label: str = ""
    """How it is listed for a person or a model, in the request's language."""
    is_close: bool = field(default=False, compare=False)
    """Whether its name is like the word. Others only fit in the word's place."""
