"""What the words of a request ask of its chart or table.

It needs only the text, so a locked query and an author's SQL are shown as they were asked for too.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from ttgraph.language import any_word, load, may_hold, simplified

AskedChart = Literal["bar", "line", "pie", "grouped", "stacked", "scatter", "combo", "waterfall"]
Span = tuple[int, int]

_QUERY = re.compile(
    r"\s*(?:(?:--[^\n]*\n|/\*.*?\*/)\s*)*\(?\s*(?:select\b.*\bfrom\b|with\b.*\bas\s*\()",
    re.I | re.S,
)
_COMMENT = re.compile(r"(?:--|/\*)([^\n*]*)")
_EDGES = r"[\s:：,，.。?？]"
# How far before a chart's name its own words, such as "drawn as a", can start.
_REACH = 40


@dataclass(frozen=True)
class Presentation:
    drawn: bool = False
    """Whether the words ask for a chart."""
    chart: AskedChart | None = None
    lines: tuple[str, ...] = ()
    """Of bars with a line: the words that end in each measure that is a line."""
    horizontal: bool = False
    across: str = ""
    """The words for the group whose values are a table's columns."""
    title: str = ""
    """The author's own."""
    subject: str = ""
    """The text without its words about showing. SQL has none."""
    of_whole: bool = False
    """Whether it is about the parts of a whole."""
    growth: bool = False
    against: bool = False
    """Whether one measure is set against another."""
    ranking: bool = False
    """Whether it asks for the ends of a ranking, so that the rows are not the whole."""
    lowest_first: bool = False
    spans: tuple[Span, ...] = ()
    """Where the words about showing are. They hold no measure and no group."""


def presentation_spans(text: str) -> list[Span]:
    return list(read_presentation(text).spans)


@lru_cache(maxsize=1024)
def read_presentation(text: str) -> Presentation:
    """In SQL, only a comment can name a chart or its title."""
    is_query = bool(_QUERY.match(text))
    words = _Words(" ".join(_COMMENT.findall(text)).strip() if is_query else text)
    title = words.title()
    across = words.across()
    lines = words.lines()
    horizontal = words.has("horizontal")
    chart, drawn = words.chart()
    ranked = simplified(text) if is_query else words.left
    return Presentation(
        drawn=(drawn or bool(lines)) and not is_query,
        chart="combo" if lines else chart,
        lines=lines,
        horizontal=horizontal,
        across=across,
        title=title,
        subject="" if is_query else words.subject(),
        of_whole=words.has("of_whole"),
        growth=words.has("growth"),
        against=words.has("against"),
        ranking=bool(_any("ranking").search(ranked) or _pattern("first_few").search(ranked)),
        lowest_first=words.has("lowest_first"),
        spans=() if is_query else tuple(sorted(words.spans)),
    )


class _Words:
    """A text from which each phrase is blanked once it has been read."""

    def __init__(self, text: str) -> None:
        self.written, self.left = text, simplified(text)
        if len(self.left) != len(text):
            self.written = self.left
        self.spans: list[Span] = []

    def has(self, name: str) -> bool:
        return bool(_any(name).search(self.left))

    def take(self, start: int, end: int) -> None:
        if self.left[start:end].strip():
            self.spans.append((start, end))
            self.left = self.left[:start] + " " * (end - start) + self.left[end:]

    def title(self) -> str:
        if not (found := _pattern("title").search(self.left)):
            return ""
        self.take(*found.span())
        return self.written[slice(*found.span("title"))].strip()

    def across(self) -> str:
        for shape in load("presentation")["across"]:
            if found := re.search(shape, self.left, re.IGNORECASE):
                self.take(found.start(), found.start("group"))
                self.take(found.end("group"), found.end())
                return self.written[slice(*found.span("group"))].strip()
        return ""

    def lines(self) -> tuple[str, ...]:
        """The measures of "sales as bars and margin as a line"."""
        bars, lines, axes = (
            list(re.finditer(load("presentation")["marks"][mark], self.left, re.IGNORECASE))
            for mark in ("bar", "line", "axis")
        )
        if not (axes or (bars and lines)):
            return ()
        marks, named = [*bars, *lines, *axes], []
        for line in lines or axes:
            after = max((mark.end() for mark in marks if mark.end() <= line.start()), default=0)
            parts = _pattern("joints").split(self.left[after : line.start()])
            # After the bars' own words, every measure up to here is a line.
            named += [part.strip() for part in (parts if after else parts[-1:]) if part.strip()]
        for mark in marks:
            self.take(*mark.span())
        return tuple(named) or ("",)

    def chart(self) -> tuple[AskedChart | None, bool]:
        """The kind that is named, and whether any chart is asked for."""
        words, kind, drawn = load("presentation"), None, False
        for name, names in words["kinds"].items():
            if may_hold(self.left, names) and self._take_phrase(_kind(name)):
                kind, drawn = kind or name, True
            elif name in words["alone"] and re.search(
                any_word(words["alone"][name]), self.left, re.IGNORECASE
            ):
                kind = kind or name
        while self._take_phrase(_any("drawing")):
            drawn = True
        for name, alone in words["alone"].items():
            if name == kind:
                self._take_phrase(re.compile(any_word(alone), re.IGNORECASE))
        for name, implying in words["implying"].items():
            if re.search(any_word(implying), self.left, re.IGNORECASE):
                kind = kind or name
        return kind, drawn

    def _take_phrase(self, phrase: re.Pattern[str]) -> bool:
        if not (found := phrase.search(self.left)):
            return False
        lead = _lead().search(self.left, max(0, found.start() - _REACH), found.start())
        trail = _pattern("after").match(self.left, found.end())
        self.take(lead.start() if lead else found.start(), trail.end() if trail else found.end())
        return True

    def subject(self) -> str:
        text = self.written
        for start, end in sorted(self.spans, reverse=True):
            latin = text[:start][-1:].isascii() and text[end:][:1].isascii()
            text = text[:start] + " " * latin + text[end:]
        text = re.sub(r" (?=[,;])|[(（]\s*[)）]", "", " ".join(text.split()))
        for edge in _edges():
            if found := edge.search(simplified(text)):
                text = text[: found.start()] + text[found.end() :]
        return text[:1].upper() + text[1:]


@cache
def _any(name: str) -> re.Pattern[str]:
    return re.compile(any_word(load("presentation")[name]), re.IGNORECASE)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(load("presentation")[name], re.IGNORECASE)


@cache
def _lead() -> re.Pattern[str]:
    return re.compile(f"(?:{load('presentation')['before']})$", re.IGNORECASE)


@cache
def _edges() -> list[re.Pattern[str]]:
    opening, closing = (_any(name).pattern for name in ("openings", "closings"))
    shapes = [f"^(?:{opening}(?!器|屏|求|假)|{_EDGES})+", f"(?:{closing}|{_EDGES})+$"]
    return [re.compile(shape, re.IGNORECASE) for shape in shapes]


@cache
def _kind(kind: AskedChart) -> re.Pattern[str]:
    words = load("presentation")
    names, noun = words["kinds"][kind], any_word(words["nouns"])
    latin = any_word(name for name in names if name.isascii())
    shapes = [
        rf"{latin}[\s-]*{noun}",
        rf"\bas\s+(?:an?\s+)?{latin}(?=\W*$|\s*,|\s+(?:for|in|over|by|since|this|last)\b)",
        rf"[(,]\s*{latin}\s*\)?\s*$",
        rf"^\s*(?:an?\s+)?{latin}(?=\s+of\b|\s*:)",
        any_word(name for name in names if not name.isascii()),
    ]
    return re.compile("|".join(shapes), re.IGNORECASE)
