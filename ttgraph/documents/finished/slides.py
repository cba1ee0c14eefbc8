"""A finished PowerPoint deck."""

from collections.abc import Sequence
from datetime import UTC, datetime

from lxml import etree

from ttgraph.documents.finished.office import FinishedOffice
from ttgraph.documents.finished.passages import Edit
from ttgraph.documents.office.charts import CHART_TAGS
from ttgraph.documents.office.draft import Draft
from ttgraph.documents.office.package import OFFICE
from ttgraph.documents.office.xml import Element, above, number
from ttgraph.documents.slides.package import Deck
from ttgraph.documents.slides.read import deck_story, read_slides
from ttgraph.documents.slides.xml import FRAME, MAIN, PML, about

_AUTHOR = "ttgraph"
_APART = 150
"""Between the marks of comments on a slide, in its units of 1/576 inch."""


class FinishedDeck(FinishedOffice):
    def __init__(self, deck: Deck) -> None:
        super().__init__(deck)
        story = deck_story(deck)
        self._numbers = {slide: at for at, slide in enumerate(story, 1)}
        for slide in story:
            names = filter(None, (slide.get("part"), deck.related("notesSlide", slide.get("part"))))
            self._roots |= zip(names, slide, strict=True)
        self._read(read_slides(deck, story))
        firsts = {above(p.origin, "slide"): p for p in reversed(self.passages)}
        for slide in story:
            for link in slide[0].iter(*CHART_TAGS):
                if (frame := above(link, FRAME)) is not None and about(frame) is not None:
                    self._add_chart(slide.get("part"), link, about(frame), firsts.get(slide))

    def _place(self, paragraph: Element) -> str:
        return f"slide {self._numbers[above(paragraph, 'slide')]}"

    def commented(self, comments: Sequence[Edit]) -> bytes:
        draft, twins = self._copied()
        on_slides = [c for c in comments if above(c.passage.origin, "slide") is not None]
        self._remark([c for c in comments if c not in on_slides], twins)
        if not on_slides:
            return draft.packed()
        authors = _part(draft, self.package.main, "commentAuthors", "cmAuthorLst")
        id_ = str(1 + max((number(author.get("id")) for author in authors), default=-1))
        settings = {"name": _AUTHOR, "initials": "tt", "lastIdx": str(len(on_slides))}
        etree.SubElement(authors, PML + "cmAuthor", settings, id=id_, clrIdx=id_)
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S")
        for index, comment in enumerate(on_slides, 1):
            slide = above(comment.passage.origin, "slide").get("part")
            listed = _part(draft, slide, "comments", "cmLst")
            entry = etree.SubElement(listed, PML + "cm", authorId=id_, dt=now, idx=str(index))
            etree.SubElement(entry, PML + "pos", x="10", y=str(_APART * len(listed)))
            etree.SubElement(entry, PML + "text").text = comment.text
        return draft.packed()


def _part(draft: Draft, owner: str, kind: str, tag: str) -> Element:
    """The list of comments or of their authors, which is added if the deck has none."""
    for relation in draft.relations(owner).values():
        if relation.kind == kind and draft.tree(relation.target).tag == PML + tag:
            return draft.tree(relation.target)
    empty = f'<p:{tag} xmlns:p="{MAIN}"/>'.encode()
    pattern = "ppt/comments/comment{}.xml" if kind == "comments" else f"ppt/{kind}{{}}.xml"
    name = draft.add(pattern, empty, f"{OFFICE}.presentationml.{kind}+xml")
    draft.relate(owner, kind, name)
    return draft.tree(name)
