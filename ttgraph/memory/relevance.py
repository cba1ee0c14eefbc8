"""How well each memory matches a query: evidence of several kinds, added as log odds.

A line of dialogue is read with its surroundings, for an answer seldom repeats the words of its
question. Any other memory stands alone, and is its own surroundings.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ttgraph.language import PeriodMention, keywords, normalise, presence, rarity
from ttgraph.memory.query import Query
from ttgraph.memory.shelf import EMOTION, ENTITY, TOPIC, Flags, Floats, Places, Shelf
from ttgraph.settings import MemorySettings

_NEARBY = (1, 2, -1)
"""A line is read with the two before it and the one after."""
_TOLD_WITHIN_DAYS = 7
_USUAL_WORDS = 12
_PIECE = 0.5
"""A character inside a word says less than the word."""
_UNREAD_SCRIPT = 0.25
"""What is left of meaning when the embedder sees only the characters of the query's language."""


@dataclass(frozen=True)
class Nearest:
    """What the vector index found."""

    places: Places
    """The memories nearest to the query."""
    similarities: Floats
    """Their cosines with it."""
    understood: bool = True
    """Whether the embedder knows the query's language."""


@dataclass(frozen=True)
class Evidence:
    """For each memory, by place."""

    signals: dict[str, Floats]
    """The value of each kind of evidence, under the name of its weight."""
    similarity: Floats
    """The cosine with the query; 0 beyond the nearest."""
    total: Floats
    """The weighted sum."""
    related: Flags
    """Whether anything ties the memory to the query."""


def weigh(
    shelf: Shelf,
    query: Query,
    nearest: Nearest | None,
    participants: Iterable[str],
    settings: MemorySettings,
) -> Evidence:
    """All the evidence for every memory on the shelf."""
    layout = shelf.layout
    signals = _keywords(shelf, query) | _tags(shelf, query) | _people(shelf, query, participants)
    # A whole exchange holds its own answer, so its neighbours rank it but do not make it related.
    words = np.where(layout.is_line, signals["nearby_keywords"], signals["keywords"])
    related = words + signals["entities"] + signals["emotion"] > 0
    similarity = np.zeros(len(related))
    if nearest and len(nearest.places):
        similarity[nearest.places] = nearest.similarities
        signals |= _meaning(shelf, nearest)
    if nearest and nearest.understood:
        close = (similarity >= settings.related_similarity).astype(float)
        related |= close + _shifted(close, 1, layout.episode) * layout.is_line > 0
    else:
        related |= signals["topics"] > 0
    if query.dates:
        signals["date"], about_then = _dates(shelf, query)
        related |= about_then
    if not query.features.words:
        related |= signals["speaker"] + signals.get("date", 0) > 0
    if query.asks_when:
        signals["tells_when"] = (layout.columns["tells_when"] & related).astype(float)
    signals["substance"] = _substance(shelf)
    signals["unrelated"] = np.where(related, 0.0, -1.0)
    total = np.zeros(len(related))
    for name, values in signals.items():
        total += getattr(settings.evidence, name) * values
    return Evidence(signals, similarity, total, related)


def _keywords(shelf: Shelf, query: Query) -> dict[str, Floats]:
    episode, length = shelf.layout.episode, shelf.layout.columns["length"]
    count, mean_length = len(episode), max(length.mean(), 1)
    own, nearby, episodes = np.zeros(count), np.zeros(count), np.zeros(episode[-1] + 1)
    features = query.features
    whole = 0.0
    terms = dict.fromkeys(features.pieces, _PIECE) | dict.fromkeys(features.words, 1.0)
    for term, share in terms.items():
        places, repeats = shelf.holding(term)
        if not len(places):
            continue
        weight = share * rarity(count, len(places))
        whole += weight
        own[places] += weight * presence(repeats, length[places] / mean_length)
        around = np.clip(places[:, None] + (0, *_NEARBY), 0, count - 1)
        # An index that repeats is added to once, so a word counts once however many lines hold it.
        nearby[around[episode[around] == episode[places, None]]] += weight
        episodes[episode[places]] += weight
    # A longer query may weigh more, but not in proportion: its words are not independent.
    scale = math.sqrt(whole) or 1
    return {
        "keywords": own / scale,
        "nearby_keywords": nearby / scale,
        "answer_keywords": _shifted(own * shelf.layout.columns["asks"], 1, episode) / scale,
        "episode_keywords": episodes[episode] / scale,
    }


def _meaning(shelf: Shelf, nearest: Nearest) -> dict[str, Floats]:
    layout = shelf.layout
    episode = layout.episode
    # Memories beyond the nearest are no nearer than the last of those, which is thus the zero.
    above = nearest.similarities - nearest.similarities.min()
    above *= 1 if nearest.understood else _UNREAD_SCRIPT
    own, best = np.zeros(len(episode)), np.zeros(episode[-1] + 1)
    own[nearest.places] = above
    np.maximum.at(best, episode[nearest.places], above)
    around = np.sum([_shifted(own, step, episode) for step in _NEARBY], axis=0)
    return {
        "meaning": own,
        "nearby_meaning": np.where(layout.in_dialogue, around, own),
        "answer_meaning": _shifted(own * layout.columns["asks"], 1, episode),
        "episode_meaning": best[episode],
    }


def _tags(shelf: Shelf, query: Query) -> dict[str, Floats]:
    emotion = _holding_any(shelf, EMOTION, query.features.emotions)
    return {
        "entities": _holding_any(shelf, ENTITY, query.names),
        "topics": _holding_any(shelf, TOPIC, query.features.topics),
        "emotion": emotion * shelf.layout.columns["strength"],
    }


def _people(shelf: Shelf, query: Query, participants: Iterable[str]) -> dict[str, Floats]:
    layout = shelf.layout
    speaker, listener = layout.columns["speaker"], layout.columns["listener"]
    named, involved = np.zeros(len(speaker)), np.zeros(len(speaker))
    for rank, person in enumerate(query.people):
        # In a dialogue, a name is nearly always the other person being addressed.
        mentions = _holding_all(shelf, keywords(person)[:1]) & ~layout.is_line
        theirs = mentions | (speaker == shelf.people[person])
        named = np.maximum(named, theirs * (0.5 if rank else 1.0))
    for person in map(normalise, participants):
        code = shelf.people.get(person, -1)
        involved += (speaker == code) | (listener == code) | _holding_all(shelf, keywords(person))
    return {"speaker": named, "participants": involved}


def _dates(shelf: Shelf, query: Query) -> tuple[Floats, Flags]:
    """How well each memory's date fits, and whether that alone makes it related."""
    day = shelf.layout.columns["day"]
    fit, related = np.zeros(len(day)), np.zeros(len(day), bool)
    for mention, spelling in query.dates:
        named = _holding_all(shelf, spelling)
        closeness = _closeness(day, mention)
        fit = np.maximum(fit, np.maximum(closeness, named))
        related |= named
        if (mention.period.end - mention.period.start).days <= _TOLD_WITHIN_DAYS:
            related |= closeness == 1
    return fit, related


def _closeness(day: Places, mention: PeriodMention) -> Floats:
    start, end = mention.period.start.toordinal(), mention.period.end.toordinal()
    # People tell of a thing in the days after it.
    loosely = (day >= start) & (day < end + _TOLD_WITHIN_DAYS)
    if mention.bound in ("before", "until"):
        loosely |= day < start
        start -= _TOLD_WITHIN_DAYS
    elif mention.bound in ("after", "since"):
        loosely |= day >= end
        end += _TOLD_WITHIN_DAYS
    inside = (day >= start) & (day < end)
    return np.where(inside, 1.0, loosely * (0.25 if inside.any() else 0.5))


def _substance(shelf: Shelf) -> Floats:
    """News comes in long lines and at the start of an episode, and seldom as a question."""
    layout = shelf.layout
    length = np.log((1 + np.minimum(layout.columns["words"], 4 * _USUAL_WORDS)) / _USUAL_WORDS)
    opens = 1 - _shifted(np.ones(len(length)), 2, layout.episode)
    substance: Floats = (length + opens - layout.columns["ends_asking"]) * layout.is_line
    return substance


def _shifted(values: Floats, step: int, episode: Places) -> Floats:
    """For each memory, the value of the one `step` places earlier in its episode, or 0."""
    to, source = slice(step, None), slice(None, -step)
    if step < 0:
        to, source = slice(None, step), slice(-step, None)
    shifted = np.zeros(len(values))
    shifted[to] = values[source] * (episode[to] == episode[source])
    return shifted


def _holding_any(shelf: Shelf, mark: str, terms: Iterable[str]) -> Floats:
    found = np.zeros(len(shelf.layout.slots))
    for term in terms:
        found[shelf.holding(mark + term)[0]] = 1
    return found


def _holding_all(shelf: Shelf, terms: list[str]) -> Flags:
    held = np.zeros(len(shelf.layout.slots), int)
    for term in terms:
        held[shelf.holding(term)[0]] += 1
    enough: Flags = held >= max(len(terms), 1)
    return enough
