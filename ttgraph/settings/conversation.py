"""Settings: detecting the conversation's state and intent."""

from ttgraph.settings.section import Section


class ConversationSettings(Section):
    """Detecting the conversation's state and intent."""
