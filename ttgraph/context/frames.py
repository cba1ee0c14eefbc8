"""The tree of work as plain data: frames, what they share, and the record of each prompt."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, Literal

from langchain_core.messages import BaseMessage

from ttgraph.errors import BudgetError, InputError
from ttgraph.settings import ContextSettings

Fate = Literal["whole", "capped", "shrunk", "dropped"]
QUERY_STAGE = "sql"
"""The stage whose frames count as queries."""
_LABEL_LENGTH = 100


class Priority(IntEnum):
    """Who keeps their place when a prompt is short of room."""

    CRITICAL = 100
    """Base instructions and the task. Never cut."""
    HIGH = 90
    """Tool definitions, the schema."""
    MEDIUM = 70
    """Examples, guidelines."""
    LOW = 50
    """History, detailed examples."""
    OPTIONAL = 30
    """Debug output."""

    @classmethod
    def of(cls, hint: "str | int") -> "Priority":
        """The priority that a hint names, as a word in any case or as a weight."""
        try:
            return cls[hint.strip().upper()] if isinstance(hint, str) else cls(hint)
        except (KeyError, ValueError):
            names = ", ".join(cls.__members__)
            raise InputError(f"{hint!r} is not a priority.", f"Use one of {names}.") from None


@dataclass(frozen=True)
class Frame:
    """One stage call: a node in the tree of work."""

    id: str
    """Unique in a run."""
    stage: str
    """What it does, such as `sql`."""
    turn: int
    """The number of stage calls so far, this one included."""
    depth: int
    """The length of the path from the root to it."""
    parent: str | None = None
    """The id of the frame above it."""
    task_type: str = ""
    """Picks the guidance."""
    complexity: str = "medium"
    """`low`, `medium` or `high`: sets the number of examples and repairs."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """Priorities by component name, such as `{"history": "HIGH"}`. They win over the defaults."""
    label: str = ""
    """What it is about, such as its request."""


def frame_below(parent: Frame | None, stage: str, turn: int, label: str = "") -> Frame:
    """A child of `parent`, or a frame at the top. Nothing else sets a depth."""
    name, label = f"{stage}:{turn}", " ".join(label[:_LABEL_LENGTH].split())
    if parent is None:
        return Frame(name, stage, turn, 1, task_type=stage, label=label)
    depth = parent.depth + 1
    return replace(
        parent, id=name, stage=stage, turn=turn, depth=depth, parent=parent.id, label=label
    )


@dataclass(frozen=True)
class Spent:
    """What a run has used of its limits."""

    turns: int = 0
    tokens: int = 0
    queries: int = 0
    free_depth: int = 0
    """The depth at which the run began, which does not count against its limit."""

    def plus(self, stages: Iterable[str] = (), tokens: int = 0) -> "Spent":
        """With a frame for each of `stages`."""
        stages = list(stages)
        return replace(
            self,
            turns=self.turns + len(stages),
            tokens=self.tokens + tokens,
            queries=self.queries + stages.count(QUERY_STAGE),
        )

    def check(self, settings: ContextSettings, depth: int = 0) -> None:
        check_limits(
            settings,
            depth=depth - self.free_depth,
            turns=self.turns,
            tokens=self.tokens,
            queries=self.queries,
        )


@dataclass(frozen=True)
class Shared:
    """What every frame may draw on. It stays whole; only prompts are cut."""

    history: Sequence[BaseMessage] = ()
    """The conversation before the present request, oldest first."""
    memories: str = ""
    """What was recalled from long-term memory, best first."""
    results: Mapping[str, str] = field(default_factory=dict)
    """The folded results of a frame's ancestors and of those it depends on, by name."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """What the caller added."""
    budget: int | None = None
    """The tokens that history and memories may take together."""


@dataclass(frozen=True)
class ComponentRecord:
    """What became of one part of a prompt."""

    name: str
    """The component's name."""
    priority: str
    """Its priority after hints and depth."""
    tokens: int
    """Its size in the prompt."""
    fate: Fate
    """`capped` is shortened by a rule of depth or size, and `shrunk` for want of room."""


@dataclass(frozen=True)
class PromptRecord:
    """One assembled prompt."""

    frame: str
    """The id of its frame."""
    stage: str
    """That frame's stage."""
    turn: int
    """That frame's turn."""
    depth: int
    """That frame's depth."""
    tokens: int
    """The size of the prompt, with the chat template and tool schemas."""
    budget: int
    """The most that it could have had."""
    components: tuple[ComponentRecord, ...]
    """The fate of each part."""
    prompt: str
    """The final prompt, message by message."""
    sent: bool = False
    """Whether it went to the model."""
    exact: bool = False
    """Whether `tokens` came from the model's own tokenizer."""
    server_tokens: int | None = None
    """The server's count of the prompt."""
    reply_tokens: int = 0
    """The size of the reply."""
    error: str = ""
    """Why the call failed, if it did."""

    @property
    def spent(self) -> int:
        """The tokens that went to the model and came back."""
        return self.tokens + self.reply_tokens if self.sent else 0


def check_limits(
    settings: ContextSettings, *, depth: int = 0, turns: int = 0, tokens: int = 0, queries: int = 0
) -> None:
    """Raise BudgetError if a run has gone past its depth, stage calls, queries or tokens."""
    for used, limit, name, what in (
        (depth, settings.max_depth, "max_depth", "went {:,} frames deep"),
        (turns, settings.max_turns, "max_turns", "made {:,} stage calls"),
        (queries, settings.max_queries, "max_queries", "made {:,} queries"),
        (tokens, settings.max_run_tokens, "max_run_tokens", "used {:,} tokens"),
    ):
        if used > limit:
            raise BudgetError(
                f"The run {what.format(used)}, and its limit is {limit:,}.",
                f"Split the task, or raise context.{name}.",
            )
