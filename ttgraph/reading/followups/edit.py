"""A follow-up and the answer before it, while the one is being laid over the other."""

from collections.abc import Sequence

from ttgraph.plans import Group, Occasion, home_of
from ttgraph.reading.conditions import rivals, subject
from ttgraph.reading.followups.removals import aligned
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.linking.values import FEW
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
        if sorts_the_events(self.old, new.groups, self.schema):
            return False
        is_measured = any(
            isinstance(g, Ref) and g.table and not g.column and are_events(self.schema, g)
            for g in new.groups
        )
        return (
            bool(of_a_row or (new.pointer and new.pointer.which != "that"))
            and not self.old.limit
            and not is_measured
        )


def sorts_the_events(old: Fragment, groups: Sequence[Group], schema: Schema) -> bool:
    """After a figure over some events, "what were the reasons?" breaks it down."""
    column = schema.plain(groups[0]) if len(groups) == 1 and isinstance(groups[0], Ref) else None
    if not column or not old.measures or column[0] != home_of(schema, old.measures[0]):
        return False
    is_one_row = any(subject(each) == Ref(table=column[0]) for each in old.conditions)
    is_a_kind = schema.column(*column).kind == "text" and len(schema.sample(*column).values) <= FEW
    is_a_kind = is_a_kind and not schema.times.form(*column)
    return is_a_kind and schema.times.has(column[0]) and not is_one_row


def values_apart(one: Fragment, other: Fragment) -> bool:
    """Whether they differ only in the value of one thing."""
    changed = set(one.conditions) ^ set(other.conditions)
    return (
        one.but(conditions=()) == other.but(conditions=())
        and len(changed) == 2
        and rivals(*changed)
    )
