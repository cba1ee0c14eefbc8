"""What a `StageAdapter`'s calls share: the turn counter, the path of frames, and the context."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from ttgraph.context import Frame, Priority, Scope, Shared
from ttgraph.errors import InputError

_COMPLEXITIES = ("low", "medium", "high")


@dataclass
class _Context:
    values: dict[str, Any] = field(default_factory=dict)
    tt: dict[str, Any] = field(default_factory=dict)
    history: list[BaseMessage] = field(default_factory=list)
    """Each earlier call's wording and its folded result."""


class Chain:
    """Calls that overlap in time are siblings. Each user has a context of their own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._turn = 0
        self.reset()

    def reset(self) -> None:
        with self._lock:
            self._last: Frame | None = None
            self._contexts: defaultdict[str, _Context] = defaultdict(_Context)

    def open(self, stage: str, user: str, given: Mapping[str, Any]) -> tuple[Frame, Shared]:
        tt = _checked(given.get("tt") or {})
        with self._lock:
            context, last = self._contexts[user], self._last
            context.values |= {name: value for name, value in given.items() if name != "tt"}
            hints = {**context.tt.get("priority_hints", {}), **tt.get("priority_hints", {})}
            context.tt |= {**tt, "priority_hints": hints}
            self._turn += 1
            frame = Frame(
                f"{stage}:{self._turn}",
                stage,
                self._turn,
                depth=last.depth + 1 if last else 1,
                parent=last.id if last else None,
                task_type=context.tt.get("task_type", stage),
                complexity=context.tt.get("complexity", "medium"),
                hints=hints,
            )
            return frame, Shared(tuple(context.history), values=dict(context.values))

    def close(self, scope: Scope, user: str, wording: str, folded: str) -> int:
        """Fold a finished call into the context, and return the turn of its last frame."""
        with self._lock:
            self._last = scope.frame
            self._turn += len(scope.frames)
            if folded:
                self._contexts[user].history += [HumanMessage(wording), AIMessage(folded)]
            return self._turn if scope.frames else scope.frame.turn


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
