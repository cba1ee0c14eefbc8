"""Carrying a corrected word, such as "down" for "up", from a sentence into its markup."""

import os
import re

_MARKUP = re.compile(r"<[^<>]*>|[\s*_`\\]")


def reworded(markup: str, old: str, new: str, *, leads: bool) -> str | None:
    """`markup` with the one word in which `old` and `new` differ changed.

    `markup` ends with `old` if it `leads`, and else starts with it. None if the word is not in it
    in one piece.
    """
    if old == new:
        return markup
    head = os.path.commonprefix([old, new])  # noqa: RUF071
    tail = os.path.commonprefix([old[len(head) :][::-1], new[len(head) :][::-1]])[::-1]  # noqa: RUF071
    word, other = (text[len(head) : len(text) - len(tail)] for text in (old, new))
    wanted = _MARKUP.sub("", tail if leads else head)
    starts = [found.start() for found in re.finditer(re.escape(word), markup)] if word else []
    for start in reversed(starts[-20:]) if leads else starts[:20]:
        before, after = markup[:start], markup[start + len(word) :]
        if _MARKUP.sub("", after if leads else before) == wanted:
            return before + other + after
    return None
