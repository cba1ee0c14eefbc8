"""A chart as Word, PowerPoint and Excel keep it: DrawingML.

They refuse a file whose elements are out of the schema's order, so the order here is fixed.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ttgraph.charts.sheet import (
    HEAD,
    RELATIONS,
    SCHEMAS,
    UNSEEN,
    column_name,
    drawn_series,
    workbook,
    xml_text,
)
from ttgraph.charts.spec import GRID, INK, PALE, PALETTE, SOFT_INK, Axis, ChartSpec, Series

_NO_FILL = "<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>"
_NO_LINE = "<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>"
_SANS = '<a:latin typeface="Arial"/>'
_MOST_MARKERS = 40
# The ids of the axes: categories and values, and the same again for a second scale.
_AXES, _SECOND_AXES = (1, 2), (3, 4)
# Each colour in a theme's terms: one of its own, and how far that is faded to white, in percent.
_IN_THEME = {
    **{colour: (f"accent{number}", 0) for number, colour in enumerate(PALETTE[:6], 1)},
    PALE: ("accent1", 60),
    INK: ("tx1", 0),
    SOFT_INK: ("tx1", 35),
}
# On a slide, type grows with the chart's width in inches, between these factors.
_PAGE_WIDTH, _LEAST_GROWTH, _MOST_GROWTH = 6.3, 1.1, 1.5


def chart_part(spec: ChartSpec, *, themed: bool = False) -> tuple[bytes, bytes]:
    """The chart's XML, and its workbook, which the XML names as relationship `rId1`.

    A `themed` one is for a slide: it has the theme's colours and fonts, and larger type.
    """
    data = f'<c:externalData r:id="rId1">{_flags(autoUpdate=0)}</c:externalData>'
    xml = _Chart(spec, "Sheet1", 0).xml(_NO_FILL, data)
    return (_themed(xml, spec) if themed else xml).encode(), workbook(spec)


def sheet_chart(spec: ChartSpec, sheet: str, column: int) -> bytes:
    """The XML of a chart in a workbook, whose `chart_rows` start at the top of that column."""
    quoted = "'" + sheet.replace("'", "''") + "'"
    paper = f"<c:spPr>{_fill('FFFFFF')}{_line(GRID, 0.75)}</c:spPr>"
    return _Chart(spec, xml_text(quoted), column).xml(paper, "").encode()


def _themed(xml: str, spec: ChartSpec) -> str:
    def colour(found: re.Match[str]) -> str:
        if found[1] == GRID:
            return '<a:schemeClr val="tx1"><a:alpha val="12000"/></a:schemeClr>'
        # A waterfall's colours say good and bad, whatever the theme.
        if found[1] not in _IN_THEME or found[1] in judging:
            return found[0]
        name, faded = _IN_THEME[found[1]]
        fade = f'<a:lumMod val="{100 - faded}000"/><a:lumOff val="{faded}000"/>' if faded else ""
        # Made lighter alone, a strong colour turns garish.
        fade += '<a:satMod val="55000"/>' * (found[1] == PALE)
        return f'<a:schemeClr val="{name}">{fade}</a:schemeClr>'

    judging = set(spec.slice_colours[1:-1]) if spec.kind == "waterfall" else set()
    growth = min(max(spec.width / _PAGE_WIDTH, _LEAST_GROWTH), _MOST_GROWTH)
    xml = re.sub(r'<a:srgbClr val="(\w+)"/>', colour, xml.replace(_SANS, ""))
    return re.sub(
        r'Pr sz="(\d+)00"', lambda found: f'Pr sz="{round(int(found[1]) * growth)}00"', xml
    )


def _flags(**values: object) -> str:
    return "".join(f'<c:{name} val="{value}"/>' for name, value in values.items())


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _line(colour: str, points: float, dashed: bool = False) -> str:
    dash = '<a:prstDash val="dash"/>' * dashed
    return f'<a:ln w="{round(points * 12700)}" cap="rnd">{_fill(colour)}{dash}<a:round/></a:ln>'


def _font(size: int, colour: str, body: str = "<a:bodyPr/>") -> str:
    style = f'<a:defRPr sz="{size * 100}" b="0">{_fill(colour)}{_SANS}</a:defRPr>'
    return f"<c:txPr>{body}<a:lstStyle/><a:p><a:pPr>{style}</a:pPr><a:endParaRPr/></a:p></c:txPr>"


def _title(text: str, size: int, note: str = "", body: str = "<a:bodyPr/>") -> str:
    lines = [(text, size, size > 9, INK if size > 9 else SOFT_INK), (note, 8, False, SOFT_INK)]
    paragraphs = "".join(
        f'<a:p><a:r><a:rPr sz="{points * 100}" b="{bold:d}">{_fill(colour)}{_SANS}</a:rPr>'
        f"<a:t>{xml_text(line)}</a:t></a:r></a:p>"
        for line, points, bold, colour in lines
        if line
    )
    rich = f"<c:tx><c:rich>{body}<a:lstStyle/>{paragraphs}</c:rich></c:tx>"
    return f"<c:title>{rich}{_flags(overlay=0)}</c:title>" if paragraphs else ""


def _marker(colour: str, size: int, symbol: str = "circle") -> str:
    if not size:
        return f"<c:marker>{_flags(symbol='none')}</c:marker>"
    look = f"<c:spPr>{_fill(colour)}{_line(colour, 0.5)}</c:spPr>"
    return f"<c:marker>{_flags(symbol=symbol, size=size)}{look}</c:marker>"


def _number_format(code: str) -> str:
    return f'<c:numFmt formatCode="{xml_text(code)}" sourceLinked="0"/>'


def _labels(code: str, place: str | None, own: Sequence[tuple[int, str]] = ()) -> str:
    """Each point's value at `place`, if there is one. Some points have a place of their `own`."""

    def look(at: str) -> str:
        return f"{_number_format(code)}{_NO_FILL}{_font(8, INK)}{_flags(dLblPos=at)}{_shown('Val')}"

    points = "".join(f"<c:dLbl>{_flags(idx=at)}{look(side)}</c:dLbl>" for at, side in own)
    return f"<c:dLbls>{points}{look(place) if place else _shown()}</c:dLbls>"


def _slice_labels(code: str, shares: bool) -> str:
    """Each slice is named where it is, so that no reader must match colours with a legend."""
    look = f"{_number_format('0.0%' if shares else code)}{_NO_FILL}{_font(9, INK)}"
    shown = _flags(dLblPos="outEnd") + _shown("CatName", "Percent" if shares else "Val")
    return (
        f"<c:dLbls>{look}{shown}<c:separator> </c:separator>{_flags(showLeaderLines=1)}</c:dLbls>"
    )


def _shown(*parts: str) -> str:
    names = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")
    return _flags(**{f"show{name}": int(name in parts) for name in names})


def _axis_ids(axes: tuple[int, int]) -> str:
    return "".join(_flags(axId=number) for number in axes)


class _Chart:
    def __init__(self, spec: ChartSpec, sheet: str, column: int) -> None:
        self.spec, self.sheet, self.column = spec, sheet, column
        self.series = drawn_series(spec)

    def xml(self, paper: str, data: str) -> str:
        spec = self.spec
        legend = ""
        if len(spec.series) > 1 and spec.kind != "scatter":
            legend = f"<c:legend>{_flags(legendPos='b', overlay=0)}{_font(9, INK)}</c:legend>"
        # LibreOffice sets a whole title in one size, so a note goes under the plot where it can.
        title = _title(spec.title, 11, spec.note if spec.kind in ("pie", "scatter") else "")
        return (
            f'{HEAD}<c:chartSpace xmlns:c="{SCHEMAS}/drawingml/2006/chart" '
            f'xmlns:a="{SCHEMAS}/drawingml/2006/main" xmlns:r="{RELATIONS}">'
            f"{_flags(date1904=0, roundedCorners=0)}<c:chart>"
            f"{title}{_flags(autoTitleDeleted=int(not title))}"
            f"<c:plotArea><c:layout/>{self._plot()}{_NO_FILL}</c:plotArea>{legend}"
            f"{_flags(plotVisOnly=1, dispBlanksAs='gap')}</c:chart>{paper}{_font(9, SOFT_INK)}"
            f"{data}</c:chartSpace>"
        )

    def _plot(self) -> str:
        spec = self.spec
        if spec.kind == "scatter" and spec.across:
            return self._scatter(spec.across)
        if spec.kind == "pie":
            return self._pie()
        lines = [at for at, one in enumerate(self.series) if one.mark or spec.kind == "line"]
        plots = self._bars([at for at in range(len(self.series)) if at not in lines])
        for second, axes in ((False, _AXES), (True, _SECOND_AXES)):
            if series := "".join(
                self._line(at) for at in lines if self.series[at].second == second
            ):
                style = _flags(grouping="standard", varyColors=0)
                plots += (
                    f"<c:lineChart>{style}{series}{_flags(marker=1)}{_axis_ids(axes)}</c:lineChart>"
                )
        axis = replace(spec.axis, title=spec.note) if spec.horizontal else spec.axis
        # Left to itself, an axis follows the data when they are edited. Two axes must stay level
        # at zero, and a waterfall's unseen bars must not stretch it.
        fixed = bool(spec.second) or spec.kind == "waterfall"
        plots += _category_axis(spec)
        plots += _value_axis(axis, _AXES, "b" if spec.horizontal else "l", fixed, spec.horizontal)
        if spec.second:
            plots += _hidden_category_axis() + _value_axis(
                spec.second, _SECOND_AXES, "r", True, True
            )
        return plots

    def _series(self, at: int, look: str, ending: str = "") -> str:
        spec = self.spec
        code = spec.second_code if self.series[at].second else spec.value_code
        categories = self._strings(self._cells(-1), spec.categories)
        return (
            f"<c:ser>{_flags(idx=at, order=at)}{self._name(at)}{look}<c:cat>{categories}</c:cat>"
            f"<c:val>{self._numbers(at, code)}</c:val>{ending}</c:ser>"
        )

    def _bars(self, chosen: list[int]) -> str:
        if not chosen:
            return ""
        spec = self.spec
        stacked = spec.kind in ("stacked", "waterfall")
        style = _flags(
            barDir="bar" if spec.horizontal else "col",
            grouping="stacked" if stacked else "clustered",
            varyColors=0,
        )
        # A target's dash may lie where the label at the end of a bar would be.
        place = "inBase" if len(chosen) < len(self.series) else "outEnd"
        series = ""
        for at in chosen:
            one = self.series[at]
            look = _NO_FILL if one.colour == UNSEEN else f"<c:spPr>{_fill(one.colour)}</c:spPr>"
            look += _flags(invertIfNegative=0)
            if spec.kind == "waterfall":
                look += self._step_look(one)
            elif spec.is_labelled(one):
                look += _labels(spec.value_code, place)
            series += self._series(at, look)
        gap = 50 if len(spec.categories) > 3 else 110
        gaps = _flags(gapWidth=gap, overlap=100 if stacked else 0)
        return f"<c:barChart>{style}{series}{gaps}{_axis_ids(_AXES)}</c:barChart>"

    def _step_look(self, series: Series) -> str:
        if series.colour != UNSEEN:
            return "".join(
                f"<c:dPt>{_flags(idx=at, invertIfNegative=0, bubble3D=0)}"
                f"<c:spPr>{_fill(colour)}</c:spPr></c:dPt>"
                for at, colour in enumerate(self.spec.slice_colours)
            )
        sign = {"=": "", "+": "+", "-": "-"}.get(series.name)
        code = self.spec.second_code if sign else self.spec.value_code
        return "" if sign is None else _labels(sign + code, "inBase")

    def _line(self, at: int) -> str:
        spec, series = self.spec, self.series[at]
        if series.mark == "target" and spec.kind != "line":
            # A marker's size is in points, and a dash is a fifth as high as it is wide.
            bar = spec.width * 72 * 0.55 / len(spec.categories)
            look = _NO_LINE + _marker(
                series.colour, round(min(max(bar, 5), spec.width * 2.5)), "dash"
            )
        elif series.mark == "dots":
            look = _NO_LINE + _marker(series.colour, 7)
        else:
            dashed = series.mark == "target"
            # A point between two gaps has no line to show it.
            marked = (len(series.values) <= _MOST_MARKERS and not dashed) or None in series.values
            line = _line(series.colour, 1.25 if dashed else 2, dashed)
            look = f"<c:spPr>{line}</c:spPr>{_marker(series.colour, 5 * marked)}"
        if points := spec.labelled_points(series):
            code = spec.second_code if series.second else spec.value_code
            usual = "t" if spec.is_labelled(series) else None
            places = [(point, "b" if spec.is_dip(series, point) else "t") for point in points]
            look += _labels(code, usual, [each for each in places if each[1] != usual])
        return self._series(at, look, _flags(smooth=0))

    def _pie(self) -> str:
        spec = self.spec
        look = f"<c:spPr>{_fill(spec.series[0].colour)}</c:spPr>" + "".join(
            f"<c:dPt>{_flags(idx=index, bubble3D=0)}"
            f"<c:spPr>{_fill(colour)}{_line('FFFFFF', 1.25)}</c:spPr></c:dPt>"
            for index, colour in enumerate(spec.slice_colours)
        )
        look += _slice_labels(spec.value_code, bool(spec.shares))
        series = self._series(0, look)
        return f"<c:pieChart>{_flags(varyColors=1)}{series}{_flags(firstSliceAng=0)}</c:pieChart>"

    def _scatter(self, across: Axis) -> str:
        return (
            f"<c:scatterChart>{_flags(scatterStyle='lineMarker', varyColors=0)}"
            f"<c:ser>{_flags(idx=0, order=0)}{self._name(1)}"
            f"{_NO_LINE}{_marker(self.series[1].colour, 6)}"
            f"<c:xVal>{self._numbers(0, 'General')}</c:xVal>"
            f"<c:yVal>{self._numbers(1, 'General')}</c:yVal>{_flags(smooth=0)}</c:ser>"
            f"{_axis_ids(_AXES)}</c:scatterChart>"
            f"{_value_axis(across, _AXES[::-1], 'b', True, False, 'midCat')}"
            f"{_value_axis(self.spec.axis, _AXES, 'l', True, False, 'midCat')}"
        )

    def _cells(self, at: int) -> str:
        """Where a series's values are. The categories are in the column before the first."""
        letter = column_name(self.column + 1 + at)
        return f"{self.sheet}!${letter}$2:${letter}${len(self.spec.categories) + 1}"

    def _name(self, at: int) -> str:
        cell = f"{self.sheet}!${column_name(self.column + 1 + at)}$1"
        return f"<c:tx>{self._strings(cell, [self.series[at].name])}</c:tx>"

    def _strings(self, cells: str, texts: Sequence[str]) -> str:
        points = "".join(
            f'<c:pt idx="{at}"><c:v>{xml_text(text)}</c:v></c:pt>' for at, text in enumerate(texts)
        )
        cache = f"<c:strCache>{_flags(ptCount=len(texts))}{points}</c:strCache>"
        return f"<c:strRef><c:f>{cells}</c:f>{cache}</c:strRef>"

    def _numbers(self, at: int, code: str) -> str:
        values = self.series[at].values
        points = "".join(
            f'<c:pt idx="{index}"><c:v>{value:.15g}</c:v></c:pt>'
            for index, value in enumerate(values)
            if value is not None
        )
        return (
            f"<c:numRef><c:f>{self._cells(at)}</c:f><c:numCache>"
            f"<c:formatCode>{xml_text(code)}</c:formatCode>{_flags(ptCount=len(values))}{points}"
            "</c:numCache></c:numRef>"
        )


def _category_axis(spec: ChartSpec) -> str:
    # Horizontal bars are read from the top, and labels stay clear of bars below zero.
    scaling = _flags(orientation="maxMin" if spec.horizontal else "minMax")
    # LibreOffice ignores the step, and thins the labels out only if it may also turn them.
    level = '<a:bodyPr rot="0" vert="horz"/>' if spec.label_step == 1 else "<a:bodyPr/>"
    if spec.label_step > 1 and not "".join(spec.categories).isascii():
        # It would break 2024年10月 anywhere. A turn too small to see stops it from breaking labels.
        level = '<a:bodyPr rot="60" vert="horz"/>'
    note = "" if spec.horizontal else _title(spec.note, 8)
    return (
        f"<c:catAx>{_flags(axId=_AXES[0])}<c:scaling>{scaling}</c:scaling>"
        f"{_flags(delete=0, axPos='l' if spec.horizontal else 'b')}"
        f"{note}{_number_format('General')}"
        f"{_flags(majorTickMark='none', minorTickMark='none', tickLblPos='low')}"
        f"<c:spPr>{_line(SOFT_INK, 0.75)}</c:spPr>{_font(9, INK, level)}"
        f"{_flags(crossAx=_AXES[1], crosses='autoZero', auto=0, lblAlgn='ctr', lblOffset=100)}"
        f"{_flags(tickLblSkip=spec.label_step, noMultiLvlLbl=1)}</c:catAx>"
    )


def _hidden_category_axis() -> str:
    return (
        f"<c:catAx>{_flags(axId=_SECOND_AXES[0])}"
        f"<c:scaling>{_flags(orientation='minMax')}</c:scaling>{_flags(delete=1, axPos='b')}"
        f"{_flags(crossAx=_SECOND_AXES[1], crosses='autoZero')}</c:catAx>"
    )


def _value_axis(
    axis: Axis, axes: tuple[int, int], place: str, fixed: bool, far: bool, between: str = "between"
) -> str:
    """`axes` are the id of the axis that it crosses, and its own. `far` is at the other end."""
    limits = {"max": axis.ticks[-1], "min": axis.ticks[0]}
    if not fixed:
        limits = {"min": 0} if axis.ticks[0] == 0 else {}
    turned = '<a:bodyPr rot="-5400000" vert="horz"/>' if place == "l" else "<a:bodyPr/>"
    lines = f"<c:majorGridlines><c:spPr>{_line(GRID, 0.5)}</c:spPr></c:majorGridlines>"
    step = _flags(majorUnit=f"{axis.ticks[1] - axis.ticks[0]:.12g}")
    return (
        f"<c:valAx>{_flags(axId=axes[1])}"
        f"<c:scaling>{_flags(orientation='minMax', **limits)}</c:scaling>"
        f"{_flags(delete=0, axPos=place)}{'' if place == 'r' else lines}"
        f"{_title(axis.title, 9, body=turned)}{_number_format(axis.code)}"
        f"{_flags(majorTickMark='none', minorTickMark='none')}"
        f"{_flags(tickLblPos='nextTo' if far else 'low')}{_NO_LINE}{_font(9, SOFT_INK)}"
        f"{_flags(crossAx=axes[0], crosses='max' if far else 'autoZero', crossBetween=between)}"
        f"{step}</c:valAx>"
    )
