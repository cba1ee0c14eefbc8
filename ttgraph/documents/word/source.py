"""A Word template's stories, with marks for their placeholders."""

import copy
from collections import Counter
from functools import partial
from pathlib import Path

from lxml import etree

from ttgraph.documents.marks import OPEN, Found, mark
from ttgraph.documents.office.charts import ask_for_a_chart
from ttgraph.documents.office.edges import story_text
from ttgraph.documents.office.xml import CARRIED
from ttgraph.documents.outline import Block
from ttgraph.documents.tags import Tags
from ttgraph.documents.word.blocks import set_blocks
from ttgraph.documents.word.carried import carry, charts_with_texts
from ttgraph.documents.word.masking import mask_paragraph
from ttgraph.documents.word.package import Package
from ttgraph.documents.word.read import contents_entries, read_stories
from ttgraph.documents.word.whole.contents import STALE
from ttgraph.documents.word.xml import CELL, MC, ROW, TABLE, Element, P, W, above, as_text, parse
from ttgraph.settings import DocumentSettings

_BOX = W + "txbxContent"


def read_word_template(
    path: Path, tags: Tags, settings: DocumentSettings
) -> tuple[Package, dict[str, str], list[list[Block]]]:
    """The package, the XML of the body and of each other story with marks, and their outlines."""
    try:
        package = Package.read(path, settings)
        if not package.is_usual:
            raise Package.refusal(path, "is not a usual Word document")
        roots = {name: parse(package.files[name]) for name in package.stories}
        carry(package, roots)
        marked = [name for name, root in roots.items() if _mask(package, name, root, tags)]
        outlines = read_stories(package, roots)
    except etree.XMLSyntaxError:
        raise Package.refusal(path, "is damaged") from None
    stories = {}
    for name in dict.fromkeys([package.main, *marked]):
        if not tags.mistakes:
            set_blocks(roots[name], tags, package.styles)
        _copy_to_fallbacks(roots[name])
        stories[name] = story_text(roots[name])
    return package, stories, outlines


def _mask(package: Package, name: str, root: Element, tags: Tags) -> bool:
    """Put marks into one story, and say whether it had any braces."""
    places, seen = Places(package.stories[name], root), list[Found]()

    def take(paragraph: Element, found: Found) -> str:
        seen.append(found)
        return tags.take(found, places.of(paragraph))

    twins = {p for _, fallback in _twin_boxes(root) for p in fallback.iter(P)}
    paragraphs, entries = list(root.iter(P)), contents_entries(root, package.styles)
    done = twins | entries

    def visit(paragraph: Element) -> None:
        if paragraph not in done and paragraph.getparent() is not None:
            done.add(paragraph)
            mask_paragraph(paragraph, partial(take, paragraph), visit)

    for paragraph in paragraphs:
        visit(paragraph)
    tags.close_story()
    for entry in entries - twins:
        mask_paragraph(entry, partial(_as_in_heading, tags, entry), visit)
    for _, texts in charts_with_texts(root):
        ask_for_a_chart(texts, tags)
    return bool(seen)


def _as_in_heading(tags: Tags, entry: Element, found: Found) -> str:
    """A table of contents repeats a heading's placeholder, and must show the same value."""
    entry.set(STALE, "")
    written = f"{{{{{found.body}}}}}"
    numbers = [number for number, text in enumerate(tags.written) if text == written]
    tag = tags.tags[numbers[0]] if numbers else None
    repeated = numbers and any(s.opening < numbers[0] < s.end for s in tags.sections.values())
    if tag and tag.role == "fill" and not repeated and (tag.parameter or len(numbers) == 1):
        return mark(numbers[0])
    return "…" if found.body else ""


def _twin_boxes(root: Element) -> list[tuple[Element, Element]]:
    """Word saves each text box twice, the second time for older programs."""
    pairs: list[tuple[Element, Element]] = []
    for choice in root.iter(MC + "Choice"):
        fallback = choice.getparent().find(MC + "Fallback")
        boxes, twins = (
            list(choice.iter(_BOX)),
            [] if fallback is None else list(fallback.iter(_BOX)),
        )
        if len(boxes) == len(twins):
            pairs += zip(boxes, twins, strict=True)
    return pairs


def _copy_to_fallbacks(root: Element) -> None:
    for box, twin in _twin_boxes(root):
        if OPEN in as_text(box):
            twin[:] = [copy.deepcopy(child) for child in box]


class Places:
    """Names a paragraph so that its author can find it."""

    def __init__(self, kind: str, root: Element) -> None:
        self.prefix = "" if kind == "body" else f"{kind}, "
        self.numbers: dict[Element, int] = {}
        counts: Counter[object] = Counter()
        for element in root.iter(P, TABLE, ROW, CELL):
            within = (
                None if element.tag == TABLE else above(element, TABLE, ROW, CELL, _BOX, CARRIED)
            )
            if element.tag != P or not self._is_separator(element):
                counts[element.tag, within] += 1
            self.numbers[element] = counts[element.tag, within]

    @staticmethod
    def _is_separator(paragraph: Element) -> bool:
        return "eparator" in paragraph.getparent().get(W + "type", "")

    def of(self, paragraph: Element) -> str:
        holder = above(paragraph, CELL, _BOX, CARRIED)
        if holder is None:
            return f"{self.prefix}paragraph {self.numbers[paragraph]}"
        if holder.tag != CELL:
            anchor, name = above(holder, P), holder.get("place", "text box")
            return f"{self.of(anchor)}, {name}" if anchor is not None else str(name)
        table, row = (self.numbers.get(above(holder, tag)) for tag in (TABLE, ROW))
        return f"{self.prefix}table {table}, row {row}, column {self.numbers[holder]}"
