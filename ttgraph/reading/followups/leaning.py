"""Signs that a message which could be read alone is about the last answer, or is not."""

from itertools import pairwise

from ttgraph.plans import home_of
from ttgraph.reading.conditions import same_thing
from ttgraph.reading.followups.edit import sorts_the_events
from ttgraph.reading.followups.shape import is_a_question
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.topic import Topic
from ttgraph.semantics import Ref, Schema

_ELLIPTIC = {"loose", "only", "instead", "add", "tie", "same_period"}
"""Cues with which even a full question may do so."""


def leans_on(old: Fragment | None, alone: Fragment, schema: Schema) -> bool:
    """Whether it is about `old`, though no word of it says so."""
    if _asks_which(old, alone, schema):
        return True
    return old is not None and (_picks_a_row(old, alone) or _names_a_part(old, alone))


def changes_the_subject(
    said: Fragment, old: Fragment | None, alone: Fragment | None, schema: Schema
) -> bool:
    """Whether it is a full question on other rows, though some word of it might tie it."""
    opens = of_kind(said.words[:1], "and", "by", "not", "no", "drop")
    points = said.pointer and not (alone and said.pointer.which != "many")
    if said.cues & _ELLIPTIC or opens or points or not is_a_question(said.words):
        return False
    if said.period and said.conditions and (said.figures or said.tests or said.order):
        return True
    named = of_kind(said.words, "table")
    if not old or not named or (said.order and not said.period) or said.figure.show:
        return False
    rows = [home_of(schema, measure) for measure in old.measures]
    rows += [t for ref in old.groups if isinstance(ref, Ref) for t in schema.tables_of(ref)]
    return not any(schema.joins.is_above(named[0].ref.table, table) for table in rows)


def is_its_own_question(said: Fragment, old: Fragment | None) -> bool:
    """Whether it is a question of its own, which no edit may answer in another's place."""
    ranks = said.order or said.tests
    if not is_a_question(said.words):
        return False
    counts = said.function and said.period and said.conditions
    # With a period of its own, "who was the best customer" may not keep the last filters.
    is_dated = ranks and said.period and old and (old.conditions or not said.groups)
    is_dated = is_dated and "whether" not in said.cues
    names = (said.nouns and not ranks) or (of_kind(said.words, "who", "when") and not ranks)
    is_named = said.period or said.conditions or of_kind(said.words, "measure", "table", "column")
    return bool((said.measures and is_named) or counts or is_dated or names)


def _picks_a_row(old: Fragment, alone: Fragment) -> bool:
    """After revenue by store, "which store has the lowest revenue?" is about that table."""
    if not alone.limit or alone.period or alone.conditions or not alone.groups:
        return False
    is_same = alone.measures == old.measures and (
        same_thing(alone.groups[0], old.groups[0])
        if old.groups
        else bool(of_kind(alone.words, "deed"))
    )
    return is_same and not of_kind(alone.words, "overall", "all", "ever")


def _asks_which(old: Fragment | None, alone: Fragment, schema: Schema) -> bool:
    """Whether it names only a kind, as "for what reasons?" does, and so asks of the last."""
    if alone.figures or alone.conditions or alone.period or alone.order or not alone.groups:
        return False
    if of_kind(alone.words[:1], "prep"):
        return True
    is_of_all = of_kind(alone.words, "list", "all", "distinct", "have")
    return bool(old and not is_of_all and sorts_the_events(old, alone.groups, schema))


def _names_a_part(old: Fragment, alone: Fragment) -> bool:
    """After faults by kind, "the leaks" are those of that answer, and so is "the" figure."""
    if alone.period or not alone.measures:
        return False
    definite = [b for a, b in pairwise(alone.words) if a.kind == "the"]
    splits = of_kind(alone.words[:1], "breaking", "spread")
    return any(
        item.ref in old.groups if item.kind == "value" else splits and item.measure in old.measures
        for item in definite
    )


def ranks_by_the_unanswered(topic: Topic, alone: Fragment) -> bool:
    """After a question on debts that got no answer, "the worst customers" are the debtors."""
    is_vague = any("merit" in item.flags for item in alone.words)
    says_more = alone.period or of_kind(alone.words, "measure", "basis", "by")
    return not topic.answered and is_vague and not says_more
