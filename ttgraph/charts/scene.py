"""A chart laid out as plain shapes, in points from the top left, for SVG and PNG to draw alike."""

import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from ttgraph.charts.spec import GRID, INK, SOFT_INK, Axis, ChartSpec

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

_MARGIN = 7
_LONGEST_NAME = 150
_MOST_MARKERS = 40
_MOST_NAMED_POINTS = 12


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


def _fitted(text: str, room: float, size: float = 9) -> str:
    if width_of(text, size) <= room:
        return text
    text = text[: max(1, int(room / size / 0.3))]
    while len(text) > 1 and width_of(text + "…", size) > room:
        text = text[:-1]
    return text.rstrip() + "…"


def _wrapped(text: str, room: float, size: float) -> list[str]:
    lines = [""]
    for word in re.findall(r"[!-\u2e7f]{1,40}\s*|.", text):
        if width_of(lines[-1] + word.rstrip(), size) > room:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines if line.strip()]


def lay_out(spec: ChartSpec) -> list[Shape]:
    """The chart's shapes, from back to front."""
    scene = _Scene(spec)
    scene.heading()
    if spec.kind == "pie":
        scene.pie()
    else:
        scene.frame()
        {"scatter": scene.scatter, "line": scene.lines}.get(spec.kind, scene.bars)()
    return sorted(scene.shapes, key=lambda shape: isinstance(shape, Text))


class _Scene:
    def __init__(self, spec: ChartSpec) -> None:
        self.spec, self.width, self.height = spec, spec.width * 72, spec.height * 72
        self.shapes: list[Shape] = []
        self.left, self.right = float(_MARGIN), self.width - 20
        self.top, self.bottom = float(_MARGIN), self.height - 24

    def write(
        self, x: float, y: float, text: str, size: float, anchor: Anchor, colour: str = INK
    ) -> None:
        """Write with the middle of the line at `y`."""
        self.shapes.append(Text((x, y + size * 0.35), printable(text), size, colour, anchor))

    def key(self, x: float, y: float, name: str, colour: str) -> None:
        corners = [(x, y - 4), (x + 8, y - 4), (x + 8, y + 4), (x, y + 4)]
        self.shapes.append(Area(corners, colour))
        self.write(x + 12, y, name, 9, "start")

    def heading(self) -> None:
        spec, room = self.spec, self.width - 2 * _MARGIN
        title = _fitted(spec.title, room * 1.8, 12)
        note = _fitted(spec.note, room * 2.7, 8)
        for text, size, colour in ((title, 12, INK), (note, 8, SOFT_INK)):
            for line in _wrapped(text, room, size):
                self.write(_MARGIN, self.top + size * 0.7, line, size, "start", colour)
                self.top += size * 1.45
        if len(spec.series) > 1 and spec.kind != "scatter":
            x = float(_MARGIN)
            for series in spec.series:
                name = _fitted(series.name, _LONGEST_NAME)
                if x + width_of(name) + 12 > self.width:
                    x, self.top = _MARGIN, self.top + 14
                self.key(x, self.top + 8, name, series.colour)
                x += width_of(name) + 24
            self.top += 17
        self.top += 9

    def along(self, value: float, axis: Axis, across: bool) -> float:
        part = (value - axis.ticks[0]) / (axis.ticks[-1] - axis.ticks[0])
        start, end = (self.left, self.right) if across else (self.bottom, self.top)
        return start + part * (end - start)

    def point(self, place: float, value: float) -> Point:
        """Where a value stands at a category's place."""
        spec = self.spec
        # One or two bars would each be half the chart wide.
        spare = 0.1 + max(0, 3 - len(spec.categories)) * 0.4
        part = (place + 0.5 + spare) / (len(spec.categories) + 2 * spare)
        level = self.along(value, spec.axis, spec.horizontal)
        if spec.horizontal:
            return level, self.top + part * (self.bottom - self.top)
        return self.left + part * (self.right - self.left), level

    def frame(self) -> None:
        spec = self.spec
        names = [_fitted(name, _LONGEST_NAME) for name in spec.categories[:: spec.label_step]]
        titled = 16 if spec.across else 0
        self.left += titled + 6 + max(map(width_of, names if spec.horizontal else spec.axis.labels))
        self.bottom -= titled
        self.scale(spec.axis, spec.horizontal)
        if spec.across:
            self.scale(spec.across, across=True)
            return
        for at, name in enumerate(names):
            x, y = self.point(at * spec.label_step, 0)
            if spec.horizontal:
                self.write(self.left - 6, y, name, 9, "end")
            else:
                half = width_of(name) / 2
                self.write(
                    min(max(x, half), self.width - half), self.bottom + 11, name, 9, "middle"
                )

    def scale(self, axis: Axis, across: bool) -> None:
        crowded = (
            across and sum(width_of(text) + 8 for text in axis.labels) > self.right - self.left
        )
        for index, (tick, label) in enumerate(zip(axis.ticks, axis.labels, strict=True)):
            at = self.along(tick, axis, across)
            ends = (
                [(at, self.top), (at, self.bottom)]
                if across
                else [(self.left, at), (self.right, at)]
            )
            self.shapes.append(Line(ends, GRID if tick else SOFT_INK, 0.6 if tick else 0.9))
            if not across:
                self.write(self.left - 6, at, label, 9, "end", SOFT_INK)
            elif not (crowded and index % 2):
                self.write(at, self.bottom + 11, label, 9, "middle", SOFT_INK)
        title = printable(_fitted(axis.title, self.bottom - self.top))
        if title and across:
            self.write((self.left + self.right) / 2, self.bottom + 27, title, 9, "middle", SOFT_INK)
        elif title:
            middle = (_MARGIN + 8.0, (self.top + self.bottom) / 2)
            self.shapes.append(Text(middle, title, 9, SOFT_INK, "middle", upright=True))

    def label(self, place: float, value: float, text: str, below: bool) -> None:
        (x, y), side = self.point(place, value), -1 if below else 1
        if self.spec.horizontal:
            self.write(x + 3 * side, y, text, 8, "end" if below else "start")
        else:
            self.write(x, y - (9 if self.spec.kind == "line" else 7) * side, text, 8, "middle")

    def bars(self) -> None:
        spec = self.spec
        beside = 1 if spec.kind == "stacked" else len(spec.series)
        width = (0.68 if beside == 1 else 0.8) / beside
        edge = 0.5 if len(spec.series) > 1 and len(spec.categories) <= _MOST_MARKERS else 0
        reached: dict[tuple[int, bool], float] = {}
        for order, series in enumerate(spec.series):
            for at, value in enumerate(series.values):
                if value is None:
                    continue
                place = at + (order % beside - (beside - 1) / 2) * width
                start = reached.get((at, value < 0), 0.0) if beside == 1 else 0.0
                end = reached[at, value < 0] = start + value
                near, far = place - width / 2, place + width / 2
                corners = [(near, start), (near, end), (far, end), (far, start)]
                self.shapes.append(Area([self.point(*c) for c in corners], series.colour, edge))
                if spec.labelled:
                    self.label(place, value, series.labels[at], value < 0)

    def lines(self) -> None:
        few = len(self.spec.categories) <= _MOST_MARKERS
        for series in reversed(self.spec.series):
            runs: list[list[Point]] = [[]]
            for at, value in enumerate(series.values):
                if value is None:
                    runs.append([])
                    continue
                runs[-1].append(self.point(at, value))
                if self.spec.labelled:
                    around = [v for v in series.values[max(at - 1, 0) : at + 2] if v is not None]
                    dip = value < sum(around) / len(around) and runs[-1][-1][1] < self.bottom - 16
                    self.label(at, value, series.labels[at], dip)
            self.shapes += [Line(run, series.colour, 2 if few else 1.2) for run in runs if run[1:]]
            # A point between two gaps has no line to show it.
            dots = [point for run in runs if few or len(run) == 1 for point in run]
            self.shapes.append(Dots(dots, series.colour, 2.4 if few else 1.4))

    def scatter(self) -> None:
        spec = self.spec
        points = [
            (
                self.along(x or 0, spec.across or spec.axis, True),
                self.along(y or 0, spec.axis, False),
            )
            for x, y in zip(spec.series[0].values, spec.series[1].values, strict=True)
        ]
        self.shapes.append(Dots(points, spec.series[1].colour, 3 if len(points) <= 200 else 1.4))
        taken: list[tuple[float, float, float]] = [
            (x, y, 3) for x, y in points[:_MOST_NAMED_POINTS]
        ]
        for name, (x, y) in zip(spec.categories, points, strict=True):
            name = _fitted(name, 80, 8)
            half = width_of(name, 8) / 2
            for at in (y - 9, y + 9) if name and len(points) <= _MOST_NAMED_POINTS else ():
                if all(abs(x - a) > half + reach or abs(at - b) > 8.5 for a, b, reach in taken):
                    taken.append((x, at, half))
                    self.write(min(x, self.width - half), at, name, 8, "middle")
                    break

    def pie(self) -> None:
        spec, series = self.spec, self.spec.series[0]
        radius = min(self.height - self.top - 2 * _MARGIN, self.width * 0.4) / 2
        x, y = _MARGIN * 2 + radius, (self.top + self.height - _MARGIN) / 2
        whole, start = sum(value or 0 for value in series.values), 0.0
        for value, colour in zip(series.values, spec.slice_colours, strict=True):
            sweep = (value or 0) / whole * math.tau
            steps = math.ceil(sweep * 24) + 1
            angles = [start + sweep * step / steps for step in range(steps + 1)]
            rim = [(x + radius * math.sin(a), y - radius * math.cos(a)) for a in angles]
            self.shapes.append(Area([(x, y)] * (len(series.values) > 1) + rim, colour, 1.2))
            start += sweep
        # A key with the figures in columns stays readable however thin the slices are.
        rows = [y + (at - (len(series.values) - 1) / 2) * 19 for at in range(len(series.values))]
        edge, left = self.width - 2 * _MARGIN, x + radius + 20
        for column in filter(None, (spec.shares, series.labels)):
            for row, text in zip(rows, column, strict=True):
                self.write(edge, row, text, 9, "end", SOFT_INK)
            edge -= max(map(width_of, column)) + 12
        for row, name, colour in zip(rows, spec.categories, spec.slice_colours, strict=True):
            self.key(left, row, _fitted(name, edge - left - 12), colour)
