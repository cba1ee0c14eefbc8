"""Small tools for Word's XML."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from ttgraph.documents.office.xml import DECLARATION as DECLARATION
from ttgraph.documents.office.xml import DRAWING as DRAWING
from ttgraph.documents.office.xml import MC as MC
from ttgraph.documents.office.xml import RELATIONS as RELATIONS
from ttgraph.documents.office.xml import Element as Element
from ttgraph.documents.office.xml import above as above
from ttgraph.documents.office.xml import as_text as as_text
from ttgraph.documents.office.xml import attribute as attribute
from ttgraph.documents.office.xml import elements
from ttgraph.documents.office.xml import number as number
from ttgraph.documents.office.xml import parse as parse
from ttgraph.documents.office.xml import remove as remove

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{MAIN}}}"
XMLNS = f'xmlns:w="{MAIN}" xmlns:r="{RELATIONS}"'

P, R, T, TABLE, ROW, CELL = (W + name for name in ("p", "r", "t", "tbl", "tr", "tc"))
CHARACTERS = {W + "br": "\n", W + "cr": "\n", W + "tab": "\t", W + "noBreakHyphen": "-"}

FAILED = '<w:color w:val="A4161A"/><w:highlight w:val="yellow"/>'
"""The look of a gap."""

_WRAPPERS = (W + "sdt", W + "sdtContent", W + "customXml")
_BREAKS = re.compile(r"(\r\n|[\r\n\t])")
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_SEEN = {W + "rPr", W + "lastRenderedPageBreak"}


def fragment(xml: str) -> list[Element]:
    return elements(xml, XMLNS)


def value(element: Element | None, path: str, name: str = "val") -> str | None:
    """The attribute of the element at `path`, which is written without prefixes, as `pPr/jc`."""
    found = None if element is None else element.find("/".join(W + p for p in path.split("/")))
    return None if found is None else str(found.get(W + name, ""))


def is_on(element: Element | None, path: str) -> bool | None:
    setting = value(element, path)
    return None if setting is None else setting not in ("0", "false", "off")


def children(element: Element, *tags: str) -> Iterator[Element]:
    """Its children of those kinds, with those that a content control wraps."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag in _WRAPPERS:
            yield from children(child, *tags)


def section_of(paragraph: Element) -> Element:
    """The `sectPr` of a paragraph that ends a section, or None."""
    return paragraph.find(f"{W}pPr/{W}sectPr")


def set_section(paragraph: Element, section: Element) -> None:
    if paragraph.find(W + "pPr") is None:
        paragraph.insert(0, paragraph.makeelement(W + "pPr"))
    look = paragraph.find(W + "pPr")
    look.insert(len(look) - len(look.findall(W + "pPrChange")), section)


def set_text(text_element: Element, text: str) -> None:
    text_element.text = text
    text_element.set(_KEEP_SPACES, "preserve")


def run_xml(text: str, properties: str = "") -> str:
    """A run of `text`, with Word's own line breaks and tabs. `properties` are its `rPr`."""
    parts = _BREAKS.split(text)
    content = (
        ("<w:tab/>" if part == "\t" else "<w:br/>") if at % 2 else _text_xml(part)
        for at, part in enumerate(parts)
    )
    return f"<w:r>{properties}{''.join(content)}</w:r>"


def _text_xml(text: str) -> str:
    keep = "" if text == text.strip() else ' xml:space="preserve"'
    return f"<w:t{keep}>{escape(text)}</w:t>"


def runs_of(element: Element) -> Iterator[Element]:
    """A paragraph's own runs: not those of a text box in it, nor deleted ones."""
    for child in element:
        if child.tag == R:
            yield child
        elif child.tag not in (W + "pPr", W + "del", W + "moveFrom", W + "sdtPr"):
            yield from runs_of(child)


def text_in(item: Element) -> str:
    """The characters that one child of a run stands for."""
    if item.tag == T:
        return item.text or ""
    return "" if item.get(W + "type") in ("page", "column") else CHARACTERS.get(item.tag, "")


def shows_something(run: Element) -> bool:
    return any(
        text_in(item).strip() if item.tag == T or text_in(item) else item.tag not in _NOT_SEEN
        for item in run
    )


def is_blank(element: Element) -> bool:
    formula = "{http://schemas.openxmlformats.org/officeDocument/2006/math}oMath"
    return not any(e.tag == formula or shows_something(e) for e in element.iter(R, formula))


def _put(properties: Element, child: Element, order: str) -> None:
    """Set `child` among `properties`, at the place that the schema's `order` of names gives it."""
    names = [W + name for name in order.split()]
    earlier = set(names[: names.index(child.tag)])
    for old in properties.findall(child.tag):
        properties.remove(old)
    at = max((n + 1 for n, other in enumerate(properties) if other.tag in earlier), default=0)
    properties.insert(at, child)


_ORDERS = {
    "rPr": "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint "
    "noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect "
    "bdr shd",
    "pPr": "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr "
    "suppressLineNumbers pBdr shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct "
    "topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind "
    "contextualSpacing mirrorIndents suppressOverlap jc",
}


def restyle(element: Element, xml: str) -> None:
    """Add the properties in `xml` to a run or a paragraph, over any of the same name."""
    name = "rPr" if element.tag == R else "pPr"
    if element.find(W + name) is None:
        element.insert(0, element.makeelement(W + name))
    for child in fragment(xml):
        _put(element.find(W + name), child, _ORDERS[name])
