"""The words inside the names of tables and columns, in one form for both languages."""

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

from ttgraph.language import folded, has_chinese, load, split_name

Words = tuple[str, ...]

HAN = "\u3400-\u4dbf\u4e00-\u9fff"
_PIECE = re.compile(rf"[{HAN}]+|[^\W\d_{HAN}]+|\d+|[%#]")
_LONGEST_CHINESE_WORD = 6


def entries(text: str) -> list[str]:
    """The items of a list in a data file, which commas separate."""
    return [item.strip() for item in text.split(",") if item.strip()]


@cache
def word_class(name: str) -> frozenset[str]:
    return frozenset(load("planner_names")["classes"][name].split())


@cache
def table_of(section: str) -> dict[str, Words]:
    """A section of `word: meanings` pairs, written as "word=meaning|meaning, ..."."""
    pairs = (item.split("=") for item in entries(load("planner_names")[section]))
    return {word: tuple(meanings.split("|")) for words, meanings in pairs for word in words.split()}


@cache
def groups_of(section: str) -> dict[str, Words]:
    """For each member of the section's groups, the other members."""
    others: dict[str, Words] = {}
    for line in load("planner_names")[section]:
        group = entries(line)
        for member in group:
            others[member] = (*others.get(member, ()), *(x for x in group if x != member))
    return others


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    """One form for a noun's singular and plural. It need not be a real word."""
    if word in table_of("plurals"):
        return table_of("plurals")[word][0]
    if len(word) < 3 or word.endswith(("ss", "us", "is")) or word in word_class("not_plural"):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word.removesuffix("s")


def pieces(name: str) -> list[str]:
    """A name cut at case changes, digits, underscores and spaces."""
    found: list[str] = []
    for piece in _PIECE.findall(folded(split_name(name))):
        if found and len(found[-1]) == 1 and found[-1] + piece in table_of("abbreviations"):
            piece = found.pop() + piece
        found.append(piece)
    return found


def names_a_moment(name: str) -> bool:
    """As `paid_at` does."""
    return pieces(name)[1:][-1:] == ["at"]


def name_words(name: str, known: Collection[str] = ()) -> Words:
    """A name as singular English words. Words run together are split into `known` ones."""
    words: list[str] = []
    for piece in pieces(name):
        if has_chinese(piece):
            words += _translated(piece)
        else:
            for part in _unglued(piece, known):
                words += expanded(part)
    return tuple(word for word in words if word not in word_class("glue")) or tuple(words)


def expanded(word: str) -> Words:
    """The full words for an abbreviation, or else the word's singular."""
    short = table_of("abbreviations")
    full = short.get(word) or short.get(singular(word))
    return tuple(full[0].split("+")) if full else (singular(word),)


@cache
def common_words() -> frozenset[str]:
    glossary = (word for meanings in table_of("glossary").values() for word in meanings)
    return frozenset(
        {part for word in glossary for part in word.split("+")}
        | set(groups_of("synonyms"))
        | word_class("whole")
    )


def _unglued(word: str, known: Collection[str]) -> Iterable[str]:
    common, short = common_words(), table_of("abbreviations")
    if len(word) < 5 or singular(word) in common or word in short:
        return [word]

    def is_word(part: str) -> bool:
        sure = part in short or singular(part) in common
        return part == "id" or (len(part) > 2 and (sure or singular(part) in known))

    for cut in range(len(word) - 2, 2, -1):
        if is_word(word[:cut]) and is_word(word[cut:]):
            return [word[:cut], word[cut:]]
    for suffix in word_class("suffixes"):
        if word.endswith(suffix) and len(word) >= len(suffix) + 3:
            return [word.removesuffix(suffix), suffix]
    return [word]


def _translated(run: str) -> list[str]:
    """The English for each known Chinese word. What lies between them stays as it is."""
    glossary = table_of("glossary")
    words, unknown, at = [], "", 0
    while at < len(run):
        sizes = range(min(_LONGEST_CHINESE_WORD, len(run) - at), 0, -1)
        word = next((run[at : at + n] for n in sizes if run[at : at + n] in glossary), "")
        if len(word) == 1 and at + 1 < len(run) and len(run) > 1:
            word = ""
        if word:
            words += [unknown, *glossary[word][0].split("+")]
            unknown = ""
        else:
            unknown += run[at]
        at += len(word) or 1
    return [word for word in (*words, unknown) if word]


def spoken(name: str) -> str:
    """A name as a reader would write it: `BillingCountry` is "billing country"."""
    if has_chinese(name):
        return name
    return " ".join(split_name(name).lower().split())
