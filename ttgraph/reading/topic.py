"""What a conversation is about at the moment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Topic:
    """A question that a later message may build on."""

    text: str
    """The user's words."""
    plan: dict[str, Any] | None
    """`Query.plan`, or None if the planner did not answer it."""
    head: Sequence[Sequence[Any]] = field(default_factory=tuple)
    """The first rows of its result."""
    complete: bool = False
    """Whether `head` is the whole result."""
    answered: bool = True
    """What follows a question that failed must not be taken to be about the one before."""
