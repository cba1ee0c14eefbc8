"""Where a block's edges fall in a Word document: in a sentence, at paragraphs, or at rows."""

from lxml import etree

from ttgraph.documents.marks import MARK, mark
from ttgraph.documents.tags import Section, Tags
from ttgraph.documents.word.xml import (
    MAIN,
    ROW,
    TABLE,
    Element,
    P,
    T,
    W,
    above,
    is_blank,
    remove,
    runs_of,
    shows_something,
    value,
)

_OPEN_PARAGRAPH = f'<w:p xmlns:w="{MAIN}"><w:r><w:t>'
_CLOSE_PARAGRAPH = "</w:t></w:r></w:p>"


def set_blocks(root: Element, tags: Tags) -> None:
    """Move the marks of blocks that span paragraphs or rows out of them, as XML comments."""
    runs = {
        int(found[1]): text.getparent()
        for text in root.iter(T)
        if (found := MARK.fullmatch(text.text or ""))
    }
    touched: list[Element] = []
    for opening in sorted(tags.sections.keys() & runs.keys()):
        section = tags.sections[opening]
        block = _Block(section, [runs[number] for number in section.numbers])
        if problem := block.place():
            tags.blame(opening, problem)
        touched += block.touched
    for element in dict.fromkeys(touched):
        if is_blank(element) and value(element, "pPr/sectPr") is None:
            remove(element)


class _Block:
    def __init__(self, section: Section, runs: list[Element]) -> None:
        self.section, self.runs = section, runs
        self.touched: list[Element] = []

    def place(self) -> str | None:
        """Set the block's edges, or say why they cannot be set."""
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
        if [shown[0], shown[-1]] == self.runs and value(paragraph, "pPr/sectPr") is None:
            self._move([paragraph] * 2, [True, False], (_OPEN_PARAGRAPH, _CLOSE_PARAGRAPH))
        elif not _side_by_side(self.runs):
            return "One end is inside a link, a content control or a tracked change. Move it out."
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
            (holder.addprevious if leads else holder.addnext)(etree.Comment(mark(number)))
            self.touched.append(holder)


def _side_by_side(elements: list[Element]) -> bool:
    return len({element.getparent() for element in elements}) == 1


def _paragraphs_beside(paragraph: Element) -> list[Element]:
    return list(paragraph.getparent().findall(P))
