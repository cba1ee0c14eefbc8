"""Phrases with which people announce a turn in the conversation."""

import re
from functools import cached_property

from ttgraph.language import any_of, expression, listed, load, normalise, pattern, simplified
from ttgraph.settings import ConversationSettings

PREAMBLE = 200
_CLAUSE_START = r"(?:^|(?<=[,.;:!?。、…~—])|(?<=[^\x00-\x7f] ))\W*"


class Cues:
    """The built-in cues with a project's changes. Every method takes normalised text."""

    def __init__(self, settings: ConversationSettings) -> None:
        self._settings = settings

    def strong(self, text: str) -> str | None:
        """The phrase that announces another subject."""
        ordinary = load("conversation")["not_a_cue"]
        for found in self._strong.finditer(text):
            if not re.match(ordinary, text[found.start("cue") :]):
                return found["cue"]
        return None

    def soft(self, text: str) -> str | None:
        """The phrase that hints at another subject."""
        found = self._soft.search(text)
        return found["cue"] if found else None

    def go_on(self, text: str) -> str | None:
        """The phrase that asks for more of the same, if the message says little else."""
        found = self._go_on.match(text)
        rest = text[found.end() :] if found else text
        return found["cue"] if found and not re.search(r"\w", _without_filler(rest)) else None

    def restart(self, text: str) -> str | None:
        """The phrase that starts afresh. "How do I start over at forty?" has none."""
        for found in self._restart.finditer(text):
            clause = re.split(r"[,.;:!。?]", text[found.end() :], maxsplit=1)[0]
            if not re.search(r"\w", pattern("restart_ends").sub("", _without_filler(clause))):
                return found["cue"]
        freer = (re.search(source, text) for source in load("conversation")["restart_patterns"])
        return next((found[0] for found in freer if found), None)

    def _opening_a_clause(self, kind: str, lead_in: str = "lead_in") -> re.Pattern[str]:
        ignored = set(map(normalise, self._settings.ignored_cues))
        own = [normalise(phrase).strip() for phrase in getattr(self._settings, kind)]
        cues = any_of(cue for cue in (*listed(kind), *own) if cue and cue not in ignored)
        before = any_of({*listed("lead_in"), *listed(lead_in)})
        return re.compile(rf"{_CLAUSE_START}(?:{before} ?){{0,4}}(?P<cue>{cues})")

    @cached_property
    def _strong(self) -> re.Pattern[str]:
        return self._opening_a_clause("strong_cues")

    @cached_property
    def _soft(self) -> re.Pattern[str]:
        return self._opening_a_clause("soft_cues")

    @cached_property
    def _go_on(self) -> re.Pattern[str]:
        return self._opening_a_clause("go_on_cues")

    @cached_property
    def _restart(self) -> re.Pattern[str]:
        return self._opening_a_clause("restart_cues", "restart_lead_in")


def greeting(text: str) -> tuple[str, str] | None:
    """The greeting that opens normalised `text`, and what it says beyond pleasantries."""
    found = pattern("greetings").match(text)
    if found is None:
        return None
    rest = text[found.end() :]
    # 早 and 喂 also begin ordinary words, and "morning flights" greets no one.
    if found[0] in listed("greetings_if_alone") and re.match(r" ?\w", rest):
        return None
    rest = pattern("pleasantries").sub(" ", pattern("greetings").sub(" ", rest))
    return found[0], rest.strip() if re.search(r"\w", rest) else ""


def without_preamble(text: str) -> str:
    """`text` without the greeting, thanks or cue that opens it: those are no part of a query."""
    found = expression("preamble", "conversation").match(
        simplified(text[:PREAMBLE]).replace("’", "'")
    )
    return text[found.end() :] if found and re.search(r"\w", text[found.end() :]) else text


def _without_filler(text: str) -> str:
    return pattern("filler").sub("", text)
