"""Numbers as people write them in English and Chinese: digits, words and both."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from ttgraph.language.text import simplified
from ttgraph.language.wordlists import load

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,20})(?:\.\d{1,20})?|\.\d{1,20}"
_LOOKALIKES = dict.fromkeys("‐‑‒–—−", "-") | {"’": "'", "‘": "'", "，": "，"}


@dataclass(frozen=True)
class NumberMention:
    """A number in a text."""

    start: int
    end: int
    value: int | float
    """A whole number is an int. A percentage is 0 to 100."""
    percent: bool = False
    ordinal: bool = False


def folded(text: str) -> str:
    """`text` in one case, width and script, character for character, so that offsets hold."""
    if text.isascii():
        return text.lower()
    return simplified("".join(map(_folded_character, text)))


def _folded_character(character: str) -> str:
    plain = _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character).lower()
    # m² is not m2.
    return plain if len(plain) == 1 and unicodedata.category(character) != "No" else character


def find_numbers(text: str) -> list[NumberMention]:
    """The numbers in `text`, in order. Digits inside a name, as in `mp3`, are not one."""
    text = folded(text)
    found = [*_in_digits(text), *_in_english(text)]
    if not text.isascii():
        found += _in_chinese(text)
    mentions: list[NumberMention] = []
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        if not mentions or mention.start >= mentions[-1].end:
            mentions.append(mention)
    return mentions


def whole_number(text: str) -> int:
    """The value of folded text that is known to be one number: `12`, `3rd`, `twelve`, `十二`."""
    if digits := re.match(r"\d+", text):
        return int(digits[0])
    return int(_english_value(text) if text.isascii() else _chinese_value(text))


def _words(language: str) -> dict[str, Any]:
    words: dict[str, Any] = load("numbers")[language]
    return words


@cache
def english_patterns() -> tuple[str, str]:
    """Regular expressions for the cardinals and the ordinals below a hundred, in words."""
    en = _words("en")

    def among(kind: str, low: int, high: int) -> str:
        names = [name for name, value in en[kind].items() if low <= value <= high]
        return "|".join(sorted(names, key=len, reverse=True))

    tens = f"(?:{among('cardinals', 20, 90)})[- ]"
    cardinal, ordinal = (
        f"(?:{tens}(?:{among(kind, 1, 9)})|{among(kind, 0, 99)})(?![a-z])"
        for kind in ("cardinals", "ordinals")
    )
    return cardinal, ordinal


@cache
def _digit_pattern() -> re.Pattern[str]:
    en, zh = _words("en"), _words("zh")
    return re.compile(
        rf"(?P<before>{zh['ordinal']}\s?|{zh['percent']}|(?<![a-z\d_)%-])-(?=[$€£¥]?\d)[$€£¥]?)?"
        rf"(?<![a-z\d_])(?<!\d\.)(?P<digits>(?>{_DIGITS}))(?!\.\d)"
        rf"(?:(?P<ordinal>{en['ordinal_endings']})|(?P<percent>{en['percent']})"
        rf"|(?P<scale>{'|'.join(en['short_scales'])}|\s(?:{'|'.join(en['scales'])})))?(?![a-z\d_])"
    )


def _in_digits(text: str) -> Iterator[NumberMention]:
    en, zh = _words("en"), _words("zh")
    for found in _digit_pattern().finditer(text):
        before, scale = (found["before"] or "").strip(), (found["scale"] or "").strip()
        value = Decimal(found["digits"].replace(",", ""))
        value *= en["scales"].get(scale) or en["short_scales"].get(scale, 1)
        yield NumberMention(
            *found.span(),
            _plain(-value if before.startswith("-") else value),
            percent=bool(found["percent"]) or before == zh["percent"],
            ordinal=bool(found["ordinal"]) or before == zh["ordinal"],
        )


@cache
def _english_pattern() -> re.Pattern[str]:
    en = _words("en")
    cardinal, ordinal = english_patterns()
    scale = rf"(?:{'|'.join(en['scales'])})\b"
    # "two hundred and five" is one number, "one hundred and two hundred" is two.
    rest = rf"(?:\s(?:and\s(?={cardinal}(?!\s{scale})))?{cardinal})?"
    return re.compile(
        rf"(?<![a-z\d_])(?:(?P<ordinal>{ordinal})"
        rf"|(?P<words>(?:{cardinal}|(?:half\s)?a(?=\s{scale}))(?:\s{scale}{rest}){{0,9}})"
        rf"(?P<percent>{en['percent']})?)(?![a-z\d_])"
    )


def _in_english(text: str) -> Iterator[NumberMention]:
    for found in _english_pattern().finditer(text):
        before = text[max(found.start() - 8, 0) : found.start()]
        if found[0] == "second" and re.search(rf"\b{_words('en')['before_unit']}", before):
            continue
        value = _plain(_english_value(found["ordinal"] or found["words"]))
        yield NumberMention(*found.span(), value, bool(found["percent"]), bool(found["ordinal"]))


def _english_value(text: str) -> Decimal:
    en = _words("en")
    total = group = 0
    for word in re.findall("[a-z]+", text):
        scale = en["scales"].get(word)
        if scale is None:
            group += en["cardinals"].get(word) or en["ordinals"].get(word, 0)
        elif scale < 1000:
            group = (group or 1) * scale
        else:
            total, group = total + (group or 1) * scale, 0
    return Decimal(total + group) / (2 if text.startswith("half") else 1)


@cache
def _chinese_pattern() -> re.Pattern[str]:
    zh = _words("zh")
    digits, scales = "".join(zh["digits"]), "".join(zh["scales"])
    ten = next(iter(zh["scales"]))
    mixed = rf"(?<![a-z\d.])(?:(?:{_DIGITS})\s?[{scales}]{{1,2}}){{1,4}}(?:\d{{1,4}}(?![\d.]))?"
    spelt = (
        rf"[{digits}{ten}][{digits}{scales}]{{0,24}}"
        rf"(?:{zh['point']}[{digits}]{{1,9}}[{scales}]{{0,2}})?"
    )
    return re.compile(rf"(?P<before>{zh['ordinal']}|{zh['percent']})?(?P<number>{mixed}|{spelt})")


def _in_chinese(text: str) -> Iterator[NumberMention]:
    zh = _words("zh")
    for found in _chinese_pattern().finditer(text):
        if found["before"] or _counts(text, found):
            value = _plain(_chinese_value(found["number"]))
            before = found["before"]
            yield NumberMention(
                *found.span(), value, before == zh["percent"], before == zh["ordinal"]
            )


def _counts(text: str, found: re.Match[str]) -> bool:
    """Whether these numerals are a number, and not part of a word."""
    zh = _words("zh")
    start, end = found.span()
    before, after = text[max(start - 4, 0) : start], text[end : end + 1]
    if re.match(zh["idioms"], text[start : start + 4]):
        return False
    if len(found[0]) > 1:
        # Two digits side by side are a guess (三五) or a name, and more are spelt out (二〇二四).
        return len(found[0]) > 2 or any(scale in found[0] for scale in zh["scales"])
    # 哪一个 is "which", and 哪三个 "which three".
    if re.search(zh["never_after"], before) or before[-1:] + found[0] == "哪一":
        return False
    return bool(re.match(zh["counts_before"], after)) or (
        (not after.isalpha() or after in zh["joiners"])
        and bool(not before[-1:].isalpha() or re.search(zh["counts_after"], before))
    )


def _chinese_value(text: str) -> Decimal:
    zh = _words("zh")
    spelt = text.translate({ord(name): str(value) for name, value in zh["digits"].items()})
    pieces = re.findall(r"[\d.]+|\S", spelt.replace(zh["point"], ".").replace(",", ""))
    terms: list[tuple[Decimal, int]] = []  # each with the scale that made it
    pending = Decimal(0)
    for piece in pieces:
        scale = zh["scales"].get(piece)
        if scale is None:
            pending = Decimal(piece)
            continue
        # A scale multiplies all the smaller terms before it: 三千五百万.
        while terms and terms[-1][1] < scale:
            pending += terms.pop()[0]
        terms.append(((pending or Decimal(1)) * scale, scale))
        pending = Decimal(0)
    if terms and len(pieces[-1]) == 1:
        pending *= terms[-1][1] // 10  # 一万五 is 15,000
    return sum((term for term, _ in terms), pending)


def _plain(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(value)
