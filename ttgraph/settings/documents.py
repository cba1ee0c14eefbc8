"""Settings: templates and outputs."""

from ttgraph.settings.section import Section


class DocumentSettings(Section):
    """Templates and outputs."""
