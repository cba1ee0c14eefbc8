"""A finished report in Word or PowerPoint."""

import copy
from collections.abc import Iterator, Sequence
from itertools import groupby

from ttgraph.documents.finished.passages import OBJECT, Changes, Edit, Finished, Passage, Sheet
from ttgraph.documents.office.draft import Draft
from ttgraph.documents.office.package import Package
from ttgraph.documents.office.splicing import items_of, splice, text_in
from ttgraph.documents.office.xml import REL, A, C, Element, above, parse, remove
from ttgraph.documents.outline import Paragraph, Verbatim
from ttgraph.documents.slides.read import chart_rows
from ttgraph.documents.word.xml import ROW, W


class FinishedOffice(Finished):
    def __init__(self, package: Package) -> None:
        super().__init__()
        self.package = package
        self._roots: dict[str, Element] = {}
        """The parts that were read. A copy of each is changed."""

    def _place(self, paragraph: Element) -> str:
        raise NotImplementedError

    def _passages(self, block: Paragraph | Verbatim) -> Iterator[Passage]:
        for element in block.origin or ():
            yield Passage(_text_of(element), self._place(element), element)

    def _add_chart(self, part: str, link: Element, about: Element, beside: Passage | None) -> None:
        """`about` holds its alt text."""
        relation = self.package.relations(part).get(link.get(REL + "id"))
        if relation is None or relation.target not in self.package.files:
            return
        root = self._roots[relation.target] = parse(self.package.files[relation.target])
        place = f"{beside.place}, chart" if beside else "chart"
        above_it = (*beside.headings, *[beside] * beside.is_heading) if beside else ()
        titles = [
            Passage(text, place, paragraph, headings=above_it)
            for title in root.iter(C + "title")
            for paragraph in title.iter(A + "p")
            if (text := _text_of(paragraph))
        ]
        self.passages += titles
        rows = [
            [[Passage(text, place, headings=above_it)] for text in row] for row in chart_rows(root)
        ]
        near = [beside.before, beside.after] if beside and not beside.is_heading else []
        captions = (*titles, *(each for each in near if each and not each.is_heading))
        self.sheets.append(Sheet(rows, {}, captions, about, beside))

    def rewritten(self, changes: Changes) -> bytes:
        draft, twins = self._copied()
        _splice_all(changes.edits, twins)
        for passage in changes.dropped:
            remove(above(twins[passage.origin], ROW, A + "tr"))
        for sheet, placeholder in changes.charts.items():
            twins[sheet.chart].set("descr", placeholder)
        return draft.packed()

    def _copied(self) -> tuple[Draft, dict[Element, Element]]:
        """A draft with a copy of each part, and the copy of each element."""
        draft, twins = Draft(self.package), dict[Element, Element]()
        for name, root in self._roots.items():
            draft.set_tree(name, twin := copy.deepcopy(root))
            twins |= zip(root.iter(), twin.iter(), strict=True)
        return draft, twins

    @staticmethod
    def _remark(comments: Sequence[Edit], twins: dict[Element, Element]) -> None:
        """Write comments into the text, where the format has no place for them."""
        _splice_all([Edit(c.passage, c.end, c.end, f" [{c.text}]") for c in comments], twins)


def _splice_all(edits: Sequence[Edit], twins: dict[Element, Element]) -> None:
    for passage, own in groupby(sorted(edits, key=lambda e: id(e.passage)), lambda e: e.passage):
        # From the end, so that the offsets of the others hold.
        for edit in sorted(own, key=lambda edit: (edit.start, edit.end), reverse=True):
            splice(twins[passage.origin], edit.start, edit.end, edit.text)


def _text_of(paragraph: Element) -> str:
    computed = _computed(paragraph)
    return "".join(
        OBJECT * len(text_in(item)) if item in computed else text_in(item)
        for item in items_of(paragraph)
    )


def _computed(paragraph: Element) -> set[Element]:
    """The texts that are a field's result, such as a page number. A link's are the author's."""
    found, fields = set(paragraph.iterfind(f".//{A}fld/{A}t")), list[bool]()
    found |= set(paragraph.iterfind(f".//{W}fldSimple//{W}t"))
    for item in paragraph.iter(W + "fldChar", W + "instrText", W + "t"):
        kind = item.get(W + "fldCharType")
        if kind in ("begin", "end"):
            fields = [*fields, True] if kind == "begin" else fields[:-1]
        elif item.tag == W + "instrText" and fields and "HYPERLINK" in (item.text or ""):
            fields[-1] = False
        elif any(fields):
            found.add(item)
    return found
