"""Values and tables as Markdown, in which every character of the data stays text."""

import re

from ttgraph.documents.pieces import Grid, Words

_SPECIAL = re.compile(r"[\\`*\[\]|~<]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"\A(\d{1,9}(?=[.)](?:\s|\Z))|(?=[>]|#+(?:\s|\Z)|[-+=]+(?:\s|\Z)))")


def escape(text: str, *, starts_line: bool = False) -> str:
    text = _SPECIAL.sub(lambda found: "&amp;" if found[0] == "&" else "\\" + found[0], text)
    text = "<br>".join(text.splitlines())
    return _BLOCK_START.sub(r"\1\\", text.lstrip()) if starts_line else text


def words_text(words: Words, *, starts_line: bool = False) -> str:
    if words.state == "failed":
        return f"⚠ [{escape(words.text[1:-1])}]"
    if words.state == "remark":
        return " " * words.text.startswith(" ") + f"*{escape(words.text.strip())}*"
    return escape(words.text, starts_line=starts_line)


def table_text(rows: list[list[str]], numeric: list[bool]) -> str:
    """A table of cells that are Markdown already, the header first."""
    rule = ["---:" if right else "---" for right in numeric]
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:]))


def grid_text(grid: Grid) -> str:
    rows = [list(map(escape, grid.header))]
    for row in grid.body:
        texts = [escape(cell.text) for cell in row.cells]
        rows.append(
            [f"**{text.strip()}**" if row.bold and text.strip() else text for text in texts]
        )
    table = table_text(rows, grid.numeric)
    return f"{table}\n\n*{escape(grid.remark)}*" if grid.remark else table
