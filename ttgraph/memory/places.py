"""Whether a name is that of a place where people live."""

import unicodedata
from functools import cache

from ttgraph.language import load, words
from ttgraph.memory import lexicon

_LONGEST_NAME = 4


def is_place(text: str) -> bool:
    """Whether `text` opens with a country, a region or a large town, or is an address."""
    said = _plain(text)
    said = said[1:] if said[:1] == ("the",) else said
    if not set(said[:_LONGEST_NAME]).isdisjoint(lexicon.split(load("places")["kinds"])):
        return len(said) > 1
    return any(said[:size] in _names() for size in range(1, _LONGEST_NAME + 1))


def _plain(text: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", text)
    return tuple(words("".join(each for each in letters if not unicodedata.combining(each))))


@cache
def _names() -> frozenset[tuple[str, ...]]:
    from babel import Locale
    from babel.core import get_global

    listed = [name for names in load("places").values() for name in lexicon.split(names)]
    cities = [zone.rpartition("/")[2] for zone in get_global("zone_territories")]
    return frozenset(map(_plain, [*listed, *cities, *Locale("en").territories.values()]))
