"""An outline as a Word document, with its marks still in it."""

from ttgraph.documents.filling import Filling
from ttgraph.documents.layout import (
    address,
    alignments,
    plain,
    runs,
    title_of,
    without_html,
)
from ttgraph.documents.office.draft import as_uri
from ttgraph.documents.outline import (
    Aside,
    Block,
    Items,
    Paragraph,
    Span,
    Table,
    Verbatim,
    text_of,
)
from ttgraph.documents.pictures import size_in_points
from ttgraph.documents.tables import column_shares
from ttgraph.documents.word.blank import BODY, MARGIN, PAPERS, add_part, blank_document
from ttgraph.documents.word.drawings import picture_xml
from ttgraph.documents.word.package import Draft, Package
from ttgraph.documents.word.room import SPACER
from ttgraph.documents.word.tables import ACCENT, TableLook, cell_properties, header_text, table_xml
from ttgraph.documents.word.xml import XMLNS, run_xml

_TEXT_SIZE = 10.5
_DEEPEST = 8
_CAPTION = '<w:keepNext/><w:spacing w:before="160" w:after="80"/>'
_RULE = '<w:pBdr><w:bottom w:val="single" w:sz="4" w:space="1" w:color="D9DEE3"/></w:pBdr>'


def compose_word(filling: Filling, blocks: list[Block]) -> tuple[Package, dict[str, str]]:
    title = title_of(blocks, filling.pieces, filling.template.path.stem)
    draft, section = blank_document(title, filling.settings.paper)
    composer = _Composer(filling, draft)
    body = composer.blocks(blocks) or "<w:p/>"
    if composer.lists:
        add_part(draft, "numbering", _numbering(composer.lists))
    xml = f"<w:document {XMLNS}><w:body>{body}{section}</w:body></w:document>"
    return Package(draft.finished()), {BODY: xml}


def _numbering(lists: list[tuple[int | None, int]]) -> str:
    designs, uses = [], []
    for id_, (start, depth) in enumerate(lists, 1):
        form, sign = ("bullet", "•–"[depth % 2]) if start is None else ("decimal", f"%{depth + 1}.")
        designs.append(
            f'<w:abstractNum w:abstractNumId="{id_}"><w:lvl w:ilvl="{depth}">'
            f'<w:start w:val="{1 if start is None else start}"/><w:numFmt w:val="{form}"/>'
            f'<w:lvlText w:val="{sign}"/><w:pPr><w:ind w:left="{480 * (depth + 1)}" '
            'w:hanging="300"/></w:pPr></w:lvl></w:abstractNum>'
        )
        uses.append(f'<w:num w:numId="{id_}"><w:abstractNumId w:val="{id_}"/></w:num>')
    return f"<w:numbering {XMLNS}>{''.join(designs + uses)}</w:numbering>"


def _style(name: str) -> str:
    return f'<w:pStyle w:val="{name}"/>'


class _Composer:
    def __init__(self, filling: Filling, draft: Draft) -> None:
        self.pieces, self.draft, self.language = filling.pieces, draft, filling.language
        self.width = PAPERS[filling.settings.paper][0] - 2 * MARGIN
        self.lists: list[tuple[int | None, int]] = []

    def blocks(self, blocks: list[Block], look: str = "", depth: int = 0) -> str:
        return "".join(self._block(block, look, depth) for block in blocks)

    def _block(self, block: Block, look: str, depth: int) -> str:
        match block:
            case Paragraph():
                look = _style(f"Heading{block.heading}") if block.heading else look
                look = _CAPTION if block.is_caption else look
                return f"<w:p><w:pPr>{look}</w:pPr>{self._spans(block.spans)}</w:p>"
            case Table():
                return self._table(block)
            case Items():
                return self._items(block, min(depth, _DEEPEST))
            case Aside():
                return self.blocks(block.blocks, _style("Quote"), depth)
            case Verbatim(html=True):
                return self.blocks(without_html(block), look, depth)
            case Verbatim():
                return self._block(Paragraph([Span(block.text)]), _style("Code"), depth)
        page = '<w:r><w:br w:type="page"/></w:r>'
        return f"<w:p>{page if block.new_page else f'<w:pPr>{_RULE}</w:pPr>'}</w:p>"

    def _items(self, items: Items, depth: int) -> str:
        self.lists.append((items.start, depth))
        look = _style("ListParagraph")
        bullet = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{len(self.lists)}"/></w:numPr>'
        return "".join(
            self.blocks(item[:1], look + bullet, depth + 1) + self.blocks(item[1:], look, depth + 1)
            for item in items.items
        )

    def _table(self, table: Table) -> str:
        texts = [[plain(text_of(cell), self.pieces) for cell in row] for row in table.rows]
        shares, size = column_shares(texts, self.width / 20, _TEXT_SIZE)
        aligns, count = alignments(table, self.pieces), len(table.rows)
        cells = [
            [
                f"<w:p>{cell_properties(align, number, count)}"
                + "".join(
                    self._spans(block.spans, header=number == 0, size=size)
                    for block in cell
                    if isinstance(block, Paragraph)
                )
                + "</w:p>"
                for cell, align in zip(row, aligns, strict=True)
            ]
            for number, row in enumerate(table.rows)
        ]
        return table_xml(cells, shares, self.width, TableLook(), tight=size < _TEXT_SIZE) + SPACER

    def _spans(self, spans: list[Span], *, header: bool = False, size: float = _TEXT_SIZE) -> str:
        parts = (part for span in spans if not span.html for part, _ in runs(span, self.pieces))
        return "".join(self._run(part, self._look(part, header, size)) for part in parts)

    def _look(self, span: Span, header: bool, size: float) -> str:
        properties = [
            (span.code, '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>'),
            # Or else Word takes the quotation marks of Chinese text from the Latin font.
            (self.language == "zh" and not span.code, '<w:rFonts w:hint="eastAsia"/>'),
            (header, header_text(TableLook())),
            (span.bold and not header, "<w:b/>"),
            (span.italic and not header, "<w:i/>"),
            (span.strike and not header, "<w:strike/>"),
            (span.link and not header, f'<w:color w:val="{ACCENT}"/>'),
            (size != _TEXT_SIZE, f'<w:sz w:val="{round(size * 2)}"/>'),
            (span.link, '<w:u w:val="single"/>'),
        ]
        return f"<w:rPr>{''.join(xml for wanted, xml in properties if wanted)}</w:rPr>"

    def _run(self, span: Span, look: str) -> str:
        text = plain(span.text, self.pieces) if span.picture else span.text
        run = run_xml(text, look)
        content = span.picture.content if span.picture else None
        if content and (size := size_in_points(content)):
            run = (
                f"<w:r>{picture_xml(self.draft, BODY, content, text, size, self.width / 20)}</w:r>"
            )
        if not (span.link and (link := address(span.link, self.pieces))):
            return run
        id_ = self.draft.relate(BODY, "hyperlink", as_uri(link), outside=True)
        return f'<w:hyperlink r:id="{id_}">{run}</w:hyperlink>'
