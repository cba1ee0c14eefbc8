"""What a template's author has typed around a value: a unit, a scale, a direction."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from ttgraph.language.wordlists import load

# Spaces, and Markdown's emphasis, may stand between a value and its unit.
_GAP = r"[\s*_`]*"
_REACH = 60
_UNIT_IN_HEADING = re.compile(r"[(（\[]\s*(?:in\s+|单位[:：]\s*)?([^()（）\[\]]{1,24})[)）\]]\s*$")
_ARITHMETIC = re.compile(r"([/*])\s*\(?\s*(\d[\d_]*\.?\d*(?:e[-+]?\d{1,2})?)", re.IGNORECASE)


@dataclass(frozen=True)
class Direction:
    """A typed word such as "up" or "fell"."""

    sign: int
    word: str
    opposite: str
    leads: bool
    """Whether it stands before the value."""
    start: int
    """Its offset in the text on that side."""


@dataclass(frozen=True)
class Typed:
    percent: bool = False
    currency: str = ""
    """The sign or name of money, as typed."""
    scale: str = ""
    power: int = 0
    """The power of ten that `scale` stands for."""
    bare: str | None = None
    """`year` or `id`, when the words around call for digits with no separator."""
    direction: Direction | None = None
    points: bool = False
    """Whether the unit is points. For "percentage points", `percent` is set too."""


def any_word(words: Iterable[str]) -> str:
    """A pattern for any of `words`, longest first. Latin words match only whole."""
    # One test at each end compiles far sooner than one at each end of every word.
    edge = "(?!(?<=[A-Za-z])[A-Za-z])"
    longest_first = sorted(set(words), key=lambda word: (-len(word), word))
    choices = "|".join(re.escape(word).replace(r"\ ", r"\s+") for word in longest_first)
    return f"(?:{edge}(?:{choices}){edge})"


def may_hold(text: str, words: Iterable[str]) -> bool:
    """Whether `any_word(words)` could match. Most texts then need no pattern to be compiled."""
    folded = text.casefold()
    return any(word.casefold().partition(" ")[0] in folded for word in words)


@cache
def _listed(name: str) -> list[str]:
    words = load("formats")[name]
    return [word for pair in words for word in pair] if name == "directions" else list(words)


@cache
def _pattern(name: str, shape: str) -> re.Pattern[str]:
    links = f"(?:{_GAP}{any_word(load('formats')['links'])})*" * (name == "directions")
    found = f"({any_word(_listed(name))})"
    patterns = {"ends": f"{found}{links}{_GAP}$", "starts": f"^{links}{_GAP}{found}"}
    return re.compile(patterns.get(shape, found), re.IGNORECASE)


@lru_cache(maxsize=4096)
def _find(name: str, shape: str, text: str) -> re.Match[str] | None:
    if not may_hold(text, _listed(name)):
        return None
    return _pattern(name, shape).search(text, max(0, len(text) - _REACH) if shape == "ends" else 0)


def read_typed(
    before: str, after: str, heading: str = "", money: bool = False, change: bool = False
) -> Typed:
    """The unit and direction around a value. `heading` is its column's, as in "Sales ($m)"."""
    if not (before or after or heading):
        return Typed()
    lead = _find("currencies", "ends", before)
    scale, power, used = _scale(after, money or bool(lead))
    trail = _find("currencies", "starts", after[used:]) or _find(
        "percent_after", "starts", after[used:]
    )
    percent = bool(
        _find("percent_after", "starts", after) or _find("percent_before", "ends", before)
    )
    points = any(_find(name, "starts", after) for name in ("points_after", "bare_points"))
    sign = lead or (None if percent else trail)
    currency = sign[1] if sign else ""
    if not (percent or currency or scale) and (unit := _UNIT_IN_HEADING.search(heading)):
        named = _find("currencies", "any", unit[1])
        currency = named[1] if named else ""
        rest = unit[1].replace(currency, "").strip()
        scale, power, _ = _scale(rest, money or bool(named))
        percent = bool(_find("percent_after", "starts", rest))
        points = bool(_find("points_after", "starts", rest))
    bare = "year" if _find("year_after", "starts", after) else None
    bare = "id" if _find("id_before", "ends", before) else bare
    direction = _direction(
        before[: lead.start(1)] if lead else before,
        after,
        used + (trail.end() if trail else 0),
        change or percent,
    )
    return Typed(percent, currency, scale, power, bare, direction, points)


def _scale(after: str, money: bool) -> tuple[str, int, int]:
    """The scale that `after` starts with, its power of ten, and where it ends."""
    words = load("formats")
    if _find("not_scales", "starts", after):
        return "", 0, 0
    if found := _find("scales", "starts", after):
        return found[1], words["scales"][found[1].lower()], found.end()
    letters = words["scale_letters"] | (words["money_letters"] if money else {})
    found = re.match(r"[*_`]*([A-Za-z]+)", after)
    if found and found[1] in letters:
        return found[1], letters[found[1]], found.end()
    return "", 0, 0


def _direction(before: str, after: str, unit_end: int, change: bool) -> Direction | None:
    words = load("formats")
    found = _find("directions", "ends", before)
    leads = found is not None and found[1].lower() not in words["only_after"]
    if not leads:
        found = _find("directions", "starts", after[unit_end:])
    # In "was {{x}} down from 5" the value is a level, and keeps its sign.
    if found is None or (
        not leads and _find("level_after", "starts", after[unit_end + found.end() :]) and not change
    ):
        return None
    word = " ".join(found[1].lower().split())
    pair = next(pair for pair in words["directions"] if word in pair)
    sign = 1 if word == pair[0] else -1
    opposite = pair[1] if sign > 0 else pair[0]
    if found[1][0].isupper():
        opposite = opposite.upper() if found[1].isupper() else opposite.capitalize()
    return Direction(sign, found[1], opposite, leads, found.start(1) + (0 if leads else unit_end))


def divided_power(origin: str) -> int:
    """The power of ten that the SQL or the column's name says a value is already divided by."""
    for operator, number in _ARITHMETIC.findall(origin):
        for power in range(3, 13):
            if float(number.replace("_", "")) == float(f"1e{power if operator == '/' else -power}"):
                return power
    return 0


def named_power(label: str) -> int:
    """The power of ten in a column's name, such as `revenue_millions` or 销售额（万元）."""
    found = None if _find("not_scales", "any", label) else _find("scales", "any", label)
    return int(load("formats")["scales"][found[1].lower()]) if found else 0
