"""Sharing a budget by priority, so that nothing is cut while something lower stays whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ttgraph.context.excerpts import largest
from ttgraph.context.frames import Priority
from ttgraph.errors import BudgetError


@dataclass(frozen=True)
class Form:
    """One way to show a part."""

    value: Any
    tokens: int


@dataclass(frozen=True, eq=False)
class Part:
    """Anything that claims room in a prompt."""

    name: str
    priority: Priority
    full: Form
    within: Callable[[int], Form | None]
    """Its longest form in so many tokens."""
    required: bool = False
    """Whether the prompt is useless without it, in which case it may shrink but not go."""
    core: Form | None = None
    """A piece of it that is kept whatever its priority, if that takes at most half of the room."""

    def least(self, most: int) -> Form | None:
        """Its shortest form, if that is no more than `most` tokens."""
        most = min(most, self.full.tokens)
        if most < 0 or self.within(most) is None:
            return None
        return self.within(min(most, largest(most, lambda size: self.within(size) is None) + 1))


def share(parts: Sequence[Part], room: int) -> dict[Part, Form]:
    """The form that each part takes in `room` tokens. A part that is left out has none."""
    if sum(part.full.tokens for part in parts) <= room:
        return {part: part.full for part in parts}
    forms: dict[Part, Form] = {}
    for part in (part for part in parts if part.required):
        if (form := part.least(room)) is None:
            raise BudgetError(
                f"The {part.name} ({part.full.tokens:,} tokens) cannot be cut to the "
                f"{max(room, 0):,} tokens that the instructions and the task leave.",
                "Shorten the request, use fewer tools, or raise the budget (llm.window).",
            )
        forms[part] = form
        room -= form.tokens
    for part in parts:
        if part.core and part.core.tokens <= room // 2:
            forms[part] = part.core
            room -= part.core.tokens
    cut = False
    by_priority = sorted(parts, key=lambda part: -part.priority)
    for _, group in groupby(by_priority, lambda part: part.priority):
        level = list(group)
        room = _share_level(level, forms, room, cut)
        cut = cut or any(forms.get(part) is not part.full for part in level)
    return forms


def _share_level(level: list[Part], forms: dict[Part, Form], room: int, cut: bool) -> int:
    def held(part: Part) -> int:
        return forms[part].tokens if part in forms else 0

    def most(part: Part) -> int:
        # Once something higher has been cut, nothing here may stay whole.
        return part.full.tokens - cut

    def grow(part: Part, extra: int) -> int:
        before, size = held(part), min(held(part) + extra, most(part))
        form = part.full if size >= part.full.tokens else part.within(size)
        if form and form.tokens >= before:
            forms[part] = form
        return held(part) - before

    if sum(most(part) - held(part) for part in level) > room and len(level) > 1:
        # Each shrinks before any goes.
        for part in level:
            if part not in forms and (form := part.least(min(room, most(part)))):
                forms[part] = form
                room -= form.tokens
        sharing = sorted((p for p in level if p in forms), key=lambda p: most(p) - held(p))
        for number, part in enumerate(sharing):
            room -= grow(part, room // (len(sharing) - number))
    for part in level:
        room -= grow(part, room)
    return room
