"""What recall gives back."""

from collections.abc import Mapping
from dataclasses import dataclass

from ttgraph.memory.record import Record


@dataclass(frozen=True)
class Recalled:
    """A memory, with how it was scored for one query."""

    record: Record
    """All that is stored about it."""
    score: float
    """Higher is better. Scores compare within one recall only."""
    parts: Mapping[str, float]
    """The formula's parts and boosts, `gate`, `similarity`, `confidence`, and the evidence."""
    scene: str
    """The query's scene."""
    layer: str
    """active, situational, event or archive."""
    related: bool
    """False if nothing ties it to the query, and it only fills a free place."""
    superseded_by: str | None
    """The id of the memory that corrects it."""

    @property
    def id(self) -> str:
        """The memory's id."""
        return self.record.id

    @property
    def text(self) -> str:
        """The memory's text."""
        return self.record.text
