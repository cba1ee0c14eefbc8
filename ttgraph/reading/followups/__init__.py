"""Reads a message that follows an answer, as a fragment to merge with that answer's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

from ttgraph.language import keywords, language_of, load
from ttgraph.plans import Declined, Occasion, Query, bind, home_of, read_back, walk
from ttgraph.reading.building import all_conditions
from ttgraph.reading.choice import between
from ttgraph.reading.followups.edit import Edit
from ttgraph.reading.followups.editor import edited
from ttgraph.reading.followups.leaning import (
    changes_the_subject,
    is_its_own_question,
    leans_on,
    ranks_by_the_unanswered,
)
from ttgraph.reading.followups.shape import ASKING, check_answers, is_a_question, without_remarks
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import counted_by
from ttgraph.reading.reasons import Unclear, declined, say
from ttgraph.reading.request import Request
from ttgraph.reading.topic import Topic
from ttgraph.semantics import Ref, Refusal, entries, spoken

if TYPE_CHECKING:
    from ttgraph.reading.planner import Planner

_TIES = {"tie", "instead", "again", "drill", "same_period", "both", "all_rows", "reverse", "beside"}
_TIES |= {"same_base", "out_of", "pair"}
"""Cues with which a message builds on the last question, even if it could stand alone."""


@dataclass(frozen=True)
class Drift:
    """How the talk has moved on, as far as the words alone show."""

    goes_on: bool = True
    restarts: bool = False
    """Whether a cue such as "by the way" starts another subject."""
    is_sure: bool = True


def read_follow_up(
    text: str, topics: Sequence[Topic], drift: Drift, planner: "Planner", occasion: Occasion
) -> Query | Declined | None:
    """The query for a message that builds on one of `topics`, or None if it stands alone."""
    return _Message(text, topics, planner, occasion).outcome(drift)


class _Message:
    def __init__(
        self, text: str, topics: Sequence[Topic], planner: "Planner", occasion: Occasion
    ) -> None:
        self.text, self.topics, self.planner, self.occasion = text, topics, planner, occasion
        self.language = language_of(text)
        self.request = Request("reply", text)

    def outcome(self, drift: Drift) -> Query | Declined | None:
        said = self.read(self.text, self.topics[-1])[0]
        if said.cues & {"back", "first"}:
            return self.taken_up_again(said)
        if drift.restarts:
            return None
        if "undo" in said.cues and said == Fragment(cues=said.cues, pointer=said.pointer):
            return self.undone()
        whole = self.planner.whole(self.request, self.occasion)
        if isinstance(whole, Declined) and (anew := self.after_its_opening(said)):
            return anew
        alone = None if isinstance(whole, Declined) or whole[0].pointer else whole
        topic = self.open_topic(said)
        old, schema = self.fragment(topic), self.planner.schema
        if changes_the_subject(said, old, alone[0] if alone else None, schema):
            return None
        if alone and _is_about_now(said):
            return None
        if self.is_tied(said, alone[0] if alone else None, drift):
            return self.edit(topic, self.text)
        if alone and (leans_on(old, alone[0], schema) or ranks_by_the_unanswered(topic, alone[0])):
            return self.edit(topic, self.text)
        if alone and self.is_a_request(alone[0], said):
            return self.if_in_doubt(topic, *alone, drift)
        if said.declined or is_its_own_question(said, old) or (said.measures and said.groups):
            return None
        tied = self.edit(topic, self.text)
        has_moved_on = topic.answered and not drift.goes_on and not alone
        return None if isinstance(tied, Declined) and (tied.unplaced or has_moved_on) else tied

    def undone(self) -> Query | Declined:
        """The answer before the last."""
        answered = [topic for topic in self.topics if topic.answered]
        old = self.fragment(answered[-2]) if len(answered) > 1 else None
        if old is None:
            return Declined(say(self.language, "no_change"), final=True)
        try:
            return self.planner.finish(old, self.request, self.occasion, self.language)
        except Refusal as refusal:
            return declined(refusal, self.language)

    def after_its_opening(self, said: Fragment) -> Query | Declined | None:
        """A whole question that follows a remark: "OK, thanks. How much is overdue?"."""
        words = self.planner.linked(self.text, self.occasion, voice="reply")[0].items
        question = without_remarks(words)
        if question == list(words) or not is_a_question(question):
            return None
        request = Request("reply", self.text[question[0].start : question[-1].end])
        found = self.planner.whole(request, self.occasion)
        if isinstance(found, Declined):
            return found if found.unplaced else None
        rest = self.read(request.text, self.topics[-1])[0]
        leans = found[0].pointer or "instead" in said.cues or self.is_tied(rest, found[0], Drift())
        return (
            None
            if leans or not self.is_a_request(found[0], rest)
            else self.planner.plan(request, self.occasion)
        )

    def read(self, text: str, topic: Topic) -> list[Fragment]:
        return self.planner.readings(text, self.occasion, self.fragment(topic), "reply")

    def fragment(self, topic: Topic) -> Fragment | None:
        return self.planner.fragment(topic.plan, self.occasion) if topic.plan else None

    def is_a_request(self, alone: Fragment, said: Fragment) -> bool:
        """Whether it says enough. After a ranking, "products" is an edit, and no listing."""
        named = of_kind(alone.words, "measure", "table", "column")
        if not said.declined and not (said.measures or said.nouns or alone.order or alone.tests):
            return False
        if alone.tests and not alone.groups:
            return bool(alone.period and (alone.conditions or alone.measures))
        if alone.measures:
            return bool(named)
        return bool(is_a_question(alone.words) or (alone.conditions and len(named) > 1))

    def is_tied(self, said: Fragment, alone: Fragment | None, drift: Drift) -> bool:
        """Whether some word makes the message depend on the last question."""
        is_whole = alone is not None and self.is_a_request(alone, said)
        stepped = any(cue.startswith(("step", "widen")) for cue in said.cues)
        says_all = alone and (alone.period or alone.conditions or said.cues & {"standing"})
        stepped = stepped and not (alone and is_whole and alone.period)
        if of_kind(said.words, "one") and not (alone and (alone.period or alone.conditions)):
            return True
        if alone and is_whole and says_all and (alone.groups or is_a_question(said.words)):
            # It says all that a request needs, so "their" and "also" are about its own words.
            points = said.pointer and said.pointer.which == "many" and not alone.groups
            narrows = "only" in said.cues or of_kind(said.words[:1], "drop", "not")
            opens = narrows and not alone.period
            leans = said.cues & {"instead", "same_period", "tie"} or stepped or points or opens
            if (
                leans
                or not (said.cues & {"loose"} or of_kind(said.words[:1], "and"))
                or (alone.groups and (alone.period or "loose" not in said.cues))
            ):
                return bool(leans)
        if said.pointer or said.dropped or stepped or said.cues & _TIES:
            is_vague = said.pointer and said.pointer.which == "that" and not said.pointer.noun
            return not (alone and is_whole and alone.period and is_vague)
        if is_whole and (
            (drift.is_sure and not drift.goes_on) or said.cues & {"standing", "one_total"}
        ):
            return False
        opening = of_kind(
            said.words[:1], "and", "by", "not", "no", "versus", "sort", "top", "bottom"
        )
        if (
            "only" in said.cues
            or of_kind(said.words[:1], "drop", "only", "not")
            or of_kind(_spoken(said)[-1:], "each")
        ):
            return True
        in_a_measure = [item.kind for item in said.words[:2]] == ["prep", "measure"]
        is_loose = said.cues & {"loose", "add"} or in_a_measure
        return bool(is_loose or (opening and (opening[0].kind in ("and", "not") or not is_whole)))

    def if_in_doubt(
        self, topic: Topic, alone: Fragment, own: Query, drift: Drift
    ) -> Query | Declined | None:
        """A bare measure may be meant for the last question's period and filters, or for all."""
        old, said = self.fragment(topic), self.read(self.text, topic)[0]
        is_bare = alone.measures and alone == Fragment(
            alone.figures, via=alone.via, cues=alone.cues
        )
        if not old or not is_bare or not (old.conditions or old.period) or _is_about_all(said):
            return None
        if not self.planner.event_time(home_of(self.planner.schema, alone.measures[0])):
            return None
        tied = self.edit(topic, self.text)
        if not isinstance(tied, Query) or (drift.is_sure and not drift.goes_on):
            return None
        # That the subject goes on does not say that "what is the average?" keeps a past period.
        at_present = old.period and any(
            item.text.lower() in ("is", "are", "what's", "'s") for item in alone.words[:3]
        )
        if drift.is_sure and not at_present:
            return tied
        return Declined(
            say(self.language, "in_doubt"),
            readings=tuple(read_back(q, bind(q, self.occasion, {})) for q in (tied, own)),
            plans=(tied.plan or {}, own.plan or {}),
            final=True,
        )

    def open_topic(self, said: Fragment) -> Topic:
        """The last topic. A second try at an edit looks past the edit that failed."""
        failed = list(takewhile(lambda topic: not topic.answered, reversed(self.topics)))
        if not failed or len(failed) == len(self.topics):
            return self.topics[-1]
        answered = self.topics[-1 - len(failed)]
        tries = [self.read(topic.text, answered)[0] for topic in failed]
        # After "how many complaints?", "and 2023?" is about complaints.
        were_edits = not any(_asks_anew(each) for each in tries)
        return answered if were_edits and _corrects(said, tries[0]) else self.topics[-1]

    def edit(self, topic: Topic, text: str) -> Query | Declined:
        old = self.fragment(topic)
        if not topic.answered:
            return Declined(say(self.language, "unanswered"), final=True)
        if old is None:
            return Declined(say(self.language, "no_plan"))
        at = self.topics.index(topic)
        before = self.fragment(self.topics[at - 1]) if at else None
        found: dict[str, Query] = {}
        failures = []
        for said in self.spelt_out(text, topic, old):
            try:
                if said.declined:
                    return said.declined
                whole = edited(Edit(old, said, topic, before, self.planner.schema, self.occasion))
                query = self.planner.finish(whole, self.request, self.occasion, self.language)
                check_answers(said, whole, self.planner.schema)
                repeats = whole.cues & {"again", "back", "first"} or query.kind or _restates(said)
                if query.plan == topic.plan and not repeats:
                    raise Unclear("no_change")
                found.setdefault(query.reading, query)
            except Refusal as refusal:
                failures.append(declined(refusal, self.language))
        if len(found) > 1:
            return between(self.language, list(found.values()))
        return next(iter(found.values())) if found else failures[0]

    def spelt_out(self, text: str, topic: Topic, old: Fragment) -> list[Fragment]:
        """Its readings, with a noun for "longer than ten minutes" to be said of."""
        found = self.read(text, topic)
        rows = counted_by(self.planner.schema, old.figure.measure)
        said = found[0]
        needs_a_noun = said.declined or (
            (said.tests or of_kind(said.words, "trade")) and not old.groups
        )
        if not rows or rows.column or not needs_a_noun or said.unplaced:
            return found
        them = next(iter(of_kind(said.words, "pointer")), None)
        name = spoken(rows.table)
        named = f"{text[: them.start]} {name} {text[them.end :]}" if them else f"{name} {text}"
        better = [each for each in self.read(named, topic) if each.conditions and not each.declined]
        return [each.but(pointer=said.pointer) for each in better] or found

    def taken_up_again(self, said: Fragment) -> Query | Declined | None:
        """The topic of "back to Peru's orders, what about 2024?" is the one most like its words."""
        answered = [topic for topic in self.topics if topic.answered]
        cut = next(
            (
                i
                for i in of_kind(said.words, "comma")
                if i.start > said.words[0].end and i.text in ",，:：;；"
            ),
            None,
        )
        naming, rest = (
            (self.text[: cut.start], self.text[cut.end :]) if cut else (self.text, self.text)
        )
        words = self.planner.linked(naming, self.occasion, voice="reply")[0].items
        named = {part for item in words for part in _named(item)}

        def fit(topic: Topic) -> tuple[float, bool]:
            old = self.fragment(topic) or Fragment()
            held = {*walk((*old.measures, *old.groups, *all_conditions(old)))}
            held |= {counted_by(self.planner.schema, m) for m in old.measures}
            shared = (
                len(named & held) or len(set(keywords(naming)) & set(keywords(topic.text))) / 100
            )
            return shared, old.figure.is_plain or bool(of_kind(words, "share", "change", "shift"))

        best = (
            answered[0]
            if "first" in said.cues and answered
            else max(reversed(answered), key=fit, default=None)
        )
        if best is None or not (fit(best)[0] or "first" in said.cues):
            return None
        values = [value for item in of_kind(words, "value") for value in item.values]
        old = self.fragment(best) or Fragment()
        if cut and not set(values) <= {*walk(all_conditions(old))}:
            return None  # That topic is no longer kept.
        dated = of_kind(words, "period") and cut
        return self.edit(
            best,
            self.text
            if dated and not of_kind(words, "unknown") and not self.read(rest, best)[0].period
            else rest,
        )


def _is_about_now(said: Fragment) -> bool:
    """A whole question on how things stand "at the moment" keeps no earlier period."""
    present = entries(load("planner_names")["present"])
    says_so = any(item.text.lower() in present for item in said.words)
    return says_so and is_a_question(said.words) and not (said.pointer or said.cues & _TIES)


def _is_about_all(said: Fragment) -> bool:
    """ "In total" may lift the last question's limits, but 一共 is said of any sum."""
    in_total = "one_total" in said.cues and said.words[0].text.isascii()
    return bool(in_total or said.cues & {"standing", "overall"})


def _spoken(said: Fragment) -> list[Item]:
    return [item for item in said.words if item.kind != "stop"]


def _named(item: Item) -> list[object]:
    if item.kind in ("grain", "every"):
        return [Ref.model_validate({"grain": item.arg()})]
    return [*item.values, item.measure or item.ref] if item.tables else []


def _asks_anew(said: Fragment) -> bool:
    is_an_edit = said.cues or said.pointer or of_kind(said.words[:1], "and", "by", "not", "no")
    return bool(of_kind(said.words, *ASKING, "measure")) or not (is_an_edit or len(said.words) == 1)


def _corrects(said: Fragment, failed: Fragment) -> bool:
    """Whether it is another try at the same: "by month" is none at "only the north"."""
    if of_kind(failed.words, "by", "each", "per"):
        return bool(said.groups) and not said.order
    if of_kind(said.words[:1], "which", "who") and not failed.unplaced:
        return False
    for kinds in (("value", "cond"), ("period",), ("measure",)):
        if of_kind(failed.words, *kinds) and not of_kind(said.words, *kinds):
            return False
    moves = said.pointer is None and said.period and "loose" not in failed.cues
    if not failed.declined and not failed.period and (failed.nouns or failed.figures):
        return bool(said.nouns or said.figures)
    if not failed.unplaced:
        return bool(of_kind(failed.words, "value", "cond", "period", "measure", "number"))
    return bool(said.conditions or said.measures or moves)


def _restates(said: Fragment) -> bool:
    """Whether it names something, so that the same answer is what was asked for."""
    named = said.measures or said.conditions or said.period or said.groups or said.order
    return bool(named or said.figure.show)
