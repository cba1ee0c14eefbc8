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
from ttgraph.sql.leaning import edits
from ttgraph.sql.leaning.findings import Unclear
from ttgraph.sql.leaning.reader import Reader, is_clean
from ttgraph.sql.planner.plan import Node, Plan
from ttgraph.sql.query import Declined, Occasion, Query, Request

if TYPE_CHECKING:
    from ttgraph.sql.planner.planner import Planner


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
        topic, alone = self._topics[-1], wording.read(None)
        is_whole = is_clean(alone) and bool(alone.plan.measures or self._is_listing(alone.plan))
        if self._is_tied(alone.plan):
            return self._edit(topic)
        if is_whole:
            return self._if_in_doubt(topic, alone.plan, ask_below)
        if alone.plan.measures or (detection.state != "continuation" and not is_clean(alone)):
            return None
        edited = self._edit(topic)
        return None if isinstance(edited, Declined) and self._alone() else edited

    def _is_listing(self, plan: Plan) -> bool:
        is_asked = pattern("whole_question", FILE).search(self._wording.said)
        return bool(plan.groups and is_asked and self._alone())

    def _is_tied(self, alone: Plan) -> bool:
        wording = self._wording
        if any(wording.find(form) for form in ("row", "largest_row", "smallest_row", "tie_forms")):
            return True
        if not wording.says("ties"):
            return False
        # "Top artists, with their units" names what "their" stands for.
        first = pattern("ties", FILE).search(wording.said)
        lead = wording.read(None, wording.said[: first.start()]).plan if first else Plan()
        return (
            not (lead.groups or lead.measures) or wording.says("instead") or wording.says("of_them")
        )

    def _edit(self, topic: Topic) -> Query | Declined:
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
        if plan == editor.old and not editor.said.kind and not self._wording.says("back"):
            if editor.said.plan == Plan() and not self._wording.says("repeating"):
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
            return self._edit(self._topics[-1]) if not self._alone() else None
        # A thread's later turns may have lost the words that opened it, but not its plan.
        best = max(
            range(len(scores)),
            key=lambda i: (scores[i][0] or scores[i][1] / 100, not self._has_more(i, parts), i),
        )
        if named and parts <= _parts(Plan.model_validate(self._topics[best].plan or {})):
            if is_clean(wording.read(None, naming)) or not parts:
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
        spelt = self._spelt_out(old)
        if spelt is None:
            return None
        reason = load(FILE)["in_doubt"][language_of(self._text)]
        return Declined(reason, readings=(spelt, self._text), final=True)

    def _about_events(self, plan: Plan) -> bool:
        first = plan.measures[0].of
        found = self._reader.planner.event_time(first.table) if first.table else None
        return bool(first.defined or found)

    def _spelt_out(self, old: Plan) -> str | None:
        """The message with the last question's values and period written in."""
        language = language_of(self._text)
        period = edits.period_of(old.period, self._reader.occasion)
        values = [str(value) for condition in old.filters for value in condition.values]
        named = [*values, *([period.label(language)] if period else [])]
        text = self._text.rstrip("?？。. ")
        spelt = f"{' '.join(named)} {text}" if language == "zh" else " in ".join([text, *named])
        query = self._alone(spelt)
        same = query and set(Plan.model_validate(query.plan).filters) == set(old.filters)
        return spelt if same else None


def _parts(plan: Plan) -> set[Node | str]:
    """What a plan is about, in pieces that another mention of it would share."""
    values = {str(value) for condition in edits.conditions(plan) for value in condition.values}
    forms = {name for name in _FORMS if getattr(plan, name)}
    return {*(measure.of for measure in plan.measures), *plan.groups, *values, *forms}
