"""A table's rows on slides: merged cells that stay whole, and rows that run on to another slide."""

import copy

from ttgraph.documents.marks import OPEN
from ttgraph.documents.office.xml import A, Element, as_text, number, parse, remove
from ttgraph.documents.slides.measure import LINE, line_count
from ttgraph.documents.slides.xml import CELL, PML, ROW, TABLE, P, emu, points, text_of

HEAD = "ttgraph-head"
"""Labels a table that may run on, with the number of its rows that head each slide."""

_GROUP, _LABEL = "ttgraph-merge", "ttgraph-label"
_ON = ("1", "true")
_TEXT_SIZE, _SIDE_MARGIN, _TOP_MARGIN = 18.0, 7.2, 3.6


def label(table: Element) -> None:
    """Prepare an author's table that has blocks, whose marks stand between its rows."""
    rows = table.findall(ROW)
    fixed = next((at for at, row in enumerate(rows) if not _follows_a_row(row)), len(rows))
    depth = max((number(c.get("rowSpan"), 1) for r in rows[:1] for c in r.iter(CELL)), default=0)
    table.set(HEAD, str(min(fixed, depth)))
    tops: dict[int, tuple[str, str]] = {}
    for at, row in enumerate(rows):
        # They hold an id for each row, which PowerPoint makes again.
        for extensions in row.findall(A + "extLst"):
            remove(extensions)
        for column, cell in enumerate(row.findall(CELL)):
            if number(cell.get("rowSpan"), 1) > 1 and cell.get("vMerge") not in _ON:
                xml = as_text(cell)
                tops[column] = (str(at), "" if OPEN in xml else xml)
                cell.set(_GROUP, str(at))
            elif cell.get("vMerge") in _ON and column in tops:
                cell.attrib.update(dict(zip((_GROUP, _LABEL), tops[column], strict=True)))


def _follows_a_row(row: Element) -> bool:
    """Whether no block's mark comes just before it."""
    return isinstance(row.getprevious().tag, str) if row.getprevious() is not None else True


def mend_merges(table: Element) -> None:
    """Count again how far each merged cell reaches, and give a headless one its label."""
    tops: dict[int, tuple[Element, str]] = {}
    for row in table.findall(ROW):
        before, tops = tops, {}
        for column, cell in enumerate(row.findall(CELL)):
            if (group := cell.attrib.pop(_GROUP, None)) is None:
                continue
            xml, top = cell.attrib.pop(_LABEL, ""), before.get(column)
            if cell.get("vMerge") in _ON and top and top[1] == group:
                top[0].set("rowSpan", str(number(top[0].get("rowSpan"), 1) + 1))
                tops[column] = top
                continue
            if xml:
                cell[:] = list(parse(xml))
            for name in ("vMerge", "rowSpan"):
                cell.attrib.pop(name, None)
            tops[column] = (cell, group)


def row_height(row: Element, widths: list[float]) -> float:
    """PowerPoint makes a row higher when its text needs that."""
    height = points(row.get("h"))
    for column, cell in enumerate(row.findall(CELL)):
        if "rowSpan" in cell.attrib or cell.get("vMerge") in _ON or cell.get("hMerge") in _ON:
            continue
        look = cell.find(A + "tcPr")
        margins = {} if look is None else look.attrib
        width = sum(widths[column : column + number(cell.get("gridSpan"), 1)])
        width -= sum(points(margins.get(side), _SIDE_MARGIN) for side in ("marL", "marR"))
        needed = sum(points(margins.get(side), _TOP_MARGIN) for side in ("marT", "marB"))
        for paragraph in cell.iter(P):
            looks = paragraph.iter(A + "rPr", A + "endParaRPr")
            size = max((number(each.get("sz")) / 100 for each in looks), default=0) or _TEXT_SIZE
            needed += line_count(text_of(paragraph), width, size) * size * LINE
        height = max(height, needed)
    return height


def paged(frame: Element, room: float) -> list[Element]:
    """A labelled table's frame, cut into as many as it takes for each to be at most `room` high."""
    table = next(frame.iter(TABLE))
    depth, rows = int(table.attrib.pop(HEAD)), table.findall(ROW)
    widths = [points(column.get("w")) for column in table.iter(A + "gridCol")]
    heights = {row: row_height(row, widths) for row in rows}
    head, body = rows[:depth], rows[depth:]
    for row in rows:
        row.set("h", str(emu(heights[row])))
    for row in body:
        remove(row)
    above = sum(heights[row] for row in head)
    frames = []
    for page in _even_pages(body, heights, room - above):
        frames.append(copy.deepcopy(frame))
        own = next(frames[-1].iter(TABLE))
        at = len(own) - len(own.findall(A + "extLst"))
        own[at:at] = page
        mend_merges(own)
        for extent in frames[-1].iterfind(f"{PML}xfrm/{A}ext"):
            extent.set("cy", str(emu(above + sum(heights[row] for row in page))))
    return frames if rows else []


def _even_pages(
    rows: list[Element], heights: dict[Element, float], room: float
) -> list[list[Element]]:
    """The fewest pages, with rows spread over them, so that a total does not stand alone."""
    fewest = _pages(rows, heights, room)
    tighter = (_pages(rows, heights, room * percent / 100) for percent in range(50, 100, 5))
    return next((pages for pages in tighter if len(pages) == len(fewest)), fewest)


def _pages(rows: list[Element], heights: dict[Element, float], room: float) -> list[list[Element]]:
    pages, used = [list[Element]()], 0.0
    for row in rows:
        # A point to spare, as the heights were rounded.
        if pages[-1] and used + heights[row] > room + 1:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += heights[row]
    return pages
