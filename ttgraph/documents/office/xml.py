"""Small tools for the XML of Office files."""

import copy
from typing import Any
from xml.sax.saxutils import escape

from lxml import etree

Element = Any
"""An lxml element. Its stubs lack too much of what is used here."""

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
A = f"{{{DRAWING}/main}}"
C = f"{{{DRAWING}/chart}}"
REL = f"{{{RELATIONS}}}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
EMU_PER_POINT = 12_700
CARRIED = "{urn:ttgraph}carried"
"""Holds text of another part within a story, until the story is filled."""


def parse(content: bytes | str) -> Element:
    """Entities are never expanded, and nothing is fetched."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    return etree.fromstring(content.encode() if isinstance(content, str) else content, parser)


def elements(xml: str, namespaces: str) -> list[Element]:
    # A copy declares its own namespaces. Without them, lxml takes quadratic time to move it.
    return [copy.deepcopy(child) for child in parse(f"<all {namespaces}>{xml}</all>")]


def as_text(element: Element) -> str:
    return str(etree.tostring(element, encoding="unicode", with_tail=False))


def as_part(root: Element) -> bytes:
    return (DECLARATION + as_text(root)).encode()


def attribute(text: str) -> str:
    return escape(text, {'"': "&quot;"})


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


def unwrap(element: Element) -> None:
    """Put an element's children in its place."""
    for child in list(element):
        element.addprevious(child)
    remove(element)


def links_in(root: Element) -> list[tuple[Element, str]]:
    """Each element that names one of its part's relations, with the attribute that does so."""
    found = root.xpath("descendant-or-self::*/@r:*", namespaces={"r": RELATIONS})
    return [(link.getparent(), link.attrname) for link in found if link]
