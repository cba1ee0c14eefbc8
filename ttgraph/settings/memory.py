"""Settings: storing, scoring and selecting memories."""

from ttgraph.settings.section import Section


class MemorySettings(Section):
    """Storing, scoring and selecting memories."""
