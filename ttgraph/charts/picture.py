"""A chart as SVG or PNG, drawn by matplotlib with no pyplot and none of its settings changed."""

import hashlib
import io
import math
import re
import unicodedata
from html import escape
from typing import Any, Literal

from ttgraph.charts import fonts
from ttgraph.charts.axes import text_width
from ttgraph.charts.spec import GRID, INK, SOFT_INK, Axis, ChartSpec

_DPI = 200
_LONGEST_LABEL = 34
_MOST_MARKERS = 40
_MOST_NAMED_POINTS = 12
_LETTERS_AN_INCH = 16


def render(spec: ChartSpec, format: Literal["svg", "png"]) -> bytes:
    """The picture. An SVG has no prolog, so that it can stand inside HTML."""
    from matplotlib.figure import Figure

    families, lacking = fonts.families_for(spec)
    buffer = io.BytesIO()
    with fonts.LOCK:
        figure = Figure(figsize=(spec.width, spec.height), dpi=_DPI, facecolor="white")
        _Drawing(figure, spec, families, lacking).draw()
        metadata: Any = {"Date": None, "Creator": None, "Format": None, "Type": None}
        metadata = metadata if format == "svg" else {"Software": None}
        figure.savefig(buffer, format=format, dpi=_DPI, metadata=metadata, facecolor="white")
    return _for_html(buffer.getvalue().decode(), spec) if format == "svg" else buffer.getvalue()


def missing_font(spec: ChartSpec) -> str | None:
    """One line that says which font to install, if a picture cannot show some of the labels."""
    if all(char.isascii() for char in fonts.characters(spec)):
        return None
    lacking = sorted(fonts.families_for(spec)[1])
    if not lacking:
        return None
    chinese = any(unicodedata.name(char, "").startswith("CJK") for char in lacking)
    font = "Noto Sans CJK (the package fonts-noto-cjk)" if chinese else "the Noto font for them"
    return f"No installed font has the chart's characters {''.join(lacking[:5])}. Install {font}."


def _for_html(svg: str, spec: ChartSpec) -> bytes:
    """Give the SVG its alt text, and ids that are the same on each run and its own in a page."""
    svg = re.sub(r"<!--.*?-->|<style.*?</style>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    prefix = "c" + hashlib.sha256(repr(spec).encode(errors="replace")).hexdigest()[:8]
    ids: dict[str, int] = {}
    svg = re.sub(
        r'( id="|href="#|url\(#)([^")]+)',
        lambda found: f"{found[1]}{prefix}-{ids.setdefault(found[2], len(ids))}",
        svg,
    )
    alt = escape(_printable(spec.alt))
    tag, _, body = svg.partition(">")
    return f'{tag} role="img" aria-label="{alt}"><title>{alt}</title>{body}'.encode()


def _printable(text: str) -> str:
    return "".join(char if unicodedata.category(char)[0] != "C" else " " for char in text)


def _shortened(text: str, width: int) -> str:
    if text_width(text) <= width:
        return text
    text = text[:width]
    while text_width(text) >= width:
        text = text[:-1]
    return text.rstrip() + "…"


def _wrapped(text: str, width: int) -> list[str]:
    lines = [""]
    for word in re.findall(r"[!-\u2e7f]{1,40}\s*|.", text):
        if text_width(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines if line.strip()]


class _Drawing:
    """Margins are worked out from the texts: matplotlib's own layout draws everything twice."""

    def __init__(self, figure: Any, spec: ChartSpec, families: list[str], lacking: set[str]):
        self.figure, self.spec, self.families = figure, spec, families
        self.lacking = dict.fromkeys(map(ord, lacking), "?")

    def draw(self) -> None:
        spec = self.spec
        top = self._heading()
        if spec.kind == "pie":
            self._pie(top)
            return
        if len(spec.series) > 1 and spec.kind != "scatter":
            top = self._legend(top)
        names = [_shortened(name, _LONGEST_LABEL) for name in spec.categories]
        side = names if spec.horizontal else spec.axis.labels
        titled = 0.24 if spec.across else 0.0
        left = 0.2 + titled + max(self._inches(text) for text in side)
        plot = self._plot(left, 0.34 + titled, 0.3, top + 0.08)
        self._scale(plot.xaxis if spec.horizontal else plot.yaxis, spec.axis)
        if spec.across:
            self._scale(plot.xaxis, spec.across)
            self._scatter(plot)
            return
        self._categories(plot, names)
        (self._lines if spec.kind == "line" else self._bars)(plot)
        baseline = plot.axvline if spec.horizontal else plot.axhline
        baseline(0, color=f"#{SOFT_INK}", linewidth=0.8, clip_on=False)

    def _style(self, size: float, colour: str = INK) -> dict[str, Any]:
        # A label such as "$5 to $10" is text, not mathematics.
        plain = {"parse_math": False, "usetex": False}
        return {"fontfamily": self.families, "fontsize": size, "color": f"#{colour}", **plain}

    def _shown(self, text: str) -> str:
        return _printable(text).translate(self.lacking)

    def _inches(self, text: str, size: float = 9) -> float:
        from matplotlib.font_manager import FontProperties
        from matplotlib.textpath import text_to_path

        font = FontProperties(family=self.families, size=size)
        return (
            float(text_to_path.get_text_width_height_descent(self._shown(text), font, False)[0])
            / 72
        )

    def _write(self, x: float, down: float, text: str, size: float, colour: str = INK) -> None:
        """Write at `x` inches from the left, and `down` inches from the top."""
        place = (x / self.spec.width, 1 - down / self.spec.height)
        self.figure.text(*place, self._shown(text), va="center", **self._style(size, colour))

    def _swatch(self, x: float, down: float, colour: str) -> None:
        from matplotlib.patches import Rectangle

        width, height = self.spec.width, self.spec.height
        corner = (x / width, 1 - (down + 0.055) / height)
        self.figure.add_artist(Rectangle(corner, 0.11 / width, 0.11 / height, color=f"#{colour}"))

    def _heading(self) -> float:
        down, letters = 0.08, int(self.spec.width * _LETTERS_AN_INCH)
        title = _wrapped(_shortened(self.spec.title, letters * 5 // 4), letters * 3 // 4)
        for lines, size, colour in (
            (title, 12, INK),
            (_wrapped(self.spec.note, letters), 8, SOFT_INK),
        ):
            for line in lines:
                self._write(0.1, down + size / 100, line, size, colour)
                down += size / 50
        return down + 0.04

    def _legend(self, top: float) -> float:
        x = 0.12
        for series in self.spec.series:
            name = _shortened(series.name, _LONGEST_LABEL)
            room = self._inches(name) + 0.36
            if x + room > self.spec.width + 0.1:
                x, top = 0.12, top + 0.2
            self._swatch(x, top + 0.08, series.colour)
            self._write(x + 0.17, top + 0.08, name, 9)
            x += room
        return top + 0.22

    def _plot(self, left: float, bottom: float, right: float, top: float) -> Any:
        width, height = self.spec.width, self.spec.height
        plot = self.figure.add_axes(
            (left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height)
        )
        plot.set_facecolor("none")
        plot.spines[:].set_visible(False)
        plot.tick_params(length=0, pad=5)
        plot.set_axisbelow(True)
        plot.set_autoscale_on(False)
        plot.grid(False)
        return plot

    def _scale(self, side: Any, axis: Axis) -> None:
        side.axes.set(**{f"{side.axis_name}lim": (axis.ticks[0], axis.ticks[-1])})
        side.set_ticks(axis.ticks, map(self._shown, axis.labels), **self._style(9, SOFT_INK))
        side.grid(True, color=f"#{GRID}", linewidth=0.6, linestyle="-")
        side.set_label_text(self._shown(_shortened(axis.title, 44)), **self._style(9, SOFT_INK))

    def _categories(self, plot: Any, names: list[str]) -> None:
        places = range(0, len(names), self.spec.label_step)
        # One or two bars would each be half the chart wide.
        margin = 0.6 + max(0, 3 - len(names)) * 0.3
        if self.spec.horizontal:
            plot.set_ylim(len(names) - 0.4, -0.6)
        else:
            plot.set_xlim(-margin, len(names) - 1 + margin)
        side = plot.yaxis if self.spec.horizontal else plot.xaxis
        side.set_ticks(places, [self._shown(names[at]) for at in places], **self._style(9))

    def _bars(self, plot: Any) -> None:
        from matplotlib.collections import PolyCollection

        spec = self.spec
        stacked = spec.kind == "stacked"
        width = 0.68 if stacked else (0.68 if len(spec.series) == 1 else 0.8) / len(spec.series)
        reached: dict[tuple[int, bool], float] = {}
        for order, series in enumerate(spec.series):
            shift, boxes = 0 if stacked else (order - (len(spec.series) - 1) / 2) * width, []
            for at, value in enumerate(series.values):
                if value is None:
                    continue
                start = reached.get((at, value < 0), 0.0) if stacked else 0.0
                end = reached[at, value < 0] = start + value
                near, far = at + shift - width / 2, at + shift + width / 2
                box = [(near, start), (near, end), (far, end), (far, start)]
                boxes.append([corner[::-1] for corner in box] if spec.horizontal else box)
                if spec.labelled:
                    self._label(plot, at + shift, value, series.labels[at], value < 0)
            edge = 0.5 if len(spec.categories) <= _MOST_MARKERS else 0
            bars = PolyCollection(
                boxes, facecolors=f"#{series.colour}", edgecolors="w", linewidths=edge
            )
            plot.add_collection(bars)

    def _label(self, plot: Any, at: float, value: float, text: str, below: bool) -> None:
        gap = (5 if self.spec.kind == "line" else 3) * (-1 if below else 1)
        if self.spec.horizontal:
            place = {"xy": (value, at), "xytext": (gap, 0), "ha": "right" if below else "left"}
            place["va"] = "center_baseline"
        else:
            place = {"xy": (at, value), "xytext": (0, gap), "va": "top" if below else "bottom"}
            place["ha"] = "center"
        plot.annotate(self._shown(text), textcoords="offset points", **place, **self._style(8))

    def _lines(self, plot: Any) -> None:
        for order, series in enumerate(self.spec.series):
            values = [math.nan if value is None else value for value in series.values]
            around = [math.nan, *values, math.nan]
            # A point between two gaps has no line to show it.
            marked = [
                len(values) <= _MOST_MARKERS or (math.isnan(before) and math.isnan(after))
                for before, after in zip(around, around[2:], strict=False)
            ]
            plot.plot(
                values,
                color=f"#{series.colour}",
                linewidth=2 if len(values) <= _MOST_MARKERS * 2 else 1.1,
                marker="o",
                markersize=3.5,
                markevery=marked,
                clip_on=False,
                zorder=10 - order * 0.1,
            )
            for at, value in enumerate(series.values):
                if self.spec.labelled and value is not None:
                    beside = [v for v in (around[at], around[at + 2]) if not math.isnan(v)]
                    floor = self.spec.axis.ticks[0] * 0.88 + self.spec.axis.ticks[-1] * 0.12
                    dip = bool(beside) and floor < value < sum(beside) / len(beside)
                    self._label(plot, at, value, series.labels[at], dip)

    def _scatter(self, plot: Any) -> None:
        across, up = (series.values for series in self.spec.series)
        colour, few = f"#{self.spec.series[1].colour}", len(up) <= 200
        plot.scatter(across, up, s=28 if few else 8, c=colour, alpha=0.75, lw=0, clip_on=False)
        if len(up) > _MOST_NAMED_POINTS:
            return
        taken: list[Any] = []
        for name, x, y in zip(self.spec.categories, across, up, strict=True):
            at = plot.transData.transform((x, y)) / _DPI
            if all(abs(at[0] - other[0]) > 0.9 or abs(at[1] - other[1]) > 0.14 for other in taken):
                taken.append(at)
                place = {"xytext": (0, 5), "textcoords": "offset points", "ha": "center"}
                plot.annotate(self._shown(_shortened(name, 16)), (x, y), **place, **self._style(8))

    def _pie(self, top: float) -> None:
        spec, series = self.spec, self.spec.series[0]
        size = min(spec.height - top - 0.1, spec.width * 0.42)
        bottom = (spec.height - top - size) / 2
        plot = self._plot(0.1, bottom, spec.width - size - 0.1, top + bottom)
        plot.pie(
            series.values,
            colors=[f"#{colour}" for colour in spec.slice_colours],
            startangle=90,
            counterclock=False,
            radius=1.2,
            wedgeprops={"edgecolor": "white", "linewidth": 1.2},
        )
        # A key with the figures in columns stays readable however thin the slices are.
        columns = [column for column in (spec.shares, series.labels) if column]
        edges, x = [], spec.width - 0.15
        for column in columns:
            edges.append(x)
            x -= max(map(self._inches, column)) + 0.18
        letters = int((x - size - 0.55) * _LETTERS_AN_INCH)
        for at, name in enumerate(spec.categories):
            down = top + bottom + size / 2 + (at - (len(spec.categories) - 1) / 2) * 0.27
            self._swatch(size + 0.35, down, spec.slice_colours[at])
            self._write(size + 0.53, down, _shortened(name, max(letters, 6)), 9)
            for edge, column in zip(edges, columns, strict=True):
                self._write(edge - self._inches(column[at]), down, column[at], 9, SOFT_INK)
