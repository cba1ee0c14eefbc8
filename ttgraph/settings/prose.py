"""Settings: paragraphs about a result."""

from ttgraph.settings.section import Section


class ProseSettings(Section):
    """Paragraphs about a result."""
