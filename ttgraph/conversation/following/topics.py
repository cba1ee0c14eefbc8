"""Which earlier question a follow-up builds on."""

from collections.abc import Sequence

from ttgraph.conversation.following.wording import FILE, Wording
from ttgraph.conversation.followup import Topic
from ttgraph.language.phrases import expression
from ttgraph.language.text import keywords
from ttgraph.sql.leaning import edits
from ttgraph.sql.planner.plan import Node, Plan

ROW_FORMS = ("row", "largest_row", "smallest_row")
_FORMS = {"share", "comparison"}


def open_topic(topics: Sequence[Topic], wording: Wording) -> Topic:
    """The last topic. A follow-up that failed leaves it open; a new question that failed does not.

    A row can only be one that was shown, so a reference to one looks past any failure.
    """
    to_a_row = any(map(wording.find, ROW_FORMS))
    for topic in reversed(topics):
        if topic.answered or not (
            to_a_row or _was_a_follow_up(Wording(topic.text, wording.reader))
        ):
            return topic
    return topics[-1]


def _was_a_follow_up(failed: Wording) -> bool:
    forms = (*ROW_FORMS, "tie_forms", "loose_ties", "elliptic")
    return failed.says("ties") or failed.says("possessives") or any(map(failed.find, forms))


def named_topic(topics: Sequence[Topic], wording: Wording) -> Topic | None:
    """The topic of "back to Peru's orders, what about 2024?". The words that name it are taken."""
    answered = [topic for topic in topics if topic.answered]
    if answered and wording.take_words("first_topic"):
        return answered[0]
    clauses = expression("topic_named", FILE).match(wording.rest.strip())
    naming = clauses["topic"] if clauses else wording.rest
    named = wording.read(None, naming).plan
    parts, said = _parts(named), set(keywords(naming))

    def fit(topic: Topic) -> tuple[float, bool]:
        # Later turns on a topic have lost the words that opened it, but not its plan.
        own = _parts(Plan.model_validate(topic.plan or {}))
        shared = len(parts & own) or len(said & set(keywords(topic.text))) / 100
        return shared, not own & _FORMS - parts

    best = max(reversed(answered), key=fit, default=None)
    if best is None or not fit(best)[0]:
        return None
    known = _parts(Plan.model_validate(best.plan or {}))
    values = {str(value) for condition in named.filters for value in condition.values}
    if clauses and not values <= known:
        return None  # That topic is no longer kept.
    if clauses and not named.period and parts <= known:
        wording.rest = clauses["edit"]
    return best


def _parts(plan: Plan) -> set[Node | str]:
    """What a plan is about, in pieces that another mention of it would share."""
    values = {str(value) for condition in edits.conditions(plan) for value in condition.values}
    forms = {name for name in _FORMS if getattr(plan, name)}
    return {*(measure.of for measure in plan.measures), *plan.groups, *values, *forms}
