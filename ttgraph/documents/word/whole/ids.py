"""Ids that Word wants once only in a document."""

from collections.abc import Iterable, Sequence
from itertools import count

from ttgraph.documents.word.xml import DRAWING, ROW, Element, P, W, number, remove

# Stories that are not filled keep their ids, which Word counts up from 1 or draws at random.
FIRST_NEW = 100_000

_WORD_2010 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_TRACKED = (
    "ins del moveFrom moveTo cellIns cellDel cellMerge rPrChange pPrChange sectPrChange "
    "tblPrChange tblPrExChange tblGridChange trPrChange tcPrChange numberingChange"
)


def make_unique(roots: Sequence[Element]) -> None:
    def everywhere(*tags: str) -> list[Element]:
        return [element for root in roots for element in root.iter(*tags)]

    # A new drawing has the id 0.
    _renumber(everywhere(f"{{{DRAWING}/wordprocessingDrawing}}docPr"), "id", taken=["0"])
    _renumber(everywhere(*(W + name for name in _TRACKED.split())), W + "id", first=2 * FIRST_NEW)
    seen = set()
    for element in everywhere(W + "id"):
        if (key := ("control", element.get(W + "val"))) in seen:
            remove(element)
        seen.add(key)
    for element in everywhere(P, ROW):
        if id_ := element.get(_WORD_2010 + "paraId"):
            if (key := ("paragraph", id_)) in seen:
                del element.attrib[_WORD_2010 + "paraId"]
                element.attrib.pop(_WORD_2010 + "textId", None)
            seen.add(key)


def _renumber(
    elements: list[Element], name: str, *, taken: Iterable[str] = (), first: int = FIRST_NEW
) -> None:
    present, used = {number(element.get(name)) for element in elements}, set(taken)
    free = (str(id_) for id_ in count(first + 1) if id_ not in present)
    for element in elements:
        if element.get(name) in used:
            element.set(name, next(free))
        used.add(element.get(name))
