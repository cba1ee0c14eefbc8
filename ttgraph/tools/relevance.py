"""The tools that a request is about, by its words and its meaning."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ttgraph.conversation import Meaning
from ttgraph.language import BM25, keywords
from ttgraph.memory import read_claims
from ttgraph.tools.evidence import emails_in
from ttgraph.tools.schemas import choices_of
from ttgraph.tools.tool import Tool
from ttgraph.tools.vocabulary import first_word, name_terms, says, spaced, word_set

WORDS_WEIGHT = 0.5
"""What shared words can add to a closeness of meaning, which is 1 for the same subject."""
HALF_MATCH = 3.0
"""The BM25 score that earns half of that: about one word that only this tool has."""
CLOSE_MATCH = 1.0
EARLIER_WEIGHT = 0.4
"""How much the message before counts, for a request that leans on it."""
_READ_CHARACTERS = 1000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


class Relevance:
    def __init__(self, embedder: Any) -> None:
        self._meaning = Meaning(embedder)

    def ranked(
        self, tools: Sequence[Tool], request: str, earlier: str = ""
    ) -> list[tuple[Tool, float]]:
        """Each tool with its score, best first. About 0 is unrelated, and 1 is a close match."""
        index = BM25(map(_terms, tools))
        scores = self._scores(tools, index, request)
        if earlier:
            before = self._scores(tools, index, earlier)
            scores = [now + EARLIER_WEIGHT * then for now, then in zip(scores, before, strict=True)]
        return sorted(zip(tools, scores, strict=True), key=lambda pair: -pair[1])

    def has_match(self, tools: Sequence[Tool], request: str) -> bool:
        """Whether some tool is on the very subject of the request."""
        return bool(tools) and self.ranked(tools, request)[0][1] >= CLOSE_MATCH

    def _scores(self, tools: Sequence[Tool], index: BM25, text: str) -> list[float]:
        text = text[:_READ_CHARACTERS]
        for address in emails_in(text):
            text = text.replace(address, "an email address")
        shared = [score / (score + HALF_MATCH) for score in index.scores(keywords(text))]
        about = [f"{spaced(t.name)}: {t.description[:_READ_CHARACTERS]}" for t in tools]
        close = self._meaning.closeness(text, about)
        if close is None:
            return [(1 + WORDS_WEIGHT) * same for same in shared]
        return [near + WORDS_WEIGHT * same for near, same in zip(close, shared, strict=True)]


def _terms(tool: Tool) -> list[str]:
    arguments = (
        f"{spaced(name)} {' '.join(spaced(str(choice)) for choice in choices_of(schema)[:20])}"
        for name, schema in tool.properties.items()
    )
    name = spaced(tool.name)
    return keywords(" ".join([name, name, tool.description[:_READ_CHARACTERS], *arguments]))


def is_order(text: str) -> bool:
    """Whether a message opens with a verb of change, unlike "order count by month"."""
    verbs = word_set("changing_verbs") | word_set("verbs_or_nouns")
    return first_word(text) in verbs and not says("of_figures", text)


def only_states(text: str) -> bool:
    """Whether every sentence tells something about the speaker, as "My address is …" does."""
    sentences = _SENTENCE_END.split(text[:_READ_CHARACTERS].strip())
    return all(read_claims(each) and not says("asking", each) for each in sentences if each)


def names_a_tool(text: str, tools: Iterable[Tool]) -> bool:
    """Whether `text` has a telling word of some tool's name."""
    common = {stem for word in word_set("reading_verbs") for stem in keywords(word)}
    said = set(keywords(text[:_READ_CHARACTERS])) - common
    return any(said & name_terms(tool.name) for tool in tools)
