"""Reading a query: whom and when it is about, and what is left to match."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from ttgraph.language import PeriodMention, find_periods, normalise, simplified, stop_words, words
from ttgraph.memory import lexicon
from ttgraph.memory.features import Features, entities_in, features_of

_END_CHARACTERS = 1_000


@dataclass(frozen=True)
class Query:
    """What recall looks for."""

    subject: str
    """The query without the speakers' names: in their own lines, they do not name themselves."""
    features: Features
    """Of the subject, less its dates and its talk about remembering."""
    people: list[str]
    """The speakers that it names, in order."""
    dates: list[tuple[PeriodMention, list[str]]]
    """The periods that it names, each with the keywords that spell it."""
    names: set[str]
    """Whatever in it could be an entity."""
    asks_when: bool
    """Whether the answer is a time."""


def read_query(text: str, people: Iterable[str], today: date) -> Query:
    """`people` are the normalised names of those who speak in the memories."""
    if len(text) > 2 * _END_CHARACTERS:
        # A long message says what it wants before or after the material that it quotes.
        text = f"{text[:_END_CHARACTERS]} {text[-_END_CHARACTERS:]}"
    text = simplified(text)
    plain = normalise(text)
    named, subject = _without_people(text, plain, people)
    rest, dates = subject, []
    for mention in reversed(find_periods(subject, today)):
        dates.append((mention, features_of(subject[mention.start : mention.end]).words))
        rest = f"{rest[: mention.start]} {rest[mention.end :]}"
    return Query(
        subject,
        features_of(rest, without=lexicon.stems("framing")),
        named,
        dates,
        {*words(subject), *map(normalise, entities_in(subject))},
        bool(lexicon.cue("asks_when").search(plain)),
    )


def _without_people(text: str, plain: str, people: Iterable[str]) -> tuple[list[str], str]:
    found, subject = {}, text
    for person in people:
        forms = tuple(form for form in (person, *person.split()[:1]) if form in plain)
        if not forms or forms[-1] in stop_words():
            continue
        pattern = lexicon.any_of(forms)
        if match := pattern.search(plain):
            found[person] = match.start()
            subject = re.sub(rf"(?:{pattern.pattern})(?:['’]s)?", " ", subject, flags=pattern.flags)
    subject = " ".join(subject.split()) if found and words(subject) else text
    return sorted(found, key=found.__getitem__), subject
