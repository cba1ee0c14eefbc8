"""Small tools for Word's XML."""

import copy
import re
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape

from lxml import etree

Element = Any
"""An lxml element. Its stubs lack too much of what is used here."""

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
W = f"{{{MAIN}}}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
XMLNS = f'xmlns:w="{MAIN}" xmlns:r="{RELATIONS}"'
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

P, R, T, TABLE, ROW, CELL = (W + name for name in ("p", "r", "t", "tbl", "tr", "tc"))
CHARACTERS = {W + "br": "\n", W + "cr": "\n", W + "tab": "\t", W + "noBreakHyphen": "-"}

_BREAKS = re.compile(r"(\r\n|[\r\n\t])")
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_SEEN = {W + "rPr", W + "lastRenderedPageBreak"}


def parse(content: bytes | str) -> Element:
    """Entities are never expanded, and nothing is fetched."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    return etree.fromstring(content.encode() if isinstance(content, str) else content, parser)


def fragment(xml: str) -> list[Element]:
    # A copy declares its own namespaces. Without them, lxml takes quadratic time to move it.
    return [copy.deepcopy(child) for child in parse(f"<w:body {XMLNS}>{xml}</w:body>")]


def as_text(element: Element) -> str:
    return str(etree.tostring(element, encoding="unicode", with_tail=False))


def as_part(root: Element) -> bytes:
    return (DECLARATION + as_text(root)).encode()


def attribute(text: str) -> str:
    return escape(text, {'"': "&quot;"})


def value(element: Element | None, path: str, name: str = "val") -> str | None:
    """The attribute of the element at `path`, which is written without prefixes, as `pPr/jc`."""
    found = None if element is None else element.find("/".join(W + p for p in path.split("/")))
    return None if found is None else str(found.get(W + name, ""))


def is_on(element: Element | None, path: str) -> bool | None:
    setting = value(element, path)
    return None if setting is None else setting not in ("0", "false", "off")


def number(text: str | None, default: int = 0) -> int:
    try:
        return int(float(text or ""))
    except (ValueError, OverflowError):
        return default


def above(element: Element, *tags: str) -> Element:
    """The nearest ancestor of one of those kinds, or None."""
    return next(element.iterancestors(*tags), None)


def remove(element: Element) -> None:
    element.getparent().remove(element)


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
