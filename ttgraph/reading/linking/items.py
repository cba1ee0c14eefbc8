"""The pieces that a request is read into, and the patterns that combine them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ttgraph.plans import Condition, Derived, Group, Measure, Span
from ttgraph.reading.fragment import Test
from ttgraph.semantics import Ref

UNPLACED = ("unknown", "text", "deed")
"""Kinds that mean nothing unless a rule finds a use for them."""


@dataclass(frozen=True)
class Item:
    """Some words and one meaning of theirs."""

    kind: str
    """A tag of the grammar; or `table`, `column`, `measure`, `value`, `number`, `period`, `text`,
    `param` or `unknown`; or what rules make of those, such as `cond`, `rank` and `group`."""
    start: int = 0
    end: int = 0
    text: str = ""
    args: tuple[str, ...] = ()
    """What follows the tag in the grammar file."""
    cost: float = 0.0
    """How far-fetched this meaning is."""
    ref: Ref = field(default_factory=Ref)
    derived: Derived | None = None
    """For a column or a group that is worked out, such as the weekday."""
    tables: tuple[str, ...] = ()
    owner: str = ""
    """The table that was named together with a column or a value."""
    via: tuple[str, ...] = ()
    values: tuple[Any, ...] = ()
    filter: Condition | None = None
    measure: Measure | None = None
    namesake: Measure | None = None
    """Of a table: the metric that has the same name."""
    test: Test | None = None
    spans: tuple[Span, ...] = ()
    """A period, and for a range its two ends after it."""
    descending: bool = False
    limit: int | None = None
    flags: frozenset[str] = frozenset()
    """Such as `plural`, `verb`, `definite` or `money`."""

    def but(self, **changes: Any) -> "Item":
        return replace(self, **changes)

    def flagged(self, *flags: str) -> "Item":
        return replace(self, flags=self.flags | set(flags))

    @property
    def group(self) -> Group:
        return self.derived or self.ref

    def arg(self, position: int = 0) -> str:
        return self.args[position] if position < len(self.args) else ""


class Match:
    """The items that a pattern matched, by the names in it, and those around them."""

    def __init__(self, items: Sequence[Item], found: re.Match[str]) -> None:
        self._items = items
        self._found = found
        self.before = items[: found.start()]
        self.items = items[found.start() : found.end()]
        self.after = items[found.end() :]

    def all(self, name: str) -> list[Item]:
        if name not in self._found.re.groupindex:
            return []
        return list(self._items[self._found.start(name) : self._found.end(name)])

    def __getitem__(self, name: str) -> Item:
        return self.all(name)[0]

    def get(self, name: str) -> Item | None:
        return next(iter(self.all(name)), None)

    def has(self, *kinds: str) -> bool:
        return any(item.kind in kinds for item in self.items)

    def follows(self, *kinds: str) -> bool:
        return (self.before[-1].kind if self.before else "start") in kinds

    def precedes(self, *kinds: str) -> bool:
        return (self.after[0].kind if self.after else "end") in kinds

    def made(self, kind: str, like: Item | None = None, **fields: Any) -> Item:
        """A new item in the place of all that matched."""
        via = tuple(name for item in self.items for name in item.via)
        text = " ".join(item.text for item in self.items)
        place = {"start": self.items[0].start, "end": self.items[-1].end, "text": text, "via": via}
        return replace(like or Item(kind), kind=kind, **{**place, **fields})


Action = Callable[[Any, Match], Sequence[Item] | None]
Rule = tuple[str, Action]


def rule(rules: list[Rule], *patterns: str) -> Callable[[Action], Action]:
    """Adds a rule. Its action returns the items that replace the match, or None to leave it.

    A pattern is a regular expression over kinds, in which `name=kind` and `name=(...)` capture.
    """

    def register(action: Action) -> Action:
        rules.extend((pattern, action) for pattern in patterns)
        return action

    return register


def _letter(kind: str) -> str:
    return chr(0x100 + int.from_bytes(kind.encode()) % 50_021)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    named = re.sub(r"(\w+)=([a-z_]+[?*+]?)", r"\1=(\2)", pattern)
    parts = re.sub(
        r"(\w+)=\(|([a-z_]+)|\s+",
        lambda found: f"(?P<{found[1]}>" if found[1] else _letter(found[2]) if found[2] else "",
        named,
    )
    return re.compile(parts)


def rewrite(context: Any, rules: Sequence[Rule], items: list[Item]) -> list[Item]:
    """Applies each rule in turn, from left to right."""
    letters = "".join(_letter(item.kind) for item in items)
    for pattern, action in rules:
        at = 0
        while at < len(items) and (found := _compiled(pattern).search(letters, at)):
            made = action(context, Match(items, found))
            at = found.start() + 1
            if made is not None:
                at -= len(made) < found.end() - found.start()
                items = [*items[: found.start()], *made, *items[found.end() :]]
                letters = "".join(_letter(item.kind) for item in items)
    return items
