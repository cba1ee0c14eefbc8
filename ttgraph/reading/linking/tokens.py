"""Cuts text into tokens: English words, single Chinese characters, numbers and signs."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Generic, Literal, TypeVar

from ttgraph.language import folded, load, stem
from ttgraph.semantics import HAN, Words, entries, singular

_TOKEN = re.compile(
    rf"[{HAN}]|n't\b|'(?:s|ve|re|ll|d)\b|(?<=s)'(?!\w)|\d+(?:\.\d+)?(?![^\W_{HAN}])"
    rf"|[^\W_{HAN}]+?(?=n't\b)|[^\W_{HAN}]+|[<>!]=|<>|[^\s_]"
)
_HAN = re.compile(f"[{HAN}]")
_QUOTES = str.maketrans("‘’“”「」『』《》`，", '\'\'""""""""\',')
_T = TypeVar("_T")

Voice = Literal["request", "template", "prose", "reply", "why"]
"""Where words stand, which decides the sections of the grammar files that apply to them."""
_SECTIONS = {"prose": ("template", "prose")}


@dataclass(frozen=True)
class Token:
    word: str
    """In lower case and Simplified script."""
    key: str
    """The same for a noun's singular and plural."""
    start: int
    end: int

    @property
    def chinese(self) -> bool:
        return bool(_HAN.match(self.word))


def plain(text: str) -> str:
    """In one case, width, script and style of quotes, character for character."""
    return folded(text).translate(_QUOTES)


def tokenise(text: str) -> list[Token]:
    lowered = plain(text)
    tokens = []
    for found in _TOKEN.finditer(lowered):
        word, (start, end) = found[0], found.span()
        joins_words = lowered[start - 1 : start].isalnum() and lowered[end : end + 1].isalnum()
        if not (word == "-" and joins_words):
            tokens.append(Token(word, singular(word), start, end))
    return tokens


def key_of(text: str) -> Words:
    return tuple(singular(word) for word in _TOKEN.findall(plain(text)) if word != "-") or (text,)


class Phrases(Generic[_T]):
    """Meanings by phrase, to be looked up at any place in a request."""

    def __init__(self) -> None:
        self._meanings: dict[Words, list[_T]] = {}
        self._longest: dict[str, int] = {}

    def add(self, key: Words, meaning: _T) -> None:
        self._meanings.setdefault(key, []).append(meaning)
        self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))

    def get(self, key: Words) -> list[_T]:
        return self._meanings.get(key, [])

    def at(self, tokens: list[Token], start: int) -> list[tuple[int, _T]]:
        """Each meaning of a phrase that begins at a token, with the token after that phrase."""
        last = min(len(tokens), start + self._longest.get(tokens[start].key, 0))
        keys = tuple(token.key for token in tokens[start:last])
        sizes = range(1, len(keys) + 1)
        return [(start + size, meaning) for size in sizes for meaning in self.get(keys[:size])]


@cache
def grammar(voice: Voice = "request") -> Phrases[tuple[str, ...]]:
    """The tag of each word of the grammar, with its arguments."""
    phrases: Phrases[tuple[str, ...]] = Phrases()
    sections = dict.fromkeys(("request", *_SECTIONS.get(voice, (voice,))))
    for language, section in product(("en", "zh"), sections):
        for tag, listed in load(f"grammar.{language}")[section].items():
            for key in dict.fromkeys(map(_grammar_key, entries(listed))):
                phrases.add(key, tuple(tag.split(":")))
    phrases.add((",",), ("comma",))
    phrases.add(("'",), ("poss",))
    return phrases


def is_a_verb(word: str) -> bool:
    """Whether it is another form of a verb that only ties things together: "logged" of "log"."""
    return word.endswith(("ed", "ing")) and stem(word) in _verb_stems()


@cache
def _verb_stems() -> frozenset[str]:
    verbs = entries(load("grammar.en")["request"]["verb"])
    return frozenset(stem(verb) for verb in verbs if " " not in verb and not verb.endswith("ed"))


def tags_in(text: str, voice: Voice = "request") -> set[str]:
    """Every tag that some words of `text` can have. It needs no data."""
    tokens, phrases = tokenise(text), grammar(voice)
    return {tag[0] for at in range(len(tokens)) for _, tag in phrases.at(tokens, at)}


def _grammar_key(phrase: str) -> Words:
    # The file is in lower case and Simplified script already, and folding would load OpenCC.
    return tuple(singular(word) for word in _TOKEN.findall(phrase))
