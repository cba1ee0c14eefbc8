"""Settings: budgets, depth rules and limits of prompts."""

from typing import Literal

from pydantic import Field

from ttgraph.settings.section import Section


class ContextSettings(Section):
    """Budgets, depth rules and limits of prompts."""

    max_prompt_tokens: int | None = Field(default=None, ge=1)
    """A limit on each prompt. Unset, the model's window less the room for its reply."""
    warn_tokens: int = Field(default=8000, ge=1)
    """A prompt larger than this logs a warning."""

    shallow_depth: int = Field(default=3, ge=0)
    """The last depth with full prompts. Deeper, history and guidance are short."""
    history_messages: int = Field(default=10, ge=0)
    """The most messages of history up to that depth."""
    hinted_history_messages: int = Field(default=15, ge=0)
    """The same when history is hinted HIGH."""
    deep_history_messages: int = Field(default=3, ge=0)
    """The most messages of history beyond that depth."""
    deep_budget_share: float = Field(default=0.15, gt=0, le=1)
    """The share of the budget for history and memories that is left beyond that depth."""
    deep_result_tokens: int = Field(default=100, ge=16)
    """The size of all earlier results together beyond that depth."""
    deep_priorities: dict[str, Literal["HIGH", "MEDIUM", "LOW", "OPTIONAL"]] = Field(
        default={"examples": "LOW"}
    )
    """The priority that a component, by name, takes beyond that depth."""
    deep_short_guidance: bool = True
    """Whether guidance takes its short form beyond that depth."""
    examples: dict[str, int] = Field(default={"low": 1, "medium": 2, "high": 4})
    """The number of examples for each complexity."""

    window_share: float = Field(default=0.7, gt=0, le=1)
    """The share of history's budget that the latest messages may take; recall has the rest."""
    recall: bool = True
    """Whether evicted messages come back when the latest message is about them."""
    digest_tokens: int = Field(default=60, ge=0)
    """The size of the note that stands in for evicted history; 0 for none."""
    folded_tokens: int = Field(default=80, ge=16)
    """The size of an old tool result once it is folded."""
    child_result_tokens: int = Field(default=200, ge=16)
    """The size of what a child frame hands back."""

    max_depth: int = Field(default=40, ge=1)
    """The deepest frame that a run may open."""
    max_turns: int = Field(default=10_000, ge=1)
    """The most stage calls in one run."""
    max_queries: int = Field(default=10_000, ge=1)
    """The most queries in one run."""
    max_run_tokens: int = Field(default=2_000_000, ge=1)
    """The most tokens that one run may send to the model and get back."""
