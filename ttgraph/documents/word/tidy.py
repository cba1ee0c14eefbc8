"""Repairs after blocks were repeated or left out, without which Word would refuse the file."""

from collections.abc import Iterable

from ttgraph.documents.word.room import SPACER
from ttgraph.documents.word.xml import (
    CELL,
    DRAWING,
    ROW,
    TABLE,
    Element,
    P,
    W,
    fragment,
    number,
    remove,
)

_PARAGRAPH_ID = "{http://schemas.microsoft.com/office/word/2010/wordml}paraId"
_NEED_A_PARAGRAPH = (
    CELL,
    *(W + name for name in ("txbxContent", "hdr", "ftr", "footnote", "endnote")),
)
_ONCE_ONLY = (
    "bookmarkStart",
    "bookmarkEnd",
    "commentRangeStart",
    "commentRangeEnd",
    "commentReference",
)


def mend_structure(root: Element) -> None:
    for table in reversed(list(root.iter(TABLE))):
        if next(table.iter(ROW), None) is None:
            remove(table)
    for holder in root.iter(*_NEED_A_PARAGRAPH):
        blocks = [child for child in holder if child.tag in (P, TABLE, W + "sdt", W + "customXml")]
        if not blocks or blocks[-1].tag == TABLE:
            holder.append(holder.makeelement(P))


def part_tables(root: Element) -> None:
    """Word joins two tables into one when no paragraph stands between them."""
    for table in list(root.iter(TABLE)):
        following = next(table.itersiblings(P, TABLE), None)
        if following is not None and following.tag == TABLE:
            table.addnext(fragment(SPACER)[0])


def drop_repeated_ids(root: Element) -> None:
    seen: set[object] = set()

    def repeated(*key: object) -> bool:
        known = key in seen
        seen.add(key)
        return known

    for element in list(root.iter(*(W + name for name in _ONCE_ONLY))):
        if repeated(element.tag, element.get(W + "id")):
            remove(element)
    for element in root.findall(f".//{W}sdtPr/{W}id"):
        if repeated(element.tag, element.get(W + "val")):
            remove(element)
    for element in root.iter(P, ROW):
        if (id_ := element.get(_PARAGRAPH_ID)) and repeated(_PARAGRAPH_ID, id_):
            del element.attrib[_PARAGRAPH_ID]


def number_drawings(roots: Iterable[Element]) -> None:
    """Give each new or repeated drawing an id of its own."""
    drawings = [d for root in roots for d in root.iter(f"{{{DRAWING}/wordprocessingDrawing}}docPr")]
    # Stories that are not filled keep their ids, which Word counts up from 1 or draws at random.
    free, seen = 100_000, {number(drawing.get("id")) for drawing in drawings}
    used = {"0"}
    for drawing in drawings:
        if drawing.get("id") in used:
            while (free := free + 1) in seen:
                pass
            drawing.set("id", str(free))
        used.add(drawing.get("id"))


def drop_unused_notes(body: Element, notes: Element, kind: str) -> None:
    """A footnote in a block that was left out must not stay hidden in the file."""
    used = {reference.get(W + "id") for reference in body.iter(f"{W}{kind}Reference")}
    for note in list(notes):
        if note.get(W + "type", "normal") == "normal" and note.get(W + "id") not in used:
            remove(note)
