"""What stands in a sentence for a figure that has no value, so that the sentence still reads."""

import re
from functools import cache
from typing import NamedTuple

from ttgraph.documents.rewording import reworded
from ttgraph.documents.words import vocabulary
from ttgraph.language import Formatter, any_word, load, read_typed

_BARE = re.compile(r"[\s*_`]*")
_SIGNS = "$€£¥￥"
# In Word and on slides, the text beside a figure is in another run.
_TAGS = re.compile(r"(?:<[^<>]*>)*")


class Fitted(NamedTuple):
    text: str
    before: str
    """The markup before it, without the sign or the direction that was typed for a number."""
    after: str


def no_value(
    sentence: tuple[str, str], markup: tuple[str, str], follows_empty: bool, formatter: Formatter
) -> Fitted:
    """`sentence` is its words on each side, and `markup` the same as the document holds them.

    `follows_empty` says that the figure before it had no value either.
    """
    (before, after), (lead, trail) = sentence, markup
    words = formatter.phrases("formats")
    if before.endswith(tuple(_SIGNS)):
        lead, before = _trimmed(lead, _SIGNS), before.rstrip(_SIGNS)
    tags = _TAGS.match(trail)
    if tags and _unit().match(after) and (unit := _unit().match(trail, tags.end())):
        trail = tags[0] + trail[unit.end() :]
    direction = read_typed(before, "").direction
    if direction and (cut := reworded(lead, before, before[: direction.start], leads=True)):
        # "Up" would claim a rise that nobody knows of.
        lead, before = cut, before[: direction.start]
    since_last = before.rpartition("{{}}")
    if follows_empty and since_last[1] and _BARE.fullmatch(since_last[2]):
        return Fitted("", _trimmed(lead, " "), trail)
    if not re.search(r"[^\W\d_]", before):
        return Fitted(formatter.no_data, lead, trail)
    if before.rstrip(" *_").endswith((":", "：")):
        return Fitted(formatter.no_data if _BARE.fullmatch(after) else words["none"], lead, trail)
    return Fitted(words["unavailable" if _copula().search(before) else "blank"], lead, trail)


def _trimmed(markup: str, characters: str) -> str:
    """Without these characters at the end of its text."""
    end = len(markup)
    while markup.endswith(">", 0, end) and (tag := markup.rfind("<", 0, end)) >= 0:
        end = tag
    return markup[:end].rstrip(characters) + markup[end:]


@cache
def _unit() -> re.Pattern[str]:
    words = load("formats")
    scale, money = (any_word(words[name]) for name in ("scales", "currencies"))
    counter = any_word(vocabulary("counters"))
    return re.compile(
        f" ?(?:{any_word(words['percent_after'])}|{scale}? ?{money}|{scale}|{counter}(?![\\w]))",
        re.I,
    )


@cache
def _copula() -> re.Pattern[str]:
    return re.compile(rf"{any_word(vocabulary('copulas'))}[\s*_]*$", re.IGNORECASE)
