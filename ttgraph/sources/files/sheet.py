"""The cells of a text file or a worksheet, and ranges of them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Self

from ttgraph.settings import SourceSettings

Row = tuple[int, list[str]]
"""A row's number as its author sees it, and its cells."""


class Range(NamedTuple):
    """Rows count from 1 and columns from 0. The last of each is included, and None is no end."""

    top: int = 1
    bottom: int | None = None
    left: int = 0
    right: int | None = None

    @classmethod
    def read(cls, text: str) -> Self:
        """From a spreadsheet's way to write it: A5:F40, A5:F, A5 or 5:40."""
        left, top, right, bottom = re.findall(r"([A-Z]*)(\d*):?([A-Z]*)(\d*)", text.upper())[0]
        return cls(
            int(top or 1),
            int(bottom) if bottom else None,
            column_number(left or "A"),
            column_number(right) if right else None,
        )

    def __str__(self) -> str:
        right = "" if self.right is None else _letters(self.right)
        return f"{_letters(self.left)}{self.top}:{right}{self.bottom or ''}"


def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**n for n, letter in enumerate(letters[::-1])) - 1


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@dataclass(frozen=True)
class Sheet:
    name: str
    file: Path
    rows: Callable[[], Iterator[Row]]
    """Reads it from the top, each time that it is called."""
    in_workbook: bool = False
    decimal: str | None = None
    """The decimal mark to assume when nothing else decides it."""
    left: int = 0
    """The column of each row's first cell."""

    @property
    def place(self) -> str:
        """Its name in messages."""
        return f"{self.file} (sheet {self.name})" if self.in_workbook else str(self.file)

    @property
    def key(self) -> str:
        """Its fullest name in the setting source.ranges."""
        return f"{self.file.name}!{self.name}" if self.in_workbook else self.file.name

    def range_in(self, settings: SourceSettings) -> str | None:
        given = {key.casefold(): value for key, value in settings.ranges.items()}
        keys = (
            self.key,
            f"{self.file.stem}!{self.name}",
            self.name,
            self.file.name,
            self.file.stem,
        )
        return next((given[key.casefold()] for key in keys if key.casefold() in given), None)

    def within(self, part: Range) -> "Sheet":
        left = max(part.left, self.left)
        end = None if part.right is None else max(part.right + 1 - self.left, 0)

        def rows() -> Iterator[Row]:
            for number, cells in takewhile(lambda r: r[0] <= (part.bottom or r[0]), self.rows()):
                if number >= part.top:
                    yield number, cells[left - self.left : end]

        return replace(self, rows=rows, left=left)
