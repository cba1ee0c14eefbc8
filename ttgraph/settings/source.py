"""Settings: how data is opened and read, and the limits of a query."""

from ttgraph.settings.section import Section


class SourceSettings(Section):
    """How data is opened and read, and the limits of a query."""
