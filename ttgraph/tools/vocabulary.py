"""The words of tools' names, and of what people say to them."""

import re
from functools import cache

from ttgraph.language import keywords, listed, normalise, pattern, split_name, words

FILE = "tools"
_JOINTS = re.compile(r"[ .\-]+")
_NEXT_STEP = re.compile(r" (?:and|then) |并且?|然后")


def spaced(name: str) -> str:
    """`orderId` or `order_id` as "order id"."""
    return _JOINTS.sub(" ", split_name(name)).strip().lower()


def name_terms(name: str) -> set[str]:
    return set(keywords(spaced(name)))


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(listed(name, FILE))


def says(name: str, text: str) -> bool:
    """Whether `text` has a phrase of the list `name`."""
    return pattern(name, FILE).search(normalise(text)) is not None


def first_word(text: str) -> str:
    """The word that a request opens with, after "please" and the like."""
    plain = normalise(text[:200])
    while polite := pattern("polite", FILE).match(plain := plain.lstrip(" ,")):
        plain = plain[polite.end() :]
    return next(iter(words(plain)), "")


def leans_back(request: str) -> bool:
    """Whether a request points at something said before, or carries on from it."""
    goes_on = pattern("continuing", FILE).match(normalise(request[:40]))
    # In "find a taxi and book it", the pronoun has its noun in the request itself.
    first, *later = _NEXT_STEP.split(request, maxsplit=1)
    if later and len(keywords(first)) > 1:
        request = f"{first} {pattern('pronouns', FILE).sub('', normalise(later[0]))}"
    return bool(goes_on) or says("pointers", request) or request.rstrip("?？ ").endswith("呢")
