"""A table's rows, without the headings and notes among them and under them."""

import re
from collections.abc import Iterator

from ttgraph.errors import InputError
from ttgraph.sources.files.layout import Layout
from ttgraph.sources.files.shapes import NUMBER, WORDS, Line, Shape
from ttgraph.sources.files.sheet import Row
from ttgraph.sources.files.totals import is_called_total, total_label
from ttgraph.sources.files.values import word

SENTENCE = 50
"""One cell of so many characters, alone in its row, is a note."""

_DIGIT = re.compile(r"\d")


def data_rows(layout: Layout) -> Iterator[Row]:
    """The rows under the header, all of one width. Totals are still among them."""
    shape, width = layout.shape, len(layout.names)
    # A quick look is enough for most rows: they are full, and have a digit where one belongs.
    most_empty = width - min(max(2, len(shape.usual) // 2 + 1), width)
    probe = max(shape.usual & shape.kinds.keys() & set(range(width)), default=None)
    notes: list[Line] = []
    apart, last = False, [""]
    for number, written in layout.sheet.rows():
        if number <= layout.above_rows:
            continue
        if not "".join(written).strip():
            apart = True
            continue
        cells = (
            written if len(written) == width else written[:width] + [""] * (width - len(written))
        )
        is_plain = (
            not (apart or notes or written == layout.header)
            and len(written) >= width - most_empty
            and cells.count("") <= most_empty
            and (probe is None or _DIGIT.search(cells[probe]))
        )
        if not is_plain:
            line = Line.of(number, written, apart=apart or total_label(last) is not None)
            if line.texts in layout.headings and (line.is_names or not shape.fits(line)):
                # What stands just above a repeated header is the title of a page or a section.
                notes = [note for note in notes if shape.fits(note)]
                continue
            if line.is_rule or _is_heading(line, shape):
                apart = True
                continue
            if _may_be_note(line, layout, after_note=bool(notes)):
                notes.append(line)
                continue
            # More rows follow, so those were rows too.
            yield from (_fitted(note.number, note.cells, layout) for note in notes)
            notes, apart = [], False
        last = cells
        yield (number, cells) if len(written) <= width else _fitted(number, written, layout)


def _fitted(number: int, cells: list[str], layout: Layout) -> Row:
    width = len(layout.names)
    if "".join(cells[width:]).strip():
        raise InputError(
            f"In {layout.sheet.place}, row {number} has more values than the header has names.",
            "Name every column, and quote values that hold the separator.",
        )
    return number, cells[:width] + [""] * (width - len(cells))


def _is_heading(line: Line, shape: Shape) -> bool:
    """Whether `line` is words alone that no row of the table could be, wherever it stands."""
    if len(line.filled) > 1 or len(shape.used) < 2:
        return False
    column, text = line.filled[0], line.texts[0]
    if line.kinds[column] != WORDS:
        return False
    if column in shape.kinds:
        # A column of keys may hold a code such as 12A among its numbers, but not a phrase.
        is_key = column == shape.key and shape.kinds[column] == NUMBER
        return not is_key or " " in text or not text.isascii()
    is_set_off = line.apart and len(shape.usual) > 2 and bool(shape.kinds)
    return is_set_off or line.is_remark or bool(word("page").fullmatch(text))


def _may_be_note(line: Line, layout: Layout, *, after_note: bool) -> bool:
    """Whether `line` is a note, if no row follows it."""
    shape, first = layout.shape, line.texts[0]
    if len(layout.names) == 1:
        return False
    set_off = line.apart or after_note
    is_thin = len(line.filled) * 2 <= len(shape.usual) or len(line.filled) == 1
    if is_thin and len(line.cells) < len(layout.header) and len(shape.usual) > 3:
        return not is_called_total(first)
    if line.kinds.lstrip()[0] != WORDS:
        return set_off and bool(shape.kinds) and not shape.has_figures(line)
    if set_off and shape.is_dated and line.kind(shape.key) == WORDS:
        return True
    if shape.has_figures(line):
        is_labelled = line.is_summary or (is_thin and bool(re.search("[:：]", first)))
        return (first.endswith((":", "：")) or (set_off and is_labelled)) and not is_called_total(
            first
        )
    is_prose = bool(word("note").match(first)) or (len(first) >= SENTENCE and bool(shape.kinds))
    return (is_thin and is_prose) or (set_off and (is_thin or bool(shape.kinds)))
