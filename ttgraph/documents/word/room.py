"""Making room in a Word paragraph for a table or a chart."""

import copy
from itertools import islice

from ttgraph.documents.word.xml import (
    CELL,
    TABLE,
    Element,
    P,
    T,
    W,
    above,
    fragment,
    is_blank,
    is_on,
    number,
    remove,
    set_section,
    value,
)

SPACER = (
    '<w:p><w:pPr><w:spacing w:before="0" w:after="0" w:line="160" w:lineRule="exact"/>'
    "</w:pPr></w:p>"
)

_TEXT_WIDTH = 9_026
_CELL_MARGINS = 240
_NARROWEST = 1_000
_BOOKMARKS = tuple(
    W + name + edge
    for name in ("bookmark", "commentRange", "perm", "moveFromRange", "moveToRange")
    for edge in ("Start", "End")
)


def column_widths(body: Element) -> dict[Element, int]:
    """In twips: the width of the text at each child of the body, and under `body` the last one."""
    width = _column_width(body.find(W + "sectPr"))
    widths = {body: width}
    for child in reversed(body):
        if (section := child.find(f"{W}pPr/{W}sectPr")) is not None:
            width = _column_width(section)
        widths[child] = width
    return widths


def width_at(run: Element, columns: dict[Element, int]) -> int:
    """In twips: the width of the cell, the text box or the page's column that `run` is in."""
    holder, last = above(run, CELL, W + "txbxContent"), next(iter(columns.values()))
    width = next((columns[e] for e in run.iterancestors() if e in columns), last)
    if holder is not None and holder.tag == CELL:
        width = _cell_width(holder, width) - _CELL_MARGINS
    elif holder is not None and (drawing := above(holder, W + "drawing")) is not None:
        extent = drawing.find(".//{*}extent")
        width = width if extent is None else number(extent.get("cx")) // 635 - 2 * _CELL_MARGINS
    return max(width, _NARROWEST)


def _cell_width(cell: Element, page: int) -> int:
    if value(cell, "tcPr/tcW", "type") == "dxa" and (own := number(value(cell, "tcPr/tcW", "w"))):
        return own
    spans = [
        number(value(c, "tcPr/gridSpan"), 1)
        for c in (cell, *cell.itersiblings(CELL, preceding=True))
    ]
    grid = above(cell, TABLE).findall(f"{W}tblGrid/{W}gridCol")[sum(spans[1:]) : sum(spans)]
    even = page // max(len(cell.getparent().findall(CELL)), 1)
    return sum(number(column.get(W + "w")) for column in grid) or even


def _column_width(section: Element | None) -> int:
    page = number(value(section, "pgSz", "w"))
    margins = sum(number(value(section, "pgMar", side)) for side in ("left", "right", "gutter"))
    columns = max(number(value(section, "cols", "num"), 1), 1)
    gaps = (columns - 1) * number(value(section, "cols", "space"), 720)
    return ((page - margins if page else _TEXT_WIDTH) - gaps) // columns


def paragraph_like(paragraph: Element) -> Element:
    """An empty paragraph of the same style. It is no list item, and starts and ends no page."""
    new = paragraph.makeelement(P)
    new.extend(copy.deepcopy(look) for look in paragraph.findall(W + "pPr"))
    for name in ("sectPr", "numPr", "pageBreakBefore"):
        for setting in new.findall(f"{W}pPr/{W}{name}"):
            remove(setting)
    return new


def replace_run(run: Element, blocks: list[Element]) -> None:
    """Put `blocks` where `run` is, cutting its paragraph in two and dropping an empty half."""
    paragraph = above(run, P)
    top = next(e for e in (run, *run.iterancestors()) if e.getparent() is paragraph)
    for control in run.iterancestors(W + "sdt"):
        # A plain-text control may hold nothing but text.
        for setting in control.findall(f"{W}sdtPr/{W}text"):
            remove(setting)
    rest = paragraph_like(paragraph)
    rest.extend(list(top.itersiblings()))
    remove(run)
    for text in islice(rest.iter(T), 1):
        text.text = (text.text or "").lstrip(" ")
    section = paragraph.find(f"{W}pPr/{W}sectPr")
    if section is not None:
        set_section(rest, section)
    for block in reversed([*blocks, rest]):
        paragraph.addnext(block)
    if section is None and is_blank(rest):
        drop_paragraph(rest)
    if is_blank(paragraph) and not is_on(paragraph, "pPr/pageBreakBefore"):
        drop_paragraph(paragraph)
    before = next(blocks[0].itersiblings(P, TABLE, preceding=True), None)
    if blocks[0].tag == TABLE and before is not None and before.tag == TABLE:
        # Word would join the two tables into one.
        blocks[0].addprevious(fragment(SPACER)[0])


def drop_paragraph(paragraph: Element) -> None:
    """Remove a paragraph or a row, but not the ends of the ranges that are in it."""
    for bookmark in list(paragraph.iter(*_BOOKMARKS)):
        paragraph.addprevious(bookmark)
    remove(paragraph)
