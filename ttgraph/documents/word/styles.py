"""What a Word document's styles say: which are headings or lists, and how tables look."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ttgraph.documents.word.xml import Element, W, is_on, number, value
from ttgraph.documents.words import vocabulary

_BODY_TEXT = 9


@dataclass(frozen=True)
class _Style:
    name: str
    based_on: str | None
    level: str | None
    numbering: str | None
    depth: str | None
    bold: bool | None
    styles_header: bool
    size: str | None
    right_to_left: bool | None


class Styles:
    def __init__(self, styles: Element, numbering: Element, settings: Element) -> None:
        found = [] if styles is None else styles.findall(W + "style")
        self._styles = {style.get(W + "styleId"): _read_style(style) for style in found}
        self._ordered = set() if numbering is None else set(_ordered_levels(numbering))
        default = value(settings, "defaultTableStyle")
        self.default_table = default if default in self._styles else None
        """The table style that the author set as the document's default."""
        normal = (s for s in found if s.get(W + "default") and s.get(W + "type") == "paragraph")
        plain = next(normal, None)
        self._right_to_left = is_on(plain, "pPr/bidi") or is_on(
            styles, "docDefaults/pPrDefault/pPr/bidi"
        )
        size = value(plain, "rPr/sz") or value(styles, "docDefaults/rPrDefault/rPr/sz")
        self.text_size = number(size, 20) / 2
        """Of plain text, in points."""

    def _lineage(self, style_id: str | None) -> Iterator[_Style]:
        seen = set()
        while style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = self._styles[style_id].based_on

    def _of(self, paragraph: Element) -> list[_Style]:
        return list(self._lineage(value(paragraph, "pPr/pStyle")))

    def name(self, paragraph: Element) -> str:
        return next((style.name for style in self._of(paragraph)), "")

    def heading_level(self, paragraph: Element) -> int:
        """From 1, or 0 for plain text."""
        levels = [value(paragraph, "pPr/outlineLvl"), *(s.level for s in self._of(paragraph))]
        level = number(next((level for level in levels if level), None), _BODY_TEXT)
        return level + 1 if 0 <= level < _BODY_TEXT else 0

    def is_bold(self, run: Element, paragraph: Element) -> bool:
        inherited = [*self._lineage(value(run, "rPr/rStyle")), *self._of(paragraph)]
        settings = [is_on(run, "rPr/b"), *(style.bold for style in inherited)]
        return next((bold for bold in settings if bold is not None), False)

    def size(self, run: Element, paragraph: Element) -> float:
        """Of a run's type, in points."""
        inherited = [*self._lineage(value(run, "rPr/rStyle")), *self._of(paragraph)]
        sizes = [value(run, "rPr/sz"), *(style.size for style in inherited)]
        return number(next(filter(None, sizes), None)) / 2 or self.text_size

    def is_right_to_left(self, paragraph: Element) -> bool:
        settings = [is_on(paragraph, "pPr/bidi"), *(s.right_to_left for s in self._of(paragraph))]
        return next((on for on in settings if on is not None), bool(self._right_to_left))

    def list_level(self, paragraph: Element) -> tuple[int, bool] | None:
        """Of a list item: its depth from 0, and whether it is numbered."""
        numbering, depth = self._list(paragraph), self.list_depth(paragraph)
        return None if numbering == "0" else (depth, (numbering, depth) in self._ordered)

    def numbered_list(self, paragraph: Element) -> str | None:
        """The id of the list that a paragraph is an item of, unless it has a bullet."""
        level = self.list_level(paragraph)
        return self._list(paragraph) if level and level[1] else None

    def list_depth(self, paragraph: Element) -> int:
        depths = [value(paragraph, "pPr/numPr/ilvl"), *(s.depth for s in self._of(paragraph))]
        return min(max(number(next(filter(None, depths), None)), 0), 8)

    def _list(self, paragraph: Element) -> str:
        ids = [value(paragraph, "pPr/numPr/numId"), *(s.numbering for s in self._of(paragraph))]
        return next(filter(None, ids), "0")

    def is_table_look(self, style_id: str | None) -> bool:
        """Whether the style gives a table a look. Word's base style gives it none."""
        return style_id in self._styles and self._styles[style_id].name != "normal table"

    def styles_header(self, style_id: str | None) -> bool:
        return any(style.styles_header for style in self._lineage(style_id))


def _read_style(style: Element) -> _Style:
    name = (value(style, "name") or "").casefold()
    heading = re.fullmatch(rf"(?:{'|'.join(vocabulary('heading_styles'))}) ?([1-9])", name)
    parts = style.findall(W + "tblStylePr")
    return _Style(
        name=name,
        based_on=value(style, "basedOn"),
        level=str(int(heading[1]) - 1) if heading else value(style, "pPr/outlineLvl"),
        numbering=value(style, "pPr/numPr/numId"),
        depth=value(style, "pPr/numPr/ilvl"),
        bold=is_on(style, "rPr/b"),
        size=value(style, "rPr/sz"),
        right_to_left=is_on(style, "pPr/bidi"),
        styles_header=any(part.get(W + "type") == "firstRow" for part in parts),
    )


def _ordered_levels(numbering: Element) -> Iterator[tuple[str, int]]:
    designs = {d.get(W + "abstractNumId"): d for d in numbering.findall(W + "abstractNum")}
    for use in numbering.findall(W + "num"):
        design = designs.get(value(use, "abstractNumId"))
        for level in [] if design is None else design.findall(W + "lvl"):
            if value(level, "numFmt") not in ("bullet", "none"):
                yield use.get(W + "numId"), number(level.get(W + "ilvl"))
