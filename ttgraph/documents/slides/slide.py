"""Filling one slide. What does not fit on it runs on to copies of it."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ttgraph.documents.filling import Filling
from ttgraph.documents.layout import words_of
from ttgraph.documents.marks import MARK
from ttgraph.documents.office.charts import CHART_TAGS
from ttgraph.documents.office.draft import Draft
from ttgraph.documents.office.styled import fill_chart, gap_for
from ttgraph.documents.office.xml import CARRIED, MC, A, Element, above, as_text, number, remove
from ttgraph.documents.pieces import Figure, Grid, Piece, Words
from ttgraph.documents.slides import rows, tables
from ttgraph.documents.slides.drawings import chart_xml
from ttgraph.documents.slides.measure import (
    free_room,
    margins,
    paragraph_height,
    room_for_a_drawing,
)
from ttgraph.documents.slides.package import Layout
from ttgraph.documents.slides.text import (
    as_bullets,
    fitted_text,
    keep_on_one_line,
    put_words,
    unbroken,
    with_paragraphs,
)
from ttgraph.documents.slides.xml import (
    CELL,
    FRAME,
    GROUP,
    PML,
    SHAPE,
    TABLE,
    TEXT_BODY,
    TITLES,
    Box,
    P,
    R,
    T,
    about,
    fragment,
    is_blank,
    points,
    role_of,
    run_xml,
    scheme_fill,
    shape_xml,
    text_of,
)
from ttgraph.documents.words import say

_SLOT = "slot"
_FONTS = tuple(A + name for name in ("latin", "ea", "cs"))
# In points: between the parts of one shape, the height of a table's remark, the least for a chart.
_GAP, _REMARK_HEIGHT, _LOWEST = 6, 24, 72

Pages = list[list[Element]]
"""What stands in one shape's place, on the slide and on each that continues it."""


def fill_words(root: Element, filling: Filling) -> None:
    """Fill notes or a layout, where a table or a chart can only be put into words."""
    for text, piece in list(_marks(root, filling)):
        put_words(piece if isinstance(piece, Words) else Words(words_of(piece)), text.getparent())
    mend_text(root)


def mend_text(root: Element) -> None:
    for body in root.iter(TEXT_BODY, A + "txBody"):
        if body.find(P) is None:
            body.append(body.makeelement(P))
    for run in [run for run in root.iter(R) if not run.findtext(T)]:
        remove(run)


def _marks(root: Element, filling: Filling) -> Iterator[tuple[Element, Piece]]:
    for text in root.iter(T):
        if found := MARK.search(text.text or ""):
            yield text, filling.pieces[int(found[1])]


class SlideFiller:
    def __init__(self, filling: Filling, draft: Draft, part: str, layout: Layout) -> None:
        self.filling, self.draft, self.part, self.layout = filling, draft, part, layout
        self.keys: dict[str, None] = {}
        """Of the placeholders that the slide shows."""
        self._slots: dict[Element, Pages] = {}

    def fill(self, root: Element) -> list[Element]:
        """The slide, and those that continue it."""
        self.keys |= dict.fromkeys(piece.key for _, piece in _marks(root, self.filling))
        for link in [link for link in root.iter(*CHART_TAGS) if len(link)]:
            self._styled_chart(link)
        shapes: dict[Element, bool] = {}
        for text, piece in list(_marks(root, self.filling)):
            run, shape = text.getparent(), above(text, SHAPE, FRAME)
            draws = shape.tag == SHAPE and not isinstance(piece, Words)
            shapes[shape] = shapes.get(shape, False) or draws
            if not draws:
                self._words(piece, run, shape)
        for shape, draws in shapes.items():
            if draws:
                self._slots[shape] = self._drawings(shape)
            elif shape.tag == SHAPE and len(parts := fitted_text(shape, self.layout)) > 1:
                self._slots[shape] = [[part] for part in parts]
        mend_text(root)
        for table in root.findall(f".//{TABLE}[@{rows.HEAD}]"):
            frame = above(table, FRAME)
            room = free_room(frame, self.layout).height
            self._slots[frame] = [[part] for part in rows.paged(frame, room)]
        return self._pages(root)

    def _words(self, piece: Piece, run: Element, shape: Element) -> None:
        if isinstance(piece, Figure):
            cause = "A table's cell on a slide cannot hold a chart. Put it in a text box."
            piece = gap_for(self.filling, piece.key, cause)
        words = piece if isinstance(piece, Words) else Words(words_of(piece).strip())
        if words.state == "prose":
            words = replace(words, text=unbroken(words.text))
        if words.state != "prose" or not as_bullets(words.text, run, shape, self.layout):
            put_words(words, run)
        if words.number is None:
            return
        if (cell := above(run, CELL)) is not None:
            at, widths = cell.getparent().index(cell), above(cell, TABLE).findall(f"*/{A}gridCol")
            columns = widths[at : at + number(cell.get("gridSpan"), 1)]
            keep_on_one_line(
                run, shape, self.layout, sum(points(c.get("w")) for c in columns) - _GAP
            )
        elif self.layout.body_setting(shape, "wrap") != "none":
            width = self.layout.box(shape).width - margins(shape, self.layout)[0]
            keep_on_one_line(run, shape, self.layout, width)

    def _styled_chart(self, link: Element) -> None:
        frame, texts = above(link, FRAME), [text_of(holder) for holder in link.findall(CARRIED)]
        if not texts:
            return
        link[:] = []
        data = fill_chart(self.filling, self.draft, self.part, link, about(frame), texts)
        if isinstance(data, Words):
            text = f'<a:p><a:pPr algn="ctr"/>{run_xml(" ")}</a:p>'
            shape = fragment(shape_xml(text, box=self.layout.box(frame)))[0]
            put_words(data, next(shape.iter(R)))
            choices = above(frame, MC + "AlternateContent")
            self._slots[frame if choices is None else choices] = [[shape]]

    def _drawings(self, shape: Element) -> Pages:
        """Tables and charts take their shape's room, but for what its other text needs."""
        box, parts = room_for_a_drawing(shape, self.layout), _split(shape, self.filling)
        heights = [
            self._text_height(shape, part, box.width) if isinstance(part, list) else 0
            for part in parts
        ]
        spare = box.height - sum(heights) - _GAP * (len(parts) - 1)
        share = max(spare / heights.count(0), _LOWEST)
        pages: Pages = [[]]
        top = box.top
        for part, height in zip(parts, heights, strict=True):
            place = box._replace(top=top, height=height or share)
            if isinstance(part, list):
                pages[-1].append(with_paragraphs(shape, part, place))
            else:
                first, *more = self._drawing(*part, place)
                pages = [*pages[:-1], pages[-1] + first, *more]
            # Text follows a short table closely.
            top = self.layout.box(pages[-1][-1]).bottom + _GAP
        return pages

    def _text_height(self, shape: Element, paragraphs: list[Element], width: float) -> float:
        heights = (paragraph_height(shape, p, self.layout, width) for p in paragraphs)
        return sum(heights) + margins(shape, self.layout)[1]

    def _drawing(self, piece: Grid | Figure, run: Element, box: Box) -> Pages:
        if isinstance(piece, Figure):
            png = self.filling.settings.png_charts
            return [fragment(chart_xml(self.draft, self.part, piece.spec, box, png=png))]
        look = run.find(A + "rPr")
        size = 0 if look is None else number(look.get("sz")) / 100
        fonts = "".join(as_text(font) for font in run.iter(*_FONTS))
        asked = self.filling.used[piece.key]
        room = box._replace(height=box.height - _REMARK_HEIGHT * bool(piece.remark))
        alt = "" if asked.tag.is_sql else asked.question
        frames = tables.grid_frames(piece, room, size or tables.SIZE, fonts, alt)
        pages = [[frame] for frame in frames]
        if piece.remark:
            place = box._replace(top=self.layout.box(frames[-1]).bottom, height=_REMARK_HEIGHT)
            pages[-1] += fragment(remark_xml(piece.remark, place))
        return pages

    def _pages(self, root: Element) -> list[Element]:
        slots = list(self._slots.values())
        _drop_animations(
            root, {i for s in self._slots for i in s.xpath(".//*[local-name()='cNvPr']/@id")}
        )
        for at, shape in enumerate(self._slots):
            # PowerPoint has no tables in groups, and the places are reckoned on the slide.
            outermost = [shape, *shape.iterancestors(GROUP)][-1]
            outermost.addnext(root.makeelement(_SLOT, at=str(at)))
            remove(shape)
        for group in reversed(list(root.iter(GROUP))):
            if len(group) == len(group.findall(PML + "nvGrpSpPr") + group.findall(PML + "grpSpPr")):
                remove(group)
        pages = [root, *(copy.deepcopy(root) for _ in range(1, max(map(len, slots), default=1)))]
        for at, page in enumerate(pages):
            if at:
                self._as_continuation(page)
            for slot in list(page.iter(_SLOT)):
                own = slots[int(slot.get("at"))]
                for element in own[at] if at < len(own) else []:
                    slot.addprevious(element)
                remove(slot)
            mend_text(page)
            number_shapes(page)
        return pages

    def _as_continuation(self, page: Element) -> None:
        for element in list(page.iter(FRAME, PML + "timing")):
            choices = above(element, MC + "AlternateContent")
            if (gone := element if choices is None else choices).getparent() is not None:
                remove(gone)
        titles = [shape for shape in page.iter(SHAPE) if role_of(shape) in TITLES]
        for text in [text for title in titles[:1] for text in title.iter(T)][-1:]:
            text.text = say(self.filling.language, "continued", title=(text.text or "").rstrip())


def remark_xml(text: str, box: Box) -> str:
    look = f'<a:rPr sz="{tables.REMARK_SIZE}00" i="1">{scheme_fill("tx1", 70)}</a:rPr>'
    return shape_xml(f"<a:p>{run_xml(text, look)}</a:p>", box=box, name="Remark")


def _split(shape: Element, filling: Filling) -> list[list[Element] | tuple[Grid | Figure, Element]]:
    """A shape's content: runs of paragraphs, and between them each table or chart with its run."""
    parts: list[list[Element] | tuple[Grid | Figure, Element]] = []

    def add(paragraph: Element) -> None:
        if is_blank(paragraph):
            return
        if parts and isinstance(parts[-1], list):
            parts[-1].append(paragraph)
        else:
            parts.append([paragraph])

    for paragraph in shape.findall(f"{TEXT_BODY}/{P}"):
        for text, piece in list(_marks(paragraph, filling)):
            run, before = text.getparent(), paragraph.makeelement(P)
            earlier = reversed(list(run.itersiblings(preceding=True)))
            before.extend([copy.deepcopy(e) if e.tag == A + "pPr" else e for e in earlier])
            add(before)
            remove(run)
            assert not isinstance(piece, Words)
            parts.append((piece, run))
        add(paragraph)
    return parts


def _drop_animations(root: Element, replaced: set[str]) -> None:
    """PowerPoint refuses an animation of a shape or a paragraph that is not there."""
    for timing in list(root.iter(PML + "timing")):
        lengths = {about(s).get("id"): len(list(s.iter(P))) for s in root.iter(SHAPE)}
        present = {each.get("id") for each in root.iter(PML + "cNvPr")} - replaced
        for target in timing.iterfind(".//*[@spid]"):
            ends = [number(lines.get("end")) for lines in target.iter(PML + "pRg")]
            id_ = target.get("spid")
            if id_ not in present or (ends and max(ends) >= lengths.get(id_, 0)):
                remove(timing)
                break


def number_shapes(root: Element) -> None:
    """Give each new or copied shape an id of its own."""
    names = [e for e in root.iter(PML + "cNvPr") if above(e, MC + "Fallback") is None]
    free, seen = count(max((number(e.get("id")) for e in names), default=0) + 1), {"0"}
    for name in names:
        if name.get("id") in seen:
            name.set("id", str(next(free)))
        seen.add(name.get("id"))
