"""Settings: how the chat model is called."""

from ttgraph.settings.section import Section


class LlmSettings(Section):
    """How the chat model is called."""
