"""The page's labels, in the language that a browser asks for."""

import re
from functools import cache
from typing import Any

from ttgraph.language import Formatter

_TRADITIONAL = re.compile(r"zh-(tw|hk|mo|hant)")


class Labels:
    def __init__(self, locale: str) -> None:
        formatter = Formatter(locale)
        self.locale, self.language = locale, formatter.language
        self._words = formatter.phrases("page")

    def __call__(self, label: str, /, **values: object) -> Any:
        found = self._words[label]
        return found.format(**values) if isinstance(found, str) else found

    def place(self, place: str) -> str:
        """A place in a template, such as `table 2, row 1`, in this language."""
        names = self("places")
        parts = (re.fullmatch(r"(.*?) ?(\d*)", part) for part in place.split(", "))
        said = (names[p[1]].format(p[2]) if p[1] in names else p[0] for p in parts if p)
        return str(self("within").join(said))


def labels_for(accept_language: str) -> Labels:
    """Browsers list their languages best first. The first of ours is taken, or else English."""
    for tag in re.findall(r"(?:^|,)\s*((?:en|zh)\b[\w-]*)", accept_language.lower()):
        return _labels("zh_TW" if _TRADITIONAL.match(tag) else tag[:2])
    return _labels("en")


_labels = cache(Labels)
