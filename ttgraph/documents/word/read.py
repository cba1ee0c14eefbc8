"""A Word document to an outline."""

from collections.abc import Iterator, Mapping

from ttgraph.documents.marks import MARK
from ttgraph.documents.office.charts import ALT
from ttgraph.documents.office.xml import CARRIED
from ttgraph.documents.outline import (
    Aside,
    Block,
    Items,
    Paragraph,
    Picture,
    Span,
    Table,
    text_of,
)
from ttgraph.documents.pictures import picture_type
from ttgraph.documents.word.package import Package
from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.whole import fields
from ttgraph.documents.word.xml import (
    CELL,
    DRAWING,
    MC,
    RELATIONS,
    ROW,
    TABLE,
    Element,
    P,
    W,
    above,
    children,
    is_on,
    number,
    parse,
    runs_of,
    text_in,
    value,
)

_ALIGNS = {"center": "center", "right": "right", "end": "right", "both": "justify"}
_NOTES = {W + "footnoteReference": "footnotes", W + "endnoteReference": "endnotes"}
_MAX_COLUMNS = 63


def contents_entries(root: Element, styles: Styles) -> set[Element]:
    """The paragraphs that Word copied from headings and captions, into a table of contents."""
    entries = {p for p in root.iter(P) if styles.name(p).rstrip("123456789") == "toc "}
    for table in fields.read(root):
        if table.kind == "TOC":
            inside = {above(text, P) for text in table.texts}
            entries |= {p for p in inside if any(True for _ in p.iter(W + "hyperlink", W + "tab"))}
    return entries


def read_stories(package: Package, roots: Mapping[str, Element]) -> list[list[Block]]:
    """The body, with each footnote after its paragraph, then the headers and footers."""
    reader = _Reader(package, roots)
    kinds = ("body", "header", "footer")
    return [reader.story(name) for name, kind in package.stories.items() if kind in kinds]


def read_filled(package: Package, stories: Mapping[str, str]) -> list[Block]:
    """A filled template as one flow. Of the headers and footers, those with values are kept."""
    roots = {name: parse(stories.get(name) or package.files[name]) for name in package.stories}
    reader = _Reader(package, roots)
    flow: list[Block] = []
    for kind in ("header", "body", "footer"):
        for name in (name for name, its in package.stories.items() if its == kind):
            blocks = reader.story(name)
            if kind == "body":
                flow += blocks
            elif MARK.search(text_of(blocks)):
                flow.append(Aside(blocks))
    return flow


class _Reader:
    def __init__(self, package: Package, roots: Mapping[str, Element]) -> None:
        self.package, self.roots, self.styles = package, roots, package.styles
        self.part = package.main
        self.notes = {
            (kind, note.get(W + "id")): (name, note)
            for name, kind in package.stories.items()
            if kind in _NOTES.values()
            for note in roots[name]
        }
        self.notes_read = 0
        self.entries = contents_entries(roots[package.main], self.styles)
        # Under a title, Word's first level of headings is the second.
        paragraphs = roots[package.main].iter(P)
        self.shift = any(self.styles.name(paragraph) == "title" for paragraph in paragraphs)

    def story(self, name: str) -> list[Block]:
        self.part, root = name, self.roots[name]
        return self._blocks(root.find(W + "body") if name == self.package.main else root)

    def _blocks(self, container: Element) -> list[Block]:
        blocks: list[Block] = []
        for element in children(container, P, TABLE):
            if element.tag == TABLE:
                blocks.append(self._table(element))
            elif element not in self.entries:
                paragraph, asides = self._paragraph(element)
                level = None if paragraph.heading else self.styles.list_level(element)
                if level:
                    _add_item(blocks, [paragraph, *asides], *level)
                else:
                    blocks += [paragraph, *asides] if paragraph.spans else asides
        return blocks

    def _table(self, table: Element) -> Table:
        rows: list[list[list[Block]]] = []
        spans: dict[tuple[int, int], int] = {}
        for row in children(table, ROW):
            skipped = min(number(value(row, "trPr/gridBefore")), _MAX_COLUMNS)
            cells: list[list[Block]] = [[] for _ in range(skipped)]
            for cell in children(row, CELL):
                span = min(number(value(cell, "tcPr/gridSpan"), 1), _MAX_COLUMNS)
                continued = value(cell, "tcPr/vMerge") in ("", "continue")
                merged = continued and rows and len(cells) < len(rows[-1])
                # A cell that is merged down labels each of its rows.
                label = rows[-1][len(cells)] if merged else []
                cells.append(
                    label if label and not MARK.search(text_of(label)) else self._blocks(cell)
                )
                if span > 1:
                    spans[len(rows), len(cells) - 1] = span
                cells += [[] for _ in range(span - 1)]
            rows.append(cells)
        width = max(map(len, rows), default=0)
        rows = [row + [[] for _ in range(width - len(row))] for row in rows]
        top = [text_of(cell) for cell in rows[0]] if rows and width else [""]
        starts_with_data = bool(top[0]) and any(map(MARK.fullmatch, top))
        declared = is_on(table, "tr/trPr/tblHeader")
        return Table(rows, len(rows) > 1 and (declared or not starts_with_data), spans)

    def _paragraph(self, element: Element) -> tuple[Paragraph, list[Block]]:
        level = self.styles.heading_level(element)
        level = 1 if self.styles.name(element) == "title" else level and level + self.shift
        spans: list[Span] = []
        asides: list[Block] = []
        for run in runs_of(element):
            if is_on(run, "rPr/vanish"):
                continue
            if text := "".join(map(text_in, run)):
                spans.append(self._span(run, text, not level and self.styles.is_bold(run, element)))
            for item in run:
                spans += self._attached(item, asides)
        if self.part != self.package.main and _has_page_number(element):
            spans = [span for span in spans if not span.text.strip().isdecimal()]
        align = _ALIGNS.get(value(element, "pPr/jc") or "", "")
        return Paragraph(spans, level, align, [element]), asides

    def _span(self, run: Element, text: str, bold: bool) -> Span:
        link = run.getparent().get(f"{{{RELATIONS}}}id")
        relation = self.package.relations(self.part).get(link)
        return Span(
            text,
            bold=bold,
            italic=bool(is_on(run, "rPr/i")),
            strike=bool(is_on(run, "rPr/strike")),
            raised=value(run, "rPr/vertAlign") == "superscript",
            link=relation.target if relation else "",
        )

    def _attached(self, item: Element, asides: list[Block]) -> Iterator[Span]:
        """The note, the text boxes or the picture that a run's child holds."""
        note = self.notes.get((_NOTES.get(item.tag, ""), item.get(W + "id")))
        if note and self.part == self.package.main:
            self.notes_read += 1
            yield Span(str(self.notes_read), raised=True)
            outer, self.part = self.part, note[0]
            asides.append(Aside(self._blocks(item[0] if len(item) else note[1]), self.notes_read))
            self.part = outer
            return
        drawing = item.find(MC + "Choice") if item.tag == MC + "AlternateContent" else item
        if drawing is None or not len(drawing):
            return
        carried = [c for c in drawing.iter(CARRIED) if above(c, W + "r") is item.getparent()]
        # A chart's titles come before it.
        for holder in (*carried[len(ALT) :], *carried[: len(ALT)]):
            asides += self._blocks(holder)
        boxes = [
            b for b in drawing.iter(W + "txbxContent") if above(b, W + "r") is item.getparent()
        ]
        asides += [Aside(blocks) for box in boxes if (blocks := self._blocks(box))]
        if not boxes:
            yield from self._picture(drawing)

    def _picture(self, drawing: Element) -> Iterator[Span]:
        image = drawing.find(f".//{{{DRAWING}/main}}blip")
        id_ = None if image is None else image.get(f"{{{RELATIONS}}}embed")
        relation = self.package.relations(self.part).get(id_ or "")
        content = self.package.files.get(relation.target, b"") if relation else b""
        if relation and picture_type(content):
            extent, about = (drawing.find(f".//{{*}}{name}") for name in ("extent", "docPr"))
            width = None if extent is None else number(extent.get("cx")) / 12_700
            description = "" if about is None else about.get("descr", "")
            yield Span(description, picture=Picture(relation.target, content, width))


def _has_page_number(paragraph: Element) -> bool:
    fields = paragraph.iter(W + "instrText", W + "fldSimple")
    return any("PAGE" in (field.text or field.get(W + "instr", "")) for field in fields)


def _add_item(blocks: list[Block], item: list[Block], depth: int, ordered: bool) -> None:
    last = blocks[-1] if blocks else None
    if depth and isinstance(last, Items):
        _add_item(last.items[-1], item, depth - 1, ordered)
    elif isinstance(last, Items) and (last.start is not None) == ordered:
        last.items.append(item)
    else:
        blocks.append(Items([item], 1 if ordered else None))
