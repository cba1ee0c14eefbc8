"""Why words got no plan, in the language of the request."""

import re
from collections.abc import Sequence

from ttgraph.language import load
from ttgraph.plans import Declined
from ttgraph.semantics import Ambiguity, Refusal

_QUOTED = re.compile(r'"([^"]+)"')


def say(language: str, key: str, *parts: object) -> str:
    text: str = load(f"reading.{language}")[key]
    return text.format(*parts)


def quoted(language: str, words: Sequence[str]) -> str:
    return say(language, "list").join(say(language, "quoted", word) for word in words)


class Unclear(Refusal):
    """A refusal that can be worded in each language. `key` is its entry in reading.en.yaml."""

    def __init__(
        self, key: str, *parts: object, final: bool = False, unplaced: Sequence[str] = ()
    ) -> None:
        super().__init__(say("en", key, *parts), final=final)
        self.key, self.parts, self.unplaced = key, parts, tuple(unplaced)


class Choice(Ambiguity):
    """A refusal that offers readings, each with its plan."""

    def __init__(self, offered: Declined) -> None:
        super().__init__(offered.reason, offered.readings)
        self.offered = offered


def declined(refusal: Refusal, language: str, text: str = "") -> Declined:
    """`text` is the request, for a refusal by the grammar, whose rules explain only in English."""
    if isinstance(refusal, Choice):
        return refusal.offered
    if isinstance(refusal, Unclear):
        reason = say(language, refusal.key, *refusal.parts)
        return Declined(reason, refusal.unplaced, final=refusal.final)
    if language == "en" or not text:
        return Declined.because(refusal)
    named = [word.replace(" ", "") for word in _QUOTED.findall(refusal.reason)]
    words = quoted(language, [word for word in named if word in text] or [text])
    return Declined(say(language, "stray", words), readings=refusal.readings, final=refusal.final)
