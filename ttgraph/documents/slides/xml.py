"""Small tools for PowerPoint's XML. Lengths are in points, but for those in the XML itself."""

from typing import NamedTuple
from xml.sax.saxutils import escape

from ttgraph.documents.office.xml import (
    DRAWING,
    EMU_PER_POINT,
    RELATIONS,
    A,
    Element,
    attribute,
    elements,
    number,
    remove,
)

MAIN = "http://schemas.openxmlformats.org/presentationml/2006/main"
PML = f"{{{MAIN}}}"
XMLNS = f'xmlns:a="{DRAWING}/main" xmlns:p="{MAIN}" xmlns:r="{RELATIONS}"'

SHAPE, GROUP, FRAME, TEXT_BODY = (PML + n for n in ("sp", "grpSp", "graphicFrame", "txBody"))
P, R, T, BREAK, FIELD = (A + name for name in ("p", "r", "t", "br", "fld"))
TABLE, ROW, CELL = (A + name for name in ("tbl", "tr", "tc"))

TITLES = ("title", "ctrTitle")
FOOTERS = ("dt", "ftr", "sldNum", "hdr", "sldImg")
EMPTY_TREE = (
    '<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>'
)

_RUN_ORDER = (
    "ln noFill solidFill gradFill blipFill pattFill grpFill effectLst effectDag highlight uLnTx "
    "uLn uFillTx uFill latin ea cs sym hlinkClick hlinkMouseOver rtl extLst"
)


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def xml(self) -> str:
        """The content of an `xfrm`."""
        left, top, width, height = map(emu, self)
        return f'<a:off x="{left}" y="{top}"/><a:ext cx="{max(width, 0)}" cy="{max(height, 0)}"/>'


def emu(length: float) -> int:
    return round(length * EMU_PER_POINT)


def points(text: str | None, default: float = 0) -> float:
    return default if text is None else number(text) / EMU_PER_POINT


def fragment(xml: str) -> list[Element]:
    return elements(xml, XMLNS)


def about(shape: Element) -> Element:
    """The element with a shape's id, name and alt text."""
    found = shape.find(f"*/{PML}cNvPr")
    return shape.makeelement(PML + "cNvPr") if found is None else found


def placeholder_of(shape: Element) -> Element:
    """PowerPoint's own kind of placeholder: what ties a shape to one in its layout. Or None."""
    return shape.find(f"*/{PML}nvPr/{PML}ph")


def role_of(shape: Element) -> str:
    """Such as `title` or `body`, or nothing for a shape that is not from the layout."""
    tie = placeholder_of(shape)
    return "" if tie is None else str(tie.get("type", "obj"))


def text_in(item: Element) -> str:
    """The characters that one child of a paragraph stands for."""
    return "\n" if item.tag == BREAK else (item.findtext(T) or "") if len(item) else ""


def text_of(element: Element) -> str:
    return "\n".join("".join(map(text_in, paragraph)) for paragraph in element.iter(P))


def is_blank(element: Element) -> bool:
    return not any((text.text or "").strip() for text in element.iter(T))


def scheme_fill(colour: str, alpha: int = 100) -> str:
    """One of the theme's colours. Unlike a tint, a faint one also suits a dark background."""
    faint = f'<a:alpha val="{alpha}000"/>' if alpha < 100 else ""
    return f'<a:solidFill><a:schemeClr val="{colour}">{faint}</a:schemeClr></a:solidFill>'


def run_xml(text: str, look: str = "") -> str:
    """`look` is the `rPr`."""
    runs = (f"<a:r>{look}<a:t>{escape(line)}</a:t></a:r>" for line in text.splitlines())
    return f"<a:br>{look}</a:br>".join(runs)


def look_of(run: Element) -> Element:
    if run.find(A + "rPr") is None:
        run.insert(0, run.makeelement(A + "rPr"))
    return run.find(A + "rPr")


def restyle(run: Element, xml: str) -> None:
    """Add the properties in `xml` to a run, over any of the same kind."""
    look, order = look_of(run), [A + name for name in _RUN_ORDER.split()]
    for new in fragment(xml):
        fills = order[1:7] if new.tag in order[1:7] else [new.tag]
        for old in [child for child in look if child.tag in fills]:
            remove(old)
        earlier = order[: order.index(new.tag)]
        look.insert(sum(child.tag in earlier for child in look), new)


def shape_xml(paragraphs: str, *, tie: str = "", box: Box | None = None, name: str = "Text") -> str:
    """A text box, or with `tie`, the attributes of a `ph`, a shape from the layout."""
    kind = '<p:cNvSpPr txBox="1"/><p:nvPr/>'
    place = f"<a:xfrm>{box.xml}</a:xfrm>" if box else ""
    if tie:
        kind = f'<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph {tie}/></p:nvPr>'
    else:
        place += '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="0" name="{name}"/>{kind}</p:nvSpPr><p:spPr>{place}</p:spPr>'
        f"<p:txBody><a:bodyPr/><a:lstStyle/>{paragraphs or '<a:p/>'}</p:txBody></p:sp>"
    )


def frame_xml(kind: str, content: str, box: Box, alt: str) -> str:
    """The frame around a `table` or a `chart`."""
    return (
        f'<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="0" name="{kind.title()}" '
        f'descr="{attribute(alt)}"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>'
        f'<p:xfrm>{box.xml}</p:xfrm><a:graphic><a:graphicData uri="{DRAWING}/{kind}">{content}'
        "</a:graphicData></a:graphic></p:graphicFrame>"
    )


def slide_xml(shapes: str) -> str:
    return f"<p:sld {XMLNS}><p:cSld><p:spTree>{EMPTY_TREE}{shapes}</p:spTree></p:cSld></p:sld>"
