"""Which part of the graph a message is for. Rules decide the plain cases, examples the rest."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from ttgraph.conversation.cues import greeting
from ttgraph.conversation.features import Message, parse, refers_back
from ttgraph.conversation.instructions import read_instruction
from ttgraph.conversation.intents import Intent, IntentTracker
from ttgraph.conversation.messages import shortened
from ttgraph.language import any_of, keywords, load, normalise, pattern
from ttgraph.models import DEFAULT
from ttgraph.settings import ConversationSettings
from ttgraph.sources import is_sql

SURE, LIKELY, GUESS = 1.0, 0.8, 0.5
OVERRULES_DATA = 0.97
"""How closely a message that the planner links must match a host's wording to be the host's."""
SHORT_WORDS = 2
DATA_INTENTS = ("question", "chart")
_TOOL = "tool: "

Tools = tuple[tuple[str, str], ...]


class Router:
    """Routes to `report`, `question`, `chart`, `tool`, `remember`, `chat` or a host's intent."""

    def __init__(
        self, settings: ConversationSettings | None = None, *, embedder: Any = DEFAULT
    ) -> None:
        self._settings = settings or ConversationSettings()
        self._embedder = embedder
        self._tracker = lru_cache(maxsize=8)(self._new_tracker)

    def route(
        self,
        text: str,
        recent_intents: Sequence[str | None] = (),
        *,
        has_data: bool,
        about_data: bool,
        tools: Mapping[str, str],
        templates: Sequence[str],
    ) -> Intent:
        """The route for `text`. `about_data` says that the planner links its words; `tools` are
        descriptions by name."""
        if has_data and is_sql(text):
            return Intent("question", SURE)
        if read_instruction(text):
            return Intent("remember", SURE)
        if self.template_in(text, templates):
            return Intent("report", SURE)
        message = parse(shortened(text))
        if _names_a_tool(message, tools):
            return Intent("tool", LIKELY)
        last = recent_intents[-1] if recent_intents else None
        # Titles in the data link everyday words too: "Thank You" may be a song.
        is_talk = _is_courtesy(message) or _is_personal(message) or _is_about_wording(message)
        if has_data and about_data and not is_talk:
            return self._hosts_own(text) or Intent(_on_data(message, last), SURE)
        guess = "chat" if is_talk or not has_data else _guess(message, last)
        if guess and not self._settings.intents and (not tools or _is_courtesy(message)):
            return Intent(guess, LIKELY)
        found = self._by_examples(text, recent_intents, has_data, tuple(tools.items()))
        if found.intent not in (None, "question", "chat"):
            return found
        if (
            found.intent is None
            and tools
            and not is_talk
            and not (has_data and _wants_figures(message))
        ):
            return Intent("tool" if guess in (None, "chat") else guess, GUESS)
        if guess:
            return Intent(guess, LIKELY)
        # What may be a request for figures must fail in the open, and never be answered from a
        # model's head.
        elsewhere = found.intent == "chat" or (
            found.intent is None and _is_elsewhere(message) and not _is_a_name(message)
        )
        if elsewhere and not _wants_figures(message):
            return Intent("chat", max(found.confidence, GUESS))
        return Intent(_on_data(message, None), max(found.confidence, GUESS))

    @staticmethod
    def template_in(text: str, templates: Sequence[str]) -> str | None:
        """The template that `text` asks for: by its file name, or by its name as a report."""
        plain = normalise(shortened(text))
        by_length = sorted(templates, key=lambda name: -len(PurePath(name).name))
        for template in by_length:
            name = normalise(PurePath(template).name)
            if "." in name and re.search(any_of([name]), plain):
                return template
        if not pattern("report_words", "routes").search(plain):
            return None
        spaced = re.sub(r"[_.-]+", " ", plain)
        for template in sorted(templates, key=lambda name: -len(PurePath(name).stem)):
            name = re.sub(r"[_.-]+", " ", normalise(PurePath(template).stem)).strip()
            found = re.search(any_of([name]), spaced) if name else None
            # "Run monthly for June" names it; "make monthly revenue a chart" does not.
            if found and (_as_report(spaced, found) or _ends_the_request(spaced, found)):
                return template
        return None

    def _by_examples(
        self, text: str, recent: Sequence[str | None], has_data: bool, tools: Tools
    ) -> Intent:
        built_in = ("question", "chat") if has_data else ("chat",)
        found = self._tracker(built_in, tools).classify(text, recent)
        if found.intent == "chat" and tools:
            # The weather is small talk only until a tool can look it up.
            served = self._tracker((), tools).classify(text)
            found = served if served.intent else found
        return Intent("tool", found.confidence) if (found.intent or "").startswith(_TOOL) else found

    def _hosts_own(self, text: str) -> Intent | None:
        if not self._settings.intents:
            return None
        found = self._tracker(("question", "chat"), (), by_wording=True).classify(text)
        own = found.intent in self._settings.intents and found.confidence >= OVERRULES_DATA
        return found if own else None

    def _new_tracker(
        self, built_in: tuple[str, ...], tools: Tools, by_wording: bool = False
    ) -> IntentTracker:
        examples = {name: list(load("routes")["examples"][name]) for name in built_in}
        for name, description in tools:
            examples[_TOOL + name] = [name.replace("_", " "), description]
        for name, texts in self._settings.intents.items():
            examples.setdefault(name, []).extend(texts)
        embedder = None if by_wording else self._embedder
        return IntentTracker(examples, threshold=self._settings.intent_threshold, embedder=embedder)


def _as_report(text: str, name: re.Match[str]) -> bool:
    nouns = pattern("report_nouns", "routes").pattern
    before, after = text[: name.start()], text[name.end() :]
    return bool(
        re.search(nouns, name[0])
        or re.match(rf" ?(?:\w+ |的)?{nouns}", after)
        or re.search(rf"{nouns} ?(?:the |called |named )?\W?$", before)
    )


def _ends_the_request(text: str, name: re.Match[str]) -> bool:
    verbs = pattern("report_words", "routes").pattern
    asked = re.search(rf"{verbs} ?(?:the )?$", text[: name.start()])
    return bool(asked and re.match(r"\W*$| for\b", text[name.end() :]))


def _names_a_tool(message: Message, tools: Mapping[str, str]) -> bool:
    for name in tools:
        parts = set(keywords(name.replace("_", " ")))
        if len(parts) > 1 and parts <= set(keywords(message.text)):
            return True
        if re.search(rf"\b(?:use|call|run) (?:the )?{re.escape(name.lower())}\b", message.text):
            return True
    return False


def _on_data(message: Message, last: str | None) -> str:
    drawn = pattern("chart_words", "routes").search(message.text)
    still_drawn = last == "chart" and _is_edit(message) and not _says("table_words", message)
    return "chart" if drawn or still_drawn else "question"


def _says(words: str, message: Message) -> bool:
    return pattern(words, "routes").search(message.text) is not None


def _is_courtesy(message: Message) -> bool:
    hello = greeting(message.text)
    rest = hello[1] if hello else message.text
    for name in ("acknowledgements", "closings", "intensifiers", "filler"):
        rest = pattern(name).sub("", rest)
    return not re.search(r"\w", rest)


def _is_edit(message: Message) -> bool:
    return bool(
        pattern("openings").match(message.text)
        or pattern("edits").search(message.text)
        or message.text.rstrip("?。 ").endswith("呢")
    )


def _is_elsewhere(message: Message) -> bool:
    """Whether the message has a subject, and none that a business keeps data on."""
    return bool(message.subjects) and not message.subjects & set(load("routes")["business"])


def _is_a_name(message: Message) -> bool:
    """Whether the message only names something, as a request for a figure often does."""
    is_sentence = message.asks or pattern("requests").search(message.text)
    return len(message.words) <= 2 * SHORT_WORDS and not is_sentence


def _wants_figures(message: Message) -> bool:
    asks = _says("figure_words", message) or _says("chart_words", message)
    return "task.figures" in message.subjects or (asks and not _is_elsewhere(message))


def _is_personal(message: Message) -> bool:
    business = message.subjects & set(load("routes")["business"])
    return _says("personal", message) and not business and not _wants_figures(message)


def _is_about_wording(message: Message) -> bool:
    """Whether it asks for the last reply in other words, and for no other figures."""
    if _says("translating", message):
        return True
    rest = pattern("rewording", "routes").sub(" ", message.text)
    more = ("figure_words", "chart_words", "table_words")
    asks_more = any(pattern(words, "routes").search(rest) for words in more)
    return _says("rewording", message) and _says("the_reply", message) and not asks_more


def _guess(message: Message, last: str | None) -> str | None:
    """The route that the form of the message points to, when no word of it is linked."""
    points = pattern("pointers").search(pattern("empty_pronouns").sub(" ", message.text))
    leans = _is_edit(message) or refers_back(message) or points or len(message.words) <= SHORT_WORDS
    if last in DATA_INTENTS and leans and not _is_elsewhere(message):
        return _on_data(message, last)
    return _on_data(message, None) if "task.figures" in message.subjects else None
