"""The row and column labels of each cell in an author's table."""

from collections.abc import Callable, Iterator

from ttgraph.documents.outline import Block, Paragraph, Table, walk

Cell = list[Block]


def cell_labels(
    table: Table, label: Callable[[Cell], str], asks: Callable[[Cell], bool]
) -> Iterator[list[tuple[str, str]]]:
    """For each row, each cell's row label and column label.

    `label` gives a cell's words, and `asks` whether it holds a figure.
    """
    words = [[label(cell) for cell in row] for row in table.rows]
    figures = [[asks(cell) for cell in row] for row in table.rows]
    depth = _header_depth(table, words, figures)
    above, group = [""] * max(map(len, words), default=0), ""
    for number, row in enumerate(table.rows):
        if number >= depth and (not any(words[number]) or _stands_out(table, number)):
            # A bold row with only a name starts a group; a total or an empty row ends it.
            alone = not any(words[number][1:]) and not any(figures[number])
            group = words[number][0] if alone and row else ""
        lefts = _row_labels(words[number], figures[number], in_pairs=not depth)
        yield [(f"{group} {left}".strip(), above[at]) for at, left in enumerate(lefts)]
        for at, text in enumerate(words[number] if number < depth else []):
            for column in range(at, min(at + table.spans.get((number, at), 1), len(above))):
                if not above[column].endswith(text):
                    above[column] = f"{above[column]} {text}".strip()


def _header_depth(table: Table, words: list[list[str]], figures: list[list[bool]]) -> int:
    """How many rows head the columns. A merged heading is followed by finer ones."""
    depth = 0
    for number in range(len(words)):
        # A row such as "Revenue | {{ revenue }}" is data, and labels nothing below it.
        if any(
            asks and not text for asks, text in zip(figures[number], words[number], strict=True)
        ):
            break
        if number and not any(words[number][1:]):
            break
        depth += 1
        if not any((number, at) in table.spans for at in range(len(words[number]))):
            break
    return depth


def _stands_out(table: Table, number: int) -> bool:
    first = table.rows[number][0]
    spans = [s for b in walk(first) if isinstance(b, Paragraph) for s in b.spans if s.text.strip()]
    return (number, 0) in table.spans or (bool(spans) and all(span.bold for span in spans))


def _row_labels(words: list[str], figures: list[bool], *, in_pairs: bool) -> Iterator[str]:
    labels, after_figure = list[str](), False
    for text, asks in zip(words, figures, strict=True):
        yield " ".join(labels)
        if text and not asks:
            # In "Revenue | {{ }} | Orders | {{ }}" each label serves the cell after it.
            labels = [text] if in_pairs and after_figure else [*labels[-3:], text]
        after_figure = asks
