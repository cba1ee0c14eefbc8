"""A PowerPoint template as one story, with marks for its placeholders.

A block whose tags are in one shape or table stays within it. Any other takes whole slides.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

from lxml import etree

from ttgraph.documents.grammar import Mistake, read_tag
from ttgraph.documents.marks import Found, has_braces
from ttgraph.documents.office.charts import CHART_TAGS, ask_for_a_chart, chart_texts
from ttgraph.documents.office.edges import Edges, story_text
from ttgraph.documents.office.xml import CARRIED, REL, Element, above, attribute, parse, remove
from ttgraph.documents.outline import Block
from ttgraph.documents.slides import rows
from ttgraph.documents.slides.masking import isolate
from ttgraph.documents.slides.package import Deck
from ttgraph.documents.slides.read import deck_story, read_design, read_slides, single_shapes
from ttgraph.documents.slides.xml import (
    CELL,
    FOOTERS,
    PML,
    ROW,
    SHAPE,
    TABLE,
    TITLES,
    XMLNS,
    P,
    R,
    T,
    about,
    fragment,
    is_blank,
    role_of,
    run_xml,
    text_in,
    text_of,
)
from ttgraph.documents.tags import MAX_MISTAKES, Tags
from ttgraph.settings import DocumentSettings

_END = Found(0, 0, " end ")
_OPENING = ("each", "if")
_ELSE_APART = "Its block takes whole slides, so put {{ else }} on the next slide."


@dataclass(eq=False)
class _Spot:
    """A placeholder that has not been numbered yet."""

    found: Found
    run: Element
    place: str
    role: str
    problem: str = ""


@dataclass
class _Slide:
    element: Element
    place: str
    inner: list[_Spot] = field(default_factory=list)
    outer: list[_Spot] = field(default_factory=list)
    """The tags of the blocks that take whole slides."""
    unwritten_ends: int = 0


class _Edges(Edges):
    PARAGRAPH, ROW, TEXT = P, ROW, T
    FRAME = (f"<a:p {XMLNS}><a:r><a:t>", "</a:t></a:r></a:p>")

    def shown(self, paragraph: Element) -> list[Element]:
        return [item for item in paragraph if text_in(item).strip()]

    def row_frame(self, row: Element) -> tuple[str, str]:
        covered = '<a:tc hMerge="1"/>' * (len(row.findall(CELL)) - 1)
        cell = f'<a:tc gridSpan="{len(row.findall(CELL))}"><a:txBody><a:bodyPr/>'
        height = attribute(row.get("h", "0"))
        return f'<a:tr {XMLNS} h="{height}">{cell}', f"</a:txBody></a:tc>{covered}</a:tr>"


def read_deck_template(
    path: Path, tags: Tags, settings: DocumentSettings
) -> tuple[Deck, dict[str, str], list[list[Block]]]:
    """The deck, the XML of its slides and of each layout with marks, and their outlines."""
    try:
        deck = Deck.read(path, settings)
        if not deck.is_usual:
            raise Deck.refusal(path, "is not a usual PowerPoint presentation")
        roots = {deck.main: deck_story(deck)}
        runs = _mask_slides(deck, roots[deck.main], tags)
        outlines = read_slides(deck, roots[deck.main])
        for name in deck.designs:
            if _mask_design(root := parse(deck.files[name]), tags, runs):
                roots[name] = root
                outlines.append(read_design(deck, name, root))
    except etree.XMLSyntaxError:
        raise Deck.refusal(path, "is damaged") from None
    if not tags.mistakes:
        _set_blocks(tags, runs)
    return deck, {name: story_text(root) for name, root in roots.items()}, outlines


def _mask_slides(deck: Deck, story: Element, tags: Tags) -> dict[int, Element]:
    """Returns where each mark is: its run, or for a block of slides its slide."""
    slides = [_Slide(element, f"slide {at}") for at, element in enumerate(story, 1)]
    count = 0
    for slide in slides:
        if count > tags.limit + MAX_MISTAKES:
            break
        part, layout = slide.element.get("part"), deck.layout_of(slide.element.get("part"))
        _carry_chart_texts(deck, part, slide.element[0])
        for root in slide.element:
            for shape in (s for s in single_shapes(root, layout) if has_braces(text_of(s))):
                name = "notes" if root.tag == PML + "notes" else _name(shape)
                _sort(slide, shape, list(_spots(shape, f"{slide.place}, {name}", tags)))
        count += len(slide.inner) + len(slide.outer)
    _close_blocks(slides)
    runs: dict[int, Element] = {}
    for slide in slides:
        _take(slide, tags, runs)
    tags.close_story()
    for link in story.iter(*CHART_TAGS):
        ask_for_a_chart([text_of(holder) for holder in link.findall(CARRIED)], tags)
    return runs


def _mask_design(root: Element, tags: Tags, runs: dict[int, Element]) -> bool:
    """A layout's own words and its footer show on slides. Its prompts do not."""
    kind = "master" if root.tag == PML + "sldMaster" else "layout"
    title = root.find(f"{PML}cSld[@name]")
    place = kind if title is None else f"{kind} “{title.get('name')}”"
    shapes = (
        s for s in root.iter(SHAPE) if role_of(s) in ("", *FOOTERS) and has_braces(text_of(s))
    )
    spots = [spot for shape in shapes for spot in _spots(shape, f"{place}, {_name(shape)}", tags)]
    for spot in spots:
        _take_inner(spot, tags, runs)
    tags.close_story()
    return bool(spots)


def _name(shape: Element) -> str:
    if role_of(shape) in TITLES or about(shape) is None:
        return "title" if role_of(shape) else "shape"
    return f"“{about(shape).get('name', '')}”"


def _carry_chart_texts(deck: Deck, part: str, root: Element) -> None:
    """A chart's alt text and titles travel with its slide, to be filled and repeated with it."""
    for link in list(root.iter(*CHART_TAGS)):
        frame = above(link, PML + "graphicFrame")
        relation = deck.relations(part).get(link.get(REL + "id"))
        if relation and frame is not None and about(frame) is not None:
            for text in chart_texts(deck, relation.target, about(frame)):
                link.append(link.makeelement(CARRIED))
                link[-1].extend(fragment(f"<a:p>{run_xml(text)}</a:p>"))


def _spots(shape: Element, place: str, tags: Tags) -> Iterator[_Spot]:
    numbers = {
        cell: f", row {down}, column {across}"
        for down, row in enumerate(shape.iter(ROW), 1)
        for across, cell in enumerate(row.iter(CELL), 1)
    }
    # Of too many placeholders, enough are read to refuse the template.
    for found, run in islice(isolate(shape), tags.limit + MAX_MISTAKES):
        try:
            role: str = "fill" if found.body is None else read_tag(found.body).role
        except Mistake as mistake:
            role = mistake.role or "fill"
        yield _Spot(found, run, place + numbers.get(above(run, CELL), ""), role)


def _sort(slide: _Slide, shape: Element, spots: list[_Spot]) -> None:
    """Tell the tags that pair up within one shape from those that are about slides."""
    outer, around = set[_Spot](), list[list[_Spot]]()
    held = {spot.run for spot in spots}
    runs = [run for run in shape.iter(R) if run in held or text_in(run).strip()]
    # A block around nothing, or around a whole title, can only be meant for the slide.
    hollow = set(pairwise(runs)) if shape.tag == SHAPE else set()
    hollow |= {(runs[0], runs[-1])} if runs and role_of(shape) in TITLES else set()
    for spot in spots:
        if spot.role in _OPENING:
            around.append([spot])
        elif spot.role != "fill" and not around:
            outer.add(spot)
        elif spot.role == "else":
            around[-1].append(spot)
        elif spot.role == "end":
            opening, *middle = around.pop()
            if not middle and (opening.run, spot.run) in hollow:
                outer |= {opening, spot}
    for opening, *middle in around:
        if above(opening.run, TABLE) is not None:
            opening.problem = "The block is never closed. Add {{ end }} in the last of its rows."
        outer |= {opening, *middle}
    slide.inner += [spot for spot in spots if spot not in outer]
    slide.outer += [spot for spot in spots if spot in outer]


def _close_blocks(slides: list[_Slide]) -> None:
    """A block that no later {{ end }} closes takes its own slide, or those up to its else."""
    around: list[list[int]] = []
    closed: dict[int, int] = {}
    for at, slide in enumerate(slides):
        roles = Counter(spot.role for spot in slide.outer)
        if roles["else"] and around:
            around[-1][1] = at
        elif roles["else"] and any(roles[role] for role in _OPENING):
            for spot in slide.outer:
                spot.problem = _ELSE_APART if spot.role == "else" else spot.problem
        around += [[at, at] for role in _OPENING for _ in range(roles[role])]
        for _ in range(min(roles["end"], len(around))):
            closed[around.pop()[0]] = at
    for first, last in reversed(around):
        last = max([last, *(closed.get(at, 0) for at in range(first, last + 1))])
        closed[first] = last
        slides[last].unwritten_ends += 1


def _take(slide: _Slide, tags: Tags, runs: dict[int, Element]) -> None:
    """Number a slide's tags, those around it outermost, as a slide has no beginning of its own."""

    def edge(found: Found, place: str, problem: str = "") -> Element:
        comment = etree.Comment(tags.take(found, place))
        if problem:
            tags.blame(len(tags.tags) - 1, problem)
        return comment

    for spot in sorted(slide.outer, key=lambda spot: spot.role != "else"):
        if spot.role != "end":
            slide.element.addprevious(edge(spot.found, spot.place, spot.problem))
            runs[len(tags.tags) - 1] = slide.element
    for spot in slide.inner:
        _take_inner(spot, tags, runs)
    ends = [(spot.found, spot.place) for spot in slide.outer if spot.role == "end"]
    ends += [(_END, slide.place)] * slide.unwritten_ends
    for comment in reversed([edge(*end) for end in ends]):
        slide.element.addnext(comment)
    for spot in slide.outer:
        _clear(spot.run)


def _take_inner(spot: _Spot, tags: Tags, runs: dict[int, Element]) -> None:
    if text := tags.take(spot.found, spot.place):
        spot.run.find(T).text = text
        runs[len(tags.tags) - 1] = spot.run
    else:
        remove(spot.run)


def _clear(run: Element) -> None:
    """Take a tag away, and its line or its shape if it was all that they held."""
    paragraph, shape = run.getparent(), above(run, SHAPE)
    remove(run)
    texts = list(paragraph.iter(T))
    if texts and shape is not None and role_of(shape) in TITLES:
        texts[0].text = (texts[0].text or "").lstrip()
    if texts and (not is_blank(paragraph) or any(not text.text for text in texts)):
        return
    if len(paragraph.getparent().findall(P)) > 1:
        remove(paragraph)
    on_slide = shape is not None and above(shape, PML + "sld") is not None
    # An empty text is another tag, which has yet to go.
    if on_slide and is_blank(shape) and all(text.text for text in shape.iter(T)):
        remove(shape)


def _set_blocks(tags: Tags, runs: dict[int, Element]) -> None:
    touched, tables = list[Element](), list[Element]()
    for opening, section in sorted(tags.sections.items()):
        if (holder := runs[opening]).tag == "slide":
            start, end = _Edges.FRAME
            section.inline = False
            section.frame = (
                f'<remark part="{attribute(holder.get("part"))}">{start}',
                f"{end}</remark>",
            )
            continue
        tables.append(above(holder, TABLE))
        block = _Edges(section, [runs[number] for number in section.numbers])
        if problem := block.place():
            tags.blame(opening, problem)
        touched += block.touched
    for element in dict.fromkeys(touched):
        if is_blank(element):
            remove(element)
    for table in dict.fromkeys(tables):
        if table is not None:
            rows.label(table)
