"""Which earlier question a follow-up builds on."""

from collections.abc import Sequence

from ttgraph.conversation.following.wording import FILE, Wording
from ttgraph.conversation.topic import Topic
from ttgraph.language import expression, keywords
from ttgraph.plans.plan import Plan
from ttgraph.reading import edits
from ttgraph.semantics import Node

_FORMS = {"share", "comparison"}


def open_topic(topics: Sequence[Topic], wording: Wording) -> Topic:
    """The last topic, answered or not. Only a second try at a value looks past a failure."""
    last = topics[-1]
    if last.answered or len(topics) == 1:
        return last
    failed = Wording(last.text, wording.reader)
    was_a_value = failed.find("loose_ties") and failed.read(None).plan == Plan()
    said = wording.read(None).plan
    is_a_value = said.filters and said == Plan(filters=said.filters, via=said.via)
    return topics[-2] if was_a_value and is_a_value and not wording.says("adding") else last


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
