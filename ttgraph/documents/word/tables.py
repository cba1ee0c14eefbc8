"""New Word tables: in the template's own table style, or else in a quiet one of ours."""

from dataclasses import dataclass

from ttgraph.documents.pieces import Grid
from ttgraph.documents.tables import column_shares
from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.xml import TABLE, Element, W, as_text, attribute, run_xml, value

ACCENT = "0B4F7C"
SMALL = '<w:color w:val="5F676E"/><w:sz w:val="17"/><w:szCs w:val="17"/>'
NO_INDENT = '<w:ind w:left="0" w:right="0" w:firstLineChars="0" w:firstLine="0"/>'

_ROWS_KEPT_TOGETHER = 12
_HAIRLINE = 'w:val="single" w:sz="4" w:space="0" w:color="D9DEE3"'
_OWN_BORDERS = f"<w:tblBorders><w:bottom {_HAIRLINE}/><w:insideH {_HAIRLINE}/></w:tblBorders>"
_OWN_HEADER = (
    f'<w:tcBorders><w:bottom w:val="single" w:sz="8" w:space="0" w:color="{ACCENT}"/></w:tcBorders>'
    '<w:shd w:val="clear" w:color="auto" w:fill="F3F6F9"/>'
)
_HEADER_ROW_ONLY = (
    '<w:tblLook w:val="0420" w:firstRow="1" w:lastRow="0" w:firstColumn="0" w:lastColumn="0" '
    'w:noHBand="0" w:noVBand="1"/>'
)


@dataclass(frozen=True)
class TableLook:
    style: str | None = None
    styles_header: bool = False
    """Whether the style itself sets the header row apart."""
    borders: str = ""


def look_of(table: Element, styles: Styles) -> TableLook | None:
    """The look of one of the author's tables, unless it has no style or only arranges the page."""
    style = value(table, "tblPr/tblStyle")
    if not styles.is_table_look(style) or _is_layout(table):
        return None
    borders = "".join(map(as_text, table.findall(f"{W}tblPr/{W}tblBorders")))
    return TableLook(style, styles.styles_header(style), borders)


def first_look(body: Element, styles: Styles) -> TableLook:
    """For a table with none of the author's before it: their first one's, or the default."""
    default = TableLook(styles.default_table, styles.styles_header(styles.default_table))
    return next(filter(None, (look_of(table, styles) for table in body.iter(TABLE))), default)


def _is_layout(table: Element) -> bool:
    lines = [line.get(W + "val") for line in table.iterfind(f"{W}tblPr/{W}tblBorders/*")]
    return len(lines) >= 6 and all(line in ("none", "nil") for line in lines)


def cell_properties(align: str, row: int, rows: int) -> str:
    """The `pPr` of a paragraph in a cell. A short table stays on one page."""
    keep = "<w:keepNext/>" if row == 0 or row + 1 < rows <= _ROWS_KEPT_TOGETHER else ""
    spacing = '<w:spacing w:before="60" w:after="60" w:line="240" w:lineRule="auto"/>'
    return (
        f'<w:pPr>{keep}<w:snapToGrid w:val="0"/>{spacing}{NO_INDENT}<w:jc w:val="{align}"/></w:pPr>'
    )


def header_text(look: TableLook) -> str:
    """The run properties of a header cell."""
    if look.style:
        return "" if look.styles_header else "<w:b/>"
    return f'<w:b/><w:color w:val="{ACCENT}"/>'


def table_xml(
    cells: list[list[str]], shares: list[float], width: int, look: TableLook, *, tight: bool
) -> str:
    """A table `width` twips wide of cells that are XML already. Its first row repeats on pages."""
    widths = [round(share * width) for share in shares]
    style = f'<w:tblStyle w:val="{attribute(look.style)}"/>' if look.style else ""
    borders = look.borders if look.style else _OWN_BORDERS
    margin = f'w:w="{40 if tight else 110}" w:type="dxa"'
    margins = f"<w:tblCellMar><w:left {margin}/><w:right {margin}/></w:tblCellMar>"
    margins = margins if tight or not look.style else ""
    rows = []
    for number, row in enumerate(cells):
        extra = _OWN_HEADER if number == 0 and not look.style else ""
        content = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{twips}" w:type="dxa"/>{extra}</w:tcPr>{cell}</w:tc>'
            for twips, cell in zip(widths, row, strict=True)
        )
        header = "<w:tblHeader/>" if number == 0 else ""
        rows.append(f"<w:tr><w:trPr><w:cantSplit/>{header}</w:trPr>{content}</w:tr>")
    grid = "".join(f'<w:gridCol w:w="{twips}"/>' for twips in widths)
    return (
        f'<w:tbl><w:tblPr>{style}<w:tblW w:w="5000" w:type="pct"/>{borders}{margins}'
        f"{_HEADER_ROW_ONLY}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def grid_xml(grid: Grid, width: int, look: TableLook, fonts: str, size: float) -> str:
    """A result's table, in the placeholder's `fonts` and at most its `size` in points."""
    texts = [grid.header, *grid.rows]
    shares, fitting = column_shares(texts, width / 20, size)
    sizes = f'<w:sz w:val="{round(fitting * 2)}"/><w:szCs w:val="{round(fitting * 2)}"/>'
    cells = []
    for number, row in enumerate(texts):
        text = f"<w:rPr>{fonts}{'' if number else header_text(look)}{sizes}</w:rPr>"
        aligned = [cell_properties(align, number, len(texts)) for align in ("left", "right")]
        pairs = zip(row, grid.numeric, strict=True)
        cells.append([f"<w:p>{aligned[right]}{run_xml(cell, text)}</w:p>" for cell, right in pairs])
    return table_xml(cells, shares, width, look, tight=fitting < size)
