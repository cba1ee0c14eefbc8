"""Where a block's edges fall in a Word document: in a sentence, at paragraphs, or at rows."""

from itertools import pairwise

from lxml import etree

from ttgraph.documents.marks import MARK, mark
from ttgraph.documents.tags import Section, Tags
from ttgraph.documents.word import whole
from ttgraph.documents.word.room import SPACER, drop_paragraph
from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.whole.fields import cuts_a_field
from ttgraph.documents.word.xml import (
    MAIN,
    ROW,
    TABLE,
    Element,
    P,
    T,
    W,
    above,
    fragment,
    is_blank,
    remove,
    runs_of,
    section_of,
    set_section,
    shows_something,
)

_OPEN_PARAGRAPH = f'<w:p xmlns:w="{MAIN}"><w:r><w:t>'
_CLOSE_PARAGRAPH = "</w:t></w:r></w:p>"
_IN_A_FIELD = "One end is inside a field, such as a table of contents. Move it out."


def set_blocks(root: Element, tags: Tags, styles: Styles) -> None:
    """Move the marks of blocks that span paragraphs or rows out of them, as XML comments."""
    runs = {
        int(found[1]): text.getparent()
        for text in root.iter(T)
        if (found := MARK.fullmatch(text.text or ""))
    }
    sections = [tags.sections[opening] for opening in sorted(tags.sections.keys() & runs.keys())]
    blocks = [_Block(each, [runs[number] for number in each.numbers]) for each in sections]
    for block in blocks:
        if problem := block.place():
            tags.blame(block.section.opening, problem)
    if not blocks or tags.mistakes:
        return
    for element in dict.fromkeys(element for block in blocks for element in block.touched):
        if is_blank(element) and section_of(element) is None:
            drop_paragraph(element)
    for block in blocks:
        if any(cuts_a_field(*edges) for edges in pairwise(block.edges)):
            tags.blame(block.section.opening, _IN_A_FIELD)
    repeats = (b.edges for b in blocks if tags.tags[b.section.opening].role == "each")
    whole.label(root, [(edges[0], edges[1]) for edges in repeats], styles)


class _Block:
    def __init__(self, section: Section, runs: list[Element]) -> None:
        self.section, self.runs = section, runs
        self.edges = list(runs)
        """What holds each of its marks: a run, or once it is moved a comment."""
        self.touched: list[Element] = []

    def place(self) -> str | None:
        """Set the block's edges, or say why they cannot be set."""
        for run in self.runs:
            _out_of_insertion(run)
        paragraphs = [above(run, P) for run in self.runs]
        rows = [above(run, ROW) for run in self.runs]
        if len(set(paragraphs)) == 1:
            return self._in_paragraph(paragraphs[0])
        if _side_by_side(paragraphs):
            return self._at_paragraphs(paragraphs)
        if None not in rows and _side_by_side(rows):
            return self._at_rows(rows)
        return "It starts and ends in different places. Keep both ends in one table, cell or box."

    def _in_paragraph(self, paragraph: Element) -> str | None:
        shown = [run for run in runs_of(paragraph) if shows_something(run)]
        if [shown[0], shown[-1]] == self.runs:
            self._move([paragraph] * 2, [True, False], (_OPEN_PARAGRAPH, _CLOSE_PARAGRAPH))
        elif not _side_by_side(self.runs):
            return "One end is inside a link, a content control or a moved text. Move it out."
        return None

    def _at_paragraphs(self, paragraphs: list[Element]) -> str | None:
        sides = []
        for number, run, paragraph in zip(self.section.numbers, self.runs, paragraphs, strict=True):
            shown = [run for run in runs_of(paragraph) if shows_something(run)]
            starts, ends = shown[0] is run, shown[-1] is run
            if not (starts or ends):
                return "It spans paragraphs, so put each of its tags on a line of its own."
            sides.append(not ends if number == self.section.end else starts)
        self._move(paragraphs, sides, (_OPEN_PARAGRAPH, _CLOSE_PARAGRAPH))
        return None

    def _at_rows(self, rows: list[Element]) -> str | None:
        sides = [number != self.section.end for number in self.section.numbers]
        for run, row, leads in zip(self.runs, rows, sides, strict=True):
            marks = [text for text in row.iter(T) if MARK.fullmatch(text.text or "")]
            if marks[0 if leads else -1].getparent() is not run:
                return "It takes whole rows, so make its tags the first and last in their rows."
        columns = max(len(above(rows[0], TABLE).findall(f"{W}tblGrid/{W}gridCol")), 1)
        cell = f'<w:tr xmlns:w="{MAIN}"><w:tc><w:tcPr><w:gridSpan w:val="{columns}"/></w:tcPr>'
        # A paragraph that held only the tag would leave an empty line in its cell.
        self.touched += [p for run in self.runs if len(_paragraphs_beside(p := above(run, P))) > 1]
        self._move(rows, sides, (cell + _OPEN_PARAGRAPH, f"{_CLOSE_PARAGRAPH}</w:tc></w:tr>"))
        return None

    def _move(self, holders: list[Element], sides: list[bool], frame: tuple[str, str]) -> None:
        self.section.inline, self.section.frame = False, frame
        moves = list(zip(self.section.numbers, self.runs, holders, sides, strict=True))
        ahead, behind = [m for m in moves if m[3]], [m for m in moves if not m[3]]
        for number, run, holder, leads in (*ahead, *reversed(behind)):
            remove(run)
            if not leads and (section := section_of(holder)) is not None:
                # The break is at the very end of its paragraph, so it comes after the tag.
                holder.addnext(fragment(SPACER)[0])
                set_section(holder.getnext(), section)
            edge = self.edges[self.section.numbers.index(number)] = etree.Comment(mark(number))
            (holder.addprevious if leads else holder.addnext)(edge)
            self.touched.append(holder)


def _out_of_insertion(run: Element) -> None:
    """A tag that was typed while changes were tracked is no part of the change."""
    change = run.getparent()
    if change.tag == W + "ins":
        rest = change.makeelement(change.tag, change.attrib)
        rest.extend(list(run.itersiblings()))
        change.addnext(rest)
        change.addnext(run)
        for half in (change, rest):
            if not len(half):
                remove(half)


def _side_by_side(elements: list[Element]) -> bool:
    return len({element.getparent() for element in elements}) == 1


def _paragraphs_beside(paragraph: Element) -> list[Element]:
    return list(paragraph.getparent().findall(P))
