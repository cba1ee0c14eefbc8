"""Whether a message builds on an earlier question, and on which."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ttgraph.conversation.following.editor import Editor
from ttgraph.conversation.following.wording import FILE, Wording
from ttgraph.conversation.followup import Topic
from ttgraph.conversation.state import Detection
from ttgraph.language.phrases import expression, pattern
from ttgraph.language.text import keywords, language_of
from ttgraph.language.wordlists import load
from ttgraph.sql.binding import bind, read_back
from ttgraph.sql.leaning import edits
from ttgraph.sql.leaning.findings import Unclear
from ttgraph.sql.leaning.reader import Reader, is_clean
from ttgraph.sql.planner.findings import Fragment
from ttgraph.sql.planner.plan import Node, Plan
from ttgraph.sql.query import Declined, Occasion, Query, Request

if TYPE_CHECKING:
    from ttgraph.sql.planner.planner import Planner


SURE = 0.85
"""A change of subject this sure outweighs an opening "and" or "what about"."""
_TYING_FORMS = ("row", "largest_row", "smallest_row", "tie_forms")
_FORMS = {"share", "comparison"}


class Following:
    """One message, beside the questions answered before it."""

    def __init__(
        self,
        text: str,
        detection: Detection,
        topics: Sequence[Topic],
        planner: "Planner",
        occasion: Occasion,
    ) -> None:
        self._text, self._detection, self._topics = text, detection, topics
        self._reader = Reader(planner, occasion)
        self._wording = Wording(text, self._reader)

    def outcome(self, ask_below: float) -> Query | Declined | None:
        """As for `follow_up`."""
        wording, detection = self._wording, self._detection
        if wording.says("back"):
            return self._taken_up_again()
        if detection.state != "continuation" and detection.detected_by in (
            "keyword_high",
            "greeting",
        ):
            return self._afresh()
        topic, alone = self._last_topic(), wording.read(None)
        is_whole = is_clean(alone) and bool(alone.plan.measures or self._is_listing(alone.plan))
        if self._is_tied(is_whole):
            return self._edit(topic)
        if is_whole:
            return self._if_in_doubt(topic, alone.plan, ask_below)
        if alone.plan.measures or (detection.state != "continuation" and not is_clean(alone)):
            return None
        edited = self._edit(topic)
        return None if isinstance(edited, Declined) and self._alone() else edited

    def _last_topic(self) -> Topic:
        """A follow-up that failed leaves its topic open; a new question that failed closes it."""
        for topic in reversed(self._topics):
            wording = Wording(topic.text, self._reader)
            is_tied = wording.says("ties") or any(map(wording.find, (*_TYING_FORMS, "loose_ties")))
            if topic.answered or not is_tied:
                return topic
        return self._topics[-1]

    def _is_listing(self, plan: Plan) -> bool:
        is_asked = pattern("whole_question", FILE).search(self._wording.said)
        return bool(plan.groups and is_asked and self._alone())

    def _is_tied(self, is_whole: bool) -> bool:
        """Whether some word makes the message depend on the last question."""
        wording = self._wording
        ties = [pattern("ties", FILE).search(wording.said), *map(wording.find, _TYING_FORMS)]
        if starts := [tie.start() for tie in ties if tie]:
            return not (is_whole and self._asks_before(min(starts)))
        if owner := pattern("possessives", FILE).search(wording.said):
            # "Top artists, with their units" names what "their" stands for.
            return not wording.read(None, wording.said[: owner.start()]).plan.groups
        sure = self._detection.state != "continuation" and self._detection.confidence >= SURE
        if is_whole and (sure or wording.says("standing")):
            return False
        return wording.find("loose_ties") is not None

    def _asks_before(self, tie: int) -> bool:
        """Whether an earlier clause is a request of its own, to which the tie then points."""
        breaks = list(expression("clause_break", FILE).finditer(self._wording.said, 0, tie))
        query = self._alone(self._wording.said[: breaks[-1].start()] or "?") if breaks else None
        return query is not None and bool(Plan.model_validate(query.plan).groups)

    def _edit(self, topic: Topic) -> Query | Declined:
        if not topic.answered:
            reason = "This builds on a question that was not answered. Ask the whole question."
            return Declined(reason, final=True)
        if topic.plan is None:
            return Declined(
                "This builds on the last answer, which the planner did not make. "
                "Ask the whole question."
            )
        editor = Editor(topic, self._wording)
        try:
            plan = editor.edited()
        except Unclear as unclear:
            return unclear.declined
        repeats = self._wording.says("back") or self._wording.says("repeating")
        if (
            plan == editor.old
            and editor.said in (Fragment(), Fragment(aggregate="sum"))
            and not repeats
        ):
            return Declined("It is not clear what to change. Ask the whole question.")
        query = self._reader.planner.compile(plan, self._reader.occasion, language_of(self._text))
        return (
            replace(query, kind=editor.said.kind or query.kind)
            if isinstance(query, Query)
            else query
        )

    def _alone(self, text: str | None = None) -> Query | None:
        found = self._reader.planner.plan(
            Request("alone", text or self._text), self._reader.occasion
        )
        return found if isinstance(found, Query) else None

    def _afresh(self) -> Query | None:
        """Nothing carries over. The cue itself is no part of the question."""
        text = self._wording.said
        for cues in ("strong_cues", "restart_cues", "greetings"):
            if found := pattern(cues).search(text):
                text = pattern("soft_cues").sub(
                    "", text[found.end() :].lstrip(" ,，:：.。!！"), count=1
                )
                return None if self._alone() else self._alone(text.lstrip(" ,，"))
        return None

    def _taken_up_again(self) -> Query | Declined | None:
        """ "Back to Peru's orders, what about 2024?" edits the topic that its words best match."""
        wording = self._wording
        wording.take_words("back")
        named = expression("topic_named", FILE).match(wording.rest.strip())
        naming = named["topic"] if named else wording.rest
        parts, said = _parts(wording.read(None, naming).plan), set(keywords(naming))
        scores = [
            (
                len(parts & _parts(Plan.model_validate(t.plan or {}))),
                len(said & set(keywords(t.text))),
            )
            for t in self._topics
        ]
        if max(scores) == (0, 0):
            if wording.says("first_topic"):
                return self._edit(self._topics[0])
            return self._edit(self._last_topic()) if not self._alone() else None
        # A thread's later turns may have lost the words that opened it, but not its plan.
        best = max(
            range(len(scores)),
            key=lambda i: (scores[i][0] or scores[i][1] / 100, not self._has_more(i, parts), i),
        )
        only_names = parts <= _parts(Plan.model_validate(self._topics[best].plan or {}))
        if named and only_names and not wording.read(None, naming).plan.period:
            wording.rest = named["edit"]
        return self._edit(self._topics[best])

    def _has_more(self, index: int, parts: set[Node | str]) -> bool:
        """Whether that topic is a share or a comparison, which the words did not call it."""
        return bool(_parts(Plan.model_validate(self._topics[index].plan or {})) & _FORMS - parts)

    def _if_in_doubt(self, topic: Topic, alone: Plan, ask_below: float) -> Query | Declined | None:
        """A bare measure may be meant for the last question's period and filters, or for all."""
        old = Plan.model_validate(topic.plan or {})
        if alone != Plan(measures=alone.measures, via=alone.via) or not (old.filters or old.period):
            return None
        own, edited = self._alone(), self._edit(topic)
        if not own or not isinstance(edited, Query) or self._wording.says("standing"):
            return None
        if not edited.event_time or not self._about_events(alone):
            return None
        if self._detection.confidence >= ask_below:
            return edited if self._detection.state == "continuation" else None
        occasion = self._reader.occasion
        return Declined(
            load(FILE)["in_doubt"][language_of(self._text)],
            readings=tuple(read_back(query, bind(query, occasion, {})) for query in (edited, own)),
            plans=(edited.plan or {}, own.plan or {}),
            final=True,
        )

    def _about_events(self, plan: Plan) -> bool:
        first = plan.measures[0].of
        found = self._reader.planner.event_time(first.table) if first.table else None
        return bool(first.defined or found)


def _parts(plan: Plan) -> set[Node | str]:
    """What a plan is about, in pieces that another mention of it would share."""
    values = {str(value) for condition in edits.conditions(plan) for value in condition.values}
    forms = {name for name in _FORMS if getattr(plan, name)}
    return {*(measure.of for measure in plan.measures), *plan.groups, *values, *forms}
