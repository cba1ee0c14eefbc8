"""Text files: their encoding, their separator and their rows."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ttgraph.errors import InputError
from ttgraph.settings import SourceSettings
from ttgraph.sources.files.layout import Row, Sheet
from ttgraph.storage import encoding_of

_SAMPLE_BYTES = 1 << 18
_SEPARATORS = "\t;,|"
_SAVE_AGAIN = "Save it as UTF-8, or name its encoding in the setting source.encoding."
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    separator: str
    quoted: bool

    @classmethod
    def open(cls, path: Path, settings: SourceSettings) -> "TextFile":
        encoding = _encoding(path, settings)
        with path.open(encoding=encoding, errors="replace") as file:
            sample = file.read(_SAMPLE_BYTES)
        told = re.match(r'"?sep=(.)', sample, re.IGNORECASE)
        separator = told[1] if told else max(_SEPARATORS, key=lambda s: _fit(sample, s))
        if not told and not _fit(sample, separator)[0]:
            separator = _lone_column_separator(sample)
        return cls(path, encoding, separator, separator != "\t" or _quotes_pair_up(sample))

    @property
    def sheet(self) -> Sheet:
        # Where commas part the values, the decimal mark is a point unless the values say not.
        decimal = "." if self.separator == "," else None
        return Sheet(self.path.stem, str(self.path), self._rows, decimal)

    def _rows(self) -> Iterator[Row]:
        with self.path.open(encoding=self.encoding, newline="") as file:
            reader = csv.reader(
                file,
                delimiter=self.separator,
                quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                skipinitialspace=True,
                strict=True,
            )
            number = 0
            try:
                for number, cells in enumerate(reader, 1):
                    if number > 1 or not "".join(cells[:1]).lower().startswith("sep="):
                        yield number, cells
            except csv.Error as error:
                raise InputError(
                    f"In {self.path}, row {number + 1} cannot be read: {error}.",
                    "Close its quotes, and double any quote inside a value.",
                ) from None
            except UnicodeError:
                raise InputError(f"{self.path} is not all {self.encoding}.", _SAVE_AGAIN) from None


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


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """How many of the first rows `separator` cuts into one same width, and that width."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        for cells in islice(rows, 200):
            if "".join(cells).strip():
                widths[len(cells)] += 1
    first = next(iter(widths), 1)
    count, width = max(((n, w) for w, n in widths.items() if w > 1), default=(0, 0))
    if first == 1 and (count * 2 < widths[1] or (widths[1] == 1 and _is_list_of_decimals(sample))):
        return 0, 0
    # Decimal commas can cut as evenly as the semicolons between them, so a comma loses a tie.
    return count, width if separator != "," else 0


def _is_list_of_decimals(sample: str) -> bool:
    return all(re.fullmatch(r"-?[\d.]*,?\d*", line) for line in sample.split("\n")[1:200])


def _lone_column_separator(sample: str) -> str:
    """One that cuts nothing: a comma outside quotes is part of the value."""
    return ";" if "," in re.sub(r'"[^"]*"', "", sample) else ","


def _quotes_pair_up(sample: str) -> bool:
    """Many programs write tab-separated text with no quoting, so a quote there is just a quote."""
    try:
        for _ in csv.reader(io.StringIO(sample), delimiter="\t", strict=True):
            pass
    except csv.Error as error:
        return "unexpected end" in str(error) and len(sample) == _SAMPLE_BYTES
    return True
