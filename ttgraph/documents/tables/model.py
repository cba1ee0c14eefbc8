"""The one model of a table. Every writer draws it, and none decides what it says."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

Tone = Literal["", "good", "bad"]
RowKind = Literal["data", "other", "subtotal", "total"]

# Both are dark enough to read on white. A toned text also has a mark, so neither stands alone.
TONE_COLOURS = {"good": "1A7040", "bad": "B3261E"}


class Cell(NamedTuple):
    text: str
    """As the reader sees it, with its sign and its mark."""
    value: Any = None
    """The number or the date behind the text, for a spreadsheet."""
    tone: Tone = ""
    span: int = 1
    """How many columns it covers. Each further one holds `COVERED`."""


COVERED = Cell("", span=0)


@dataclass(frozen=True)
class Column:
    numeric: bool = False
    """Whether it is aligned to the right."""
    format: str | None = None
    """With its decimals, as in `currency:0`."""
    signed: bool = False
    """Whether it is a change, whose rises have a plus."""
    better: int = 0
    """1 if a rise is good, -1 if a fall is, 0 if it is not marked."""
    bucket: bool = False
    """Whether its dates stand for whole months, quarters or years."""


class Row(NamedTuple):
    cells: list[Cell]
    kind: RowKind = "data"
    look: Column | None = None
    """How its figures are written, if the row is a measure and not the columns."""

    @property
    def bold(self) -> bool:
        return self.kind in ("subtotal", "total")


@dataclass(frozen=True)
class Grid:
    key: str
    """The placeholder whose result it shows."""
    head: list[list[Cell]]
    """One row of headings, or two when a row above groups them."""
    body: list[Row]
    columns: list[Column]
    names: int = 0
    """How many columns at the start say what a row is."""
    remark: str = ""
    """What a reader must know of it, such as that rows were left out."""

    @cached_property
    def header(self) -> list[str]:
        """One heading for each column, where headings cannot be grouped."""
        headings = [cell.text for cell in self.head[-1]]
        for row in reversed(self.head[:-1]):
            for at, group in enumerate(row):
                for column in range(at, at + group.span):
                    headings[column] = " · ".join(filter(None, (group.text, headings[column])))
        return headings

    @cached_property
    def rows(self) -> list[list[str]]:
        """The bare texts of the body."""
        return [[cell.text for cell in row.cells] for row in self.body]

    @property
    def numeric(self) -> list[bool]:
        return [column.numeric for column in self.columns]
