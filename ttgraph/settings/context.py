"""Settings: budgets, depth rules and limits of prompts."""

from ttgraph.settings.section import Section


class ContextSettings(Section):
    """Budgets, depth rules and limits of prompts."""
