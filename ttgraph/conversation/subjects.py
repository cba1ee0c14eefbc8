"""What a message is about: its subjects, and their classes (code, task, general and chat)."""

import re
from collections.abc import Iterable
from functools import cache

from ttgraph.language import any_of, has_chinese, load, stem


def subjects_of(text: str, stems: Iterable[str]) -> frozenset[str]:
    """The subjects of normalised `text`, each as `class.subject`."""
    found = {_english().get(word) for word in stems}
    if has_chinese(text):
        subjects, pattern = _chinese()
        found.update(subjects[word] for word in pattern.findall(text))
    return frozenset(subject for subject in found if subject)


def classes_of(subjects: Iterable[str]) -> frozenset[str]:
    """The classes that `subjects` belong to."""
    return frozenset(subject.partition(".")[0] for subject in subjects)


def _entries() -> list[tuple[str, str]]:
    return [
        (word, f"{kind}.{subject}")
        for kind, subjects in load("subjects").items()
        for subject, words in subjects.items()
        for word in words.split()
    ]


@cache
def _english() -> dict[str, str]:
    return {stem(word): subject for word, subject in _entries() if word.isascii()}


@cache
def _chinese() -> tuple[dict[str, str], re.Pattern[str]]:
    subjects = {word: subject for word, subject in _entries() if not word.isascii()}
    return subjects, re.compile(any_of(subjects))
