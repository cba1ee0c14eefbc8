"""A follow-up and the answer before it, while the one is being laid over the other."""

from ttgraph.plans import (
    Occasion,
)
from ttgraph.reading.conditions import (
    rivals,
)
from ttgraph.reading.followups.removals import aligned
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.measures import (
    are_events,
)
from ttgraph.reading.topic import Topic
from ttgraph.semantics import Ref, Schema


class Edit:
    """`before` is the answer before the last, for "both" and "the difference"."""

    def __init__(
        self,
        old: Fragment,
        said: Fragment,
        topic: Topic,
        before: Fragment | None,
        schema: Schema,
        occasion: Occasion,
    ) -> None:
        self.first = self.old = old
        self.new = said.but(conditions=aligned(said.conditions, old, schema))
        self.cues, self.topic, self.before = said.cues, topic, before
        self.schema, self.occasion = schema, occasion
        self.context = Context(schema, occasion, chinese=False, partial=True)
        beside = "beside" in said.cues and said.measures
        self.adds = bool("add" in said.cues or beside) and "instead" not in said.cues
        self.of_them = bool(said.pointer and said.pointer.which == "many")

    def asks_for_names(self) -> bool:
        """Whether it lists something else about the same rows, as "their cities" does."""
        new, of_a_row = self.new, self.first.groups and not self.old.groups
        if not new.groups or new.groups != new.nouns or new.order or new.figures or new.function:
            return False
        if not self.first.groups and self.old.measures and of_kind(new.words, "which"):
            return False  # After a count, "which clients were they from?" breaks it down.
        is_measured = any(
            isinstance(g, Ref) and g.table and not g.column and are_events(self.schema, g)
            for g in new.groups
        )
        return (
            bool(of_a_row or (new.pointer and new.pointer.which != "that"))
            and not self.old.limit
            and not is_measured
        )


def values_apart(one: Fragment, other: Fragment) -> bool:
    """Whether they differ only in the value of one thing."""
    changed = set(one.conditions) ^ set(other.conditions)
    return (
        one.but(conditions=()) == other.but(conditions=())
        and len(changed) == 2
        and rivals(*changed)
    )
