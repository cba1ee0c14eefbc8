"""The state of a conversation: new, going on, or turning to another subject."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from structlog.contextvars import get_contextvars

from ttgraph.conversation import shift
from ttgraph.conversation.cues import Cues, greeting
from ttgraph.conversation.features import WINDOW, Message, adds_to, overlap, parse, refers_back
from ttgraph.conversation.meaning import Meaning
from ttgraph.conversation.messages import checked, last_texts, shortened
from ttgraph.conversation.subjects import classes_of
from ttgraph.language import pattern
from ttgraph.logs import append_record
from ttgraph.models import DEFAULT
from ttgraph.settings import ConversationSettings

if TYPE_CHECKING:
    from ttgraph.context import Scope

State = Literal["new_conversation", "continuation", "topic_change"]

LOG_VERSION = 1
LOGGED_CHARACTERS = 200
PLAIN_CONTINUATION = 0.05
"""Below this probability of a change from the words alone, the embedder is not needed."""
MODEL_CONFIDENCE = 0.75


@dataclass(frozen=True)
class Detection:
    """The state of the conversation at one message."""

    state: State
    """`new_conversation`, `continuation` or `topic_change`."""
    similarity: float
    """How close the message is to the last ones, from 0 to 1."""
    detected_by: str
    """`no_history`, `greeting`, `keyword_high`, `keyword_medium`, `topic_class`, `similarity`
    or `model`."""
    confidence: float
    """From 0 to 1."""
    reason: str
    """The evidence, in a sentence."""
    budget: int = 0
    """The tokens that history and memories may take in this state."""

    def to_json(self) -> dict[str, Any]:
        """The fields under the names that the log and `ttgraph detect` use."""
        return {
            "conversationState": self.state,
            "similarityToPrevious": self.similarity,
            "detectedBy": self.detected_by,
            "confidence": self.confidence,
            "reason": self.reason,
        }


class StateDetector:
    """Tells whether a message starts a conversation, continues it or changes its subject.

    `embedder` is what `Memory` takes, and is opened only when a message needs it; None does
    without. Each detection is added to the JSON Lines file `log`, if one is given.
    """

    def __init__(
        self,
        settings: ConversationSettings | None = None,
        *,
        embedder: Any = DEFAULT,
        log: str | Path | None = None,
    ) -> None:
        self._settings = settings or ConversationSettings()
        self._cues = Cues(self._settings)
        self._meaning = Meaning(embedder)
        self._log = Path(log) if log else None

    def detect(
        self,
        user_input: Any,
        session_history: Iterable[Any] | None = (),
        scope: "Scope | None" = None,
    ) -> Detection:
        """The state at `user_input`, after a history of strings or messages, oldest first.

        With `scope` and the setting `ask_model`, the scope's chat model decides close calls.
        """
        text, history = shortened(checked(user_input)), last_texts(session_history, WINDOW)
        found = self._detect(text, history)
        if scope and self._settings.ask_model and found.confidence < self._settings.ask_below:
            found = self._second_opinion(found, text, history, scope)
        if self._log:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            head = {"version": LOG_VERSION, "time": now, "userInput": text[:LOGGED_CHARACTERS]}
            # The trace ties the line to its user, whose lines can then be removed.
            if trace := get_contextvars().get("trace_id"):
                head["trace_id"] = trace
            append_record(self._log, {**head, **found.to_json(), "budget": found.budget})
        return found

    def _detect(self, text: str, history: Sequence[str]) -> Detection:
        if not history:
            return self._found("new_conversation", 0, "no_history", 1, "Nothing was said before.")
        message, earlier = parse(text), [parse(said) for said in history]
        return self._by_cue(message, earlier) or self._by_evidence(text, history)

    def _by_cue(self, message: Message, earlier: Sequence[Message]) -> Detection | None:
        shared, sure = overlap(message, earlier), self._settings.strong_cue_confidence
        if cue := self._cues.restart(message.text):
            reason = f"“{cue}” starts afresh."
            return self._found("new_conversation", shared, "keyword_high", sure, reason)
        if cue := self._cues.go_on(message.text):
            reason = f"“{cue}” asks for more of the same."
            return self._found("continuation", shared, "keyword_high", sure, reason)
        # "By the way, does it fold?" cannot leave the subject, for "it" is that subject.
        cue = self._cues.strong(message.text)
        if cue and not refers_back(message) and not adds_to(message):
            reason = f"“{cue}” announces another subject."
            return self._found("topic_change", shared, "keyword_high", sure, reason)
        hello = greeting(message.text)
        if hello and _is_fresh(parse(hello[1]), earlier):
            reason = f"“{hello[0]}” is a fresh greeting."
            return self._found("new_conversation", shared, "greeting", 0.9, reason)
        return None

    def _by_evidence(self, text: str, history: Sequence[str]) -> Detection:
        message, earlier = parse(text), [parse(said) for said in history]
        if overruled := self._cues.strong(message.text):
            message = parse(message.text.replace(overruled, "", 1).lstrip(",:; "))
        cue = self._cues.soft(message.text)
        similarity = overlap(message, earlier)
        inputs = shift.evidence(message, earlier, None, cue is not None)
        chance = shift.probability(inputs)
        if chance > PLAIN_CONTINUATION and (closeness := self._meaning.closeness(text, history)):
            inputs = shift.evidence(message, earlier, closeness, cue is not None)
            chance = shift.probability(inputs)
            similarity = self._meaning.cosine(text, history[closeness.index(max(closeness))])
        if chance < self._settings.shift_threshold or not message.words:
            reason = _why_the_same(inputs)
            return self._found("continuation", similarity, "similarity", 1 - chance, reason)
        if hello := greeting(message.text):
            reason = f"“{hello[0]}” opens something that has nothing to do with what was said."
            return self._found("new_conversation", similarity, "greeting", chance, reason)
        if cue:
            chance = min(chance, self._settings.soft_cue_confidence)
            reason = f"“{cue}” hints at another subject, and the rest of the message agrees."
            return self._found("topic_change", similarity, "keyword_medium", chance, reason)
        if inputs["other_class"]:
            old, new = (", ".join(sorted(_classes(part))) for part in (earlier[-2:], [message]))
            reason = f"The topic's class goes from {old} to {new}."
            return self._found("topic_change", similarity, "topic_class", chance, reason)
        reason = "The message stands alone and has little in common with the last ones."
        return self._found("topic_change", similarity, "similarity", chance, reason)

    def _second_opinion(
        self, found: Detection, text: str, history: Sequence[str], scope: "Scope"
    ) -> Detection:
        from ttgraph.conversation.judge import changes_subject

        changes = changes_subject(text, history, scope)
        if changes is None:
            return found
        state: State = "topic_change" if changes else "continuation"
        reason = "It was a close call, and the chat model decided."
        return self._found(state, found.similarity, "model", MODEL_CONFIDENCE, reason)

    def _found(
        self, state: State, similarity: float, layer: str, confidence: float, reason: str
    ) -> Detection:
        similarity = round(min(max(float(similarity), 0.0), 1.0), 3)
        budget = getattr(self._settings, f"{state}_budget")
        return Detection(state, similarity, layer, round(float(confidence), 3), reason, budget)


def _is_fresh(rest: Message, earlier: Sequence[Message]) -> bool:
    """Whether what follows a greeting has no tie to the talk so far."""
    if len(earlier) == 1 and greeting(earlier[0].text):
        return False  # It only returns that greeting.
    if earlier[-1].asks and 0 < len(rest.words) <= 2 and not rest.asks:
        return False  # It answers the last question.
    same_subject = any(rest.subjects & message.subjects for message in earlier)
    points = pattern("pointers").search(pattern("empty_pronouns").sub(" ", rest.text))
    return not (same_subject or points or refers_back(rest) or overlap(rest, earlier) > 0.25)


def _classes(messages: Sequence[Message]) -> frozenset[str]:
    return classes_of(subject for message in messages for subject in message.subjects)


def _why_the_same(inputs: dict[str, float]) -> str:
    if inputs["answers"]:
        return "The message answers the last question."
    if inputs["refers_back"] or inputs["points"]:
        return "The message refers to something said before."
    if inputs["any_overlap"] or inputs["known_subject"] or inputs.get("close_most", 0) > 0.5:
        return "The message is about the same things as the last ones."
    return "The message does not stand alone."
