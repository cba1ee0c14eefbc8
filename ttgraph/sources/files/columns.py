"""What a column holds, decided from all of its values."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from ttgraph.errors import InputError
from ttgraph.settings import SourceSettings
from ttgraph.sources.files.values import (
    NO_VALUE,
    Stored,
    as_moment,
    as_number,
    numbered_moment,
    tidy,
    word,
)

STRAY_SHARE = 0.25
"""Up to this share, values that do not fit are mistakes. Above it, the column is text."""

# A column all in one of these spellings needs no work for each value.
PLAIN = {
    "BIGINT": r"-?(?:[1-9][0-9]{0,17}|0)",
    "DOUBLE": r"-?(?:[1-9][0-9]{0,17}|0)(?:\.[0-9]+)?",
    "DATE": r"[0-9]{4}-[0-9]{2}-[0-9]{2}",
    "TIMESTAMP": r"[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]{1,6})?",
    "BOOLEAN": r"(?i:true|false)",
}
_ONES = bytes.maketrans(b"23456789", b"11111111")
_IDENTIFIER = re.compile(r"0\d+|\d{19,}|\+\d[\d ]{7,}|0\d[\d ]+")
_CODE = re.compile(r"(?=.*\d)[A-Z\d][A-Z\d /_-]*|[A-Z]{1,4}")

Example = tuple[int, str]
"""A row's number, and its value."""


@dataclass(frozen=True)
class Reading:
    """How to read one column."""

    sql_type: str
    convert: Callable[[str], str | None]
    """From a cell to its plain spelling: empty for no value, None if it does not fit."""
    takes_plain: bool = True
    """Whether a value in the plain spelling of its type means just that."""
    mark: str = ""
    """The decimal mark of numbers that can be converted a whole shape at a time."""

    def converted(self, cells: Sequence[str]) -> Sequence[str | None]:
        """What `convert` gives for each of `cells`, with far fewer calls of it."""
        distinct = list(set(cells))
        if self.takes_plain and all_plain(self.sql_type, distinct):
            return cells
        if not self.mark or "\0" in "".join(distinct):
            plain = {cell: self.convert(cell) for cell in distinct}
            return [plain[cell] for cell in cells]
        # Mostly it is enough to drop the currency signs and the separators of thousands.
        kept = f"0123456789-\0{self.mark}".encode()
        dropped = bytes(byte for byte in range(256) if byte not in kept)
        joined = "\0".join(cells).encode().translate(None, dropped).replace(b",", b".")
        stripped, shapes = joined.decode().split("\0"), _shapes(cells)
        one_of = dict(zip(shapes, range(len(cells)), strict=True))
        enough = {shape: self.convert(cells[i]) == stripped[i] for shape, i in one_of.items()}
        return [
            quick if enough[shape] else self.convert(cell)
            for cell, quick, shape in zip(cells, stripped, shapes, strict=True)
        ]


@dataclass
class _Choice:
    """Which of two conventions a column's values allow, and a value that shows each fact."""

    only: dict[str, Example]
    open: Example | None = None

    def note(self, readings: dict[str, object], example: Callable[[], Example]) -> None:
        if len(readings) == 1:
            if (convention := next(iter(readings))) not in self.only:
                self.only[convention] = example()
        elif self.open is None and len(set(readings.values())) > 1:
            self.open = example()


class Profile:
    """The evidence about one column, gathered a block of rows at a time."""

    def __init__(self, name: str, table: str, place: str, settings: SourceSettings) -> None:
        self.name = name
        self.marks = _Choice({})
        self.orders = _Choice({})
        self._place = place
        self._settings = settings
        self._nulls = {value.casefold() for value in (*NO_VALUE, *settings.null_values)}
        # Numbers of one shape are read alike, unless one of them, such as -999, means "missing".
        self._by_shape = not any(re.search(r"\d", value) for value in self._nulls)
        self._counts: Counter[str] = Counter()
        self._first: dict[str, Example] = {}
        self._units: dict[str, Example] = {}
        self._fractions: set[str] = set()  # the decimal marks under which it has any
        self._times = False
        self._numbered_days = bool(word("date_column").search(name))
        year_first = settings.date_order == "ymd"
        self._as_moment = partial(as_moment, year_first=year_first, zone=settings.time_zone)
        kept = {column.casefold() for column in settings.text_columns}
        self._text = bool({name.casefold(), f"{table}.{name}".casefold()} & kept)

    def add(self, cells: Sequence[str], numbers: Sequence[int]) -> None:
        """Take in the cells of the rows with these numbers."""
        if self._text:
            return
        counted = Counter(cells)
        if "number" in self._first and not self._numbered_days and self._by_shape:
            shapes = _shapes(cells)
            one_of = dict(zip(shapes[::-1], cells[::-1], strict=True))
            counted = Counter({one_of[shape]: n for shape, n in Counter(shapes).items()})
        for cell, count in counted.items():
            self._add(cell, count, partial(_example, cell, cells, numbers))
        # Settled early, so that a long column of names costs nothing more.
        total = self._counts.total()
        self._text |= total >= 1000 and self._counts["word"] + self._counts["code"] > total * 0.9

    def _add(self, cell: str, count: int, example: Callable[[], Example]) -> None:
        text = cell if isinstance(cell, Stored) else tidy(cell)
        if text.casefold() in self._nulls:
            return
        if self._numbered_days and (moment := numbered_moment(text)):
            kind = "date"
            self._times |= isinstance(moment, datetime)
        elif _IDENTIFIER.fullmatch(text):
            kind = "identifier"
        elif number := as_number(text):
            kind = "number"
            self.marks.note(dict(number.readings), example)
            self._fractions |= {m for m, plain in number.readings.items() if not _is_whole(plain)}
            if number.unit and number.unit not in self._units:
                self._units[number.unit] = example()
        elif moments := self._as_moment(text):
            kind = "date"
            self.orders.note(dict(moments), example)
            self._times |= any(isinstance(moment, datetime) for moment in moments.values())
        elif text.lower() in ("true", "false"):
            kind = "boolean"
        else:
            kind = "code" if _CODE.fullmatch(text) else "word"
        self._counts[kind] += count
        if kind not in self._first:
            self._first[kind] = example()

    @property
    def kind(self) -> str:
        """`number`, `date`, `boolean` or `text`."""
        counts = self._counts
        if self._text or not counts:
            return "text"
        kind, count = counts.most_common(1)[0]
        if kind not in ("number", "date", "boolean") or count < counts.total() * (1 - STRAY_SHARE):
            return "text"
        codes = counts["identifier"] or (counts["code"] and not self._fractions)
        return "text" if kind == "number" and codes else kind

    def reading(self, mark: str | None, order: str | None) -> Reading:
        """`mark` and `order` are what to assume where the column's own values leave it open."""
        kind = self.kind
        if kind == "text":
            return Reading("VARCHAR", _as_text)
        if strays := [example for other, example in self._first.items() if other != kind]:
            raise self._error(
                min(strays),
                f"is not a {kind}, as the column's other values are",
                "Correct it, add it to the setting source.null_values, name the column in "
                "source.text_columns, or leave the row out of a range in source.ranges.",
            )
        if kind == "boolean":
            return Reading("BOOLEAN", self._unless_null(_as_boolean))
        return self._numbers(mark) if kind == "number" else self._dates(order)

    def _numbers(self, assumed: str | None) -> Reading:
        if len(self._units) > 1:
            first, second, *_ = self._units.values()
            raise self._error(
                second,
                f"is in another unit than {first[1]!r}",
                "Use one unit, or name the column in the setting source.text_columns.",
            )
        mark = self._decide(self.marks, assumed, "source.decimal to '.' or ','") or "."
        fractions = mark in self._fractions

        def convert(text: str) -> str | None:
            number = as_number(text)
            plain = number.readings.get(mark) if number else None
            if plain is None or fractions:
                return plain
            return plain.removesuffix(".0") if _is_whole(plain) else None

        return Reading(
            "DOUBLE" if fractions else "BIGINT",
            self._unless_null(convert),
            takes_plain=self._by_shape and (mark == "." or not fractions),
            mark=mark if self._by_shape else "",
        )

    def _dates(self, assumed: str | None) -> Reading:
        order = self._decide(self.orders, assumed, "source.date_order to dmy or mdy") or "dmy"

        def convert(text: str) -> str | None:
            moment = numbered_moment(text) if self._numbered_days else None
            moment = moment or self._as_moment(text).get(order)
            return str(moment) if moment else None

        return Reading(
            "TIMESTAMP" if self._times else "DATE", self._unless_null(convert), self._by_shape
        )

    def _decide(self, choice: _Choice, assumed: str | None, setting: str) -> str | None:
        if len(choice.only) > 1:
            first, second = sorted(choice.only.values())
            raise self._error(
                second,
                f"is written another way than {first[1]!r} in row {first[0]}",
                "Write the whole column one way.",
            )
        decided = next(iter(choice.only), assumed)
        if decided is None and choice.open:
            raise self._error(choice.open, "can be read in two ways", f"Set {setting}.")
        return decided

    def _unless_null(self, convert: Callable[[str], str | None]) -> Callable[[str], str | None]:
        def converted(cell: str) -> str | None:
            text = cell if isinstance(cell, Stored) else tidy(cell)
            return "" if text.casefold() in self._nulls else convert(text)

        return converted

    def _error(self, example: Example, problem: str, fix: str) -> InputError:
        row, value = example
        return InputError(
            f"In {self._place}, row {row}, column {self.name}: {value[:60]!r} {problem}.", fix
        )


def readings(
    profiles: Sequence[Profile], settings: SourceSettings, mark: str | None
) -> list[Reading]:
    """How to read each column. What one leaves open, the settings or the other columns decide."""
    marks = {m for profile in profiles if profile.kind == "number" for m in profile.marks.only}
    orders = {o for profile in profiles if profile.kind == "date" for o in profile.orders.only}
    mark = settings.decimal or (mark if not marks else marks.pop() if len(marks) == 1 else None)
    order: str | None = settings.date_order if settings.date_order != "ymd" else None
    order = order or (orders.pop() if len(orders) == 1 else None)
    return [profile.reading(mark, order) for profile in profiles]


def all_plain(sql_type: str, cells: Sequence[str]) -> bool:
    """Whether each of `cells` is empty, or in the plain spelling of `sql_type`."""
    form, text = PLAIN.get(sql_type), "\n".join(cells)
    if form is None or text.count("\n") != len(cells) - 1:
        return False
    return re.fullmatch(rf"(?:{form})?+(?:\n(?:{form})?+)*+", text) is not None


def _shapes(cells: Sequence[str]) -> list[tuple[bytes, type]]:
    """Each cell with 1 for every digit but 0, and whether a workbook held it as a number."""
    return [(cell.encode().translate(_ONES), type(cell)) for cell in cells]


def _example(cell: str, cells: Sequence[str], numbers: Sequence[int]) -> Example:
    return numbers[cells.index(cell)], cell


def _is_whole(plain: str) -> bool:
    return re.fullmatch(r"-?\d{1,18}(\.0)?", plain) is not None


def _as_text(cell: str) -> str:
    text = tidy(cell)
    return "" if text in NO_VALUE else text


def _as_boolean(text: str) -> str | None:
    return text.lower() if text.lower() in ("true", "false") else None
