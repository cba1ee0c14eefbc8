"""Settings: tools, their servers and the tool loop."""

from ttgraph.settings.section import Section


class ToolSettings(Section):
    """Tools, their servers and the tool loop."""
