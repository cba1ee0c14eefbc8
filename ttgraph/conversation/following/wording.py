"""The words of a follow-up, used up one edit at a time."""

import re
from dataclasses import replace

from ttgraph.language import blank, expression, pattern
from ttgraph.plans.plan import Plan
from ttgraph.reading import Fragment, Reader, is_clean, tidy

FILE = "followups"


class Wording:
    """`said` is the whole message, and `rest` what no edit has taken yet."""

    def __init__(self, text: str, reader: Reader) -> None:
        self.said = self.rest = tidy(text)
        self.reader = reader

    def says(self, words: str) -> bool:
        """Whether the message has a phrase of that list."""
        return pattern(words, FILE).search(self.said) is not None

    def find(self, form: str) -> re.Match[str] | None:
        """The first match of that expression in the rest."""
        return expression(form, FILE).search(self.rest)

    def take(self, found: re.Match[str] | None) -> bool:
        """Use up a match, if there is one."""
        if found:
            self.rest = f"{self.rest[: found.start()]} {self.rest[found.end() :]}".strip()
        return found is not None

    def take_words(self, words: str) -> bool:
        """Use up the phrases of that list, and say whether there were any."""
        self.rest, count = pattern(words, FILE).subn(" ", self.rest)
        return count > 0

    def is_spent(self, *lists: str) -> bool:
        """Whether only fillers and the phrases of `lists` are left."""
        return is_filler(self.rest, *lists)

    def read(self, near: Plan | None, text: str | None = None) -> Fragment:
        """What the rest, or `text`, says once the words that only steer are gone."""
        text = expression("particles", FILE).sub("", self.rest if text is None else text)
        if is_filler(text) and not pattern("counting", FILE).search(text):
            return Fragment()
        first = self._read(pattern("steering", FILE).sub(blank, text), near)
        if is_clean(first):
            return first
        # A filler may also be a name in the data, so it is dropped only if the words fail with it.
        second = self._read(pattern("latin_filler", FILE).sub(blank, text), near)
        return second if is_clean(second) else first

    def _read(self, text: str, near: Plan | None) -> Fragment:
        found = self.reader.read(" ".join(text.split()), near)
        return replace(found, unplaced=tuple(w for w in found.unplaced if not is_filler(w)))


def is_filler(text: str, *lists: str) -> bool:
    """Whether `text` has no words but fillers and the phrases of `lists`."""
    for name in (*lists, "steering", "latin_filler", "chinese_filler"):
        text = pattern(name, FILE).sub(blank, text)
    return not re.search(r"\w", text)
