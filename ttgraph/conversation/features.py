"""The evidence for and against a change of subject, as numbers for the fitted model."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ttgraph.conversation.subjects import classes_of, subjects_of
from ttgraph.language import load, normalise, pattern, stem, stop_words, words

WINDOW = 4
"""How many of the last messages are looked at."""


@dataclass(frozen=True)
class Message:
    """One message, taken apart."""

    text: str
    """Normalised."""
    words: tuple[str, ...]
    keywords: frozenset[str]
    characters: frozenset[str]
    """Of its Chinese keywords, which often share a character where they share a subject."""
    subjects: frozenset[str]
    asks: bool


@lru_cache(maxsize=4096)
def parse(text: str) -> Message:
    """Take `text` apart. History is read again at every turn, hence the cache."""
    plain = " ".join(normalise(text).split())
    tokens = tuple(words(plain))
    keywords = frozenset(stem(word) for word in tokens if _is_about_something(word))
    characters = frozenset(c for word in keywords if not word.isascii() for c in word)
    asks = re.search(load("conversation")["question"], plain) is not None
    return Message(plain, tokens, keywords, characters, subjects_of(plain, keywords), asks)


def _is_about_something(word: str) -> bool:
    return not (word in stop_words() or word.isdigit() or pattern("light_words").fullmatch(word))


def refers_back(message: Message) -> bool:
    """Whether a pronoun in `message` comes before anything that it could stand for there."""
    text = pattern("empty_pronouns").sub(" ", message.text)
    found = pattern("pronouns").search(text)
    return found is not None and not parse(text[: found.start()]).subjects


def adds_to(message: Message) -> bool:
    """Whether `message` asks for something "as well", and so builds on what was asked."""
    return pattern("as_well").search(message.text) is not None


def overlap(message: Message, others: Sequence[Message]) -> float:
    """The share of the message's keywords that `others` have too."""
    return _share(message.keywords, [other.keywords for other in others])


def measures(
    message: Message, history: Sequence[Message], closeness: Sequence[float] | None, cue: bool
) -> dict[str, float]:
    """The numeric evidence. `closeness` is to each message of `history`, oldest first."""
    found = {
        **_form(message),
        **_last_turns(message, history),
        **_shared_words(message, history),
        **_shared_subjects(message, history),
        "soft_cue": float(cue),
    }
    if closeness is None:
        return {**found, "blind": 1.0}
    return {
        **found,
        "close_last": closeness[-1],
        "close_before": closeness[-2:][0],
        "close_most": max(closeness),
        "close_mean": sum(closeness) / len(closeness),
    }


def grams(message: Message, history: Sequence[Message]) -> set[str]:
    """The wording of the message and of the one before it."""
    last, before = history[-1], history[-2:][0]
    said = words(pattern("empty_pronouns").sub(" ", message.text))
    tokens = ["^", *(("0" if word.isdigit() else word) for word in said), "$"]
    # With its subject words blanked, a sentence's frame carries over to other subjects.
    frame = [word if word in stop_words() or word in "^$0" else "_" for word in tokens]
    found = set(tokens[1:-1])
    for sequence in (tokens, frame):
        found.update(map(" ".join, pairwise(sequence)))
    found.add(" ".join(frame[:3]))
    found.update(f"<{word}" for word in last.words[-12:] if word in stop_words())
    # Turns between particular subjects differ: a meal follows an outing more often than a visa.
    own = message.subjects - before.subjects
    found.update(f"+{subject}" for subject in own)
    found.update(f"{old}>{new}" for old in before.subjects - message.subjects for new in own)
    return found


def _form(message: Message) -> dict[str, float]:
    thanks = pattern("acknowledgements").match(message.text)
    body = re.sub(r"^\W+", "", message.text[thanks.end() :]) if thanks else message.text
    marked = pattern("empty_pronouns").sub(" ", body)
    return {
        "length": math.log1p(len(message.words)),
        "keywords": math.log1p(len(message.keywords)),
        "no_keywords": not message.keywords,
        "short": len(message.words) <= 3,
        "asks": message.asks,
        "thanks": thanks is not None,
        "refers_back": refers_back(message),
        "points": pattern("pointers").search(marked) is not None,
        "edits": pattern("edits").search(marked) is not None,
        "requests": pattern("requests").search(body) is not None,
        "opens_with_request": pattern("requests").match(body) is not None,
        "opens_midway": pattern("openings").match(body) is not None,
        "volunteers": pattern("volunteers").search(body) is not None,
        "replies": pattern("replies").match(body) is not None,
        "closes": pattern("closings").search(message.text) is not None,
        "elliptic": body.rstrip("?。 ").endswith("呢"),
    }


def _last_turns(message: Message, history: Sequence[Message]) -> dict[str, float]:
    last, before = history[-1], history[-2:][0]
    offers = pattern("offers").search(last.text) is not None
    asked = last.asks and not offers
    return {
        "last_asks": asked,
        "answers": asked and not message.asks,
        "last_offers": offers,
        "last_closes": pattern("closings").search(last.text) is not None,
        "before_closes": pattern("closings").search(before.text) is not None,
    }


def _shared_words(message: Message, history: Sequence[Message]) -> dict[str, float]:
    known = frozenset().union(*(other.keywords for other in history))
    return {
        "overlap_last": overlap(message, history[-1:]),
        "overlap_two": overlap(message, history[-2:]),
        "overlap_all": overlap(message, history),
        "any_overlap": bool(message.keywords & known),
        "new_keywords": math.log1p(len(message.keywords - known)),
        "characters": _share(message.characters, [other.characters for other in history]),
    }


def _shared_subjects(message: Message, history: Sequence[Message]) -> dict[str, float]:
    recent = frozenset().union(*(other.subjects for other in history[-2:]))
    known = frozenset().union(*(other.subjects for other in history))
    own = message.subjects
    return {
        "has_subject": bool(own),
        "same_subject": _share(own, [recent]),
        "known_subject": bool(own & known),
        "speakers_subject": _share(own, [history[-2:][0].subjects]),
        "subject_left": bool(own and history[-2:][0].subjects - own),
        "new_subject": bool(own - known),
        "other_subject": bool(own and known and not own & known),
        "other_class": bool(own and recent and not classes_of(own) & classes_of(recent)),
    }


def _share(own: frozenset[str], others: Sequence[frozenset[str]]) -> float:
    return len(own & frozenset().union(*others)) / len(own) if own else 0.0
