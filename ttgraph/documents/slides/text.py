"""Words in a slide's text, and text that fits its shape."""

import copy

from ttgraph.documents.marks import LOOSE_MINUS, OPEN
from ttgraph.documents.office.xml import A, Element, above, remove
from ttgraph.documents.pieces import Words
from ttgraph.documents.slides.measure import ROOMY, margins, paragraph_height, text_width
from ttgraph.documents.slides.package import Layout
from ttgraph.documents.slides.xml import (
    BREAK,
    GROUP,
    PML,
    TEXT_BODY,
    TITLES,
    Box,
    P,
    T,
    fragment,
    look_of,
    restyle,
    role_of,
    text_of,
)
from ttgraph.documents.surroundings import sentences

_FAILED = (
    '<a:solidFill><a:srgbClr val="A4161A"/></a:solidFill>'
    '<a:highlight><a:srgbClr val="FFFF00"/></a:highlight>'
)
_BULLETS = tuple(A + name for name in ("buNone", "buChar", "buAutoNum", "buBlip"))
_FITS = tuple(A + name for name in ("noAutofit", "normAutofit", "spAutoFit"))
# The sizes that are tried, as parts of the author's, before text runs on to another slide.
_SCALES = (1, 0.9, 0.8, 0.7)
# A figure in bold, or in a font that the reader lacks, is wider than we reckon.
_FIGURE_SPARE = 1.2
_LONGEST_UNIT = 3


def put_words(words: Words, run: Element) -> None:
    if words.state == "failed":
        restyle(run, _FAILED)
    elif words.state in ("empty", "remark"):
        look_of(run).set("i", "1")
    *lines, last = words.text.splitlines() or [""]
    for line in lines:
        run.addprevious(copy.deepcopy(run))
        run.getprevious().find(T).text = line
        run.addprevious(run.makeelement(BREAK))
    run.find(T).text = last


def unbroken(text: str) -> str:
    return LOOSE_MINUS.sub("\u2011", text)


def as_bullets(text: str, run: Element, shape: Element, layout: Layout) -> bool:
    """Give each sentence a bullet, if the run is all of a paragraph that has one."""
    paragraph = run.getparent()
    styles = layout.paragraph_styles(shape, paragraph)
    bullet = next((child.tag for style in styles for child in style if child.tag in _BULLETS), None)
    if bullet in (None, _BULLETS[0]) or text_of(paragraph).strip() != run.findtext(T):
        return False
    *first, last = sentences(text) or [""]
    for sentence in first:
        run.find(T).text = sentence
        paragraph.addprevious(copy.deepcopy(paragraph))
    run.find(T).text = last
    return True


def keep_on_one_line(run: Element, shape: Element, layout: Layout, width: float) -> None:
    """Make a lone figure smaller, where it would be broken over two lines."""
    paragraph = run.getparent()
    size, text = layout.text_size(shape, paragraph), text_of(paragraph).strip()
    is_lone = len(text) <= len(run.findtext(T)) + _LONGEST_UNIT and OPEN not in text
    if is_lone and 0 < width < (needed := text_width(text, size) * _FIGURE_SPARE):
        for each in paragraph.findall(run.tag):
            look_of(each).set("sz", str(100 * max(int(size * width / needed), 6)))


def with_paragraphs(shape: Element, paragraphs: list[Element], box: Box | None = None) -> Element:
    """A copy of a shape that holds these paragraphs alone, and with `box` stands there."""
    new = shape.makeelement(shape.tag, shape.attrib)
    for child in shape:
        if child.tag == TEXT_BODY:
            new.append(child.makeelement(TEXT_BODY))
            new[-1].extend(
                copy.deepcopy(e) for e in (*(e for e in child if e.tag != P), *paragraphs)
            )
        else:
            new.append(copy.deepcopy(child))
    if box and (look := new.find(PML + "spPr")) is not None:
        for old in look.findall(A + "xfrm"):
            remove(old)
        look.insert(0, fragment(f"<a:xfrm>{box.xml}</a:xfrm>")[0])
    return new


def fitted_text(shape: Element, layout: Layout) -> list[Element]:
    """The shape, with smaller type if that makes its text fit, or else a copy for each slide.

    PowerPoint shrinks text only while someone types it.
    """
    box, paragraphs = layout.box(shape), shape.findall(f"{TEXT_BODY}/{P}")
    room = box.height - margins(shape, layout)[1]
    grows = shape.find(f"{TEXT_BODY}/{A}bodyPr/{A}spAutoFit") is not None
    is_title = role_of(shape) in TITLES
    if layout.body_setting(shape, "wrap") == "none" or (box.height < ROOMY and not is_title):
        room = layout.page.bottom - box.top
    elif grows:
        room = max(room, layout.page.bottom - box.top - ROOMY / 4)

    def heights(scale: float) -> list[float]:
        return [paragraph_height(shape, p, layout, box.width, scale) for p in paragraphs]

    if not box.width or layout.body_setting(shape, "vert") not in (None, "horz"):
        return [shape]
    scale = next((scale for scale in _SCALES if sum(heights(scale)) <= room), None)
    if scale or is_title or len(paragraphs) == 1 or above(shape, GROUP) is not None:
        _shrink(shape, scale or _SCALES[-1])
        return [shape]
    pages, used = [list[Element]()], 0.0
    for paragraph, height in zip(paragraphs, heights(1), strict=True):
        if pages[-1] and used + height > room:
            pages, used = [*pages, []], 0
        pages[-1].append(paragraph)
        used += height
    _count_on(pages)
    return [with_paragraphs(shape, page) for page in pages]


def _shrink(shape: Element, scale: float) -> None:
    settings = shape.find(f"{TEXT_BODY}/{A}bodyPr")
    if scale < 1 and settings is not None:
        for old in [child for child in settings if child.tag in _FITS]:
            remove(old)
        fit = fragment(f'<a:normAutofit fontScale="{round(scale * 100_000)}"/>')[0]
        settings.insert(len(settings.findall(A + "prstTxWarp")), fit)


def _count_on(pages: list[list[Element]]) -> None:
    """A numbered list that runs on to another slide does not start again."""
    count = 0
    for page in pages:
        start = count
        for paragraph in page:
            look, numbering = paragraph.find(A + "pPr"), paragraph.find(f"{A}pPr/{A}buAutoNum")
            if look is not None and look.get("lvl", "0") != "0":
                continue
            count, start = (0, 0) if numbering is None else (count + 1, start)
            if start:
                numbering.set("startAt", str(start + int(numbering.get("startAt", "1"))))
