"""Intents, learned from a few examples of each."""

import math
import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ttgraph.conversation.meaning import Meaning
from ttgraph.conversation.messages import checked, shortened
from ttgraph.errors import InputError, ModelError
from ttgraph.language import language_of, split_name, words
from ttgraph.models import DEFAULT, say_keywords_only

if TYPE_CHECKING:
    from ttgraph.conversation.intent_model import IntentModel

MAX_INTENTS = 1000
RECENT_BONUS = 0.06
"""Added for the last intent, and halved for each one before it: enough to settle a near tie."""
# The fit at which confidence is one half, and how fast it rises there.
BY_MEANING = (0.385, 10.0)
BY_WORDING = (0.25, 14.0)


@dataclass(frozen=True)
class Intent:
    """What a message is for."""

    intent: str | None
    """Its name, or None if the message is out of scope."""
    confidence: float
    """How well the message fits the nearest intent, from 0 to 1."""


class IntentTracker:
    """Classifies messages, given a few examples of each intent.

    `threshold` is the confidence below which a message is out of scope. `embedder` is what
    `Memory` takes; with None, or for a language that it cannot read, only the wording counts.
    """

    def __init__(
        self,
        examples: Mapping[str, Iterable[str]],
        *,
        threshold: float = 0.5,
        embedder: Any = DEFAULT,
    ) -> None:
        if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise InputError(f"The threshold is {threshold!r}.", "Give a number from 0 to 1.")
        self._examples = _checked_examples(examples)
        self._threshold = threshold
        self._meaning = Meaning(embedder)
        self._models: dict[bool, tuple[list[str], IntentModel] | None] = {}
        self._building = threading.Lock()

    def classify(self, text: str, history: Sequence[str | None] = ()) -> Intent:
        """The intent of `text`. `history` holds the intents before it, oldest first."""
        text = shortened(checked(text))
        if not words(text):
            return Intent(None, 0.0)
        try:
            if self._meaning.floor(language_of(text)) is not None and (model := self._model(True)):
                return self._decide(text, history, *model, BY_MEANING)
        except ModelError as error:
            say_keywords_only(error)
        model = self._model(False)
        return self._decide(text, history, *model, BY_WORDING) if model else Intent(None, 0.0)

    def _decide(
        self,
        text: str,
        history: Sequence[str | None],
        names: list[str],
        model: "IntentModel",
        curve: tuple[float, float],
    ) -> Intent:
        scores, fits = model.judge(text)
        recent = list(history)[-3:]
        bonus = {name: RECENT_BONUS / 2 ** (len(recent) - i) for i, name in enumerate(recent, 1)}
        best = max(range(len(names)), key=lambda i: scores[i] + bonus.get(names[i], 0))
        middle, slope = curve
        fit = fits[best] + bonus.get(names[best], 0)
        confidence = round(1 / (1 + math.exp(slope * (middle - fit))), 4)
        return Intent(names[best] if confidence >= self._threshold else None, confidence)

    def _model(self, by_meaning: bool) -> "tuple[list[str], IntentModel] | None":
        with self._building:
            if by_meaning not in self._models:
                self._models[by_meaning] = self._build(by_meaning)
            return self._models[by_meaning]

    def _build(self, by_meaning: bool) -> "tuple[list[str], IntentModel] | None":
        from ttgraph.conversation.intent_model import IntentModel

        groups = {}
        for name, texts in self._examples.items():
            if by_meaning:
                texts = [t for t in texts if self._meaning.floor(language_of(t)) is not None]
            if texts:
                groups[name] = [*texts, *_name_as_example(name, texts)]
        if not groups:
            return None
        if not by_meaning:
            return list(groups), IntentModel(list(groups.values()))
        floor = self._meaning.floor(language_of(next(iter(groups.values()))[0])) or 0.0
        return list(groups), IntentModel(list(groups.values()), self._meaning.embedder, floor)


def _name_as_example(name: str, texts: Sequence[str]) -> list[str]:
    """`card_declined` says what the intent is about; `intent_7` does not."""
    spelt = re.sub(r"\W+", " ", split_name(name)).strip().lower()
    telling = len(spelt) > 1 and not re.search(r"(?:^| )(?:\d+|[b-z])$", spelt)
    return [spelt] if telling and language_of(spelt) in map(language_of, texts) else []


def _checked_examples(examples: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    fix = 'Give a few for each, as {"refund": ["I want my money back", ...]}.'
    if not isinstance(examples, Mapping) or not examples:
        raise InputError("There are no intents with examples.", fix)
    if len(examples) > MAX_INTENTS:
        raise InputError(f"There are over {MAX_INTENTS:,} intents.", "Merge or split them.")
    found = {}
    for name, given in examples.items():
        texts = [given] if isinstance(given, str) or not isinstance(given, Iterable) else [*given]
        if not all(isinstance(text, str) for text in (name, *texts)):
            raise InputError(f"The name or an example of the intent {name!r} is not text.", fix)
        found[name] = [shortened(text) for text in dict.fromkeys(texts) if text.strip()]
        if not found[name]:
            raise InputError(f"The intent {name!r} has no example.", fix)
    return found
