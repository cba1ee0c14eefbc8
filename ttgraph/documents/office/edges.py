"""Where a block's edges fall in an Office file: in a sentence, at paragraphs, or at rows."""

import re
from typing import ClassVar

from lxml import etree

from ttgraph.documents.marks import CLOSE, MARK, OPEN, mark
from ttgraph.documents.office.xml import Element, above, as_text, remove
from ttgraph.documents.tags import Section

_MOVED_MARK = re.compile(f"<!--({OPEN}\\d+{CLOSE})-->")


def story_text(root: Element) -> str:
    """A story's XML, with the marks that were moved out of the text standing between its tags."""
    return _MOVED_MARK.sub(r"\1", as_text(root))


class Edges:
    """Moves the marks of a block that spans paragraphs or rows out of them, as XML comments.

    Word and PowerPoint each fill in the names of their own elements.
    """

    PARAGRAPH: ClassVar[str]
    ROW: ClassVar[str]
    TEXT: ClassVar[str]
    FRAME: ClassVar[tuple[str, str]]
    """A paragraph, open for a remark."""

    def __init__(self, section: Section, runs: list[Element]) -> None:
        self.section, self.runs = section, runs
        self.edges = list(runs)
        """What holds each of its marks: a run, or once it is moved a comment."""
        self.touched: list[Element] = []
        """What may be empty now."""

    def shown(self, paragraph: Element) -> list[Element]:
        """The runs that a reader sees."""
        raise NotImplementedError

    def row_frame(self, row: Element) -> tuple[str, str]:
        """A row as wide as `row`, open for a paragraph."""
        raise NotImplementedError

    def before_following(self, holder: Element) -> None:
        """Called before an edge is set after a paragraph or a row."""

    def place(self) -> str | None:
        """Set the block's edges, or say why they cannot be set."""
        paragraphs = [above(run, self.PARAGRAPH) for run in self.runs]
        rows = [above(run, self.ROW) for run in self.runs]
        if len(set(paragraphs)) == 1:
            return self._in_paragraph(paragraphs[0])
        if _side_by_side(paragraphs):
            return self._at_paragraphs(paragraphs)
        if None not in rows and _side_by_side(rows):
            return self._at_rows(rows)
        return "It starts and ends in different places. Keep both ends in one table, cell or box."

    def _in_paragraph(self, paragraph: Element) -> str | None:
        shown = self.shown(paragraph)
        if [shown[0], shown[-1]] == self.runs:
            self._move([paragraph] * 2, [True, False], self.FRAME)
        elif not _side_by_side(self.runs):
            return "One end is inside a link, a content control or a moved text. Move it out."
        return None

    def _at_paragraphs(self, paragraphs: list[Element]) -> str | None:
        sides = []
        for number, run, paragraph in zip(self.section.numbers, self.runs, paragraphs, strict=True):
            shown = self.shown(paragraph)
            starts, ends = shown[0] is run, shown[-1] is run
            if not (starts or ends):
                return "It spans paragraphs, so put each of its tags on a line of its own."
            sides.append(not ends if number == self.section.end else starts)
        self._move(paragraphs, sides, self.FRAME)
        return None

    def _at_rows(self, rows: list[Element]) -> str | None:
        sides = [number != self.section.end for number in self.section.numbers]
        for run, row, leads in zip(self.runs, rows, sides, strict=True):
            marks = [text for text in row.iter(self.TEXT) if MARK.fullmatch(text.text or "")]
            if marks[0 if leads else -1].getparent() is not run:
                return "It takes whole rows, so make its tags the first and last in their rows."
        # A paragraph that held only the tag would leave an empty line in its cell.
        paragraphs = (above(run, self.PARAGRAPH) for run in self.runs)
        self.touched += [p for p in paragraphs if len(p.getparent().findall(self.PARAGRAPH)) > 1]
        start, end = self.row_frame(rows[0])
        self._move(rows, sides, (start + self.FRAME[0], self.FRAME[1] + end))
        return None

    def _move(self, holders: list[Element], sides: list[bool], frame: tuple[str, str]) -> None:
        self.section.inline, self.section.frame = False, frame
        moves = list(zip(self.section.numbers, self.runs, holders, sides, strict=True))
        ahead, behind = [m for m in moves if m[3]], [m for m in moves if not m[3]]
        for number, run, holder, leads in (*ahead, *reversed(behind)):
            remove(run)
            if not leads:
                self.before_following(holder)
            edge = self.edges[self.section.numbers.index(number)] = etree.Comment(mark(number))
            (holder.addprevious if leads else holder.addnext)(edge)
            self.touched.append(holder)


def _side_by_side(elements: list[Element]) -> bool:
    return len({element.getparent() for element in elements}) == 1
