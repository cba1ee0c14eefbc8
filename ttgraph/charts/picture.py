"""A chart as SVG, whose labels stay text, or as PNG, drawn by matplotlib without pyplot."""

import io
import unicodedata
from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import Any, Literal

from ttgraph.charts import fonts
from ttgraph.charts.scene import lay_out
from ttgraph.charts.shapes import Area, Dots, Line, Point, Shape, Text, printable
from ttgraph.charts.spec import ChartSpec

_DPI = 200
_ALIGNED: dict[str, Any] = {"start": "left", "middle": "center", "end": "right"}
_WEB_FONTS = "Arial, Helvetica, 'Liberation Sans', 'Microsoft YaHei', 'PingFang SC', sans-serif"
# The font that comes with matplotlib is this much wider than the layout allows for.
_BUNDLED_WIDTH = 1.1


def render(spec: ChartSpec, format: Literal["svg", "png"]) -> bytes:
    """The picture. An SVG has no prolog and no ids, so that many can stand in one HTML page."""
    return (_svg if format == "svg" else _png)(spec, lay_out(spec))


def missing_font(spec: ChartSpec) -> str | None:
    """One line that says which font to install, if a PNG cannot show some of the labels."""
    if all(char.isascii() for char in fonts.characters(spec)):
        return None
    lacking = sorted(fonts.families_for(spec)[1])
    if not lacking:
        return None
    chinese = any(unicodedata.name(char, "").startswith("CJK") for char in lacking)
    font = "Noto Sans CJK (the package fonts-noto-cjk)" if chinese else "the Noto font for them"
    return f"No installed font has the chart's characters {''.join(lacking[:5])}. Install {font}."


def _svg(spec: ChartSpec, shapes: Sequence[Shape]) -> bytes:
    width, height, alt = spec.width * 72, spec.height * 72, escape(printable(spec.alt))
    family = escape(printable(f"'{spec.font}', {_WEB_FONTS}" if spec.font else _WEB_FONTS))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}pt" height="{height:g}pt" '
        f'viewBox="0 0 {width:g} {height:g}" role="img" aria-label="{alt}" font-family="{family}" '
        f'stroke-linejoin="round"><title>{alt}</title>'
        '<rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(map(_element, shapes))}</svg>"
    ).encode()


def _element(shape: Shape) -> str:
    colour = f'"#{shape.colour}"'
    if isinstance(shape, Area):
        edge = f' stroke="#fff" stroke-width="{shape.edge}"' if shape.edge else ""
        return f'<polygon points="{_points(shape.corners)}" fill={colour}{edge}/>'
    if isinstance(shape, Line):
        stroke = f'stroke={colour} stroke-width="{shape.width}"'
        stroke += ' stroke-dasharray="4 3"' * shape.dashed
        return f'<polyline points="{_points(shape.points)}" fill="none" {stroke}/>'
    if isinstance(shape, Dots):
        dots = (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{shape.radius}"/>' for x, y in shape.points)
        return f"<g fill={colour}>{''.join(dots)}</g>"
    x, y = shape.at
    turn = f' transform="rotate(-90 {x:.1f} {y:.1f})"' if shape.upright else ""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{shape.size}" fill={colour} '
        f'text-anchor="{shape.anchor}"{turn}>{escape(shape.text)}</text>'
    )


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


def _png(spec: ChartSpec, shapes: Sequence[Shape]) -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.transforms import Affine2D

    families, lacking = fonts.families_for(spec)
    buffer = io.BytesIO()
    with fonts.LOCK:
        figure = Figure(figsize=(spec.width, spec.height), dpi=_DPI, facecolor="white")
        figure.set_layout_engine("none")
        page = Affine2D().scale(_DPI / 72, -_DPI / 72).translate(0, spec.height * _DPI)
        for order, artist in enumerate(_artists(shapes, families, lacking)):
            artist.set(transform=page, zorder=order)
            figure.add_artist(artist)
        # Not savefig, which would follow a host's settings for cropping and transparency.
        canvas: Any = FigureCanvasAgg(figure)
        canvas.print_png(buffer, metadata={"Software": None})
    return buffer.getvalue()


def _artists(shapes: Sequence[Shape], families: list[str], lacking: set[str]) -> list[Any]:
    from matplotlib.collections import PolyCollection
    from matplotlib.lines import Line2D

    artists: list[Any] = []
    for _, group in groupby(shapes, key=lambda s: (s.colour, s.edge) if isinstance(s, Area) else s):
        shape, *rest = group
        colour = f"#{shape.colour}"
        if isinstance(shape, Area):
            corners = [area.corners for area in (shape, *rest) if isinstance(area, Area)]
            artists.append(PolyCollection(corners, fc=colour, ec="white", lw=shape.edge))
        elif isinstance(shape, Text):
            artists.append(_words(shape, families, lacking))
        elif shape.points:
            xs, ys = zip(*shape.points, strict=True)
            look: dict[str, Any] = (
                {"linestyle": "--" if shape.dashed else "-", "linewidth": shape.width, "marker": ""}
                if isinstance(shape, Line)
                else {"linestyle": "", "marker": "o", "markersize": shape.radius * 2, "mew": 0}
            )
            artists.append(Line2D(xs, ys, color=colour, **look))
    return artists


def _words(shape: Text, families: list[str], lacking: set[str]) -> Any:
    from matplotlib import text

    return text.Text(
        *shape.at,
        "".join("?" if char in lacking else char for char in shape.text),
        color=f"#{shape.colour}",
        fontfamily=families,
        fontsize=shape.size / (_BUNDLED_WIDTH if families[0] == fonts.BUNDLED else 1),
        horizontalalignment=_ALIGNED[shape.anchor],
        rotation=90 * shape.upright,
        rotation_mode="anchor",
        # A label such as "$5 to $10" is text, not mathematics.
        parse_math=False,
        usetex=False,
    )
