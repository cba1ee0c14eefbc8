"""Settings: the ladder from words to SQL."""

from ttgraph.settings.section import Section


class SqlSettings(Section):
    """The ladder from words to SQL."""
