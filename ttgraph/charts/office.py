"""A chart as Word keeps it: DrawingML, and the workbook that holds its data.

Word refuses a file whose elements are out of the schema's order, so the order here is fixed.
"""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from html import escape

from ttgraph.charts.spec import GRID, INK, SOFT_INK, Axis, ChartSpec, Series

_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NO_FILL = "<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>"
_SANS = '<a:latin typeface="Arial"/>'
_AXIS_IDS = '<c:axId val="1"/><c:axId val="2"/>'
_MOST_MARKERS = 40


def chart_part(spec: ChartSpec) -> tuple[bytes, bytes]:
    """The chart's XML, and its workbook, which the XML names as relationship `rId1`."""
    legend = spec.kind == "pie" or (len(spec.series) > 1 and spec.kind != "scatter")
    # LibreOffice sets a whole title in one size, so a note goes under the plot where it can.
    in_title = spec.kind in ("pie", "scatter")
    xml = (
        f'{_HEAD}<c:chartSpace xmlns:c="{_SCHEMAS}/drawingml/2006/chart" '
        f'xmlns:a="{_SCHEMAS}/drawingml/2006/main" xmlns:r="{_RELATIONS}">'
        f"{_flags(date1904=0, roundedCorners=0)}<c:chart>"
        f"{_title(spec.title, 11, spec.note if in_title else '')}{_flags(autoTitleDeleted=0)}"
        f"<c:plotArea><c:layout/>{_plot(spec)}{_NO_FILL}</c:plotArea>"
        f"{_legend('r' if spec.kind == 'pie' else 'b') if legend else ''}"
        f"{_flags(plotVisOnly=1, dispBlanksAs='gap')}</c:chart>{_NO_FILL}{_font(9, SOFT_INK)}"
        f'<c:externalData r:id="rId1">{_flags(autoUpdate=0)}</c:externalData></c:chartSpace>'
    )
    return xml.encode(), _workbook(spec)


def _text(text: str) -> str:
    return escape(_NOT_IN_XML.sub("", text))


def _flags(**values: object) -> str:
    return "".join(f'<c:{name} val="{value}"/>' for name, value in values.items())


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _line(colour: str, points: float) -> str:
    return f'<a:ln w="{round(points * 12700)}" cap="rnd">{_fill(colour)}<a:round/></a:ln>'


def _font(size: int, colour: str, body: str = "<a:bodyPr/>") -> str:
    style = f'<a:defRPr sz="{size * 100}" b="0">{_fill(colour)}{_SANS}</a:defRPr>'
    return f"<c:txPr>{body}<a:lstStyle/><a:p><a:pPr>{style}</a:pPr><a:endParaRPr/></a:p></c:txPr>"


def _title(text: str, size: int, note: str = "", body: str = "<a:bodyPr/>") -> str:
    lines = [(text, size, size > 9, INK if size > 9 else SOFT_INK), (note, 8, False, SOFT_INK)]
    paragraphs = "".join(
        f'<a:p><a:r><a:rPr sz="{points * 100}" b="{bold:d}">{_fill(colour)}{_SANS}</a:rPr>'
        f"<a:t>{_text(line)}</a:t></a:r></a:p>"
        for line, points, bold, colour in lines
        if line
    )
    rich = f"<c:tx><c:rich>{body}<a:lstStyle/>{paragraphs}</c:rich></c:tx>"
    return f"<c:title>{rich}{_flags(overlay=0)}</c:title>" if paragraphs else ""


def _legend(place: str) -> str:
    return f"<c:legend>{_flags(legendPos=place, overlay=0)}{_font(9, INK)}</c:legend>"


def _plot(spec: ChartSpec) -> str:
    if spec.kind == "scatter" and spec.across:
        across = _value_axis(spec.across, own=1, place="b", between="midCat")
        up = _value_axis(spec.axis, own=2, place="l", between="midCat")
        style = _flags(scatterStyle="lineMarker", varyColors=0)
        return f"<c:scatterChart>{style}{_dots(spec)}{_AXIS_IDS}</c:scatterChart>{across}{up}"
    series = "".join(_series(spec, at) for at in range(len(spec.series)))
    if spec.kind == "pie":
        return f"<c:pieChart>{_flags(varyColors=1)}{series}{_flags(firstSliceAng=0)}</c:pieChart>"
    place = "b" if spec.horizontal else "l"
    axis = replace(spec.axis, title=spec.note) if spec.horizontal else spec.axis
    axes = _category_axis(spec) + _value_axis(axis, 2, place, "between", spec.horizontal)
    if spec.kind == "line":
        style = _flags(grouping="standard", varyColors=0)
        return f"<c:lineChart>{style}{series}{_flags(marker=1)}{_AXIS_IDS}</c:lineChart>{axes}"
    stacked = spec.kind == "stacked"
    style = _flags(
        barDir="bar" if spec.horizontal else "col",
        grouping="stacked" if stacked else "clustered",
        varyColors=0,
    )
    gaps = _flags(gapWidth=50 if len(spec.categories) > 3 else 110, overlap=100 if stacked else 0)
    return f"<c:barChart>{style}{series}{gaps}{_AXIS_IDS}</c:barChart>{axes}"


def _series(spec: ChartSpec, at: int) -> str:
    series = spec.series[at]
    data = (
        f"<c:cat>{_strings(f'$A$2:$A${len(spec.categories) + 1}', spec.categories)}</c:cat>"
        f"<c:val>{_numbers(at, series, spec.value_code)}</c:val>"
    )
    if spec.kind == "pie":
        slices = "".join(
            f"<c:dPt>{_flags(idx=index, bubble3D=0)}"
            f"<c:spPr>{_fill(colour)}{_line('FFFFFF', 1.25)}</c:spPr></c:dPt>"
            for index, colour in enumerate(spec.slice_colours)
        )
        body = slices + _labels(spec, "outEnd") + data
    elif spec.kind == "line":
        # A point between two gaps has no line to show it.
        marked = len(series.values) <= _MOST_MARKERS or None in series.values
        body = (
            f"<c:spPr>{_line(series.colour, 2)}</c:spPr>{_marker(series.colour, 5 * marked)}"
            f"{_labels(spec, 't')}{data}{_flags(smooth=0)}"
        )
    else:
        body = (
            f"<c:spPr>{_fill(series.colour)}</c:spPr>{_flags(invertIfNegative=0)}"
            f"{_labels(spec, 'outEnd')}{data}"
        )
    return f"<c:ser>{_flags(idx=at, order=at)}{_name(at, series)}{body}</c:ser>"


def _dots(spec: ChartSpec) -> str:
    across, up = spec.series
    return (
        f"<c:ser>{_flags(idx=0, order=0)}{_name(1, up)}"
        f"<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>{_marker(up.colour, 6)}"
        f"<c:xVal>{_numbers(0, across, 'General')}</c:xVal>"
        f"<c:yVal>{_numbers(1, up, 'General')}</c:yVal>{_flags(smooth=0)}</c:ser>"
    )


def _marker(colour: str, size: int) -> str:
    if not size:
        return f"<c:marker>{_flags(symbol='none')}</c:marker>"
    look = f"<c:spPr>{_fill(colour)}{_line(colour, 0.5)}</c:spPr>"
    return f"<c:marker>{_flags(symbol='circle', size=size)}{look}</c:marker>"


def _labels(spec: ChartSpec, place: str) -> str:
    if not spec.labelled:
        return ""
    shares = bool(spec.shares)
    shown = _flags(
        dLblPos=place,
        showLegendKey=0,
        showVal=int(not shares),
        showCatName=0,
        showSerName=0,
        showPercent=int(shares),
        showBubbleSize=0,
    )
    code = _number_format("0.0%" if shares else spec.value_code)
    return f"<c:dLbls>{code}{_NO_FILL}{_font(9 if spec.kind == 'pie' else 8, INK)}{shown}</c:dLbls>"


def _number_format(code: str) -> str:
    return f'<c:numFmt formatCode="{_text(code)}" sourceLinked="0"/>'


def _column(at: int) -> str:
    """The letter of a series's column. Column A holds the categories."""
    return chr(ord("B") + at)


def _name(at: int, series: Series) -> str:
    return f"<c:tx>{_strings(f'${_column(at)}$1', [series.name])}</c:tx>"


def _strings(cells: str, texts: Sequence[str]) -> str:
    points = "".join(f'<c:pt idx="{i}"><c:v>{_text(t)}</c:v></c:pt>' for i, t in enumerate(texts))
    cache = f"<c:strCache>{_flags(ptCount=len(texts))}{points}</c:strCache>"
    return f"<c:strRef><c:f>Sheet1!{cells}</c:f>{cache}</c:strRef>"


def _numbers(at: int, series: Series, code: str) -> str:
    column, count = _column(at), len(series.values)
    points = "".join(
        f'<c:pt idx="{index}"><c:v>{value:.15g}</c:v></c:pt>'
        for index, value in enumerate(series.values)
        if value is not None
    )
    return (
        f"<c:numRef><c:f>Sheet1!${column}$2:${column}${count + 1}</c:f><c:numCache>"
        f"<c:formatCode>{_text(code)}</c:formatCode>{_flags(ptCount=count)}{points}"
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
        f"<c:catAx>{_flags(axId=1)}<c:scaling>{scaling}</c:scaling>"
        f"{_flags(delete=0, axPos='l' if spec.horizontal else 'b')}"
        f"{note}{_number_format('General')}"
        f"{_flags(majorTickMark='none', minorTickMark='none', tickLblPos='low')}"
        f"<c:spPr>{_line(SOFT_INK, 0.75)}</c:spPr>{_font(9, INK, level)}"
        f"{_flags(crossAx=2, crosses='autoZero', auto=0, lblAlgn='ctr', lblOffset=100)}"
        f"{_flags(tickLblSkip=spec.label_step, noMultiLvlLbl=1)}</c:catAx>"
    )


def _value_axis(axis: Axis, own: int, place: str, between: str, far: bool = False) -> str:
    # The top of a bar or line chart is left to Word, so that it follows the data when edited.
    limits = {"max": axis.ticks[-1], "min": axis.ticks[0]}
    if between != "midCat":
        limits = {"min": 0} if axis.ticks[0] == 0 else {}
    turned = '<a:bodyPr rot="-5400000" vert="horz"/>' if place == "l" else "<a:bodyPr/>"
    step = _flags(majorUnit=f"{axis.ticks[1] - axis.ticks[0]:.12g}")
    return (
        f"<c:valAx>{_flags(axId=own)}"
        f"<c:scaling>{_flags(orientation='minMax', **limits)}</c:scaling>"
        f"{_flags(delete=0, axPos=place)}"
        f"<c:majorGridlines><c:spPr>{_line(GRID, 0.5)}</c:spPr></c:majorGridlines>"
        f"{_title(axis.title, 9, body=turned)}{_number_format(axis.code)}"
        f"{_flags(majorTickMark='none', minorTickMark='none')}"
        f"{_flags(tickLblPos='nextTo' if far else 'low')}"
        f"<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>{_font(9, SOFT_INK)}"
        f"{_flags(crossAx=3 - own, crosses='max' if far else 'autoZero', crossBetween=between)}"
        f"{step}</c:valAx>"
    )


def _workbook(spec: ChartSpec) -> bytes:
    head = [spec.category_title, *(series.name for series in spec.series)]
    table = [head, *zip(spec.categories, *(series.values for series in spec.series), strict=True)]
    rows = "".join(
        f'<row r="{r}">{"".join(_cell(f"{_column(c - 1)}{r}", v) for c, v in enumerate(row))}</row>'
        for r, row in enumerate(table, 1)
    )
    main = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    parts = {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{kind}.sheet.main+xml"/>'
            f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{kind}.worksheet+xml"/>'
            "</Types>"
        ),
        "_rels/.rels": _relation("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": (
            f'<workbook {main} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
            '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>'
        ),
        "xl/_rels/workbook.xml.rels": _relation("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>",
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, xml in parts.items():
            # A ZipInfo of our own has a fixed date, so the same chart gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), _HEAD + xml, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _relation(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{_RELATIONS}/{kind}" Target="{target}"/></Relationships>'
    )


def _cell(place: str, value: object) -> str:
    if isinstance(value, str):
        text = f'<t xml:space="preserve">{_text(value)}</t>'
        return f'<c r="{place}" t="inlineStr"><is>{text}</is></c>'
    return "" if value is None else f'<c r="{place}"><v>{value:.15g}</v></c>'
