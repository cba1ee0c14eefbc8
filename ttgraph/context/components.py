"""The parts of a prompt. Each brings its own way to shrink."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import IntEnum
from typing import Any

from ttgraph.context.excerpts import Count, excerpt, fold, largest
from ttgraph.context.frames import Frame, Priority
from ttgraph.settings import ContextSettings

_ROWS_SHOWN = 20
_CELL_LENGTH = 80


class Place(IntEnum):
    """Where a component stands. The order serves the model server's prefix cache."""

    PREFIX = 0
    """The same in every call of a stage: the system message, before the history."""
    CALL = 1
    """Changes from call to call: after the history."""
    TASK = 2
    """The request itself: last, and what recall and excerpts are chosen by."""


@dataclass(frozen=True)
class Component:
    """One part of a prompt."""

    name: str
    """What hints and records call it."""
    priority: Priority
    """Its claim to room."""
    text: str
    """Its whole form."""
    shorter: Sequence[str] = ()
    """Shorter forms, longest first."""
    place: Place = Place.CALL
    """Its place in the prompt. Components of one place keep the order they were given in."""
    shrink: Callable[[int, Count], str] | None = None
    """Given tokens and a counter, a form that fits or an empty text; tried after `shorter`."""
    adapt: Callable[[Frame, ContextSettings], "Component"] | None = None
    """The component to use in its stead, in a given frame."""

    def within(self, budget: int, count: Count) -> str:
        """Its longest form of at most `budget` tokens, or an empty text."""
        for form in (self.text, *self.shorter):
            if count(form) <= budget:
                return form
        form = self.shrink(budget, count) if self.shrink and budget > 0 else ""
        return form if count(form) <= budget else ""

    @staticmethod
    def instructions(text: str, name: str = "instructions") -> "Component":
        """Base instructions: first, and never cut."""
        return Component(name, Priority.CRITICAL, text, place=Place.PREFIX)

    @staticmethod
    def task(text: str, name: str = "task") -> "Component":
        """The request: last, and never cut."""
        return Component(name, Priority.CRITICAL, text, place=Place.TASK)

    @staticmethod
    def guidance(
        text: str,
        short: str = "",
        *,
        by_task_type: Mapping[str, str] | None = None,
        name: str = "guidance",
    ) -> "Component":
        """Guidelines. A frame's task type adds its own, and a deep frame gets only `short`."""
        plain = Component(name, Priority.MEDIUM, text, (short,), Place.PREFIX)

        def adapt(frame: Frame, settings: ContextSettings) -> Component:
            if short and settings.deep_short_guidance and frame.depth > settings.shallow_depth:
                return replace(plain, text=short)
            own = (by_task_type or {}).get(frame.task_type)
            return replace(plain, text=f"{text}\n{own}", shorter=(text, short)) if own else plain

        return replace(plain, adapt=adapt)

    @staticmethod
    def examples(
        examples: Sequence[str],
        heading: str = "Examples:",
        *,
        place: Place = Place.CALL,
        name: str = "examples",
    ) -> "Component":
        """Examples, best first. A frame's complexity sets how many; they leave from the end."""

        def first(number: int) -> Component:
            sizes = range(min(number, len(examples)), 0, -1)
            forms = ["\n".join(filter(None, [heading, *examples[:size]])) for size in sizes]
            return Component(name, Priority.MEDIUM, forms[0] if forms else "", forms[1:], place)

        def adapt(frame: Frame, settings: ContextSettings) -> Component:
            return first(settings.examples.get(frame.complexity, len(examples)))

        whole = "\n".join(filter(None, [heading, *examples])) if examples else ""
        return Component(name, Priority.MEDIUM, whole, place=place, adapt=adapt)

    @staticmethod
    def result(
        columns: Sequence[str],
        rows: Sequence[Sequence[Any]],
        *,
        row_count: int | None = None,
        totals: Mapping[str, Any] | None = None,
        priority: Priority = Priority.HIGH,
        name: str = "result",
    ) -> "Component":
        """Rows that shrink to their head and their `totals`, which are given by column."""

        def shown(number: int) -> str:
            return table_text(columns, rows, number, row_count=row_count, totals=totals)

        def shrink(budget: int, count: Count) -> str:
            return shown(largest(_ROWS_SHOWN, lambda number: count(shown(number)) <= budget))

        return Component(name, priority, shown(_ROWS_SHOWN), shrink=shrink)

    @staticmethod
    def passage(
        name: str, text: str, priority: Priority = Priority.MEDIUM, *, about: str = ""
    ) -> "Component":
        """Any long text, which shrinks to its head and the parts that bear on `about`."""

        def shrink(budget: int, count: Count) -> str:
            return fold(text, budget, task=about, count=count)

        return Component(name, priority, text, shrink=shrink)

    @staticmethod
    def lines(name: str, text: str, priority: Priority = Priority.MEDIUM) -> "Component":
        """Lines, best first, which leave whole from the end."""
        lines = text.splitlines()

        def shrink(budget: int, count: Count) -> str:
            kept = largest(len(lines), lambda n: count("\n".join(lines[:n])) <= budget)
            # A heading says nothing without a line under it.
            kept -= 0 < kept < len(lines) and lines[kept - 1].endswith((":", "："))
            return "\n".join(lines[:kept]) or excerpt(text, budget, count)

        return Component(name, priority, text, shrink=shrink)


def table_text(
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    head: int = 5,
    *,
    row_count: int | None = None,
    totals: Mapping[str, Any] | None = None,
) -> str:
    """A result as a model reads it: `head` rows, how many there are in all, and their totals."""
    lines = [" | ".join(map(_cell, row)) for row in (columns, *rows[:head])]
    size = row_count or len(rows)
    if size > len(lines) - 1:
        lines.append(f"({len(lines) - 1} of {size:,} rows shown)")
    elif not size:
        lines.append("(no rows)")
    if totals:
        lines.append("Totals: " + ", ".join(f"{k} {_cell(v)}" for k, v in totals.items()))
    return "\n".join(lines)


def _cell(value: Any) -> str:
    if isinstance(value, float | Decimal):
        # Fourteen digits drop the noise of binary sums and keep every cent.
        return f"{float(value):.14g}"
    text = "" if value is None else " ".join(str(value).split())
    return text if len(text) <= _CELL_LENGTH else f"{text[:_CELL_LENGTH]}…"
