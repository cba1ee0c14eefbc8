"""A Word document with its marks replaced. Nothing else in it changes."""

from collections.abc import Iterator, Mapping

from ttgraph.documents.filling import Filling
from ttgraph.documents.marks import LOOSE_MINUS, MARK
from ttgraph.documents.notes import notes, source_lines
from ttgraph.documents.office.styled import fill_chart
from ttgraph.documents.pieces import Figure, Grid, Piece, Words
from ttgraph.documents.word.carried import about_of, charts_with_texts
from ttgraph.documents.word.comments import Comments
from ttgraph.documents.word.drawings import chart_xml
from ttgraph.documents.word.package import Draft, Package
from ttgraph.documents.word.room import SPACER, column_widths, paragraph_like, replace_run, width_at
from ttgraph.documents.word.tables import (
    LEFT_TO_RIGHT,
    NO_INDENT,
    SMALL,
    TableLook,
    first_look,
    grid_xml,
    look_of,
)
from ttgraph.documents.word.tiles import fit_tiles
from ttgraph.documents.word.whole import Keeper
from ttgraph.documents.word.xml import (
    CELL,
    FAILED,
    TABLE,
    Element,
    P,
    R,
    T,
    W,
    above,
    as_text,
    fragment,
    number,
    restyle,
    run_xml,
    set_text,
    value,
)
from ttgraph.documents.words import say

_LOOKS = {
    "failed": FAILED,
    "empty": "<w:i/>",
    "remark": f"<w:i/>{SMALL}",
}
# A fixed line height, as many Chinese templates have, would crop a chart to one line.
_CHART_PARAGRAPH = (
    f'<w:spacing w:before="120" w:after="160" w:line="240" w:lineRule="auto"/>{NO_INDENT}'
)
_TIGHT = f'<w:spacing w:before="60" w:after="60" w:line="240" w:lineRule="auto"/>{NO_INDENT}'
_ABOVE_NOTES = (
    '<w:keepNext/><w:pBdr><w:top w:val="single" w:sz="4" w:space="6" w:color="D9DEE3"/></w:pBdr>'
    f'<w:spacing w:before="360" w:after="60"/>{NO_INDENT}'
)


def write_word(
    filling: Filling, package: Package, stories: Mapping[str, str], *, for_pdf: bool = False
) -> bytes:
    draft, comments = Draft(package), filling.settings.word_comments and not for_pdf
    draft.files |= {name: xml.encode() for name, xml in stories.items()}
    roots = {name: draft.tree(name) for name in stories}
    body = roots[package.main].find(W + "body")
    template = filling.template
    has_blocks = isinstance(template.package, Package) and bool(template.tags.sections)
    keeper = Keeper(draft, roots, has_blocks=has_blocks)
    keeper.before_filling()
    writer = _Writer(filling, draft, body, Comments(draft) if comments else None)
    for name, root in keeper.roots.items():
        writer.fill(name, root)
    writer.add_notes()
    filling.warnings += keeper.after_filling(filling.language, for_pdf=for_pdf)
    if has_blocks or writer.dropped_a_chart:
        keeper.drop_unshown_parts()
    return draft.packed()


class _Writer:
    def __init__(
        self, filling: Filling, draft: Draft, body: Element, comments: Comments | None
    ) -> None:
        self.filling, self.draft, self.body, self.comments = filling, draft, body, comments
        self.commented: set[str] = set()
        self.dropped_a_chart = False

    def fill(self, part: str, root: Element) -> None:
        for link, texts in list(charts_with_texts(root)):
            self._styled_chart(part, link, texts)
        figures = []
        for text, piece, width, look in list(self._places(root)):
            run = text.getparent()
            if isinstance(piece, Words):
                self._words(piece, text)
                figures += [run] * (piece.number is not None and above(run, CELL) is not None)
            elif isinstance(piece, Grid):
                run = self._table(piece, run, width, look)
            else:
                run = self._chart(piece, run, width, part)
            self._comment(run, piece.key)
        if figures:
            fit_tiles(figures, self.draft.package.styles, column_widths(self.body))

    def _styled_chart(self, part: str, link: Element, texts: list[str]) -> None:
        link[:] = []
        data, run = (
            fill_chart(self.filling, self.draft, part, link, about_of(link), texts),
            above(link, R),
        )
        if isinstance(data, Words):
            self.dropped_a_chart = True
            run[:] = [*run.findall(W + "rPr"), run.makeelement(T)]
            self._words(data, run[-1])
        if data:
            self._comment(run, data.key)

    def _places(self, root: Element) -> Iterator[tuple[Element, Piece, int, TableLook]]:
        """Each mark, with the width there and the look of the author's last table before it."""
        styles, columns = self.draft.package.styles, column_widths(self.body)
        look = first_look(self.body, styles)
        for element in root.iter(T, TABLE):
            if element.tag == TABLE:
                look = look_of(element, styles) or look
            elif found := MARK.search(element.text or ""):
                piece = self.filling.pieces[int(found[1])]
                width = 0 if isinstance(piece, Words) else width_at(element, columns)
                yield element, piece, width, look

    def _words(self, words: Words, text: Element) -> None:
        run = text.getparent()
        if words.text.isprintable() and not LOOSE_MINUS.search(words.text):
            set_text(text, words.text)
        else:
            run.remove(text)
            for at, part in enumerate(LOOSE_MINUS.split(words.text)):
                run.extend([run.makeelement(W + "noBreakHyphen")] if at else [])
                run.extend(list(fragment(run_xml(part))[0]) if part else [])
        if look := _LOOKS.get(words.state):
            restyle(run, look)

    def _table(self, grid: Grid, run: Element, width: int, look: TableLook) -> Element:
        styles = self.draft.package.styles
        fonts = "".join(map(as_text, run.findall(f"{W}rPr/{W}rFonts")))
        size = number(value(run, "rPr/sz")) / 2 or styles.text_size
        backwards = styles.is_right_to_left(above(run, P))
        xml = grid_xml(grid, width, look, fonts, size, right_to_left=backwards)
        if grid.remark:
            remark = run_xml(grid.remark, f"<w:rPr>{fonts}{_LOOKS['remark']}</w:rPr>")
            xml += f"<w:p><w:pPr>{_TIGHT}</w:pPr>{remark}</w:p>"
        blocks = fragment(xml + SPACER)
        replace_run(run, blocks)
        return next(blocks[0].iter(R))

    def _chart(self, figure: Figure, run: Element, width: int, part: str) -> Element:
        room, png = width / 20, self.filling.settings.png_charts
        paragraph = paragraph_like(above(run, P))
        restyle(paragraph, _CHART_PARAGRAPH)
        if self.draft.package.styles.is_right_to_left(above(run, P)):
            # Or else LibreOffice reverses the chart's letters and digits.
            restyle(paragraph, f'{LEFT_TO_RIGHT}<w:jc w:val="center"/>')
        drawing = chart_xml(self.draft, part, figure.spec, room, png=png)
        paragraph.extend(fragment(f"<w:r>{drawing}</w:r>"))
        replace_run(run, [paragraph])
        return paragraph[-1]

    def _comment(self, run: Element, key: str) -> None:
        # The values of a repeated block have one source, so only the first gets it.
        if self.comments and key in self.filling.used and key not in self.commented:
            self.commented.add(key)
            lines = source_lines(self.filling, key)
            self.comments.add(run, [(say(self.filling.language, n), text) for n, text in lines])

    def add_notes(self) -> None:
        if not (found := notes(self.filling)):
            return
        title = run_xml(say(self.filling.language, "notes"), f"<w:rPr><w:b/>{SMALL}</w:rPr>")
        xml = f"<w:p><w:pPr>{_ABOVE_NOTES}</w:pPr>{title}</w:p>" + "".join(
            f"<w:p><w:pPr>{_TIGHT}</w:pPr>{run_xml(note, f'<w:rPr>{SMALL}</w:rPr>')}</w:p>"
            for note in found
        )
        section = self.body.find(W + "sectPr")
        for paragraph in fragment(xml):
            if section is None:
                self.body.append(paragraph)
            else:
                section.addprevious(paragraph)
