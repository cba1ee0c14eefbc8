"""A chart laid out as plain shapes, in points from the top left, for SVG and PNG to draw alike."""

import math

from ttgraph.charts.shapes import (
    Anchor,
    Area,
    Dots,
    Line,
    Point,
    Shape,
    Text,
    fitted,
    printable,
    width_of,
    wrapped,
)
from ttgraph.charts.spec import GRID, INK, SOFT_INK, Axis, ChartSpec, Series

_MARGIN = 7
_LONGEST_NAME = 150
_MOST_MARKERS = 40
_MOST_NAMED_POINTS = 12
_BAR_WIDTH = 0.68
_MOST_NAME_LINES = 3


def lay_out(spec: ChartSpec) -> list[Shape]:
    """The chart's shapes, from back to front."""
    scene = _Scene(spec)
    scene.heading()
    if spec.kind == "pie":
        scene.pie()
    else:
        scene.frame()
        own = {"scatter": scene.scatter, "waterfall": scene.waterfall}
        own.get(spec.kind, scene.bars_and_lines)()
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

    def key(self, x: float, y: float, name: str, colour: str, mark: str = "") -> None:
        if mark == "dots":
            self.shapes.append(Dots([(x + 4, y)], colour, 3))
        elif mark:
            self.shapes.append(Line([(x, y), (x + 9, y)], colour, 2))
        else:
            corners = [(x, y - 4), (x + 8, y - 4), (x + 8, y + 4), (x, y + 4)]
            self.shapes.append(Area(corners, colour))
        self.write(x + 12, y, name, 9, "start")

    def heading(self) -> None:
        spec, room = self.spec, self.width - 2 * _MARGIN
        title = fitted(spec.title, room * 1.8, 12)
        note = fitted(spec.note, room * 2.7, 8)
        for text, size, colour in ((title, 12, INK), (note, 8, SOFT_INK)):
            for line in wrapped(text, room, size):
                self.write(_MARGIN, self.top + size * 0.7, line, size, "start", colour)
                self.top += size * 1.45
        if len(spec.series) > 1 and spec.kind != "scatter":
            x = float(_MARGIN)
            for series in spec.series:
                name = fitted(series.name, _LONGEST_NAME)
                if x + width_of(name) + 12 > self.width:
                    x, self.top = _MARGIN, self.top + 14
                self.key(x, self.top + 8, name, series.colour, series.mark)
                x += width_of(name) + 24
            self.top += 17
        self.top += 9

    def along(self, value: float, axis: Axis, across: bool) -> float:
        part = (value - axis.ticks[0]) / (axis.ticks[-1] - axis.ticks[0])
        start, end = (self.left, self.right) if across else (self.bottom, self.top)
        return start + part * (end - start)

    def point(self, place: float, value: float, second: bool = False) -> Point:
        """Where a value stands at a category's place."""
        spec = self.spec
        # One or two bars would each be half the chart wide.
        spare = 0.1 + max(0, 3 - len(spec.categories)) * 0.4
        part = (place + 0.5 + spare) / (len(spec.categories) + 2 * spare)
        level = self.along(value, (second and spec.second) or spec.axis, spec.horizontal)
        if spec.horizontal:
            return level, self.top + part * (self.bottom - self.top)
        return self.left + part * (self.right - self.left), level

    def frame(self) -> None:
        spec = self.spec
        names = [fitted(name, _LONGEST_NAME) for name in spec.categories[:: spec.label_step]]
        titled = 16 if spec.across else 0
        self.left += titled + 6 + max(map(width_of, names if spec.horizontal else spec.axis.labels))
        self.bottom -= titled
        if spec.second:
            self.right = self.width - _MARGIN - 6 - max(map(width_of, spec.second.labels))
        lines = [[name] for name in names]
        if not spec.horizontal and not spec.across and spec.label_step == 1:
            room = (self.right - self.left) / len(names) - 4
            lines = [wrapped(name, room, 9)[:_MOST_NAME_LINES] for name in names]
            self.bottom -= 11 * (max(1, *map(len, lines)) - 1)
        if spec.second:
            for tick, label in zip(spec.second.ticks, spec.second.labels, strict=True):
                y = self.along(tick, spec.second, across=False)
                self.write(self.right + 6, y, label, 9, "start", SOFT_INK)
        self.scale(spec.axis, spec.horizontal)
        if spec.across:
            self.scale(spec.across, across=True)
            return
        for at, name in enumerate(names):
            x, y = self.point(at * spec.label_step, 0)
            if spec.horizontal:
                self.write(self.left - 6, y, name, 9, "end")
                continue
            for number, line in enumerate(lines[at], 1):
                half = width_of(line) / 2
                middle = min(max(x, half), self.width - half)
                self.write(middle, self.bottom + 11 * number, line, 9, "middle")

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
        title = printable(fitted(axis.title, self.bottom - self.top))
        if title and across:
            self.write((self.left + self.right) / 2, self.bottom + 27, title, 9, "middle", SOFT_INK)
        elif title:
            middle = (_MARGIN + 8.0, (self.top + self.bottom) / 2)
            self.shapes.append(Text(middle, title, 9, SOFT_INK, "middle", upright=True))

    def label(self, at: Point, text: str, below: bool, gap: float = 7) -> None:
        (x, y), side = at, -1 if below else 1
        if self.spec.horizontal:
            self.write(x + 3 * side, y, text, 8, "end" if below else "start")
        else:
            self.write(
                min(x, self.width - width_of(text, 8) / 2), y - gap * side, text, 8, "middle"
            )

    def bar(self, place: float, width: float, ends: Point, colour: str, edge: float = 0) -> None:
        near, far, (start, end) = place - width / 2, place + width / 2, ends
        corners = [(near, start), (near, end), (far, end), (far, start)]
        self.shapes.append(Area([self.point(*corner) for corner in corners], colour, edge))

    def bars_and_lines(self) -> None:
        spec = self.spec
        bars = [series for series in spec.series if not series.mark and spec.kind != "line"]
        self.bars(bars)
        for series in reversed(spec.series):
            if series.mark == "target" and bars:
                self.targets(series)
            elif series.mark or not bars:
                self.line(series)

    def bars(self, bars: list[Series]) -> None:
        spec = self.spec
        beside = 1 if spec.kind == "stacked" else max(len(bars), 1)
        width = (_BAR_WIDTH if beside == 1 else 0.8) / beside
        edge = 0.5 if len(bars) > 1 and len(spec.categories) <= _MOST_MARKERS else 0
        # A target's dash may lie where the label at the end of a bar would be.
        at_base = len(bars) < len(spec.series)
        reached: dict[tuple[int, bool], float] = {}
        for order, series in enumerate(bars):
            for at, value in enumerate(series.values):
                if value is None:
                    continue
                place = at + (order % beside - (beside - 1) / 2) * width
                start = reached.get((at, value < 0), 0.0) if beside == 1 else 0.0
                end = reached[at, value < 0] = start + value
                self.bar(place, width, (start, end), series.colour, edge)
                if spec.is_labelled(series):
                    point = self.point(place, 0 if at_base else value)
                    self.label(point, series.labels[at], value < 0)

    def targets(self, series: Series) -> None:
        for at, value in enumerate(series.values):
            if value is not None:
                ends = [self.point(at + side * _BAR_WIDTH * 0.58, value) for side in (-1, 1)]
                self.shapes.append(Line(ends, series.colour, 2))

    def line(self, series: Series) -> None:
        few = len(self.spec.categories) <= _MOST_MARKERS
        runs: list[list[Point]] = [[]]
        labelled = set(self.spec.labelled_points(series))
        for at, value in enumerate(series.values):
            if value is None:
                runs.append([])
                continue
            runs[-1].append(point := self.point(at, value, series.second))
            if at in labelled:
                self.label(point, series.labels[at], self.spec.is_dip(series, at), gap=9)
        dashed = series.mark == "target"
        if series.mark != "dots":
            width = 2 if few and not dashed else 1.2
            self.shapes += [Line(run, series.colour, width, dashed) for run in runs if run[1:]]
        # A point between two gaps has no line to show it.
        dots = [point for run in runs if (few and not dashed) or len(run) == 1 for point in run]
        radius = 3.2 if series.mark == "dots" else 2.4 if few else 1.4
        self.shapes.append(Dots(dots, series.colour, radius))

    def waterfall(self) -> None:
        spec, steps = self.spec, self.spec.steps()
        for at, (start, end) in enumerate(steps):
            if at + 1 < len(steps):
                gap = (at + _BAR_WIDTH / 2, at + 1 - _BAR_WIDTH / 2)
                self.shapes.append(Line([self.point(x, end) for x in gap], SOFT_INK, 0.6))
            self.bar(at, _BAR_WIDTH, (max(start, spec.axis.ticks[0]), end), spec.slice_colours[at])
            self.label(self.point(at, max(start, end)), spec.series[0].labels[at], below=False)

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
            name = fitted(name, 80, 8)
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
            self.key(left, row, fitted(name, edge - left - 12), colour)
