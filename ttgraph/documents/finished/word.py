"""A finished Word document."""

from collections.abc import Sequence

from ttgraph.documents.finished.office import FinishedOffice
from ttgraph.documents.finished.passages import Edit, Passage
from ttgraph.documents.office.splicing import run_at
from ttgraph.documents.office.xml import Element, above, parse
from ttgraph.documents.word.carried import about_of, charts_in
from ttgraph.documents.word.comments import Comments, can_hold_a_comment
from ttgraph.documents.word.package import Package
from ttgraph.documents.word.read import read_stories
from ttgraph.documents.word.source import Places
from ttgraph.documents.word.xml import P


class FinishedWord(FinishedOffice):
    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self._roots |= {name: parse(package.files[name]) for name in package.stories}
        stories = dict(self._roots)
        self._places = {root: Places(package.stories[name], root) for name, root in stories.items()}
        self._read(read_stories(package, stories))
        known = {passage.origin: passage for passage in self.passages}
        for name, root in stories.items():
            for link in charts_in(root):
                holder = above(link, P)
                beside = known.get(holder) or self._empty(holder, known)
                self._add_chart(name, link, about_of(link), beside)

    def _empty(self, paragraph: Element, known: dict[Element, Passage]) -> Passage:
        """A paragraph that holds only a chart, under the headings of the text before it."""
        before = next(
            (known[p] for p in paragraph.itersiblings(preceding=True) if p in known), None
        )
        headings = (*before.headings, *[before] * before.is_heading) if before else ()
        after = known.get(paragraph.getnext())
        return Passage("", self._place(paragraph), paragraph, False, headings, before, after)

    def _place(self, paragraph: Element) -> str:
        return self._places[paragraph.getroottree().getroot()].of(paragraph)

    def commented(self, comments: Sequence[Edit]) -> bytes:
        draft, twins = self._copied()
        notes, inline = Comments(draft), list[Edit]()
        for comment in comments:
            if can_hold_a_comment(paragraph := twins[comment.passage.origin]):
                notes.add(
                    run_at(paragraph, comment.start, comment.end), [("ttgraph", comment.text)]
                )
            else:
                inline.append(comment)
        self._remark(inline, twins)
        return draft.packed()
