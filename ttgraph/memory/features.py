"""What a text is about: its terms, entities, topics and emotion, and a query's scene."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ttgraph.language import keywords, normalise, simplified
from ttgraph.memory import lexicon
from ttgraph.memory.record import CONVERSATION, Record
from ttgraph.settings import MemorySettings

CASUAL, HISTORY = "casual", "history"
NOTE_LENGTH = 120
"""A longer text is about several things, so one word in it does not tell its kind."""
_MOST_ENTITIES = 20
_ENTITY = re.compile(
    r"[《「“\"]([^《》「」“”\"\n]{1,40})[》」”\"]"  # a quoted title
    r"|(?<=[a-z,;] )([A-Z][a-z]{1,30}(?: [A-Z][a-z]{1,30}){0,3})\b"  # a name inside a sentence
    r"|\b([A-Z]{2,8}\b(?:-\d+)?|[A-Z]{1,8}-?\d{2,20})\b",  # an acronym or a code
    re.ASCII,
)
_LABEL = re.compile(r"^(?:User: |Assistant: |用户：|助手：)", re.MULTILINE)
_CONTENT = re.compile(r"[a-z\d]+(?:[.,]\d+)*|\.\d+|[^\s.,;!?。、]")
_CHINESE_WORD = re.compile(r"[\u3400-\u9fff]{2,}")
_INTRODUCTION = "introduction"


@dataclass(frozen=True, slots=True)
class Features:
    """What recall compares between a query and a memory."""

    words: list[str]
    """Keywords, in order."""
    pieces: list[str]
    """The characters and pairs inside Chinese words, which are often cut in different places."""
    topics: frozenset[str]
    """Broad subjects, such as food or travel."""
    emotions: frozenset[str]
    """Joy, sadness, anger or fear."""
    strength: float
    """How strong the emotion is, from 0 to 1."""


def features_of(text: str, without: frozenset[str] = frozenset()) -> Features:
    """The features of `text`, leaving out the keywords in `without`."""
    words = [word for word in keywords(text) if word not in without]
    pieces = [] if text.isascii() else [piece for word in words for piece in _pieces(word)]
    terms = {*words, *pieces}
    emotions = _classes("emotions", terms)
    strength = 0.0
    if emotions:
        stressed = "!" in (plain := normalise(text)) or lexicon.cue("intensifiers").search(plain)
        strength = 1.0 if stressed else 0.6
    return Features(words, pieces, _classes("topics", terms), emotions, strength)


def entities_in(text: str) -> tuple[str, ...]:
    """Names, titles and codes, as far as their spelling shows them."""
    found = dict.fromkeys(match[match.lastindex or 0] for match in _ENTITY.finditer(text))
    return tuple(name for name in found if name.strip())[:_MOST_ENTITIES]


def kind_of(text: str, speaker: str | None) -> str:
    """The kind of a memory that was given none."""
    if speaker or len(text.encode(errors="replace")) > NOTE_LENGTH or addresses(normalise(text)):
        return CONVERSATION
    features = features_of(text)
    if features.emotions:
        return "emotion"
    return max(_classes("kinds", features.words), default="note")


def addresses(plain: str) -> bool:
    """Whether a normalised text speaks to someone, as against noting something down."""
    return "?" in plain or bool(lexicon.cue("addresses").search(plain))


def importance_of(text: str) -> float:
    """The importance of a memory that was given none."""
    return 0.7 if lexicon.cue("important").search(normalise(text)) else 0.5


def scene_of(query: str, settings: MemorySettings) -> str:
    """The first scene that one of its cues signals."""
    plain = normalise(query)
    for name, scene in settings.scenes.items():
        built_in = name in lexicon.entry("scenes") and lexicon.cue("scenes", name).search(plain)
        if built_in or lexicon.any_of(tuple(map(normalise, scene.cues))).search(plain):
            looks_back = name == _INTRODUCTION and lexicon.cue("looks_back").search(plain)
            return HISTORY if looks_back else name
    return CASUAL


def said(record: Record) -> str:
    """A memory's words without the labels of who spoke, which would match every query alike."""
    text = record.text
    if record.message_digest:
        text = _LABEL.sub("", text)
    elif record.speaker and text.startswith((f"{record.speaker}:", f"{record.speaker}：")):
        text = text[len(record.speaker) + 1 :].strip() or text
    return text if text.isascii() else simplified(text)


def content_of(text: str) -> str:
    """What two copies of one text share, whatever their case, script, spacing and stops."""
    return " ".join(_CONTENT.findall(normalise(text)))


def _pieces(word: str) -> list[str]:
    if not _CHINESE_WORD.fullmatch(word):
        return []
    pairs = [word[start : start + 2] for start in range(len(word) - 1)]
    return [*word, *(pairs if len(pairs) > 1 else ())]


def _classes(table: str, terms: Iterable[str]) -> frozenset[str]:
    known = lexicon.classes(table)
    return frozenset(label for term in terms for label in known.get(term, ()))
