"""An outline as slides, with its marks still in it.

A heading starts a slide. Each table, chart or picture gets one, with the text that leads to it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ttgraph.documents.captions import caption_of
from ttgraph.documents.filling import Filling
from ttgraph.documents.layout import (
    address,
    alignments,
    lifted,
    plain,
    runs,
    sole_piece,
    title_of,
    without_html,
)
from ttgraph.documents.marks import mark
from ttgraph.documents.office.draft import Draft, as_uri
from ttgraph.documents.office.xml import attribute
from ttgraph.documents.outline import (
    Aside,
    Block,
    Items,
    Paragraph,
    Rule,
    Span,
    Table,
    Verbatim,
    text_of,
    walk,
)
from ttgraph.documents.pictures import size_in_points
from ttgraph.documents.pieces import Figure, Grid, Words
from ttgraph.documents.slides import tables
from ttgraph.documents.slides.blank import CONTENT, blank_deck
from ttgraph.documents.slides.drawings import picture_xml
from ttgraph.documents.slides.measure import LINE, line_count
from ttgraph.documents.slides.package import Deck
from ttgraph.documents.slides.text import unbroken
from ttgraph.documents.slides.write import SLIDE_TYPE
from ttgraph.documents.slides.xml import Box, run_xml, shape_xml, slide_xml
from ttgraph.documents.surroundings import sentences
from ttgraph.documents.tables import column_shares, text_width

_ALIGNS = {"left": "l", "center": "ctr", "right": "r", "justify": "l"}
_DEEPEST = 4
_GAP = 28
_BESIDE = CONTENT._replace(width=300)
_BESIDE_SIZE, _CAPTION_SIZE = 16, 16
# In ems, with the room around them: the widest table that has text beside it, and not above it.
_NARROW_TABLE = 38
# In lines: the room before a paragraph, and the most text that stands above a visual by choice.
_SPACING, _MOST_LINES_ABOVE = 0.7, 3
_FIELD_ID = "{C1FF6DA9-008F-8B48-92A6-B652298478BF}"
_NUMBER = f'<a:p><a:fld id="{_FIELD_ID}" type="slidenum"><a:t>1</a:t></a:fld></a:p>'

Visual = Grid | Figure | Table | Span
"""A `Span` is a picture."""


@dataclass(frozen=True)
class _Text:
    spans: list[Span]
    bullet: str = "<a:buNone/>"
    depth: int | None = None
    """Within a list."""
    key: str = ""
    """The placeholder that it is a sentence of."""


@dataclass
class _Slide:
    title: list[Span]
    texts: list[_Text] = field(default_factory=list)
    visual: Visual | None = None
    is_cover: bool = False


def compose_deck(filling: Filling, blocks: list[Block]) -> tuple[Deck, dict[str, str]]:
    draft = Draft(Deck(blank_deck()))
    composer = _Composer(filling, draft)
    story = "".join(map(composer.slide, composer.plan(blocks)))
    for title in draft.tree(draft.package.related("core-properties", "") or "").iter("{*}title"):
        title.text = title_of(blocks, filling.pieces, filling.template.path.stem)[:250]
    deck = Deck(draft.finished())
    return deck, {deck.main: f"<deck>{story}</deck>"}


class _Composer:
    def __init__(self, filling: Filling, draft: Draft) -> None:
        self.filling, self.pieces, self.draft = filling, filling.pieces, draft
        self.numbers = {id(piece): at for at, piece in enumerate(self.pieces)}
        self.part = ""
        assert isinstance(draft.package, Deck)
        layouts = map(draft.package.layout, draft.package.designs)
        self.layouts = {layout.root.get("type"): layout.name or "" for layout in layouts}

    def plan(self, blocks: list[Block]) -> list[_Slide]:
        slides: list[_Slide] = []
        title, level, content = list[Span](), 0, list[_Text | Visual]()
        for block in (*blocks, None):
            heading = block.heading if isinstance(block, Paragraph) else 0
            if block is not None and not heading and not isinstance(block, Rule):
                content += self._parts(block, None)
                continue
            # The document's title is its cover, and a heading with no content parts the slides.
            if (level == 1 and not slides) or (level and not content):
                slides.append(_Slide(title, is_cover=True))
            slides += self._section(title, content)
            content, level = [], heading
            title = block.spans if isinstance(block, Paragraph) else title
        return slides

    def _parts(self, block: Block, depth: int | None) -> Iterator[_Text | Visual]:
        match block:
            case Paragraph():
                for cut in lifted(block, self.pieces):
                    yield from (
                        self._paragraph(cut, depth) if isinstance(cut, Paragraph) else [cut]
                    )
            case Table() if block.rows and block.rows[0]:
                yield block
            case Items():
                yield from self._items(block, min(0 if depth is None else depth + 1, _DEEPEST))
            case Aside():
                lead = [Span(f"{block.footnote} ", raised=True)] if block.footnote else []
                for part in (part for inner in block.blocks for part in self._parts(inner, depth)):
                    if isinstance(part, _Text):
                        spans, lead = [*lead, *(replace(s, italic=True) for s in part.spans)], []
                        part = replace(part, spans=spans)
                    yield part
            case Verbatim(html=True):
                yield from (p for inner in without_html(block) for p in self._parts(inner, depth))
            case Verbatim():
                yield _Text([Span(block.text, code=True)], depth=depth)

    def _paragraph(self, paragraph: Paragraph, depth: int | None) -> Iterator[_Text | Visual]:
        lone = sole_piece([paragraph], self.pieces)
        if isinstance(lone, Words) and lone.state == "prose" and depth is None:
            # A paragraph of findings is read on a slide as a list of them.
            yield from (
                _Text([Span(each)], "", 0, lone.key) for each in sentences(unbroken(lone.text))
            )
            return
        pictures = [
            s for s in paragraph.spans if s.picture and size_in_points(s.picture.content or b"")
        ]
        spans = [span for span in paragraph.spans if not span.html and span not in pictures]
        if any(span.text.strip() for span in spans):
            yield _Text(spans, depth=depth)
        yield from pictures

    def _items(self, items: Items, depth: int) -> Iterator[_Text | Visual]:
        numbered = (
            f'<a:buAutoNum type="arabicPeriod" startAt="{min(max(items.start or 1, 1), 9999)}"/>'
        )
        for item in items.items:
            for at, part in enumerate(p for block in item for p in self._parts(block, depth)):
                first = isinstance(part, _Text) and not at
                bullet = "" if items.start is None else numbered
                yield replace(part, bullet=bullet) if first and isinstance(part, _Text) else part

    def _section(self, title: list[Span], content: list[_Text | Visual]) -> list[_Slide]:
        slides, texts = list[_Slide](), list[_Text]()
        for part in content:
            if isinstance(part, _Text):
                texts.append(part)
                continue
            if not self._shares_a_slide(texts, part):
                slides, texts = [*slides, _Slide(title, texts)], []
            slides, texts = [*slides, _Slide(title, texts, part)], []
        last = slides[-1] if slides else _Slide(title)
        if texts and last.visual and not last.texts and self._shares_a_slide(texts, last.visual):
            last.texts = texts
        elif texts:
            slides.append(_Slide(title, texts))
        return slides

    def _lines(self, texts: list[_Text], width: float, size: float) -> float:
        """With the room between the paragraphs."""
        words = (plain("".join(span.text for span in text.spans), self.pieces) for text in texts)
        return sum(line_count(each, width, size) + _SPACING for each in words)

    def _shares_a_slide(self, texts: list[_Text], visual: Visual) -> bool:
        if self._is_narrow(visual):
            return (
                self._lines(texts, _BESIDE.width, _BESIDE_SIZE) * _BESIDE_SIZE * LINE
                < _BESIDE.height
            )
        return self._lines(texts, CONTENT.width, _BESIDE_SIZE) <= 2 * _MOST_LINES_ABOVE

    def _texts_of(self, table: Grid | Table) -> list[list[str]]:
        if isinstance(table, Grid):
            return [[cell.text for cell in table.head[-1]], *table.rows]
        return [[plain(text_of(cell), self.pieces) for cell in row] for row in table.rows]

    def _is_narrow(self, visual: Visual) -> bool:
        if not isinstance(visual, Grid | Table):
            return True
        columns = zip(*self._texts_of(visual), strict=False)
        return sum(max(map(text_width, column)) + 2 for column in columns) <= _NARROW_TABLE

    def slide(self, slide: _Slide) -> str:
        self.part = self.draft.add("ppt/slides/slide{}.xml", b"", SLIDE_TYPE)
        kind = "title" if slide.is_cover else "obj" if slide.texts else "titleOnly"
        self.draft.relate(self.part, "slideLayout", self.layouts[kind])
        title = f"<a:p>{self._runs(slide.title)}</a:p>"
        tie = f'type="{"ctrTitle" if slide.is_cover else "title"}"'
        shapes = shape_xml(title, tie=tie, name="Title") if slide.title else ""
        room, box, size = CONTENT, None, None
        # A line or two leads in from above. More stands beside, where there is room.
        is_long = self._lines(slide.texts, room.width, _BESIDE_SIZE) > _MOST_LINES_ABOVE
        if is_long and slide.visual and self._is_narrow(slide.visual):
            box, size, taken = _BESIDE, _BESIDE_SIZE, _BESIDE.width + _GAP
            room = room._replace(left=room.left + taken, width=room.width - taken)
        elif slide.texts and slide.visual:
            size = _BESIDE_SIZE
            box = CONTENT._replace(
                height=(self._lines(slide.texts, room.width, size) + 0.6) * size * LINE
            )
            room = room._replace(top=box.bottom, height=room.height - box.height)
        if slide.texts:
            texts = "".join(self._text(text, size) for text in slide.texts)
            shapes += shape_xml(texts, tie='idx="1"', box=box)
        if slide.visual:
            shapes += self._visual(slide.visual, room)
        if not slide.is_cover:
            shapes += shape_xml(_NUMBER, tie='type="sldNum" idx="12"', name="Slide number")
        keys = attribute(" ".join(text.key for text in slide.texts))
        return f'<slide part="{self.part}" keys="{keys}">{slide_xml(shapes)}</slide>'

    def _text(self, text: _Text, size: float | None) -> str:
        flush = 'marL="0" indent="0"' if text.depth is None else f'lvl="{text.depth}"'
        flush += ' indent="0"' if text.depth is not None and "buNone" in text.bullet else ""
        return f"<a:p><a:pPr {flush}>{text.bullet}</a:pPr>{self._runs(text.spans, size)}</a:p>"

    def _visual(self, visual: Visual, room: Box) -> str:
        if isinstance(visual, Span):
            content = (visual.picture.content if visual.picture else None) or b""
            alt, size = plain(visual.text, self.pieces), size_in_points(content) or (1, 1)
            return picture_xml(self.draft, self.part, content, alt, size, room)
        if not isinstance(visual, Figure) and self._is_narrow(visual):
            # Across a whole slide, the eye loses the row between a name and its figures.
            room = room._replace(width=min(room.width, _NARROW_TABLE * tables.SIZE))
        if isinstance(visual, Table):
            return self._table(visual, room)
        caption = ""
        if isinstance(visual, Grid) and (words := caption_of(visual, self.filling)):
            caption = f"<a:p>{self._runs([Span(words, bold=True)], _CAPTION_SIZE)}</a:p>"
        text = f"{caption}<a:p>{run_xml(mark(self.numbers[id(visual)]))}</a:p>"
        return shape_xml(text, box=room).replace("<a:bodyPr/>", '<a:bodyPr lIns="0"/>')

    def _table(self, table: Table, room: Box) -> str:
        shares, size = column_shares(self._texts_of(table), room.width / tables.BOLD, tables.SIZE)
        setting, lines = tables.Setting.to_fit(len(table.rows), room.height, size), []
        aligns = alignments(table, self.pieces)
        for at, row in enumerate(table.rows):
            is_head, cells, covered = table.has_header and not at, [], 0
            for column, (cell, align) in enumerate(zip(row, aligns, strict=True)):
                texts = [b.spans for b in walk(cell) if isinstance(b, Paragraph)] or [[]]
                spans = ([replace(s, bold=s.bold or is_head) for s in each] for each in texts)
                xml = (
                    setting.paragraph(self._runs(s, setting.size), _ALIGNS[align]) for s in spans
                )
                span = 0 if covered else min(table.spans.get((at, column), 1), len(row) - column)
                covered += span - 1
                cells.append(("".join(xml), span))
            lines.append(tables.Line(cells, "head" if is_head else "data"))
        return tables.table_xml(lines, shares, room._replace(height=0), setting, "")

    def _runs(self, spans: list[Span], size: float | None = None) -> str:
        whole = (replace(s, picture=None) for s in spans if not s.html)
        parts = (part for span in whole for part, _ in runs(span, self.pieces))
        return "".join(
            "<a:br/>" if p.text == "\n" else run_xml(p.text, self._look(p, size)) for p in parts
        )

    def _look(self, span: Span, size: float | None) -> str:
        settings = [
            (self.filling.language == "zh", ' lang="zh-CN"'),
            (size, f' sz="{round((size or 0) * 100)}"'),
            (span.bold, ' b="1"'),
            (span.italic, ' i="1"'),
            (span.strike, ' strike="sngStrike"'),
            (span.raised, ' baseline="30000"'),
        ]
        content = '<a:latin typeface="Consolas"/>' if span.code else ""
        if span.link and (link := address(span.link, self.pieces)):
            id_ = self.draft.relate(self.part, "hyperlink", as_uri(link), outside=True)
            content += f'<a:hlinkClick r:id="{id_}"/>'
        return f"<a:rPr{''.join(xml for wanted, xml in settings if wanted)}>{content}</a:rPr>"
