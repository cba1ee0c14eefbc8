"""What recall gives back."""

from collections.abc import Mapping
from dataclasses import dataclass

from ttgraph.memory.record import Record
from ttgraph.memory.turns import statements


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

    @property
    def told(self) -> str:
        """What the user stated in it, if that still holds: never a question, reply or summary."""
        if self.superseded_by or self.record.sources:
            return ""
        return statements(self.text) if self.record.message_digest else self.record.line


@dataclass(frozen=True)
class PromptContext:
    """Memory's part of a prompt."""

    text: str
    """What goes into the prompt. Empty if there is nothing to say."""
    recalled: tuple[Recalled, ...]
    """The recalled memories that are in the text, best first."""
