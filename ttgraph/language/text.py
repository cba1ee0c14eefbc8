"""Text as words, in English and both Chinese scripts. English never loads the Chinese tools."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any, Literal

from ttgraph.language.wordlists import load

_HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN_RUN = re.compile(f"[{_HAN}]+")
_LETTER = rf"[^\W_{_HAN}]"
_WORD = re.compile(rf"([{_HAN}]+)|{_LETTER}+(?:'{_LETTER}+)*")
_LATIN_WORD = re.compile(r"[A-Za-z]+")
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u02bc", "'''", _INVISIBLE)
_LONGEST_STEMMED = 40


def capital(text: str) -> str:
    """With a capital first letter. Unlike `str.capitalize`, it lowers none of the others."""
    return text[:1].upper() + text[1:]


def has_chinese(text: str) -> bool:
    """Whether `text` holds a Chinese character."""
    return _HAN_RUN.search(text) is not None


def language_of(text: str) -> Literal["en", "zh"]:
    """The language that most of the words are in; a Chinese name in English text is English."""
    characters = sum(map(len, _HAN_RUN.findall(text)))
    return "zh" if characters and characters >= len(_LATIN_WORD.findall(text)) else "en"


def simplified(text: str) -> str:
    """`text` in Simplified script, at the same length, so that offsets into it still hold."""
    return _HAN_RUN.sub(lambda run: _simplified_run(run.group()), text)


def normalise(text: str) -> str:
    """The form in which text is compared: one width, one case, one script, one apostrophe."""
    if text.isascii():
        return text.lower()
    return simplified(unicodedata.normalize("NFKC", text).casefold().translate(_TYPOGRAPHY))


def words(text: str) -> list[str]:
    """The normalised words of `text`, in order, without punctuation."""
    found: list[str] = []
    for match in _WORD.finditer(normalise(text)):
        if match.group(1):
            import rjieba

            found += rjieba.cut(match.group())
        else:
            found.append(match.group())
    return found


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of a lower-case English word. Any other word comes back as it is."""
    if not word.isascii() or len(word) > _LONGEST_STEMMED:
        return word
    from snowballstemmer.english_stemmer import EnglishStemmer

    # A stemmer keeps its word as state, so threads cannot share one.
    return str(EnglishStemmer().stemWord(word))


def keywords(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    skipped = stop_words()
    return [stem(word) for word in words(text) if word not in skipped]


@cache
def stop_words() -> frozenset[str]:
    """Normalised words that say nothing about a subject."""
    return frozenset(" ".join(load("stop_words").values()).split())


def _simplified_run(run: str) -> str:
    converter, variants = _converter()
    converted: str = converter.convert(run)
    if len(converted) != len(run):
        converted = "".join(converter.convert(character)[:1] or character for character in run)
    for variant, usual in variants.items():
        converted = converted.replace(variant, usual)
    return converted


@cache
def _converter() -> tuple[Any, dict[str, str]]:
    import opencc

    return opencc.OpenCC("t2s"), load("script_variants")
