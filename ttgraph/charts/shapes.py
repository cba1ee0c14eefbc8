"""The plain shapes that a chart's picture is made of, and the room that its texts take."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


@dataclass(frozen=True)
class Text:
    at: Point
    """On its baseline."""
    text: str
    size: float
    colour: str
    anchor: Anchor
    upright: bool = False
    """Whether it runs from bottom to top."""


@dataclass(frozen=True)
class Area:
    corners: list[Point]
    colour: str
    edge: float = 0
    """The width of a white line around it."""


@dataclass(frozen=True)
class Line:
    points: list[Point]
    colour: str
    width: float
    dashed: bool = False


@dataclass(frozen=True)
class Dots:
    points: list[Point]
    colour: str
    radius: float


Shape = Text | Area | Line | Dots


def printable(text: str) -> str:
    return "".join(char if unicodedata.category(char)[0] != "C" else " " for char in text)


def width_of(text: str, size: float = 9) -> float:
    """About how wide Arial sets a text, erring on the wide side: the reader's font may differ."""
    return size * sum(map(_em, text))


def _em(char: str) -> float:
    if unicodedata.east_asian_width(char) in "WF" or char in "mwMW%@…":
        return 1.0 if not char.isascii() else 0.9
    return 0.3 if char in " .,:;'!|/()-fijlrtI" else 0.72 if char.isupper() else 0.57


def fitted(text: str, room: float, size: float = 9) -> str:
    if width_of(text, size) <= room:
        return text
    text = text[: max(1, int(room / size / 0.3))]
    while len(text) > 1 and width_of(text + "…", size) > room:
        text = text[:-1]
    return text.rstrip() + "…"


def wrapped(text: str, room: float, size: float) -> list[str]:
    lines = [""]
    for word in re.findall(r"[!-\u2e7f]{1,40}\s*|.", text):
        if width_of(lines[-1] + word.rstrip(), size) > room:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines if line.strip()]
