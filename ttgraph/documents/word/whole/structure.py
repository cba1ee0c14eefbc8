"""Tables, cells and stories that stay well formed when rows and paragraphs come and go."""

from ttgraph.documents.marks import OPEN
from ttgraph.documents.word.room import SPACER
from ttgraph.documents.word.xml import (
    CELL,
    ROW,
    TABLE,
    Element,
    P,
    W,
    as_text,
    children,
    fragment,
    is_blank,
    number,
    parse,
    remove,
    value,
)

_NEED_A_PARAGRAPH = (
    CELL,
    *(W + name for name in ("body", "txbxContent", "hdr", "ftr", "footnote", "endnote")),
)
_GROUP, _LABEL = "ttgraph-merge", "ttgraph-label"


def mend(root: Element) -> None:
    for table in reversed(list(root.iter(TABLE))):
        if next(children(table, ROW), None) is None:
            remove(table)
    for content in reversed(list(root.iter(W + "sdtContent"))):
        control = content.getparent()
        if not len(content) and control.getparent().tag in (*_NEED_A_PARAGRAPH, content.tag, TABLE):
            remove(control)
    for holder in root.iter(*_NEED_A_PARAGRAPH):
        last = next((e for e in reversed(holder) if e.tag in (P, TABLE, W + "sdt")), None)
        if last is not None and last.tag == P:
            continue
        blocks = list(children(holder, P, TABLE))
        # Word adds the paragraph after a table at the end of the body by itself.
        if not blocks or (blocks[-1].tag == TABLE and holder.tag != W + "body"):
            holder.insert(len(holder) - len(holder.findall(W + "sectPr")), holder.makeelement(P))


def part_tables(root: Element) -> None:
    """Word joins two tables into one when no paragraph stands between them."""
    for table in list(root.iter(TABLE)):
        following = next(table.itersiblings(P, TABLE, W + "sdt"), None)
        if following is not None and following.tag == TABLE:
            table.addnext(fragment(SPACER)[0])


def _merged_down(row: Element) -> dict[int, Element]:
    """The cells of a row that are merged with one above or below, by their column."""
    column, found = number(value(row, "trPr/gridBefore")), {}
    for cell in children(row, CELL):
        if value(cell, "tcPr/vMerge") is not None:
            found[column] = cell
        column += number(value(cell, "tcPr/gridSpan"), 1)
    return found


def _tables_with_merges(root: Element) -> list[Element]:
    tables = (next(merge.iterancestors(TABLE), None) for merge in root.iter(W + "vMerge"))
    return [table for table in dict.fromkeys(tables) if table is not None]


def label_merges(root: Element) -> None:
    """Tell each merged cell its group and the group's label, as the top cell may be dropped."""
    for table in _tables_with_merges(root):
        tops: dict[int, tuple[str, str]] = {}
        for at, row in enumerate(children(table, ROW)):
            for column, cell in _merged_down(row).items():
                if value(cell, "tcPr/vMerge") == "restart" or column not in tops:
                    xml = as_text(cell)
                    tops[column] = (str(at), "" if OPEN in xml else xml)
                elif tops[column][1] and is_blank(cell):
                    cell.set(_LABEL, tops[column][1])
                cell.set(_GROUP, tops[column][0])


def mend_merges(root: Element) -> None:
    for table in _tables_with_merges(root):
        groups_above: dict[int, str] = {}
        for row in children(table, ROW):
            groups = {}
            for column, cell in _merged_down(row).items():
                groups[column], label = cell.attrib.pop(_GROUP, ""), cell.attrib.pop(_LABEL, "")
                merge = cell.find(f"{W}tcPr/{W}vMerge")
                if merge.get(W + "val") != "restart" and groups_above.get(column) != groups[column]:
                    merge.set(W + "val", "restart")
                    if label:
                        cell[:] = list(parse(label))
            groups_above = groups
