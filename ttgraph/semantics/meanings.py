"""What a word may stand for: offered with a decline, and kept in the definitions once chosen."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Meaning:
    """One thing that `word` may mean."""

    word: str
    """As it stands in the request. For a join, the question: `flights to airports`."""
    kind: Literal["metric", "dimension", "filter", "table", "column", "value", "join"]
    name: str
    """The definition's name, the table, or `table.column`. For a value, its dimension or
    `table.column`. For a join, the path's keys: `a.x = b.y`, joined by ` AND `."""
    value: str = ""
    """The stored value, for that kind."""
    words: str = ""
    """Wording that is read as this and nothing else, so that it can stand in for `word`."""

    @property
    def label(self) -> str:
        """How it is listed for a person or a model."""
        return self.words or self.value or self.name
