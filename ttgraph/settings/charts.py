"""Settings: how charts are drawn."""

from ttgraph.settings.section import Section


class ChartSettings(Section):
    """How charts are drawn."""
