"""The cells that a native chart is drawn from, and the workbook that holds them."""

import io
import re
import zipfile
from html import escape

from ttgraph.charts.spec import BAD, ChartSpec, Series

HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
UNSEEN = ""
"""The colour of a series that only holds others in place."""

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_text(text: str) -> str:
    return escape(_NOT_IN_XML.sub("", text))


def column_name(number: int) -> str:
    """A for 0, and AA for 26."""
    return (column_name(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def drawn_series(spec: ChartSpec) -> tuple[Series, ...]:
    """The series of the native chart. A waterfall is stacked bars, which every program draws.

    An unseen base lifts each step, and a step that crosses zero has a part on each side. A stacked
    bar can have no label outside it, so unseen copies of the rises and falls carry those.
    """
    if spec.kind != "waterfall":
        return spec.series
    steps, colours = spec.steps(), spec.slice_colours
    base, below = list[float | None](), list[float | None]()
    bars: list[float | None] = []
    for low, high in map(sorted, steps):
        base.append(low if low > 0 else high if high < 0 else None)
        bars.append(high - max(low, 0) if high > 0 else low - high)
        below.append(low if low < 0 < high else None)
    values, name = spec.series[0].values, spec.series[0].name
    moves = [None, *values[1:-1], None]
    series = [
        Series(" ", tuple(base), colour=UNSEEN),
        Series(name, tuple(bars), colour=colours[0]),
        *([Series(f"{name} < 0", tuple(below), colour=BAD)] if any(below) else []),
        Series("=", (values[0], *[None] * (len(values) - 2), values[-1]), colour=UNSEEN),
        Series("+", tuple(v if v is not None and v >= 0 else None for v in moves), colour=UNSEEN),
        Series("-", tuple(-v if v is not None and v < 0 else None for v in moves), colour=UNSEEN),
    ]
    return tuple(series)


def chart_rows(spec: ChartSpec) -> list[list[str | float | None]]:
    """The headings, then a row for each category."""
    series = drawn_series(spec)
    rows = zip(spec.categories, *(one.values for one in series), strict=True)
    return [[spec.category_title, *(one.name for one in series)], *map(list, rows)]


def workbook(spec: ChartSpec) -> bytes:
    rows = "".join(
        f'<row r="{r}">{"".join(_cell(f"{column_name(c)}{r}", v) for c, v in enumerate(row))}</row>'
        for r, row in enumerate(chart_rows(spec), 1)
    )
    main = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    parts = {
        "[Content_Types].xml": (
            f'<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{kind}.sheet.main+xml"/>'
            f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{kind}.worksheet+xml"/>'
            "</Types>"
        ),
        "_rels/.rels": _relation("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": (
            f'<workbook {main} xmlns:r="{RELATIONS}"><bookViews><workbookView/></bookViews>'
            '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>'
        ),
        "xl/_rels/workbook.xml.rels": _relation("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>",
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, xml in parts.items():
            # A ZipInfo of our own has a fixed date, so the same chart gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), HEAD + xml, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _relation(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>'
    )


def _cell(place: str, value: object) -> str:
    if isinstance(value, str):
        text = f'<t xml:space="preserve">{xml_text(value)}</t>'
        return f'<c r="{place}" t="inlineStr"><is>{text}</is></c>'
    return "" if value is None else f'<c r="{place}"><v>{value:.15g}</v></c>'
