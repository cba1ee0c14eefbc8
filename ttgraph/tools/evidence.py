"""Finding values in what was said."""

import json
import re
from contextlib import suppress
from functools import cache
from typing import Any

from ttgraph.language import find_numbers, normalise, pattern, stop_words
from ttgraph.tools.tool import Data, as_text
from ttgraph.tools.vocabulary import FILE

_READ_CHARACTERS = 20_000
_CODE = (
    r"(?<![A-Za-z0-9-])(?=[A-Za-z-]{0,12}\d)[A-Za-z0-9][A-Za-z0-9-]{0,60}"
    r"(?<!-)(?![A-Za-z0-9]|[.,:]\d)"
)
_EMAIL = r"[A-Za-z0-9_.+-]{1,64}@[A-Za-z0-9-]{1,64}(?:\.[A-Za-z0-9-]{1,64}){1,6}"
_FIGURE = r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"
_NAME = r"(?<=[a-z,;] )[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){0,5}"


def occurs(value: Any, text: str) -> bool:
    """Whether `text` has the value whole: 10 is not in "1042"."""
    if isinstance(value, list):
        return bool(value) and all(occurs(each, text) for each in value)
    wanted, plain = normalise(as_text(value)).strip(" .。"), normalise(text)
    if wanted and re.search(rf"(?<![a-z0-9]){re.escape(wanted)}(?![a-z0-9])", plain):
        return True
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return is_number and any(n.value == value for n in find_numbers(plain[:_READ_CHARACTERS]))


def has_other_figures(answer: str, sources: str) -> bool:
    """Whether `answer` has a figure that `sources` lack."""

    def figures(text: str) -> set[float]:
        return {float(figure.replace(",", "")) for figure in re.findall(_FIGURE, text)}

    return not figures(answer) <= figures(sources)


def codes_in(text: str) -> list[str]:
    """What may be the number of a record: a word with a digit in it."""
    return list(dict.fromkeys(re.findall(_CODE, re.sub(_EMAIL, " ", text[:_READ_CHARACTERS]))))


def emails_in(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(_EMAIL, text[:_READ_CHARACTERS])))


def names_in(text: str) -> list[str]:
    """The runs of capitalised words inside a sentence."""
    return re.findall(_NAME, text[:_READ_CHARACTERS])


def places_in(text: str) -> list[str]:
    """What follows "to" or "at", if it starts with a number or a capital."""
    before = pattern("before_places", FILE).pattern
    return re.findall(
        rf"{before} ?((?:\d+\w? )?[A-Z]\w+|[\u4e00-\u9fff]{{2,20}})", text[:_READ_CHARACTERS]
    )


def labelled_codes(text: str) -> list[tuple[str, str]]:
    """ "Order A-17 is placed" gives ("order id", "A-17")."""
    found = _labelled().findall(text[:_READ_CHARACTERS])
    return [(f"{thing} id", code) for thing, code in found if normalise(thing) not in stop_words()]


def values_in(result: str) -> Data:
    """A result's named values, for memory to offer later."""
    with suppress(ValueError, RecursionError):
        data = json.loads(result)
        data = data[0] if isinstance(data, list) and len(data) == 1 else data
        if not isinstance(data, str):
            return data if isinstance(data, dict) else {}
    found = list(dict.fromkeys(labelled_codes(result)))
    names = [name for name, _ in found]
    # Of a list of orders, none is "that order".
    return {name: code for name, code in found if names.count(name) == 1}


@cache
def _labelled() -> re.Pattern[str]:
    label = pattern("code_labels", FILE).pattern
    thing = r"(?<![A-Za-z])[A-Za-z]{2,30}|[\u4e00-\u9fff]{2}"
    return re.compile(
        rf"({thing})(?:[ _.:]{{0,2}}(?i:{label})){{0,2}}[ .:：=#*`\"']{{0,4}}({_CODE})"
    )
