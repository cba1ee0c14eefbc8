"""How much room text takes on a slide, and how much a shape has. Fonts vary, so it is a guess."""

import math
import re

from ttgraph.documents.office.xml import A, Element, number
from ttgraph.documents.slides.package import Layout
from ttgraph.documents.slides.read import single_shapes
from ttgraph.documents.slides.xml import FOOTERS, PML, Box, points, role_of, text_of

LINE = 1.2
"""A line's height, in ems."""

ROOMY = 108
"""A shape that is lower or narrower than this was drawn to hold its tag, and not to give a size."""

_WORD = re.compile(r"[\u2e80-\uffef]|[^\s\u2e80-\uffef]+ *| +")
# In ems.
_WIDE, _CAPITAL, _LETTER, _THIN = 1.0, 0.7, 0.6, 0.33
_THIN_ONES = frozenset(" .,:;'!|()iljtfr")
# Of the slide's size.
_MARGIN = 0.06
_GAP = 8


def text_width(text: str, size: float) -> float:
    return size * sum(
        _THIN
        if c in _THIN_ONES
        else _WIDE
        if c >= "\u2500"
        else _CAPITAL
        if c.isupper()
        else _LETTER
        for c in text
    )


def line_count(text: str, width: float, size: float) -> int:
    count, width = 0, max(width, size)
    for line in text.split("\n"):
        count, used = count + 1, 0.0
        for word in _WORD.findall(line) if len(line) * size > width else ():
            if used and used + text_width(word.rstrip(), size) > width:
                count, used = count + 1, 0
            used += text_width(word, size)
            if used > width + size:
                count, used = count + math.ceil(used / width) - 1, used % width
    return count


def margins(shape: Element, layout: Layout) -> tuple[float, float]:
    """The room that a shape keeps free of text: across, and down."""
    across = sum(points(layout.body_setting(shape, side), 7.2) for side in ("lIns", "rIns"))
    return across, sum(points(layout.body_setting(shape, side), 3.6) for side in ("tIns", "bIns"))


def paragraph_height(
    shape: Element, paragraph: Element, layout: Layout, width: float, scale: float = 1
) -> float:
    """In a shape that is `width` wide, with its type `scale` times as large."""
    size, styles = (
        layout.text_size(shape, paragraph) * scale,
        layout.paragraph_styles(shape, paragraph),
    )
    indent = points(next((style.get("marL") for style in styles if "marL" in style.attrib), None))

    def spacing(name: str, otherwise: float) -> float:
        found = next((e for style in styles for e in style.iterfind(f"{A}{name}/*")), None)
        if found is None:
            return otherwise
        amount = number(found.get("val"))
        return amount / 100 if found.tag == A + "spcPts" else amount / 100_000 * size * LINE

    lines = line_count(text_of(paragraph), width - margins(shape, layout)[0] - indent, size)
    return lines * spacing("lnSpc", size * LINE) + spacing("spcBef", 0) + spacing("spcAft", 0)


def free_room(shape: Element, layout: Layout, *, wider: bool = False) -> Box:
    """A shape's box, grown down, and to the right if `wider`, to the next shape or the margin."""
    own, page = layout.box(shape), layout.page
    slide = next(shape.iterancestors(PML + "sld"))
    others = [other for other in single_shapes(slide, layout) if other is not shape]
    for design in (layout.root, layout.master):
        others += [s for s in single_shapes(design, layout) if role_of(s) in ("", *FOOTERS)]
    boxes = [layout.box(other) for other in others]
    bottom, right = page.height * (1 - _MARGIN), page.width * (1 - _MARGIN)
    if wider:
        beside = (
            b
            for b in boxes
            if b.left >= own.right and b.top < own.top + ROOMY and b.bottom > own.top
        )
        own = own._replace(
            width=max(min([right, *(b.left - _GAP for b in beside)]) - own.left, own.width)
        )
    below = (
        b for b in boxes if b.top >= own.bottom - 1 and b.left < own.right and b.right > own.left
    )
    bottom = min([bottom, *(b.top - _GAP for b in below)])
    return own._replace(height=max(bottom - own.top, min(own.height, page.height - own.top)))


def room_for_a_drawing(shape: Element, layout: Layout) -> Box:
    box = layout.box(shape)
    if box.width >= ROOMY and box.height >= ROOMY:
        return box
    grown = free_room(shape, layout, wider=box.width < 2 * ROOMY)
    return grown._replace(width=max(grown.width, ROOMY), height=max(grown.height, ROOMY / 2))
