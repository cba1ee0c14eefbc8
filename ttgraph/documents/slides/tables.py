"""New tables on slides, in the theme's fonts and colours."""

from dataclasses import dataclass
from typing import NamedTuple

from ttgraph.documents.office.xml import Element
from ttgraph.documents.slides import rows
from ttgraph.documents.slides.measure import LINE
from ttgraph.documents.slides.xml import Box, emu, fragment, frame_xml, run_xml, scheme_fill
from ttgraph.documents.tables import TONE_COLOURS, Cell, Grid, fitted

SIZE, SMALLEST = 18.0, 11.0
REMARK_SIZE = 11
# PowerPoint's "No Style, No Grid". The lines are the cells' own, so every viewer draws them.
_PLAIN_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
# In ems: the room above and below a cell's text, at the least and in a table with room to spare.
_TIGHT, _AIRY = 0.25, 0.5
_SIDES = 0.45
BOLD = 1.08
"""How much wider a table is reckoned, so that no bold heading or total is broken."""
# The size of a table that takes several slides however small it is set.
_LONG_SIZE = 13.0


def _line(side: str, fill: str = "", width: float = 0.75) -> str:
    return f'<a:ln{side} w="{emu(width) if fill else 0}">{fill or "<a:noFill/>"}</a:ln{side}>'


_RULE, _ACCENT = scheme_fill("tx1"), scheme_fill("accent1")
# LibreOffice draws a faint line solid, so this one is the text's colour made pale.
_HAIRLINE = _RULE.replace("</a:s", '<a:lumMod val="20000"/><a:lumOff val="80000"/></a:s', 1)


class Line(NamedTuple):
    """A row to draw."""

    cells: list[tuple[str, int]]
    """Each cell's paragraphs, and how many columns it covers: none if another covers it."""
    kind: str = "data"
    """`head`, or one of a table's kinds of row."""


@dataclass(frozen=True)
class Setting:
    size: float
    padding: float
    """Above and below a cell's text, in points."""

    @classmethod
    def to_fit(cls, count: int, height: float, largest: float) -> "Setting":
        """The largest type in which `count` rows fit on one slide, if any does."""
        fitting = int(height / max(count, 1) / (LINE + 2 * _TIGHT))
        size = min(largest, fitting if fitting >= SMALLEST else _LONG_SIZE)
        spare = (height / max(count, 1) - size * LINE) / 2 if fitting >= SMALLEST else 0
        return cls(size, max(min(spare * 0.9, size * _AIRY), size * _TIGHT))

    def paragraph(self, runs: str, align: str) -> str:
        end = f'<a:endParaRPr sz="{round(self.size * 100)}"/>'
        # Left to the font, a line of Chinese is higher, and the table would run off the slide.
        height = f'<a:lnSpc><a:spcPts val="{round(self.size * LINE * 100)}"/></a:lnSpc>'
        return f'<a:p><a:pPr algn="{align}">{height}</a:pPr>{runs}{end}</a:p>'


def table_xml(lines: list[Line], shares: list[float], box: Box, setting: Setting, alt: str) -> str:
    """A frame with all of the rows, labelled to be cut into pages."""
    sides, padding = emu(setting.size * _SIDES), emu(setting.padding)
    margins = f'marL="{sides}" marR="{sides}" marT="{padding}" marB="{padding}" anchor="ctr"'
    depth = sum(line.kind == "head" for line in lines)
    edges = [(_HAIRLINE, 0.75)] * (len(lines) + 1)
    for at, line in enumerate(lines):
        edges[at] = (_RULE, 1.0) if line.kind == "total" else edges[at]
    edges[:depth] = [("", 0.0)] * depth
    edges[depth] = (_ACCENT, 1.5) if depth else edges[0]
    xml = []
    for at, line in enumerate(lines):
        wash = scheme_fill("accent1", 12) if line.kind == "head" else "<a:noFill/>"
        borders = _line("L") + _line("R") + _line("T", *edges[at]) + _line("B", *edges[at + 1])
        look = f"<a:tcPr {margins}>{borders}{wash}</a:tcPr>"
        cells = "".join(
            f"<a:tc{_merge(span)}><a:txBody><a:bodyPr/><a:lstStyle/>{text}</a:txBody>{look}</a:tc>"
            for text, span in line.cells
        )
        xml.append(f'<a:tr h="0">{cells}</a:tr>')
    grid = "".join(f'<a:gridCol w="{emu(share * box.width)}"/>' for share in shares)
    table = (
        f'<a:tbl {rows.HEAD}="{depth}"><a:tblPr firstRow="{int(depth > 0)}">'
        f"<a:tableStyleId>{_PLAIN_STYLE}</a:tableStyleId></a:tblPr>"
        f"<a:tblGrid>{grid}</a:tblGrid>{''.join(xml)}</a:tbl>"
    )
    return frame_xml("table", table, box, alt)


def _merge(span: int) -> str:
    return f' gridSpan="{span}"' if span > 1 else "" if span else ' hMerge="1"'


def grid_frames(grid: Grid, box: Box, size: float, fonts: str, alt: str) -> list[Element]:
    """A result's table within `box`: a frame for each slide that it takes."""
    frames = _frames(grid, box, size, fonts, alt)
    # Cells that wrap may push over the edge a table that has few enough rows.
    if len(frames) == 2 and (len(grid.head) + len(grid.body)) * SMALLEST * LINE < box.height:
        for smaller in range(int(size) - 2, int(SMALLEST) - 1, -2):
            if len(tighter := _frames(grid, box, smaller, fonts, alt)) == 1:
                return tighter
    return frames


def _frames(grid: Grid, box: Box, size: float, fonts: str, alt: str) -> list[Element]:
    count = len(grid.head) + len(grid.body)
    largest = Setting.to_fit(count, box.height, size).size
    frames = []
    for part in fitted(grid, box.width / BOLD, largest, SMALLEST):
        setting = Setting.to_fit(count, box.height, part.size)
        lines = [
            _line_of(part.grid, cells, "head", True, setting, fonts) for cells in part.grid.head
        ]
        lines += [
            _line_of(part.grid, r.cells, r.kind, r.bold, setting, fonts) for r in part.grid.body
        ]
        frames += rows.paged(
            fragment(table_xml(lines, part.shares, box, setting, alt))[0], box.height
        )
    return frames


def _line_of(
    grid: Grid, cells: list[Cell], kind: str, bold: bool, setting: Setting, fonts: str
) -> Line:
    drawn = []
    for cell, column in zip(cells, grid.columns, strict=True):
        tone = TONE_COLOURS.get(cell.tone)
        colour = f'<a:solidFill><a:srgbClr val="{tone}"/></a:solidFill>' if tone else ""
        look = f'<a:rPr sz="{round(setting.size * 100)}" b="{bold:d}">{colour}{fonts}</a:rPr>'
        align = "ctr" if kind == "head" and cell.span > 1 else "r" if column.numeric else "l"
        drawn.append((setting.paragraph(run_xml(cell.text, look), align), cell.span))
    return Line(drawn, kind)
