"""Text from other parts that travels in the body, so that it is filled and repeated with it.

Such are a footnote with a placeholder, and the alt text and titles of an author's chart.
"""

import copy
from collections.abc import Iterator, Mapping

from ttgraph.documents.marks import has_braces
from ttgraph.documents.office.charts import CHART_TAGS, chart_texts
from ttgraph.documents.office.xml import CARRIED, REL
from ttgraph.documents.word.package import Package
from ttgraph.documents.word.xml import (
    DRAWING,
    MC,
    Element,
    T,
    W,
    above,
    fragment,
    run_xml,
    text_in,
)


def carry(package: Package, roots: Mapping[str, Element]) -> None:
    for part, kind in package.stories.items():
        if kind in ("footnotes", "endnotes"):
            _carry_notes(roots[package.main], roots[part], kind)
    for part, root in roots.items():
        for link in charts_in(root):
            if relation := package.relations(part).get(link.get(REL + "id")):
                for text in chart_texts(package, relation.target, about_of(link)):
                    link.append(link.makeelement(CARRIED, {"place": "chart"}))
                    link[-1].extend(fragment(f"<w:p>{run_xml(text)}</w:p>"))


def _carry_notes(document: Element, notes: Element, kind: str) -> None:
    references = {r.get(W + "id"): r for r in document.iter(f"{W}{kind[:-1]}Reference")}
    for note in notes:
        reference = references.get(note.get(W + "id"))
        if reference is not None and has_braces("".join(t.text or "" for t in note.iter(T))):
            reference.append(reference.makeelement(CARRIED, {"place": kind[:-1]}))
            reference[-1].extend(copy.deepcopy(child) for child in note)
            note[:] = []


def charts_in(root: Element) -> Iterator[Element]:
    links = list(root.iter(*CHART_TAGS))
    return (link for link in links if above(link, MC + "Fallback") is None)


def about_of(link: Element) -> Element:
    """The element that holds the alt text of a chart."""
    frame = next(link.iterancestors("{*}graphicFrame"), None)
    if frame is not None and (own := frame.find("{*}cNvPr")) is not None:
        return own
    drawing = above(link, W + "drawing")
    found = (
        drawing.find(f".//{{{DRAWING}/wordprocessingDrawing}}docPr")
        if drawing is not None
        else None
    )
    return link.makeelement("none") if found is None else found


def charts_with_texts(root: Element) -> Iterator[tuple[Element, list[str]]]:
    """Each chart that has placeholders, with its texts."""
    for link in charts_in(root):
        if holders := link.findall(CARRIED):
            yield link, ["".join(text_in(i) for r in h.iter(W + "r") for i in r) for h in holders]
