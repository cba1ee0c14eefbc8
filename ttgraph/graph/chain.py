"""What a `StageAdapter`'s calls share: the turn counter, the path of frames, and the context."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from ttgraph.context import Frame, Priority, Scope, Shared, frame_below
from ttgraph.errors import InputError

_COMPLEXITIES = ("low", "medium", "high")
_ROOT = Frame("root", "root", turn=0, depth=0)


@dataclass
class _Context:
    values: dict[str, Any] = field(default_factory=dict)
    tt: dict[str, Any] = field(default_factory=dict)
    history: list[BaseMessage] = field(default_factory=list)
    """Each earlier call's wording and its folded result."""
    last: Frame = _ROOT
    """The frame of the last call that returned."""


class Chain:
    """Calls that overlap in time are siblings. Each user has a path and a context of their own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._turn = 0
        self.reset()

    def reset(self) -> None:
        with self._lock:
            self._contexts: defaultdict[str, _Context] = defaultdict(_Context)

    def open(self, stage: str, user: str, given: Mapping[str, Any]) -> tuple[Frame, Shared]:
        """The frame that a call opens below, which holds the call's hints, and its context."""
        tt = _checked(given.get("tt") or {})
        with self._lock:
            context = self._contexts[user]
            context.values |= {name: value for name, value in given.items() if name != "tt"}
            hints = {**context.tt.get("priority_hints", {}), **tt.get("priority_hints", {})}
            context.tt |= {**tt, "priority_hints": hints}
            parent = replace(
                context.last,
                turn=self._turn,
                task_type=context.tt.get("task_type", stage),
                complexity=context.tt.get("complexity", "medium"),
                hints=hints,
            )
            self._turn += 1
            return parent, Shared(tuple(context.history), values=dict(context.values))

    def close(self, scope: Scope, stage: str, user: str, wording: str, folded: str) -> int:
        """Fold a finished call into the context, and return the turn of its last frame."""
        frame, further = frame_below(scope.frame, stage, scope.frame.turn + 1), scope.frames[1:]
        with self._lock:
            self._contexts[user].last = frame
            self._turn += len(further)
            if folded:
                self._contexts[user].history += [HumanMessage(wording), AIMessage(folded)]
            return self._turn if further else frame.turn


def _checked(tt: object) -> dict[str, Any]:
    hints = tt.get("priority_hints", {}) if isinstance(tt, Mapping) else None
    if not isinstance(tt, Mapping) or not isinstance(hints, Mapping):
        raise InputError(
            'The context\'s "tt" cannot be read.', 'Write {"priority_hints": {"history": "HIGH"}}.'
        )
    if "complexity" in tt:
        tt = {**tt, "complexity": str(tt["complexity"] or "medium").lower()}
    if tt.get("complexity", "medium") not in _COMPLEXITIES:
        raise InputError(
            f"There is no complexity {tt['complexity']!r}.", f"Use {', '.join(_COMPLEXITIES)}."
        )
    return {**tt, "priority_hints": {name: Priority.of(hint).name for name, hint in hints.items()}}
