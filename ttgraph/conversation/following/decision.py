"""Whether a message builds on an earlier question, stands alone, or may do either."""

from collections.abc import Sequence
from dataclasses import replace

from ttgraph.conversation.following.editor import Editor
from ttgraph.conversation.following.topics import named_topic, open_topic
from ttgraph.conversation.following.wording import FILE, Wording, is_filler
from ttgraph.conversation.state import Detection
from ttgraph.conversation.topic import Topic
from ttgraph.language import expression, language_of, load, pattern
from ttgraph.plans import Declined, Query, bind, home_of, read_back
from ttgraph.plans.plan import Plan
from ttgraph.reading import Fragment, Reader, Request, Unclear, is_clean

SURE = 0.85
"""A change of subject this sure outweighs an opening "and" or "what about"."""


class Following:
    """One message, beside the questions asked before it."""

    def __init__(
        self, text: str, detection: Detection, topics: Sequence[Topic], reader: Reader
    ) -> None:
        self._text, self._detection, self._topics, self._reader = text, detection, topics, reader
        self._wording = Wording(text, reader)

    def outcome(self, ask_below: float) -> Query | Declined | None:
        """As for `follow_up`."""
        wording, detection = self._wording, self._detection
        goes_on = detection.state == "continuation"
        if wording.take(wording.find("back")):
            if named := named_topic(self._topics, wording):
                return self._edit(named, may_repeat=True)
            if wording.find("topic_named"):
                return None
        if not goes_on and detection.detected_by in ("keyword_high", "greeting"):
            return None
        topic, alone = open_topic(self._topics, wording), wording.read(None)
        is_vague = is_filler(wording.rest, "one_total", "vague")
        is_whole = (
            not is_vague
            and is_clean(alone)
            and bool(alone.plan.measures or self._is_listing(alone.plan))
        )
        if self._is_tied(is_whole, alone.plan):
            return self._edit(topic, may_repeat=wording.says("repeating"))
        if is_whole:
            return self._if_in_doubt(topic, alone.plan, ask_below)
        if (alone.plan.measures and not is_vague) or (not goes_on and not is_clean(alone)):
            return None
        # With nothing to tie them, words that make no edit are a question of their own.
        edited = self._edit(topic)
        if isinstance(edited, Query):
            return edited if edited.plan != topic.plan or edited.kind == "chart" else None
        is_new = edited.unplaced or not is_clean(alone) or (not goes_on and topic.answered)
        return None if is_new else edited

    def _is_listing(self, plan: Plan) -> bool:
        sized = plan.filters and any(map(self._reader.planner.schema.is_quantity, plan.groups))
        asks = sized or self._wording.says("whole_question")
        return bool(plan.groups and asks and self._alone())

    def _is_tied(self, is_whole: bool, alone: Plan) -> bool:
        """Whether some word makes the message depend on the last question."""
        wording = self._wording
        forms = map(wording.find, ("row", "largest_row", "smallest_row", "tie_forms", "relabelled"))
        ties = [pattern("ties", FILE).search(wording.said), *forms]
        if starts := [tie.start() for tie in ties if tie]:
            return not (is_whole and self._asks_before(min(starts)))
        if owner := pattern("possessives", FILE).search(wording.said):
            # "Top artists, with their units" names what "their" stands for.
            return not wording.read(None, wording.said[: owner.start()]).plan.groups
        sure = self._detection.state != "continuation" and self._detection.confidence >= SURE
        if is_whole and (sure or wording.says("standing")):
            return False
        says_little = not is_whole or _is_a_bare_measure(alone)
        return bool(wording.find("loose_ties") or (says_little and wording.find("elliptic")))

    def _asks_before(self, tie: int) -> bool:
        """Whether an earlier clause is a request of its own, to which the tie then points."""
        said = self._wording.said
        breaks = list(expression("clause_break", FILE).finditer(said, 1, tie))
        query = self._alone(said[: breaks[-1].start()]) if breaks else None
        return query is not None and bool(Plan.model_validate(query.plan).groups)

    def _edit(self, topic: Topic, *, may_repeat: bool = False) -> Query | Declined:
        if not topic.answered:
            return Declined(self._reason("unanswered"), final=True)
        if topic.plan is None:
            return Declined(self._reason("no_plan"))
        is_last = topic is self._topics[-1] and len(self._topics) > 1
        editor = Editor(topic, self._wording, self._topics[-2].plan if is_last else None)
        try:
            plan = editor.edited()
        except Unclear as unclear:
            return unclear.declined
        says_nothing = editor.said in (Fragment(), Fragment(aggregate="sum"))
        if plan == editor.old and says_nothing and not may_repeat:
            return Declined(self._reason("no_change"))
        query = self._reader.planner.compile(plan, self._reader.occasion, language_of(self._text))
        return query if isinstance(query, Declined) else replace(query, kind=editor.said.kind)

    def _alone(self, text: str | None = None) -> Query | None:
        request = Request("alone", text or self._text)
        found = self._reader.planner.plan(request, self._reader.occasion)
        return found if isinstance(found, Query) else None

    def _if_in_doubt(self, topic: Topic, alone: Plan, ask_below: float) -> Query | Declined | None:
        """A bare measure may be meant for the last question's period and filters, or for all."""
        old, wording = Plan.model_validate(topic.plan or {}), self._wording
        if not _is_a_bare_measure(alone) or not (old.filters or old.period):
            return None
        if wording.says("standing") or not self._is_about_events(alone):
            return None
        own, edited = self._alone(), self._edit(topic)
        if not own or not isinstance(edited, Query):
            return None
        # That the subject goes on does not say that "what is the average?" keeps a past period.
        is_sure = self._detection.confidence >= ask_below
        if is_sure and self._detection.state != "continuation":
            return None
        if is_sure and not (old.period and wording.says("present_tense")):
            return edited
        occasion = self._reader.occasion
        return Declined(
            self._reason("in_doubt"),
            readings=tuple(read_back(query, bind(query, occasion, {})) for query in (edited, own)),
            plans=(edited.plan or {}, own.plan or {}),
            final=True,
        )

    def _is_about_events(self, plan: Plan) -> bool:
        planner = self._reader.planner
        return planner.event_time(home_of(planner.schema, plan.measures[0])) is not None

    def _reason(self, name: str) -> str:
        reason: str = load(FILE)["reasons"][name][language_of(self._text)]
        return reason


def _is_a_bare_measure(plan: Plan) -> bool:
    return bool(plan.measures) and plan == Plan(measures=plan.measures, via=plan.via)
