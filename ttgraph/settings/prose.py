"""Settings: paragraphs about a result."""

from pydantic import Field

from ttgraph.settings.section import Section


class ProseSettings(Section):
    """Paragraphs about a result."""

    reword: bool = True
    """Whether a model, if there is one, may reword the computed sentences."""
    repairs: int = Field(default=1, ge=0, le=3)
    """How often a rewording that fails the check is sent back, before the computed text stands."""
