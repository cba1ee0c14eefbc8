"""The shape of a row: which of its cells are words, which are values, and which are empty."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from ttgraph.sources.files.values import as_moment, as_number, tidy, word

EMPTY, MARK, WORDS, NUMBER, YEAR, PERIOD, DATE = " -wnypd"
"""The kinds of cell. A mark, such as `..` or `n/a`, may stand in any column."""
VALUES = NUMBER + YEAR + PERIOD + DATE

_ONES = str.maketrans("23456789", "11111111")
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MARK = re.compile(r"(?i:[\W_]*|n[/.]?a\.?|np|null|nan|\\N|\[[a-z]\]|#[A-Z/0]+[!?]?|=\w.*)")


def kind_of(cell: str) -> str:
    text = tidy(cell)
    if not text:
        return EMPTY
    if len(text) > 60:
        return WORDS if any(map(str.isalnum, text)) else MARK
    if _YEAR.fullmatch(text):
        return YEAR
    if not _DIGIT.search(text):
        return MARK if _MARK.fullmatch(text) else WORDS
    # Values of one pattern are of one kind, and a column has few patterns.
    return PERIOD if word("period").fullmatch(text) else _kind_of_pattern(text.translate(_ONES))


@lru_cache(maxsize=4096)
def _kind_of_pattern(text: str) -> str:
    if as_number(text):
        return NUMBER
    return DATE if as_moment(text) else MARK if _MARK.fullmatch(text) else WORDS


@dataclass(frozen=True)
class Line:
    """A row that is not empty."""

    number: int
    cells: list[str]
    kinds: str
    """One letter for each cell, up to the last that is filled."""
    apart: bool
    """Whether an empty row is above it."""

    @classmethod
    def of(cls, number: int, cells: list[str], *, apart: bool) -> Self:
        return cls(number, cells, "".join(map(kind_of, cells)).rstrip(), apart)

    def kind(self, column: int) -> str:
        return self.kinds[column : column + 1] or EMPTY

    def text(self, column: int) -> str:
        return " ".join(tidy(self.cells[column]).split()) if column < len(self.kinds) else ""

    @cached_property
    def filled(self) -> list[int]:
        return [column for column, kind in enumerate(self.kinds) if kind != EMPTY]

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(map(self.text, self.filled))

    @cached_property
    def has_values(self) -> bool:
        return any(kind in self.kinds for kind in VALUES)

    @property
    def is_rule(self) -> bool:
        """Whether it is only a line drawn with dashes, which parts rows as an empty one does."""
        return all(re.fullmatch(r"[-=_*~+ ]{3,}", text) for text in self.texts)

    @cached_property
    def is_summary(self) -> bool:
        return bool(word("summary").search(self.text(self.filled[0])))

    @cached_property
    def is_remark(self) -> bool:
        """Whether it is written as a comment, or as `Account: 123`."""
        first = self.texts[0]
        is_detail = len(self.filled) <= 2 and first.endswith((":", "："))
        return is_detail or bool(re.match(r"```|# \S", first) and len(self.filled) <= 2)

    @cached_property
    def is_names(self) -> bool:
        """Whether these can be column names. A cross table has years, days or 1, 2, 3 for some."""
        values = [column for column in self.filled if self.kinds[column] in VALUES]
        if self.is_remark or not values:
            return not self.is_remark
        if values == self.filled and values[0] == 0:
            return set(self.kinds) == {PERIOD}
        if NUMBER in self.kinds:
            first = int(self.text(values[0]) != "0")
            counted = [str(n + first) for n in range(len(values))]
            return len(values) > 2 and [self.text(column) for column in values] == counted
        return DATE not in self.kinds or (len(values) > 1 and self.kinds[0] != DATE)


@dataclass(frozen=True)
class Shape:
    """What the rows of a block have in common."""

    used: frozenset[int]
    usual: frozenset[int]
    """The columns that most rows fill."""
    kinds: dict[int, str]
    """The commonest kind of value, in each column that holds more values than words."""

    @classmethod
    def of(cls, lines: Sequence[Line]) -> Self:
        rows = [line for line in lines if len(line.filled) > 1] or lines
        valued = [line for line in rows if line.has_values]
        valued = [line for line in valued if not line.is_summary] or valued
        # Lines of words around the rows say nothing about them, unless the table is of words.
        rows = valued if len(valued) * 4 >= len(rows) else rows
        most = max((len(line.filled) for line in rows), default=0)
        full = [line for line in rows if len(line.filled) * 2 > most]
        rows = full if len(full) * 2 >= len(rows) else rows
        seen: dict[int, Counter[str]] = {}
        for pattern, count in Counter(line.kinds for line in rows).items():
            for column, kind in enumerate(pattern):
                if kind != EMPTY:
                    seen.setdefault(column, Counter())[kind] += count
        return cls(
            frozenset(seen),
            frozenset(column for column, kinds in seen.items() if kinds.total() * 2 > len(rows)),
            {
                column: max(VALUES, key=kinds.__getitem__)
                for column, kinds in sorted(seen.items())
                if sum(kinds[kind] for kind in VALUES) > kinds[WORDS]
            },
        )

    @property
    def key(self) -> int:
        """The column that says what a row is about."""
        return min(self.usual or self.used, default=0)

    @property
    def is_dated(self) -> bool:
        return self.kinds.get(self.key, NUMBER) != NUMBER

    def has_figures(self, line: Line) -> bool:
        """Whether `line` has a value where the rows have theirs, not counting the key."""
        columns = self.kinds.keys() - {self.key} or self.kinds
        return any(line.kind(column) in VALUES for column in columns)

    def fits(self, line: Line) -> bool:
        if not self.kinds:
            return len(line.filled) > 1 or len(self.used) == 1
        return self.has_figures(line) and not any(line.kind(c) == WORDS for c in self.kinds)

    def is_named_by(self, line: Line) -> bool:
        """Whether `line` has names where these rows have values."""
        named = [
            column
            for column, kind in self.kinds.items()
            if line.kind(column) == WORDS or (kind == NUMBER and line.kind(column) in VALUES[1:])
        ]
        filled = sum(line.kind(column) not in (EMPTY, MARK) for column in self.kinds)
        return line.is_names and bool(named) and len(named) * 3 >= filled * 2
