"""Text files: their encoding, their separator and their rows."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ttgraph.errors import InputError
from ttgraph.settings import SourceSettings
from ttgraph.sources.files.sheet import Row, Sheet
from ttgraph.storage import encoding_of

_SAMPLE_BYTES = 1 << 18
_SAMPLE_ROWS = 400
_SEPARATORS = "\t;,|"
_GUARD = re.compile(r'(?<![^\n\t;,|"])="+([^"]*)"+(?![^\n\t;,|])')
_MARKUP = re.compile(r"(?i)\s*<(?:!doctype|\?xml|html|head|meta|body|style|table|div)\b")
_SAVE_AGAIN = "Save it as UTF-8, or name its encoding in the setting source.encoding."
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    separator: str
    quoted: bool
    guarded: bool
    """Whether it has cells such as ="007", which keep a spreadsheet from dropping the zeros."""
    is_markup: bool

    @classmethod
    def open(cls, path: Path, settings: SourceSettings) -> "TextFile":
        encoding = _encoding(path, settings)
        with path.open(encoding=encoding, errors="replace") as file:
            sample = file.read(_SAMPLE_BYTES)
        told = re.match(r'"?sep=(.)', sample, re.IGNORECASE)
        separator = told[1] if told else _separator(sample)
        quoted = separator != "\t" or _quotes_pair_up(sample)
        return cls(
            path,
            encoding,
            separator,
            quoted,
            '="' in sample and bool(_GUARD.search(sample)),
            bool(_MARKUP.match(sample)),
        )

    @property
    def sheet(self) -> Sheet:
        # Where commas part the values, the decimal mark is a point unless the values say not.
        decimal = "." if self.separator == "," else None
        return Sheet(self.path.stem, self.path, self._rows, decimal=decimal)

    def _rows(self) -> Iterator[Row]:
        number = 0
        with self.path.open(encoding=self.encoding, newline="") as file:
            try:
                for number, cells in enumerate(self._records(file), 1):
                    if self.guarded:
                        cells = [_GUARD.sub(r"\1", cell) for cell in cells]
                    if number > 1 or not "".join(cells[:1]).lower().startswith("sep="):
                        yield number, cells
            except csv.Error as error:
                raise InputError(
                    f"In {self.path}, row {number + 1} cannot be read: {error}.",
                    "Close its quotes, and double any quote inside a value.",
                ) from None
            except UnicodeError:
                raise InputError(f"{self.path} is not all {self.encoding}.", _SAVE_AGAIN) from None

    def _records(self, file: Iterable[str]) -> Iterator[list[str]]:
        """Strictly read, or an unclosed quote would swallow rows in silence."""
        read = partial(
            csv.reader,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
        )
        lines: list[str] = []

        def noted() -> Iterator[str]:
            for line in file:
                lines.append(line)
                yield line

        reader = read(noted(), strict=True)
        while True:
            try:
                for cells in reader:
                    lines.clear()
                    yield cells
                return
            except csv.Error:
                # Text after a closing quote, such as a bank's tab, harms nothing.
                if len(lines) != 1 or lines[0].count('"') % 2:
                    raise
                yield next(read([lines.pop()]))


def _encoding(path: Path, settings: SourceSettings) -> str:
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
        # One setting serves all files, so it yields to a file that names its own encoding.
        if settings.encoding and not sample.startswith(_MARKS):
            return settings.encoding
        if b"\0" not in sample[:100]:
            # The first accent may be far down.
            while sample.isascii() and (more := file.read(_SAMPLE_BYTES)):
                sample = more
            sample += file.readline(_SAMPLE_BYTES)
    if encoding := encoding_of(sample):
        return encoding
    raise InputError(f"{path} is not text in an encoding that can be told.", _SAVE_AGAIN)


def _separator(sample: str) -> str:
    """The one with which the csv module reads the most rows of one width."""
    # Banks pad their cells with tabs.
    lines = re.sub(r"\t ?(?=[,;])", "", sample).split("\n")[:_SAMPLE_ROWS]
    lines = [line for line in lines if line.strip()]
    # Decimal commas can cut as evenly as the semicolons between them, so a comma loses a tie.
    best = max(_SEPARATORS, key=lambda s: _most_alike(lines, s)[: 1 if s == "," else 2])
    rows, width = _most_alike(lines, best)
    is_list = all(re.fullmatch(r"-?[\d.]*,?\d*", line) for line in lines[1:])
    if rows and (best in lines[0] or not (is_list or (width == 2 and rows * 3 < len(lines)))):
        return best
    # In a single column, a comma outside quotes is part of the value.
    return ";" if "," in re.sub(r'"[^"]*"', "", sample) else ","


def _most_alike(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows `separator` cuts into one same width, and that width."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        widths.update(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _quotes_pair_up(sample: str) -> bool:
    """Many programs write tab-separated text with no quoting, so a quote there is just a quote."""
    try:
        for _ in csv.reader(io.StringIO(sample), delimiter="\t", strict=True):
            pass
    except csv.Error as error:
        return "unexpected end" in str(error) and len(sample) == _SAMPLE_BYTES
    return True
