"""A deck's text, tables and charts, as an outline. Nothing here changes or writes a deck."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ttgraph.documents.marks import MARK
from ttgraph.documents.office.charts import ALT, CHART_TAGS
from ttgraph.documents.office.xml import CARRIED, MC, REL, A, C, Element, number, parse
from ttgraph.documents.outline import Aside, Block, Items, Paragraph, Picture, Span, Table
from ttgraph.documents.outline import text_of as words_in
from ttgraph.documents.pictures import picture_type
from ttgraph.documents.slides.package import Deck, Layout
from ttgraph.documents.slides.xml import (
    CELL,
    FOOTERS,
    FRAME,
    GROUP,
    PML,
    ROW,
    SHAPE,
    TABLE,
    TEXT_BODY,
    TITLES,
    P,
    about,
    role_of,
    text_in,
)

PICTURE = PML + "pic"
_SHAPES = (SHAPE, GROUP, FRAME, PICTURE)
_ALIGNS = {"ctr": "center", "r": "right", "just": "justify"}
_ON = ("1", "true")
# Shapes whose tops are nearer than this, in points, stand side by side.
_LEVEL = 12


def deck_story(deck: Deck) -> Element:
    """All slides as one tree: a `slide` for each, which holds its XML and that of its notes."""
    story = parse("<deck/>")
    for part in deck.slides:
        story.append(story.makeelement("slide", part=part))
        names = filter(None, (part, deck.related("notesSlide", part)))
        story[-1].extend(parse(deck.files[name]) for name in names)
    return story


def shapes_of(holder: Element, layout: Layout) -> list[Element]:
    """The shapes of a slide or a group as they are read: the title first, and then from the top."""
    tree = holder if holder.tag == GROUP else holder.find(f"{PML}cSld/{PML}spTree")
    found = []
    for child in [] if tree is None else tree:
        choice = child.find(MC + "Choice") if child.tag == MC + "AlternateContent" else None
        found += [e for e in ([child] if choice is None else choice) if e.tag in _SHAPES]
    boxes = {shape: layout.box(shape) for shape in found}
    rows, top = {}, float("-inf")
    for shape in sorted(found, key=lambda shape: boxes[shape].top):
        rows[shape] = top = top if boxes[shape].top - top < _LEVEL else boxes[shape].top
    return sorted(found, key=lambda s: (role_of(s) not in TITLES, rows[s], boxes[s].left))


def single_shapes(holder: Element, layout: Layout) -> Iterator[Element]:
    """In reading order, with groups taken apart."""
    for shape in shapes_of(holder, layout):
        yield from single_shapes(shape, layout) if shape.tag == GROUP else [shape]


def read_slides(deck: Deck, story: Element) -> list[list[Block]]:
    """An outline for each slide, as its placeholders see it.

    A label reaches only as far as its own shape or group. The cover's title heads every slide.
    """
    outlines, cover = [], list[Block]()
    for slide in story:
        if slide.tag == "slide":
            reader = _Reader(deck, slide.get("part"), flowing=False)
            blocks = [block for root in slide for block in reader.slide(root)]
            is_cover = blocks and isinstance(blocks[0], Paragraph) and blocks[0].heading == 1
            outlines.append(blocks if is_cover else cover + blocks)
            cover = blocks[:1] if is_cover and len(outlines) == 1 else cover
    return outlines


def read_design(deck: Deck, part: str, root: Element) -> list[Block]:
    return _Reader(deck, part, flowing=False).slide(root)


def read_flow(deck: Deck, stories: Mapping[str, str]) -> list[Block]:
    """The filled slides as one document, without the speaker's notes."""
    flow: list[Block] = []
    for slide in parse(stories[deck.main]):
        reader = _Reader(deck, slide.get("part"), flowing=True)
        if slide.tag == "remark":
            flow += reader.text(slide, slide)
        elif slide[0].get("show", "1") in _ON:
            flow += reader.slide(slide[0])
    return flow


def chart_rows(chart: Element) -> list[list[str]]:
    """The data that a chart shows: a row of series' names, then a row for each category."""

    def cached(series: Element, *names: str) -> dict[int, str]:
        points = (p for name in names for p in series.iterfind(f"{C}{name}//{C}pt"))
        return {number(p.get("idx")): p.findtext(C + "v") or "" for p in reversed(list(points))}

    every = chart.findall(f"{C}chart/{C}plotArea/*/{C}ser")
    if not every:
        return []
    columns = [cached(every[0], "cat", "xVal"), *(cached(each, "val", "yVal") for each in every)]
    head = ["", *(each.findtext(f"{C}tx//{C}v") or "" for each in every)]
    return [head, *([c.get(at, "") for c in columns] for at in sorted(set().union(*columns)))]


class _Reader:
    def __init__(self, deck: Deck, part: str, *, flowing: bool) -> None:
        self.deck, self.part, self.flowing = deck, part, flowing
        self.layout = deck.layout_of(part)

    def slide(self, root: Element) -> list[Block]:
        blocks: list[Block] = []
        for shape in shapes_of(root, self.layout):
            own = self._shape(shape)
            blocks += own if self.flowing or role_of(shape) in TITLES else [Aside(own)]
        return blocks

    def _shape(self, shape: Element) -> list[Block]:
        role = role_of(shape)
        if shape.tag == GROUP:
            return [b for inner in shapes_of(shape, self.layout) for b in self._shape(inner)]
        if (table := next(shape.iter(TABLE), None)) is not None:
            return [self._table(shape, table)]
        if (link := next(shape.iter(*CHART_TAGS), None)) is not None:
            return self._chart(shape, link)
        if shape.tag == PICTURE:
            return self._picture(shape)
        if (body := shape.find(TEXT_BODY)) is None or (self.flowing and role in FOOTERS):
            return []
        if role in TITLES:
            lines = filter(None, map(self._spans, body.iter(P)))
            spans = [span for line in lines for span in (*line, Span(" "))][:-1]
            spans = [replace(s, bold=False, text=s.text.replace("\n", " ")) for s in spans]
            level, origin = 1 if role == "ctrTitle" else 2, list(body.iter(P))
            return [Paragraph(spans, level, origin=origin)] if spans else []
        return self.text(shape, body)

    def text(self, shape: Element, body: Element) -> list[Block]:
        blocks: list[Block] = []
        paragraphs = [(p, spans) for p in body.iter(P) if (spans := self._spans(p))]
        for element, spans in paragraphs:
            look = element.find(A + "pPr")
            align = _ALIGNS.get("" if look is None else look.get("algn"), "")
            paragraph = Paragraph(spans, align=align, origin=[element])
            bullet = self._bullet(shape, element) if self.flowing and len(paragraphs) > 1 else ""
            if bullet not in (A + "buChar", A + "buBlip", A + "buAutoNum"):
                blocks.append(paragraph)
            elif blocks and isinstance(blocks[-1], Items):
                blocks[-1].items.append([paragraph])
            else:
                blocks.append(Items([[paragraph]], 1 if bullet == A + "buAutoNum" else None))
        return blocks

    def _bullet(self, shape: Element, paragraph: Element) -> str:
        kinds = [A + name for name in ("buNone", "buChar", "buBlip", "buAutoNum")]
        styles = self.layout.paragraph_styles(shape, paragraph)
        return next((e.tag for style in styles for e in style if e.tag in kinds), "")

    def _spans(self, paragraph: Element) -> list[Span]:
        spans = []
        for item in paragraph:
            if text := text_in(item):
                look, link = item.find(A + "rPr"), item.find(f"{A}rPr/{A}hlinkClick")
                styles = {} if look is None else look.attrib
                found = self.deck.relations(self.part).get(
                    "" if link is None else link.get(REL + "id")
                )
                address = found.target if found and found.kind == "hyperlink" else ""
                bold, italic = (styles.get(name) in _ON for name in "bi")
                spans.append(Span(text, bold=bold, italic=italic, link=address))
        return spans

    def _table(self, shape: Element, table: Element) -> Table:
        rows, spans = list[list[list[Block]]](), {}
        for row in table.iter(ROW):
            cells: list[list[Block]] = []
            for column, cell in enumerate(row.iter(CELL)):
                own = [] if cell.get("hMerge") in _ON else self.text(shape, cell)
                if cell.get("vMerge") in _ON:
                    # A cell that is merged down labels each of its rows.
                    label = rows[-1][column] if rows and column < len(rows[-1]) else []
                    own = [] if MARK.search(words_in(label)) else label
                if number(cell.get("gridSpan")) > 1:
                    spans[len(rows), column] = min(number(cell.get("gridSpan")), len(row) - column)
                cells.append(own)
            rows.append(cells)
        width = max(map(len, rows), default=0)
        rows = [row + [[] for _ in range(width - len(row))] for row in rows]
        top = [words_in(cell) for cell in rows[0]] if width else [""]
        starts_with_data = bool(top[0]) and any(map(MARK.fullmatch, top))
        return Table(rows, len(rows) > 1 and not starts_with_data, spans)

    def _chart(self, shape: Element, link: Element) -> list[Block]:
        if carried := link.findall(CARRIED):
            titles_first = (*carried[len(ALT) :], *carried[: len(ALT)])
            return [block for holder in titles_first for block in self.text(shape, holder)]
        relation = self.deck.relations(self.part).get(link.get(REL + "id"))
        content = self.deck.files.get(relation.target) if relation and self.flowing else None
        rows = chart_rows(parse(content)) if content else []
        return [Table([[[Paragraph([Span(t)])] for t in row] for row in rows])] if rows else []

    def _picture(self, shape: Element) -> list[Block]:
        image = shape.find(f".//{A}blip")
        id_ = "" if image is None or not self.flowing else image.get(REL + "embed")
        relation = self.deck.relations(self.part).get(id_)
        content = self.deck.files.get(relation.target, b"") if relation else b""
        if not (relation and picture_type(content)):
            return []
        picture = Picture(relation.target, content, self.layout.box(shape).width)
        return [Paragraph([Span(about(shape).get("descr", ""), picture=picture)])]
