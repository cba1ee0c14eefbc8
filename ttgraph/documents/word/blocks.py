"""Where a block's edges fall in a Word document: in a sentence, at paragraphs, or at rows."""

from itertools import pairwise

from ttgraph.documents.marks import MARK
from ttgraph.documents.office.edges import Edges
from ttgraph.documents.tags import Tags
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


class _Block(Edges):
    PARAGRAPH, ROW, TEXT = P, ROW, T
    FRAME = (f'<w:p xmlns:w="{MAIN}"><w:r><w:t>', "</w:t></w:r></w:p>")

    def place(self) -> str | None:
        for run in self.runs:
            _out_of_insertion(run)
        return super().place()

    def shown(self, paragraph: Element) -> list[Element]:
        return [run for run in runs_of(paragraph) if shows_something(run)]

    def row_frame(self, row: Element) -> tuple[str, str]:
        columns = max(len(above(row, TABLE).findall(f"{W}tblGrid/{W}gridCol")), 1)
        cell = f'<w:tc><w:tcPr><w:gridSpan w:val="{columns}"/></w:tcPr>'
        return f'<w:tr xmlns:w="{MAIN}">{cell}', "</w:tc></w:tr>"

    def before_following(self, holder: Element) -> None:
        if (section := section_of(holder)) is not None:
            # The break is at the very end of its paragraph, so it comes after the tag.
            holder.addnext(fragment(SPACER)[0])
            set_section(holder.getnext(), section)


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
