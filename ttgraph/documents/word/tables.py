"""New Word tables: in the template's own table style, or else in a quiet one of ours."""

from collections.abc import Iterator
from dataclasses import dataclass

from ttgraph.documents.tables import TONE_COLOURS, Grid, Part, Row, fitted
from ttgraph.documents.word.room import SPACER
from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.xml import TABLE, Element, W, as_text, attribute, run_xml, value

ACCENT = "0B4F7C"
SMALL = '<w:color w:val="5F676E"/><w:sz w:val="17"/><w:szCs w:val="17"/>'
NO_INDENT = '<w:ind w:left="0" w:right="0" w:firstLineChars="0" w:firstLine="0"/>'
LEFT_TO_RIGHT = '<w:bidi w:val="0"/>'
MAX_COLUMNS = 63
"""Word's own limit."""

_ROWS_KEPT_TOGETHER = 12
_HAIRLINE = 'w:val="single" w:sz="4" w:space="0" w:color="D9DEE3"'
_OWN_BORDERS = f"<w:tblBorders><w:bottom {_HAIRLINE}/><w:insideH {_HAIRLINE}/></w:tblBorders>"
_RULE = f'w:val="single" w:sz="8" w:space="0" w:color="{ACCENT}"'
_WASH = '<w:shd w:val="clear" w:color="auto" w:fill="F3F6F9"/>'
_OWN_HEADER = f"<w:tcBorders><w:bottom {_RULE}/></w:tcBorders>{_WASH}"
_OWN_GROUP = f'<w:tcBorders><w:bottom w:val="nil"/></w:tcBorders>{_WASH}'
_UNDER_GROUP = '<w:bottom w:val="single" w:sz="4" w:space="0" w:color="B9C7D3"/>'
_OWN_TOTAL = f"<w:tcBorders><w:top {_RULE}/></w:tcBorders>{_WASH}"
_TOTAL = '<w:tcBorders><w:top w:val="single" w:sz="8" w:space="0" w:color="auto"/></w:tcBorders>'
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


def cell_properties(
    align: str, row: int, rows: int, direction: str = "", keep: bool = False
) -> str:
    """The `pPr` of a paragraph in a cell. A short table stays on one page."""
    keep = keep or row == 0 or row + 1 < rows <= _ROWS_KEPT_TOGETHER
    spacing = '<w:spacing w:before="60" w:after="60" w:line="240" w:lineRule="auto"/>'
    return (
        f'<w:pPr>{"<w:keepNext/>" * keep}{direction}<w:snapToGrid w:val="0"/>{spacing}{NO_INDENT}'
        f'<w:jc w:val="{align}"/></w:pPr>'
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
    rows = []
    for number, row in enumerate(cells):
        extra = _OWN_HEADER if number == 0 and not look.style else ""
        pairs = zip(widths, row, strict=True)
        rows.append(_row("".join(_cell(twips, extra, cell) for twips, cell in pairs), number == 0))
    return _table(rows, widths, look, tight=tight)


def grid_xml(
    grid: Grid, width: int, look: TableLook, fonts: str, size: float, *, right_to_left: bool = False
) -> str:
    """A result's table, in the placeholder's `fonts` and at most its `size` in points.

    One that is too wide for the page is several, each under the last.
    """
    tables = []
    for part in fitted(grid, width / 20, size, most_columns=MAX_COLUMNS):
        widths = [round(share * width) for share in part.shares]
        rows = list(_grid_rows(part, widths, look, fonts, right_to_left))
        tight = part.size < size
        tables.append(_table(rows, widths, look, tight=tight, right_to_left=right_to_left))
    return SPACER.join(tables)


def _grid_rows(
    part: Part, widths: list[int], look: TableLook, fonts: str, right_to_left: bool
) -> Iterator[str]:
    grid, halves = part.grid, round(part.size * 2)
    sizes = f'<w:sz w:val="{halves}"/><w:szCs w:val="{halves}"/>'
    rows, numeric = [*map(Row, grid.head), *grid.body], grid.numeric
    # A figure's sign stays on its left, whichever way the words run.
    directions = ("<w:bidi/>", LEFT_TO_RIGHT) if right_to_left else ("", "")
    for number, row in enumerate(rows):
        heads = number < len(grid.head)
        if heads:
            extra = (
                "" if look.style else _OWN_HEADER if number + 1 == len(grid.head) else _OWN_GROUP
            )
            extra += '<w:vAlign w:val="bottom"/>'
        else:
            extra = "" if row.kind != "total" else _TOTAL if look.style else _OWN_TOTAL
            # A line of Chinese is higher than the figures beside it.
            extra += '<w:vAlign w:val="center"/>'
        # A style's own look for a header is given only to the first row.
        weight = (
            header_text(look)
            if heads and not (look.style and number)
            else "<w:b/>" * (heads or row.bold)
        )
        # A total never stands alone at the top of a page.
        keep = heads or (number + 1 < len(rows) and rows[number + 1].bold)
        paragraphs = [
            cell_properties(align, number, len(rows), direction, keep)
            for align, direction in zip(("left", "right"), directions, strict=True)
        ]
        cells = []
        for at, cell in enumerate(row.cells):
            if not cell.span:
                continue
            colour = f'<w:color w:val="{TONE_COLOURS[cell.tone]}"/>' if cell.tone else ""
            run = run_xml(cell.text, f"<w:rPr>{fonts}{weight}{colour}{sizes}</w:rPr>")
            paragraph, own = paragraphs[numeric[at]], extra
            if cell.span > 1:
                paragraph = cell_properties("center", number, len(rows), directions[0], keep)
                own = f'<w:gridSpan w:val="{cell.span}"/>{extra}'
            if extra.startswith(_OWN_GROUP) and cell.text:
                own = own.replace('<w:bottom w:val="nil"/>', _UNDER_GROUP)
            cells.append(
                _cell(sum(widths[at : at + cell.span]), own, f"<w:p>{paragraph}{run}</w:p>")
            )
        yield _row("".join(cells), heads)


def _cell(twips: int, properties: str, content: str) -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{twips}" w:type="dxa"/>{properties}</w:tcPr>{content}</w:tc>'


def _row(cells: str, heads: bool) -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * heads}</w:trPr>{cells}</w:tr>"


def _table(
    rows: list[str], widths: list[int], look: TableLook, *, tight: bool, right_to_left: bool = False
) -> str:
    style = f'<w:tblStyle w:val="{attribute(look.style)}"/>' if look.style else ""
    borders = look.borders if look.style else _OWN_BORDERS
    margin = f'w:w="{40 if tight else 110}" w:type="dxa"'
    margins = f"<w:tblCellMar><w:left {margin}/><w:right {margin}/></w:tblCellMar>"
    margins = margins if tight or not look.style else ""
    grid = "".join(f'<w:gridCol w:w="{twips}"/>' for twips in widths)
    return (
        f"<w:tbl><w:tblPr>{style}{'<w:bidiVisual/>' * right_to_left}"
        f'<w:tblW w:w="5000" w:type="pct"/>{borders}{margins}'
        f"{_HEADER_ROW_ONLY}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )
